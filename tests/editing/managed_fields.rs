use k8s_types::api::apps::v1::Deployment;
use k8s_types::patch::apply::{ApplyConfiguration, FieldPathProblem};
use k8s_types::patch::edit::Editor;
use k8s_types::patch::managed_fields::ManagedFields;
use k8s_types::{Error, json};
use serde_json::{Value, json};

use crate::support::capture;

fn owners(managed: &ManagedFields, path: &str) -> String {
    let owners = managed.owners(path).unwrap();
    owners.iter().map(|it| format!("{}/{}/{}", it.name, it.operation, it.subresource)).collect::<Vec<_>>().join(" ")
}

fn applied(mut object: Value, sets: &[(&str, Value)]) -> Result<ManagedFields, Error> {
    let entry = |(name, set): &(&str, Value)| json!({"manager": name, "operation": "Apply", "fieldsV1": set});
    object["metadata"]["managedFields"] = sets.iter().map(entry).collect();
    ManagedFields::new(&object)
}

#[test]
fn owners_in_a_captured_deployment() {
    let managed = ManagedFields::new(&json::from_str::<Deployment>(&capture("deployment")).unwrap()).unwrap();
    assert_eq!(managed.managers().len(), 2);
    for (path, expected) in [
        ("spec.replicas", "setup/Update/"),
        ("spec.selector.matchLabels.app", "setup/Update/"),
        ("spec.template.spec.containers[name=web].command[1]", "setup/Update/"),
        ("spec.template.spec.containers[0].ports[protocol=UDP].containerPort", "setup/Update/"),
        ("spec.template.spec.containers[0].env[name=EMPTY]", "setup/Update/"),
        ("spec.template.spec.containers[0].env[name=EMPTY].value", ""),
        ("spec.template.spec.securityContext", "setup/Update/"),
        ("spec.template.spec.securityContext.runAsUser", ""),
        ("spec", ""),
        ("status.conditions[type=Available].reason", "setup/Update/status"),
    ] {
        assert_eq!(owners(&managed, path), expected, "{path}");
    }
    assert_eq!(managed.owners("spec.selector.matchLables").unwrap_err().problem, FieldPathProblem::UnknownField);
    assert_eq!(managed.owners("status.conditions[type=X]").unwrap_err().problem, FieldPathProblem::NoSuchItem);
    assert_eq!(managed.owners("spec.replicas[0]").unwrap_err().problem, FieldPathProblem::NotAList);
}

