use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{Node, Pod};
use k8s_types::metadata::{self, MetadataError, OwnerError};
use k8s_types::prelude::*;
use serde_json::json;

use crate::read;

fn object<T: serde::de::DeserializeOwned>(namespace: &str, name: &str, uid: &str) -> T {
    read(json!({"metadata": {"namespace": namespace, "name": name, "uid": uid, "resourceVersion": "9"}}))
}

#[test]
fn edits_say_whether_they_changed_anything() {
    let mut pod: Pod = read(json!({"metadata": {"finalizers": ["a", "b", "a", "c"]}}));
    assert!(!pod.add_finalizer("a") && pod.add_finalizer("d"));
    assert!(pod.remove_finalizer("a") && !pod.remove_finalizer("a"));
    assert_eq!(pod.metadata.finalizers, ["b", "c", "d"]);
    assert!(pod.set_label("k", "") && !pod.set_label("k", "") && pod.set_label("k", "v"));
    assert!(!pod.remove_annotation("k") && pod.remove_label("k") && !pod.remove_label("k"));
}

#[test]
fn there_is_one_controller() {
    let (web, api): (Deployment, Deployment) = (object("shop", "web", "1"), object("shop", "api", "2"));
    let mut pod: Pod = object("shop", "p", "");
    assert_eq!((pod.add_owner(&api), pod.add_owner(&web), pod.controller()), (Ok(true), Ok(true), None));
    assert_eq!(
        (pod.set_controller(&web), pod.set_controller(&web), pod.add_owner(&web)),
        (Ok(true), Ok(false), Ok(false))
    );
    let before = pod.clone();
    assert!(
        matches!(        pod.set_controller(&api), Err(OwnerError::AlreadyControlled { kind, name, .. }) if kind == "Deployment" && name == "web")
    );
    assert_eq!(pod, before);
    assert_eq!(
        json!(pod.metadata.owner_references),
        json!([
            {"apiVersion": "apps/v1", "kind": "Deployment", "name": "api", "uid": "2"},
            {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "uid": "1",
             "controller": true, "blockOwnerDeletion": true},
        ])
    );
    assert!(pod.is_owned_by(&api) && !pod.is_controlled_by(&api));
    assert!(pod.remove_owner(&web) && !pod.remove_owner(&web));
    assert_eq!(pod.set_controller(&api), Ok(true));
}

#[test]
fn a_recreated_owner_replaces_its_old_reference() {
    let (old, new): (Deployment, Deployment) = (object("shop", "web", "1"), object("shop", "web", "2"));
    let mut pod: Pod = object("shop", "p", "");
    pod.set_controller(&old).unwrap();
    pod.metadata.owner_references[0].api_version = "apps/v1beta2".into();
    assert!(!pod.is_controlled_by(&new));
    assert_eq!(pod.set_controller(&new), Ok(true));
    assert_eq!(pod.metadata.owner_references, [new.to_controller_reference().unwrap()]);
}

#[test]
fn an_owner_must_be_stored_and_in_reach() {
    let web: Deployment = object("shop", "web", "1");
    let (mut pod, mut node): (Pod, Node) = (object("other", "p", ""), object("", "n", "3"));
    assert!(matches!(pod.set_controller(&web), Err(OwnerError::OtherNamespace { .. })));
    assert!(matches!(node.add_owner(&web), Err(OwnerError::NamespacedOwner { .. })));
    assert!(matches!(pod.add_owner(&object::<Node>("", "n", "")), Err(OwnerError::Incomplete { field: "uid", .. })));
    assert!(pod.metadata.owner_references.is_empty() && node.metadata.owner_references.is_empty());
    assert_eq!(pod.set_controller(&node), Ok(true));
}

#[test]
fn an_object_reference_names_one_version_of_the_object() {
    assert_eq!(
        json!(object::<Deployment>("shop", "web", "1").to_object_reference()),
        json!({
            "apiVersion": "apps/v1", "kind": "Deployment",
            "namespace": "shop", "name": "web", "uid": "1", "resourceVersion": "9",
        })
    );
}

#[test]
fn checks_say_what_is_wrong() {
    for (outcome, message) in [
        (metadata::check_dns_label(&"a".repeat(64)), "a name has 64 characters, and at most 63 are allowed"),
        (metadata::check_dns_label("Web"), "a name cannot contain 'W' (at byte 0); use a-z, 0-9 and '-'"),
        (metadata::check_dns_subdomain("a.-b"), "a name cannot have '-' next to a dot (at byte 2)"),
        (metadata::check_rfc1035_label("1a"), "a name cannot have '1' at its start (at byte 0)"),
        (metadata::check_label_key("/a"), "the prefix of a key cannot be empty"),
        (metadata::check_label_key("a.io/_b"), "the name in a key cannot have '_' at its start (at byte 5)"),
        (metadata::check_path_segment(""), "a name cannot be empty"),
    ] {
        assert_eq!(outcome.unwrap_err().to_string(), message);
    }
    assert_eq!(metadata::check_dns_subdomain(&"a".repeat(253)), Ok(()));
    assert_eq!(metadata::check_label_value("A.-_.b"), Ok(()));
}

#[test]
fn annotation_keys_are_ascii_and_annotations_are_bounded() {
    assert!(metadata::check_annotation_key("\u{212a}elvin").is_err());
    let mut pod = Pod::default();
    pod.set_annotation("A.io/b", "x".repeat((256 << 10) - 6));
    assert_eq!(pod.check_annotations(), Ok(()));
    pod.set_annotation("c", "");
    assert!(matches!(pod.check_annotations(), Err(MetadataError::AnnotationsTooLarge { size: 262_145, .. })));
}
