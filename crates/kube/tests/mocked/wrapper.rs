//! `Kube<T>` and its two sides.

use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{Node, Pod};
use k8s_types::json;
use k8s_types_kube::{Kube, to_openapi};
use kube::core::ObjectMeta;
use kube::{Resource, ResourceExt};
use serde_json::{Value, json};

fn metadata() -> Value {
    json!({
        "name": "a", "generateName": "a-", "namespace": "shop", "selfLink": "/a", "uid": "1", "resourceVersion": "2",
        "generation": 3, "creationTimestamp": "2031-07-09T14:05:33Z", "deletionTimestamp": "2031-07-10T00:00:00Z",
        "deletionGracePeriodSeconds": 0, "labels": {"a": ""}, "annotations": {"b": "c"}, "finalizers": ["d"],
        "ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": "n", "uid": "4", "controller": false, "blockOwnerDeletion": true}],
        "managedFields": [{
            "manager": "m", "operation": "Update", "apiVersion": "v1", "time": "2031-07-09T14:05:34Z",
            "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {}}, "subresource": "status",
        }],
    })
}

fn wrapped(metadata: Value) -> Kube<Pod> {
    serde_json::from_value(json!({"metadata": metadata})).unwrap()
}

/// What may be done to a wrapper, and the same done to a plain object.
fn take_step(step: usize, key: &str, wrapper: &mut Kube<Pod>, model: &mut Pod) {
    match step {
        0 => {
            wrapper.metadata.labels.insert(key, "ours".into());
            model.metadata.labels.insert(key, "ours".into());
        }
        1 => {
            wrapper.labels_mut().insert(key.into(), "kube's".into());
            model.metadata.labels.insert(key, "kube's".into());
        }
        2 => {
            wrapper.meta_mut().labels = None;
            model.metadata.labels.clear();
        }
        3 => (wrapper.spec.node_name, model.spec.node_name) = (key.into(), key.into()),
        4 => assert_eq!(**wrapper, *model),
        5 => assert_kubes_side(wrapper, model),
        _ => *wrapper = wrapper.clone(),
    }
}

fn assert_kubes_side(wrapper: &Kube<Pod>, model: &Pod) {
    let ours = model.metadata.labels.iter().map(|(key, value)| (key.to_string(), value.to_string()));
    assert_eq!(*wrapper.labels(), ours.collect());
}

#[test]
fn edits_on_both_sides_are_kept_in_every_order() {
    const STEPS: usize = 7;
    let start = wrapped(metadata()).into_inner();
    for number in 0..STEPS.pow(5) {
        let (mut wrapper, mut model) = (Kube::new(start.clone()), start.clone());
        for (place, key) in (0..).zip(["k", "l", "k", "m", "l"]) {
            take_step(number / STEPS.pow(place) % STEPS, key, &mut wrapper, &mut model);
        }
        assert_kubes_side(&wrapper, &model);
        assert_eq!(wrapper.into_inner(), model, "order {number}");
    }
}

#[test]
fn meta_has_all_but_the_managed_fields_and_meta_mut_has_all() {
    let (mut pod, whole) = (wrapped(metadata()), serde_json::from_value::<ObjectMeta>(metadata()).unwrap());
    assert_eq!(*pod.meta(), ObjectMeta { managed_fields: None, ..whole.clone() });
    assert_eq!(*pod.meta_mut(), whole);
    assert_eq!(pod, wrapped(metadata()));
}

#[test]
fn every_field_can_be_set_and_cleared_on_kubes_side() {
    let mut pod = Kube::<Pod>::default();
    *pod.meta_mut() = serde_json::from_value(metadata()).unwrap();
    assert_eq!(pod, wrapped(metadata()));
    *pod.meta_mut() = ObjectMeta::default();
    assert_eq!(pod.into_inner(), Pod::default());
}

#[test]
fn managed_fields_can_be_cleared_after_meta_was_read() {
    let mut pod = wrapped(metadata());
    assert!(pod.managed_fields().is_empty());
    pod.managed_fields_mut().clear();
    assert!(pod.metadata.managed_fields.is_empty());
    assert_eq!(to_openapi::<ObjectMeta>(&pod.metadata).unwrap(), *wrapped(metadata()).meta());
}

#[test]
fn unknown_fields_survive_an_edit_on_kubes_side() {
    let mut newer = metadata();
    for pointer in ["", "/ownerReferences/0", "/managedFields/0"] {
        newer.pointer_mut(pointer).unwrap()["newer"] = 1.into();
    }
    let mut pod = wrapped(newer.clone());
    pod.owner_references_mut()[0].name = "o".into();
    newer["ownerReferences"][0]["name"] = "o".into();
    assert_eq!(serde_json::to_value(&pod).unwrap()["metadata"], newer);
}

#[test]
fn a_partial_object_serializes_with_only_what_was_set() {
    let mut partial = Kube::<Deployment>::default();
    partial.spec.replicas = Some(0);
    partial.spec.template.spec.security_context = Some(Box::default());
    partial.meta_mut().name = Some("a".into());
    let spec = json!({"replicas": 0, "template": {"spec": {"securityContext": {}}}});
    let expected = json!({"kind": "Deployment", "apiVersion": "apps/v1", "metadata": {"name": "a"}, "spec": spec});
    assert_eq!(serde_json::to_value(&partial).unwrap(), expected);
    assert_eq!(json::to_vec(&partial).unwrap(), json::to_vec(&*partial).unwrap());
    assert_eq!(serde_json::from_value::<Kube<Deployment>>(expected).unwrap(), partial);
}

#[test]
fn kube_knows_the_names_and_the_scope() {
    assert_eq!(Kube::<Deployment>::url_path(&(), Some("shop")), "/apis/apps/v1/namespaces/shop/deployments");
    assert_eq!(Kube::<Node>::url_path(&(), None), "/api/v1/nodes");
    let owner = wrapped(metadata()).controller_owner_ref(&()).unwrap();
    assert_eq!([owner.api_version, owner.kind, owner.name, owner.uid], ["v1", "Pod", "a", "1"]);
}
