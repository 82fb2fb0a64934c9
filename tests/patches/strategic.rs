//! Strategic merge on documents.

use k8s_types::Error;
use k8s_types::patch::{self, Patch, PatchError, PatchType, strategic};
use serde_json::{Value, json};

use crate::{applied, inexpressible_at, invalid_at, kind};

fn merged(name: &str, original: &Value, patch: &Value) -> Result<Value, PatchError> {
    let mut target = original.clone();
    let outcome = strategic::apply_to_value(kind(name), &mut target, patch);
    assert_eq!(matches!(outcome, Ok(true)), target != *original);
    outcome.map(|_| target)
}

/// A diff that is shown to give the modified object.
fn diff(name: &str, original: &Value, modified: &Value) -> Result<Value, PatchError> {
    let patch = strategic::diff_values(kind(name), original, modified)?.into_value();
    assert_eq!(merged(name, original, &patch).unwrap(), *modified);
    Ok(patch)
}

#[test]
fn every_row_of_gos_table() {
    let table = include_str!("../data/cases/smp.jsonl");
    for row in table.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (name, kind, original) = (row["name"].as_str().unwrap(), row["kind"].as_str().unwrap(), &row["original"]);
        if row["op"] == "apply" {
            assert_eq!(merged(kind, original, &row["patch"]).ok().as_ref(), row.get("result"), "{name}");
            continue;
        }
        // Go compares the sorted original with the modified list, and so gets these two the wrong way round.
        let expected = match name {
            "scalar list unsorted but equal" => json!({}),
            "scalar list becomes sorted" => json!({"metadata": {"$setElementOrder/finalizers": ["x/a", "x/b"]}}),
            _ => row["patch"].clone(),
        };
        assert_eq!(diff(kind, original, &row["modified"]).unwrap(), expected, "{name}");
    }
    assert_eq!(table.lines().count(), 58);
}

