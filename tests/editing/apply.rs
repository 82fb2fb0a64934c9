use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{Pod, PodSpec, Secret, Service};
use k8s_types::patch::apply::{ApplyConfiguration, FieldPathProblem};
use k8s_types::patch::{Patch, PatchType};
use k8s_types::{AnyObject, Error, json};
use serde::Serialize;
use serde_json::{Value, json};

use crate::support::capture;

fn pod() -> ApplyConfiguration {
    let ports = json!([{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}]);
    let pod = json!({"metadata": {"name": "p"}, "spec": {"containers": [{"name": "a=b", "ports": ports}]}});
    ApplyConfiguration::new(&serde_json::from_value::<Pod>(pod).unwrap()).unwrap()
}

#[test]
fn a_fetched_object_loses_what_the_server_owns() {
    let mut expected: Value = json::from_str(&capture("deployment")).unwrap();
    expected["metadata"] = json!({"name": "web", "namespace": "shop", "labels": {"flag": ""},
                                  "resourceVersion": "1358", "uid": expected["metadata"]["uid"]});
    expected.as_object_mut().unwrap().remove("status");
    let deployment: Deployment = json::from_str(&capture("deployment")).unwrap();
    assert!(
        ApplyConfiguration::new(&deployment).unwrap().into_patch() == Patch::new(PatchType::Apply, expected.clone())
    );
    assert_eq!(*ApplyConfiguration::new(&AnyObject::from(deployment)).unwrap().as_value(), expected);
}

#[test]
fn a_status_apply_has_only_the_status() {
    let deployment: Deployment = json::from_str(&capture("deployment")).unwrap();
    let status = ApplyConfiguration::status(&deployment).unwrap();
    assert_eq!(status.clone().claim("spec.paused").unwrap_err().problem, FieldPathProblem::OutOfScope);
    let condition =
        json!({"type": "Available", "status": "True", "lastTransitionTime": "2026-11-02T03:04:05Z", "reason": "Up"});
    assert_eq!(
        *status.claim("status.replicas").unwrap().as_value(),
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "status": {"replicas": 0, "conditions": [condition]},
               "metadata": {"name": "web", "namespace": "shop", "resourceVersion": "1358", "uid": deployment.metadata.uid}})
    );
}

#[test]
fn list_keys_without_a_default_are_kept() {
    let service: Service = json::from_str(r#"{"spec":{"ports":[{"name":"a"}]}}"#).unwrap();
    assert_eq!(
        ApplyConfiguration::new(&service).unwrap().as_value()["spec"],
        json!({"ports": [{"name": "a", "port": 0}]})
    );
    assert_eq!(serde_json::to_value(&service.spec).unwrap(), json!({"ports": [{"name": "a"}]}));
}

#[test]
fn zeros_can_be_claimed() {
    for (path, pointer, value) in [
        ("spec.hostNetwork", "/spec/hostNetwork", json!(false)),
        ("spec.tolerations", "/spec/tolerations", json!([])),
        ("metadata.labels", "/metadata/labels", json!({})),
        ("metadata.name", "/metadata/name", json!("p")),
        ("spec.containers[0].resources", "/spec/containers/0/resources", json!({})),
        ("spec.containers[0].resources.limits", "/spec/containers/0/resources", json!({"limits": {}})),
        (r#"spec["containers"][name="a=b"].workingDir"#, "/spec/containers/0/workingDir", json!("")),
        (
            "spec.containers[0].ports[containerPort=53,protocol=TCP].hostPort",
            "/spec/containers/0/ports/0/hostPort",
            json!(0),
        ),
    ] {
        let claimed = pod().claim(path).unwrap();
        assert_eq!(claimed.as_value().pointer(pointer), Some(&value), "{path}");
        let decode = |it: &ApplyConfiguration| serde_json::from_value::<Pod>(it.as_value().clone()).unwrap();
        assert_eq!(decode(&claimed), decode(&pod()), "{path}");
    }
}

#[test]
fn a_bad_path_is_an_error_at_its_step() {
    use FieldPathProblem::*;
    for (path, step, problem) in [
        ("spec.hostNetwrok", "spec.hostNetwrok", UnknownField),
        ("sepc.hostNetwork", "sepc", UnknownField),
        ("spec.hostNetwork.x", "spec.hostNetwork.x", UnknownField),
        ("spec.containers.tty", "spec.containers.tty", UnknownField),
        ("spec.containers[nmae=a].tty", "spec.containers[nmae=a]", UnknownField),
        ("spec.containers[1].tty", "spec.containers[1]", NoSuchItem),
        ("spec.containers[0].ports[containerPort=53]", "spec.containers[0].ports[containerPort=53]", AmbiguousItem),
        ("spec[0]", "spec[0]", NotAList),
        ("spec.hostUsers", "spec.hostUsers", Unset),
        ("spec.securityContext.sysctls", "spec.securityContext", Unset),
        ("metadata.labels.a", "metadata.labels.a", Unset),
        ("metadata.resourceVersion", "metadata.resourceVersion", Unset),
        ("metadata.generation", "metadata.generation", OutOfScope),
        ("status.phase", "status", OutOfScope),
        ("", "", Syntax),
        ("spec..a", "spec..", Syntax),
        ("spec[0]é", "spec[0]é", Syntax),
        ("spec[\"a", "spec[\"", Syntax),
        ("spec[a=b,c]", "spec[a=b,c]", Syntax),
    ] {
        let error = pod().claim(path).unwrap_err();
        assert_eq!((error.path.as_str(), error.problem), (step, problem), "{path}");
    }
    assert_eq!(pod().claim_as(&["a"; 129].join("."), 0).unwrap_err().problem, TooDeep);
    assert_eq!(pod().claim_as("spec.hostNetwrok", false).unwrap_err().problem, UnknownField);
}

#[test]
fn an_own_type_claims_what_it_writes() {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Gadget {
        api_version: &'static str,
        kind: &'static str,
        metadata: Value,
        size: u64,
        note: Option<String>,
        pod: PodSpec,
    }
    let metadata = json!({"name": "g", "uid": "u"});
    let gadget = Gadget { api_version: "a/v1", kind: "G", metadata, size: 0, note: None, pod: PodSpec::default() };
    let configuration = ApplyConfiguration::new(&gadget).unwrap();
    assert_eq!(configuration.clone().claim("szie").unwrap_err().problem, FieldPathProblem::Unset);
    assert_eq!(
        *configuration.claim_as("pod.hostNetwork", false).unwrap().as_value(),
        json!({"apiVersion": "a/v1", "kind": "G", "metadata": {"name": "g", "uid": "u"}, "size": 0, "pod": {"hostNetwork": false}})
    );
    assert!(matches!(ApplyConfiguration::new(&gadget.pod), Err(Error::MissingKind { .. })));
    assert!(matches!(ApplyConfiguration::new(&[1]), Err(Error::MissingKind { .. })));
}

#[test]
fn debug_shows_no_values() {
    let secret: Secret = json::from_str(r#"{"stringData":{"key":"hunter2"}}"#).unwrap();
    assert!(!format!("{:?}", ApplyConfiguration::new(&secret).unwrap()).contains("hunter2"));
}
