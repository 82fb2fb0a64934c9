//! JSON merge patch, and what every patch has.

use k8s_types::patch::{self, Patch, PatchError, PatchType};
use serde_json::json;

use crate::{TYPES, applied, inexpressible_at};

#[test]
fn objects_merge_and_all_else_replaces() {
    for (original, patch, result) in [
        (json!({"x": 1, "y": {"z": 2}}), json!({"x": null, "y": {"w": 3}}), json!({"y": {"z": 2, "w": 3}})),
        (json!({"x": [1, 2]}), json!({"x": [{"y": null}]}), json!({"x": [{"y": null}]})),
        (json!({"x": 1}), json!({"x": {"y": {"z": null}}}), json!({"x": {"y": {}}})),
        (json!({"x": null}), json!({}), json!({"x": null})),
        (json!([1]), json!({"x": 1, "y": null}), json!({"x": 1})),
        (json!({"x": 1}), json!([2]), json!([2])),
        (json!({"x": 1}), json!(null), json!(null)),
    ] {
        assert_eq!(applied(&Patch::new(PatchType::Merge, patch), &original).unwrap(), result);
    }
}

#[test]
fn a_null_cannot_be_set() {
    let diff = |original, modified| patch::diff_values(PatchType::Merge, &original, &modified);
    assert_eq!(inexpressible_at(diff(json!({"x": 1}), json!({"x": null})).unwrap_err()), "x");
    assert_eq!(inexpressible_at(diff(json!({}), json!({"x": {"y": null}})).unwrap_err()), "x.y");
    assert!(diff(json!({"x": null}), json!({"x": null})).unwrap().is_empty());
    assert_eq!(diff(json!({}), json!({"x": [null]})).unwrap().as_value(), &json!({"x": [null]}));
}

#[test]
fn content_types() {
    let types = TYPES.into_iter().chain([PatchType::Apply]).map(|patch_type| Patch::new(patch_type, json!({})));
    assert_eq!(
        types.map(|patch| patch.content_type()).collect::<Vec<_>>(),
        [
            "application/strategic-merge-patch+json",
            "application/merge-patch+json",
            "application/json-patch+json",
            "application/apply-patch+yaml"
        ]
    );
}

#[test]
fn a_patch_serializes_as_its_body_and_debug_hides_it() {
    let patch = Patch::new(PatchType::Merge, json!({"a": [1, 2.5, null, true, {}, []], "b": "hunter2\"<"}));
    assert_eq!(patch.to_vec(), br#"{"a":[1,2.5,null,true,{},[]],"b":"hunter2\"\u003c"}"#);
    assert_eq!(&serde_json::to_value(&patch).unwrap(), patch.as_value());
    assert_eq!(format!("{patch:?}"), "Patch { patch_type: Merge, .. }");
}

#[test]
fn the_resource_version_ends_up_in_the_patched_object() {
    let live = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "resourceVersion": "9"}});
    let retaining = json!({"$retainKeys": ["kind"], "metadata": {"$retainKeys": ["name"]}});
    for patch in [
        Patch::new(PatchType::Strategic, json!({})),
        Patch::new(PatchType::Strategic, retaining),
        Patch::new(PatchType::Merge, json!({"metadata": {"resourceVersion": null}})),
        Patch::new(PatchType::Json, json!([{"op": "replace", "path": "/metadata", "value": {"name": "a"}}])),
    ] {
        let result = applied(&patch.with_resource_version("7"), &live).unwrap();
        assert_eq!(result["metadata"], json!({"name": "a", "resourceVersion": "7"}));
    }
    let patch = Patch::new(PatchType::Apply, json!({"kind": "Pod"})).with_resource_version("7");
    assert_eq!(patch.as_value(), &json!({"kind": "Pod", "metadata": {"resourceVersion": "7"}}));
    assert_eq!(applied(&patch, &live).unwrap()["metadata"]["resourceVersion"], "7");
    assert!(matches!(patch::diff_values(PatchType::Apply, &live, &live), Err(PatchError::ServerSideOnly)));
}
