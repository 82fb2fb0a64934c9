//! The helpers for metadata on any `kube::Resource`, and any of those as an owner.

use k8s_types::metadata::OwnerError;
use k8s_types::prelude::*;
use k8s_types_kube::{Kube, KubeMetadataExt};
use serde_json::json;

use crate::custom::{Queue, queue};
use crate::objects::pod;

fn stored() -> Queue {
    serde_json::from_value(queue("a", "1", 0)).unwrap()
}

#[test]
fn a_custom_resource_controls_our_objects() {
    let (owner, mut pod) = (stored(), pod("p", "1"));
    assert!(pod.add_owner(&owner).unwrap() && pod.is_owned_by(&owner) && !pod.is_controlled_by(&owner));
    assert!(pod.set_controller(&owner).unwrap() && pod.is_controlled_by(&owner));
    assert!(!pod.set_controller(&owner).unwrap() && !pod.add_owner(&owner).unwrap());
    assert_eq!(
        json!(pod.metadata.owner_references),
        json!([{"apiVersion": "example.com/v1", "kind": "Queue", "name": "a", "uid": "7", "controller": true, "blockOwnerDeletion": true}])
    );
    assert!(pod.remove_owner(&owner) && !pod.remove_owner(&owner) && !pod.is_owned_by(&owner));
}

#[test]
fn our_object_controls_a_custom_resource_by_the_same_rules() {
    let (mut pod, mut queue) = (pod("p", "1"), stored());
    assert!(matches!(queue.set_controller(&pod), Err(OwnerError::Incomplete { field: "uid", .. })));
    pod.metadata.uid = "8".into();
    assert!(queue.set_controller(&pod).unwrap() && queue.is_controlled_by(&Kube::new(pod.clone())));
    assert_eq!(json!(queue.metadata.owner_references), json!([pod.to_controller_reference().unwrap()]));

    (pod.metadata.name, pod.metadata.uid) = ("q".into(), "9".into());
    assert!(matches!(queue.set_controller(&pod), Err(OwnerError::AlreadyControlled { .. })));
    pod.metadata.namespace = "other".into();
    assert!(matches!(queue.add_owner(&pod), Err(OwnerError::OtherNamespace { .. })));
    assert_eq!(queue.metadata.owner_references.unwrap().len(), 1);
}

#[test]
fn an_object_reference_is_the_one_that_our_kinds_make() {
    assert_eq!(Kube::new(pod("p", "1")).to_object_reference(), pod("p", "1").to_object_reference());
}

#[test]
fn only_a_namespaced_kind_gets_its_owners_namespace() {
    let (owner, mut pod, mut queue) = (stored(), pod("p", "1"), stored());
    (pod.metadata.namespace, queue.metadata.namespace) = Default::default();
    assert!(pod.set_controller(&owner).unwrap() && queue.add_owner(&owner).unwrap());
    assert_eq!((pod.namespace(), queue.metadata.namespace.as_deref()), (Some("shop"), Some("shop")));

    let mut node = k8s_types::api::core::v1::Node::default();
    assert!(matches!(node.set_controller(&owner), Err(OwnerError::NamespacedOwner { .. })));
    assert!(matches!(Kube::new(node).set_controller(&owner), Err(OwnerError::NamespacedOwner { .. })));
}

#[test]
fn an_edit_says_whether_it_changed_anything() {
    let mut queue = stored();
    assert!(queue.add_finalizer("a.b/c") && !queue.add_finalizer("a.b/c") && queue.has_finalizer("a.b/c"));
    assert!(queue.set_label("a", "b") && !queue.set_label("a", "b") && queue.label("a") == Some("b"));
    assert!(queue.set_annotation("a", "c") && queue.remove_annotation("a") && !queue.remove_annotation("a"));
    assert!(queue.remove_finalizer("a.b/c") && queue.remove_label("a") && !queue.is_being_deleted());
}

#[test]
fn a_derived_resource_is_validated() {
    let (mut validator, mut queue) = (k8s_types_validate::Validator::new(), stored());
    validator.schemas_mut().add_crd(&<Queue as kube::CustomResourceExt>::crd()).unwrap();
    assert!(validator.validate(queue.clone()).is_valid());
    queue.set_label("a", "not a value");
    assert!(validator.validate(queue).is_refused());
}