#[test]
fn only_what_was_applied_is_extracted() {
    let text = capture("deployment");
    let bare = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "namespace": "shop"}});
    let read = |text: &str| ManagedFields::new(&json::from_str::<Deployment>(text).unwrap()).unwrap();
    assert_eq!(*read(&text).extract("setup").as_value(), bare);

    let managed = read(&text.replace(r#""Update""#, r#""Apply""#));
    let mut deployment: Deployment = json::from_str(&text).unwrap();
    (deployment.metadata.uid, deployment.metadata.resource_version) = Default::default();
    let (whole, status) = (ApplyConfiguration::new(&deployment), ApplyConfiguration::status(&deployment));
    assert_eq!(managed.extract("setup").as_value(), whole.unwrap().as_value());
    assert_eq!(managed.extract_subresource("setup", "status").as_value(), status.unwrap().as_value());
    assert_eq!(*managed.extract("other").as_value(), bare);
}

#[test]
fn a_shared_object_is_taken_apart() {
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "finalizers": ["x/a", "x/b"]},
        "spec": {"securityContext": {"runAsUser": 1}, "containers": [
            {"name": "a", "image": "i", "ports": [{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}]},
            {"name": "b", "image": "j"}]}});
    let port = json!({r#"k:{"protocol":"TCP", "containerPort":53}"#: {".": {}, "f:containerPort": {}}});
    let mine = json!({"f:metadata": {"f:finalizers": {r#"v:"x/b""#: {}}}, "f:spec": {"f:hostPID": {}, "f:securityContext": {},
        "f:containers": {r#"k:{"name":"a"}"#: {".": {}, "f:name": {}, "f:ports": port}}}});
    let theirs = json!({"f:spec": {"f:hostPID": {}, "f:containers": {"i:1": {"f:image": {}}}}, "z:later": {}});
    let managed = applied(pod, &[("me", mine), ("you", theirs), ("idle", json!({}))]).unwrap();
    assert_eq!(owners(&managed, "spec.hostPID"), "me/Apply/ you/Apply/");
    assert_eq!(owners(&managed, "metadata.finalizers[=x/b]"), "me/Apply/");
    assert_eq!(owners(&managed, "metadata.finalizers[0]"), "");
    assert_eq!(owners(&managed, "spec.containers[name=b].image"), "you/Apply/");

    let expected = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "finalizers": ["x/b"]},
        "spec": {"containers": [{"name": "a", "ports": [{"containerPort": 53}]}]}});
    assert_eq!(*managed.extract("me").as_value(), expected);
    assert_eq!(managed.extract("you").as_value()["spec"], json!({"containers": [{"image": "j"}]}));
    assert_eq!(managed.extract("idle").as_value(), managed.extract("nobody").as_value());
    let editor = Editor::<k8s_types::api::core::v1::Pod>::from_value(&expected).unwrap();
    assert_eq!(*ApplyConfiguration::new(&editor).unwrap().as_value(), expected);
}

#[test]
fn a_custom_value_is_atomic_unless_a_part_is_owned() {
    let gadget = json!({"apiVersion": "a/v1", "kind": "G", "whole": {"a": [1]}, "shared": {"b": 2}});
    let sets = [("me", json!({"f:whole": {}, "f:shared": {}})), ("you", json!({"f:shared": {"f:b": {}}}))];
    let managed = applied(gadget, &sets).unwrap();
    assert_eq!(owners(&managed, "whole.a[0]"), "me/Apply/");
    assert_eq!(owners(&managed, "shared.b"), "you/Apply/");
    let expected = json!({"apiVersion": "a/v1", "kind": "G", "metadata": {}, "whole": {"a": [1]}});
    assert_eq!(*managed.extract("me").as_value(), expected);
}

#[test]
fn bad_sets_are_located_errors_without_values() {
    let deep = (0..130).fold(json!({}), |inner, _| json!({r#"v:"hunter2""#: inner}));
    for (set, path) in [
        (json!([]), ""),
        (json!({"f:a": {"f:b": 1}}), ".a.b"),
        (json!({"f:a": {"hunter2": {}}}), ".a"),
        (json!({"f:a": {"é": {}}}), ".a"),
        (json!({"f:a": {".": 1}}), ".a"),
        (json!({"f:a": {"k:\"hunter2\"": {}}}), ".a[0]"),
        (json!({"f:a": {"v:hunter2": {}}}), ".a[0]"),
        (json!({"f:a": {"i:-1": {}}}), ".a[0]"),
        (json!({"f:a": {"v: 1": {}, "v:1": {}}}), ".a"),
        (json!({"f:a": {"v:\"hunter2\"": {"f:b": null}}}), ".a[0].b"),
        (deep, ""),
    ] {
        let error = applied(json!({}), &[("ok", json!({})), ("bad", set)]).unwrap_err();
        assert_eq!(error.location().unwrap().path(), format!("metadata.managedFields[1].fieldsV1{path}"));
        assert!(!format!("{error} {error:?}").contains("hunter2"));
    }
    let error = ManagedFields::new(&json!({"metadata": {"managedFields": [{"fieldsType": "FieldsV2"}]}})).unwrap_err();
    assert_eq!(error.location().unwrap().path(), "metadata.managedFields[0].fieldsType");
    let managed = applied(json!({"a": ["hunter2"]}), &[("me", json!({"f:a": {"v:\"hunter2\"": {}}}))]).unwrap();
    assert!(!format!("{managed:?}").contains("hunter2"));
}