#[test]
fn a_malformed_patch_has_a_path_and_changes_nothing() {
    let pod = json!({
        "metadata": {"name": "a", "finalizers": ["x"]},
        "spec": {"containers": [{"name": "a", "env": [{"name": "A"}]}], "tolerations": [{"key": "k"}], "extra": {}},
    });
    for (spec, path) in [
        (json!({"containers": [{"name": "a"}, {"image": "hunter2"}]}), "spec.containers[1]"),
        (json!({"containers": [{"name": {"a": "hunter2"}}]}), "spec.containers[0]"),
        (json!({"containers": [null]}), "spec.containers[0]"),
        (json!({"containers": ["hunter2"]}), "spec.containers[0]"),
        (json!({"containers": [{"name": "a", "env": [{"$patch": "hunter2"}]}]}), "spec.containers[0].env[0].$patch"),
        (json!({"$setElementOrder/tolerations": [{"key": "k"}]}), r#"spec["$setElementOrder/tolerations"][0]"#),
        (json!({"$setElementOrder/containers": "hunter2"}), r#"spec["$setElementOrder/containers"]"#),
        (json!({"$setElementOrder": []}), "spec.$setElementOrder"),
        (json!({"$deleteFromPrimitiveList/containers": null}), r#"spec["$deleteFromPrimitiveList/containers"]"#),
        (json!({"$retainKeys": [{}]}), "spec.$retainKeys"),
        (json!({"$retainKeys": [], "hostname": "hunter2"}), "spec.hostname"),
        (json!({"extra": {"a": "hunter2"}}), "spec.extra"),
    ] {
        let error = merged("Pod", &pod, &json!({"metadata": {"name": "b"}, "spec": spec})).unwrap_err();
        assert!(!format!("{error} {error:?}").contains("hunter2"));
        assert_eq!(invalid_at(error), path);
    }
    assert_eq!(invalid_at(merged("Pod", &pod, &json!([])).unwrap_err()), "");
    assert_eq!(invalid_at(merged("Pod", &json!(3), &json!({})).unwrap_err()), "");
}

#[test]
fn gos_accidents_have_one_plain_outcome() {
    let with = |finalizers: Value| json!({"metadata": {"finalizers": finalizers}});
    let both = json!({"metadata": {"finalizers": ["b", "c"], "$deleteFromPrimitiveList/finalizers": ["b"]}});
    assert_eq!(merged("Pod", &with(json!(["a"])), &both).unwrap(), with(json!(["c", "a"])));

    let repeated = with(json!(["a", "a", "b"]));
    assert_eq!(merged("Pod", &repeated, &with(json!(["c"]))).unwrap(), with(json!(["c", "a", "b"])));

    let no_order = json!({"metadata": {"finalizers": ["a", "b"], "$setElementOrder/finalizers": []}});
    assert_eq!(merged("Pod", &json!({"metadata": {}}), &no_order).unwrap(), with(json!(["a", "b"])));
}

fn service(ports: &[(u16, &str)]) -> Value {
    let ports: Vec<_> = ports.iter().map(|(port, protocol)| json!({"port": port, "protocol": protocol})).collect();
    json!({"spec": {"ports": ports}})
}

#[test]
fn items_that_share_a_key_are_replaced_only_if_a_merge_cannot_reach_them() {
    let original = service(&[(53, "UDP"), (53, "TCP"), (80, "TCP")]);
    let is_replaced = |ports: &[(u16, &str)]| {
        let patch = diff("Service", &original, &service(ports)).unwrap();
        patch["spec"]["ports"].as_array().unwrap().contains(&json!({"$patch": "replace"}))
    };
    assert!(!is_replaced(&[(53, "UDP"), (53, "TCP"), (80, "UDP")]));
    assert!(!is_replaced(&[(53, "SCTP"), (53, "TCP"), (80, "TCP")]));
    assert!(!is_replaced(&[(80, "TCP")]));
    assert!(is_replaced(&[(53, "UDP"), (53, "SCTP"), (80, "TCP")]));
    assert!(is_replaced(&[(53, "UDP"), (80, "TCP")]));
    assert!(is_replaced(&[(53, "UDP"), (53, "TCP"), (80, "TCP"), (80, "UDP")]));
}

#[test]
fn a_list_that_a_server_would_regroup_is_refused() {
    let apart = service(&[(53, "UDP"), (80, "TCP"), (53, "TCP")]);
    assert_eq!(diff("Service", &apart, &apart).unwrap(), json!({}));
    assert_eq!(inexpressible_at(diff("Service", &service(&[(53, "UDP")]), &apart).unwrap_err()), "spec.ports");
    assert_eq!(diff("Service", &json!({"spec": {}}), &apart).unwrap(), apart);

    let with = |finalizers: Value| json!({"metadata": {"finalizers": finalizers}});
    let error = diff("Pod", &with(json!(["a"])), &with(json!(["a", "a"]))).unwrap_err();
    assert_eq!(inexpressible_at(error), "metadata.finalizers");
}

#[test]
fn items_without_a_key() {
    let with = |secrets: Value| json!({"spec": {"imagePullSecrets": secrets}});
    let patch = diff("Pod", &with(json!([{}])), &with(json!([{"name": "a"}]))).unwrap();
    assert_eq!(patch, with(json!([{"name": "a"}, {"$patch": "replace"}])));
    assert_eq!(diff("Pod", &with(json!([{}])), &with(json!([{}]))).unwrap(), json!({}));
    let error = diff("Pod", &with(json!([])), &with(json!([{}]))).unwrap_err();
    assert_eq!(inexpressible_at(error), "spec.imagePullSecrets");
}

#[test]
fn raw_json_is_replaced_where_it_cannot_be_merged() {
    let revision = |data: Value| json!({"apiVersion": "apps/v1", "kind": "ControllerRevision", "data": data});
    let original = revision(json!({"a": {"b": 1}, "c": 2}));
    for (data, is_replaced) in [
        (json!({"a": {"b": 1}, "c": 3}), false),
        (json!({"a": {"b": 2}, "c": 2}), true),
        (json!({"a": {"b": 1}, "c": null}), true),
        (json!({"a": {"b": 1}, "c": {"$patch": "replace"}}), true),
        (json!({"a": {"b": 1}, "$retainKeys": 1}), true),
    ] {
        let modified = revision(data);
        let patch = patch::diff_values(PatchType::Strategic, &original, &modified).unwrap();
        assert_eq!(patch.as_value()["data"]["$patch"] == "replace", is_replaced);
        assert_eq!(applied(&patch, &original).unwrap(), modified);
    }
    for (data, path) in [(json!({"a": null}), "data.a"), (json!({"a": [{"$patch": 1}]}), "data.a[0].$patch")] {
        let error = patch::diff_values(PatchType::Strategic, &revision(Value::Null), &revision(data)).unwrap_err();
        assert_eq!(inexpressible_at(error), path);
    }
}

#[test]
fn a_null_field_of_a_struct_counts_as_absent() {
    let modified = json!({"metadata": {"name": "a", "creationTimestamp": null}});
    let patch = strategic::diff_values(kind("Pod"), &json!({}), &modified).unwrap();
    assert_eq!(merged("Pod", &json!({}), patch.as_value()).unwrap(), json!({"metadata": {"name": "a"}}));
}

#[cfg(feature = "policy")]
#[test]
fn a_field_tagged_replace_is_sent_whole_and_only_if_it_changed() {
    let budget = |labels: Value, min: i32| {
        let spec = json!({"selector": {"matchLabels": labels}, "minAvailable": min});
        json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "spec": spec})
    };
    let original = budget(json!({"a": "1", "b": "2"}), 1);
    let diff = |modified| patch::diff_values(PatchType::Strategic, &original, &modified).unwrap().into_value();
    assert_eq!(diff(budget(json!({"a": "1", "b": "2"}), 2)), json!({"spec": {"minAvailable": 2}}));
    assert_eq!(diff(budget(json!({"a": "1"}), 1)), json!({"spec": {"selector": {"matchLabels": {"a": "1"}}}}));
}

#[test]
fn the_kind_must_be_known() {
    let patch = Patch::new(PatchType::Strategic, json!({}));
    let error = applied(&patch, &json!({"apiVersion": "example.com/v1", "kind": "Gadget"})).unwrap_err();
    assert!(matches!(error, PatchError::CustomResource(_)));
    assert!(error.to_string().ends_with("use a merge patch"));

    let error = applied(&patch, &json!({"kind": "Pod"})).unwrap_err();
    assert!(matches!(error, PatchError::Codec(Error::MissingKind { field: "apiVersion", .. })));

    let (pod, node) = (json!({"apiVersion": "v1", "kind": "Pod"}), json!({"apiVersion": "v1", "kind": "Node"}));
    let error = patch::diff_values(PatchType::Strategic, &pod, &node).unwrap_err();
    assert!(matches!(error, PatchError::Codec(Error::WrongKind { .. })));
}

#[test]
fn untouched_text_is_copied_as_it_is() {
    let original = br#" {"status": {"z": 1.0, "a": 123456789012345678901234567890}, "spec": {"b": 1, "a": "\u0041"}} "#;
    let result = strategic::apply_to_slice(kind("Pod"), original, &json!({"spec": {"b": 2}})).unwrap();
    assert_eq!(result, br#"{"spec":{"a":"\u0041","b":2},"status":{"z": 1.0, "a": 123456789012345678901234567890}}"#);

    let error = strategic::apply_to_slice(kind("Pod"), br#"{"status":[1,]}"#, &json!({})).unwrap_err();
    assert!(matches!(error, PatchError::Codec(Error::Syntax { .. })));
}

#[test]
fn of_a_repeated_kind_the_last_gives_the_schema() {
    let original = br#"{"apiVersion":"v1","kind":"Node","kind":"Pod","spec":{"containers":[{"name":"a"}]}}"#;
    let patch = Patch::new(PatchType::Strategic, json!({"spec": {"containers": [{"name": "b"}]}}));
    let result = patch.apply_to_slice(original).unwrap();
    assert_eq!(result, br#"{"apiVersion":"v1","kind":"Pod","spec":{"containers":[{"name":"b"},{"name":"a"}]}}"#);
    assert_eq!(
        patch::diff_slices(PatchType::Strategic, original, &result).unwrap().as_value()["spec"]["containers"],
        json!([{"name": "b"}])
    );
}
