//! Any `kube::Resource` as an owner.

use k8s_types::metadata::OwnerError;
use k8s_types::prelude::*;
use k8s_types_kube::{Kube, Owner, object_reference, object_reference_with};
use kube::api::{ApiResource, DynamicObject};
use serde_json::json;

use crate::custom::{Queue, queue};
use crate::objects::pod;

fn stored<K: serde::de::DeserializeOwned>() -> K {
    serde_json::from_value(queue("a", "1", 0)).unwrap()
}

#[test]
fn a_custom_resource_controls_our_objects() {
    let kind = ApiResource::erase::<Queue>(&());
    for owner in [Owner::new(&stored::<Queue>()), Owner::new_with(&stored::<DynamicObject>(), &kind)] {
        let mut pod = pod("p", "1");
        assert!(owner.own(&mut pod).unwrap() && owner.owns(&pod) && !owner.controls(&pod));
        assert!(owner.control(&mut pod).unwrap() && owner.controls(&pod));
        assert!(!owner.control(&mut pod).unwrap() && !owner.own(&mut pod).unwrap());
        assert_eq!(
            json!(pod.metadata.owner_references),
            json!([{"apiVersion": "example.com/v1", "kind": "Queue", "name": "a", "uid": "7", "controller": true, "blockOwnerDeletion": true}])
        );
        assert!(owner.release(&mut pod) && !owner.release(&mut pod) && !owner.owns(&pod));
    }
}

#[test]
fn our_object_controls_a_custom_resource_by_the_same_rules() {
    let (mut pod, mut queue) = (Kube::new(pod("p", "1")), stored::<Queue>());
    assert!(matches!(Owner::new(&pod).control(&mut queue), Err(OwnerError::Incomplete { field: "uid", .. })));
    pod.metadata.uid = "8".into();
    assert!(Owner::new(&pod).control(&mut queue).unwrap() && Owner::new(&pod).controls(&queue));
    assert_eq!(json!(queue.metadata.owner_references), json!([pod.to_controller_reference().unwrap()]));

    (pod.metadata.name, pod.metadata.uid) = ("q".into(), "9".into());
    assert!(matches!(Owner::new(&pod).control(&mut queue), Err(OwnerError::AlreadyControlled { .. })));
    pod.metadata.namespace = "other".into();
    assert!(matches!(Owner::new(&pod).own(&mut queue), Err(OwnerError::OtherNamespace { .. })));
    assert_eq!(queue.metadata.owner_references.unwrap().len(), 1);
}

#[test]
fn an_object_reference_is_the_one_that_our_kinds_make() {
    assert_eq!(object_reference(&Kube::new(pod("p", "1"))), pod("p", "1").to_object_reference());
    assert_eq!(
        json!(object_reference_with(&stored::<DynamicObject>(), &ApiResource::erase::<Queue>(&()))),
        json!({"apiVersion": "example.com/v1", "kind": "Queue", "namespace": "shop", "name": "a", "uid": "7", "resourceVersion": "1"})
    );
}

#[test]
fn only_a_namespaced_kind_gets_its_owners_namespace() {
    let (owner, mut pod, mut queue) = (Owner::new(&stored::<Queue>()), pod("p", "1"), stored::<Queue>());
    (pod.metadata.namespace, queue.metadata.namespace) = Default::default();
    assert!(owner.control(&mut pod).unwrap() && owner.own(&mut queue).unwrap());
    assert_eq!((pod.namespace(), queue.metadata.namespace.as_deref()), (Some("shop"), Some("shop")));

    let mut node = k8s_types::api::core::v1::Node::default();
    assert!(matches!(owner.control(&mut node), Err(OwnerError::NamespacedOwner { .. })));
    assert!(matches!(owner.control(&mut Kube::new(node)), Err(OwnerError::NamespacedOwner { .. })));
}
