//! Plain serde, partial patches and applies send what is set, with the zeros that were written.

use std::hash::{BuildHasher, RandomState};

use k8s_types::api::apps::v1::{Deployment, DeploymentSpec, DeploymentStrategy};
use k8s_types::api::core::v1::{
    Container, Pod, PodSpec, PodTemplateSpec, Probe, ResourceRequirements, TCPSocketAction,
};
use k8s_types::api::meta::v1::{Condition, ObjectMeta};
use k8s_types::conditions::StatusCondition;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::patch::{Override, Patch, PatchType};
use k8s_types::{KindInfo, boxed, json, new, protobuf};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What every way of sending gives for a part, which must be the same.
fn sent(part: &impl Serialize) -> Value {
    let value = serde_json::to_value(part).unwrap();
    let pretty = serde_json::to_string_pretty(part).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&pretty).unwrap(), value);
    assert_eq!(serde_json::to_string(part).unwrap(), pretty.split_whitespace().collect::<String>());
    value
}

fn zeros() -> Value {
    let container = json!({"name": "a", "args": [], "workingDir": "", "resources": {}, "tty": false});
    let pod = json!({"containers": [container], "nodeSelector": {}, "hostNetwork": false});
    json!({"paused": false, "minReadySeconds": 0, "strategy": {}, "template": {"spec": pod}})
}

#[test]
fn an_empty_object_of_any_kind_has_nothing_to_send() {
    for info in KindInfo::all() {
        let mut value = sent(&info.new_object());
        if let Some(members) = value.as_object_mut() {
            members.retain(|key, _| key != "apiVersion" && key != "kind");
            assert_eq!(value, json!({}), "{info:?}");
        }
    }
}

#[test]
fn zeros_from_json_are_sent_and_change_nothing_else() {
    let text = json!({"metadata": {"name": "web", "creationTimestamp": null}, "spec": zeros()});
    for web in [json::from_str::<Deployment>(&text.to_string()).unwrap(), serde_json::from_value(text).unwrap()] {
        assert_eq!(sent(&web.clone().spec), zeros());
        assert_eq!(*Patch::merge(&web).unwrap().as_value(), json!({"metadata": {"name": "web"}, "spec": zeros()}));
        assert_eq!(ApplyConfiguration::new(&web).unwrap().as_value()["spec"], zeros());

        let bare: Deployment = protobuf::from_slice(&protobuf::to_vec(&web)).unwrap();
        assert_eq!(sent(&bare.spec), json!({"template": {"spec": {"containers": [{"name": "a"}]}}}));
        let hasher = RandomState::new();
        assert_eq!((&bare, hasher.hash_one(&bare)), (&web, hasher.hash_one(&web)));
        assert_eq!(json::to_vec(&bare).unwrap(), json::to_vec(&web).unwrap());
    }
}

#[test]
fn a_value_that_was_cleared_is_unset() {
    let mut spec: DeploymentSpec = json::from_str(r#"{"paused":true,"replicas":0,"strategy":{}}"#).unwrap();
    (spec.paused, spec.replicas, spec.strategy) = Default::default();
    assert_eq!(sent(&spec), json!({}));
}

#[test]
fn an_empty_struct_stays_written_when_it_moves() {
    #[derive(Deserialize, Serialize)]
    struct Own {
        resources: ResourceRequirements,
    }
    let own: Own = json::from_str(r#"{"resources":{}}"#).unwrap();
    assert_eq!(*Patch::merge(&own).unwrap().as_value(), json!({"resources": {}}));
    assert_eq!(sent(&Container { resources: own.resources, ..Default::default() }), json!({"resources": {}}));
}

#[test]
fn a_literal_sets_what_it_names() {
    let (name, tty) = ("a".into(), false);
    let spec = new!(DeploymentSpec {
        paused: 1 > 2,
        min_ready_seconds: i32::default(),
        strategy: DeploymentStrategy {},
        template: k8s_types::api::core::v1::PodTemplateSpec {
            spec: PodSpec {
                containers: vec![Container {
                    name,
                    args: vec![],
                    working_dir: "".into(),
                    resources: Default::default(),
                    tty
                }],
                node_selector: Default::default(),
                host_network: if tty { true } else { tty },
            },
        },
    });
    assert_eq!(sent(&spec), zeros());
    let container = new!(Container {
        args: vec!["a".into(); 2],
        liveness_probe: boxed(Probe { period_seconds: 0, tcp_socket: Some(Box::new(TCPSocketAction {})) }),
        startup_probe: None,
    });
    assert_eq!(sent(&container), json!({"args": ["a", "a"], "livenessProbe": {"periodSeconds": 0, "tcpSocket": {}}}));
    let metadata = new!(ObjectMeta { creation_timestamp: Default::default(), finalizers: Vec::new() });
    assert_eq!(sent(&metadata), json!({"finalizers": []}));
}

#[test]
fn a_patch_keeps_the_written_zeros_and_adds_only_its_own() {
    let start = || new!(Pod { spec: PodSpec { host_pid: false, containers: vec![Container::new("a", "a")] } });
    let limits = json!({"limits": {"cpu": "1"}});
    let item = json!({"name": "a", "image": "a", "resources": limits});
    let change = json!({"spec": {"hostIPC": false, "containers": [item]}});
    let operations = json!([
        {"op": "test", "path": "/status", "value": {}},
        {"op": "add", "path": "/spec/hostIPC", "value": false},
        {"op": "add", "path": "/spec/containers/0/resources/limits", "value": {"cpu": "1"}},
    ]);
    for (patch_type, body) in
        [(PatchType::Merge, &change), (PatchType::Strategic, &change), (PatchType::Json, &operations)]
    {
        let mut pod = start();
        assert!(Patch::new(patch_type, body.clone()).apply_to(&mut pod).unwrap());
        let spec = json!({"hostPID": false, "hostIPC": false, "containers": [item]});
        assert_eq!(sent(&pod), json!({"apiVersion": "v1", "kind": "Pod", "spec": spec}), "{patch_type:?}");
    }
}

#[test]
fn the_zeros_of_an_override_are_sent_although_no_value_changed() {
    let mut template = new!(PodTemplateSpec { spec: PodSpec { containers: vec![Container { name: "a".into() }] } });
    let theirs: Override<PodTemplateSpec> = serde_json::from_value(zeros()["template"].take()).unwrap();
    assert!(!theirs.apply_to(&mut template).unwrap());
    assert_eq!(sent(&template), zeros()["template"]);
}

#[test]
fn an_apply_keeps_an_overrides_null_and_leaves_out_none() {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Own {
        api_version: &'static str,
        kind: &'static str,
        owner: Option<String>,
        spec: Override<PodSpec>,
    }
    let spec = json!({"nodeSelector": {"disk": null}, "affinity": null});
    let own =
        Own { api_version: "a.io/v1", kind: "Own", owner: None, spec: serde_json::from_value(spec.clone()).unwrap() };
    assert_eq!(
        *ApplyConfiguration::new(&own).unwrap().as_value(),
        json!({"apiVersion": "a.io/v1", "kind": "Own", "spec": spec})
    );
}

#[test]
fn a_condition_keeps_the_empty_message_that_crds_require() {
    let ready = Condition::new("Ready", true, "Up", "");
    assert_eq!(sent(&ready), json!({"type": "Ready", "status": "True", "reason": "Up", "message": ""}));
}
