//! The constructors that the StatefulSet example and the docs do not show.

use std::collections::BTreeMap;

use k8s_types::api::core::v1::{EnvVar, ServicePort};
use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::patch::Partial;
use k8s_types::{Map, Quantity, Str};
use serde_json::json;

#[test]
fn each_sets_only_what_it_is_given() {
    assert_eq!(
        json!(Partial([EnvVar::from_config_map("A", "b", "c"), EnvVar::from_field("D", "status.podIP")])),
        json!([
            {"name": "A", "valueFrom": {"configMapKeyRef": {"name": "b", "key": "c"}}},
            {"name": "D", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}},
        ])
    );
    assert_eq!(json!(Partial(ServicePort::named("a", 65535))), json!({"name": "a", "port": 65535}));
}

#[test]
fn maps_come_from_borrowed_ones() {
    let theirs = BTreeMap::from([("a".to_owned(), "b".to_owned())]);
    let ours = Map::<Str>::from(&theirs);
    let metadata = ObjectMeta::default().with_labels(&theirs).with_labels([("c", "d")]).with_annotations(&ours);
    assert_eq!(json!(metadata), json!({"labels": {"a": "b", "c": "d"}, "annotations": {"a": "b"}}));
    assert_eq!(Map::<Quantity>::from(&BTreeMap::from([("cpu", 2)]))["cpu"].to_string(), "2");
}
