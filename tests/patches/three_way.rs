//! The patch of `kubectl apply`.

use k8s_types::api::core::v1::Service;
use k8s_types::json;
use k8s_types::patch::{PatchError, strategic};
use serde_json::{Value, json};

use crate::{inexpressible_at, kind};

fn pod(containers: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": containers}})
}

#[test]
fn it_deletes_only_what_the_configuration_had() {
    let original = pod(json!([{"name": "a", "image": "a:1", "tty": true}, {"name": "b"}]));
    let modified = pod(json!([{"name": "c"}, {"name": "a", "image": "a:2"}]));
    let mut live =
        pod(json!([{"name": "a", "image": "a:1", "tty": true, "stdin": true}, {"name": "b"}, {"name": "x"}]));
    let patch = strategic::three_way(&original, &modified, &live, false).unwrap();
    let expected = json!({"spec": {
        "$setElementOrder/containers": [{"name": "c"}, {"name": "a"}],
        "containers": [{"name": "c"}, {"name": "a", "image": "a:2", "tty": null}, {"name": "b", "$patch": "delete"}],
    }});
    assert_eq!(patch.as_value(), &expected);
    patch.apply_to_value(&mut live).unwrap();
    assert_eq!(live, pod(json!([{"name": "x"}, {"name": "c"}, {"name": "a", "image": "a:2", "stdin": true}])));
}

#[test]
fn conflicts_have_paths_and_no_values() {
    let version = |image: &str| pod(json!([{"name": "a", "image": image, "args": [image]}, {"name": "b"}]));
    let (original, modified, current) = (version("one"), version("hunter2"), version("three"));
    let error = strategic::three_way(&original, &modified, &current, false).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"someone else changed spec.containers[name="a"].args, spec.containers[name="a"].image"#
    );
    assert!(matches!(error, PatchError::Conflict { .. }));
    assert!(!strategic::three_way(&original, &modified, &current, true).unwrap().is_empty());
    assert!(strategic::three_way(&original, &modified, &modified, false).unwrap().is_empty());
}

#[test]
fn deleting_the_same_finalizer_is_no_conflict() {
    let with = |finalizers: Value| json!({"metadata": {"finalizers": finalizers}});
    let (original, fewer) = (with(json!(["a", "b"])), with(json!(["a"])));
    let patch = strategic::three_way_values(kind("Pod"), &original, &fewer, &fewer, false).unwrap();
    assert_eq!(patch.as_value()["metadata"]["$deleteFromPrimitiveList/finalizers"], json!(["b"]));
}

#[test]
fn an_object_that_was_never_applied_loses_nothing() {
    let (modified, current) = (json!({"data": {"a": "1"}}), json!({"data": {"b": "2"}}));
    let patch = strategic::three_way_values(kind("ConfigMap"), &Value::Null, &modified, &current, true).unwrap();
    assert_eq!(patch.as_value(), &modified);
}

#[test]
fn zero_fields_do_not_undo_defaults_and_shared_keys_pair_in_order() {
    let service = |ports: &str| json::from_str::<Service>(&format!(r#"{{"spec":{{"ports":[{ports}]}}}}"#)).unwrap();
    let config = service(r#"{"port":53,"protocol":"UDP"},{"port":53,"protocol":"TCP"}"#);
    let live = service(r#"{"port":53,"protocol":"UDP","targetPort":53},{"port":53,"protocol":"TCP","targetPort":53}"#);
    assert!(strategic::three_way(&config, &config, &live, false).unwrap().is_empty());

    let udp_only = service(r#"{"port":53,"protocol":"UDP"}"#);
    assert_eq!(inexpressible_at(strategic::three_way(&config, &udp_only, &live, true).unwrap_err()), "spec.ports");
}

#[test]
fn empty_lists_and_items_without_a_key_are_no_obstacle_if_unchanged() {
    let pod = |term: Value| {
        let affinity = json!({"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}});
        json!({"spec": {"imagePullSecrets": [{}], "affinity": affinity}})
    };
    let (config, live) = (pod(json!({"namespaces": [], "topologyKey": "a"})), pod(json!({"namespaces": []})));
    let patch = strategic::three_way_values(kind("Pod"), &config, &config, &live, false).unwrap();
    assert_eq!(patch.as_value(), &json!({"spec": {"affinity": config["spec"]["affinity"]}}));
}
