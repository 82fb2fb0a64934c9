//! `Override<T>`: kept as written, and laid over a struct that is no kind.

use k8s_types::api::core::v1::{Container, PodSpec, PodTemplateSpec};
use k8s_types::json;
use k8s_types::patch::Override;
use k8s_types::prost::Message;
use serde_json::{Value, json};

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    json::from_str(&value.to_string()).unwrap()
}

fn base() -> PodSpec {
    read(&json!({"hostNetwork": true, "nodeSelector": {"a": "1", "b": "2"}, "containers": [{
        "name": "web", "image": "web:1", "args": ["a", "b"], "env": [{"name": "A"}, {"name": "B"}],
        "ports": [{"containerPort": 53, "protocol": "UDP"}], "livenessProbe": {"periodSeconds": 3},
    }]}))
}

#[test]
fn it_is_written_as_it_was_read_under_any_codec() {
    let written = json!({"spec": {
        "hostNetwork": false, "priority": null, "newer": [], "overhead": {"memory": "1024Mi"},
        "activeDeadlineSeconds": 9_007_199_254_740_993_i64,
    }});
    let ours: Override<PodTemplateSpec> = read(&written);
    assert_eq!(json::from_slice::<Value>(&json::to_vec(&ours).unwrap()).unwrap(), written);
    assert_eq!(json!(serde_json::from_value::<Override<PodTemplateSpec>>(written.clone()).unwrap()), written);
    assert_eq!(format!("{ours:?}"), "Override { .. }");
    assert!(read::<Override<PodSpec>>(&Value::Null).is_empty() && !ours.is_empty());
    assert!(["[]", "1", "\"\""].iter().all(|text| json::from_str::<Override<PodSpec>>(text).is_err()));
}

#[test]
fn it_is_a_strategic_merge() {
    let theirs: Override<PodSpec> = read(&json!({"hostNetwork": false, "nodeSelector": {"a": null}, "containers": [
        {"name": "web", "args": ["c"], "env": [{"name": "A", "$patch": "delete"}, {"name": "C"}],
         "ports": [{"containerPort": 53, "name": "dns"}], "livenessProbe": null},
        {"name": "log"},
    ]}));
    let mut spec = base();
    assert!(theirs.apply_to(&mut spec).unwrap());
    let expected = json!({"nodeSelector": {"b": "2"}, "containers": [
        {"name": "web", "image": "web:1", "args": ["c"], "env": [{"name": "C"}, {"name": "B"}],
         "ports": [{"containerPort": 53, "protocol": "UDP", "name": "dns"}]},
        {"name": "log"},
    ]});
    assert_eq!(spec, read(&expected));
    assert!(!theirs.apply_to(&mut spec).unwrap() && !Override::default().apply_to(&mut spec).unwrap());
}

#[test]
fn a_bad_one_names_its_place_and_changes_nothing() {
    for (theirs, place) in [
        (json!({"hostNetwork": false, "containers": [{"image": "x"}]}), "containers"),
        (json!({"hostNetwork": false, "overhead": {"cpu": "much"}}), "overhead"),
        (json!({"hostNetwork": "no"}), "hostNetwork"),
    ] {
        let mut spec = base();
        let error = read::<Override<PodSpec>>(&theirs).apply_to(&mut spec).unwrap_err().to_string();
        assert!(error.contains(place), "{error}");
        assert_eq!(spec, base());
    }
}

#[test]
fn the_target_keeps_its_unknown_fields() {
    let mut container = Container::decode(&b"\x0a\x01a\x98\x06\x01"[..]).unwrap();
    assert!(read::<Override<Container>>(&json!({"image": "b"})).apply_to(&mut container).unwrap());
    assert!(container.image == "b" && container.encode_to_vec().ends_with(b"\x98\x06\x01"));
}
