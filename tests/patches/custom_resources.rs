//! A server adds no zero structs to a custom resource, and its schema insists on required fields.

use k8s_types::api::core::v1::PodTemplateSpec;
use k8s_types::api::meta::v1::Condition;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::patch::edit::Editor;
use k8s_types::patch::{self, PatchType};
use k8s_types::prelude::*;
use k8s_types::{DynamicObject, EncodeOptions, Time, json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::applied;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Gadget {
    api_version: String,
    kind: String,
    template: PodTemplateSpec,
    conditions: Vec<Condition>,
}

fn ready(message: &str) -> Value {
    json!([{"type": "Ready", "status": "True", "reason": "Ok", "message": message, "lastTransitionTime": "1970-01-01T00:00:01Z"}])
}

fn stored(conditions: Value) -> Value {
    let template = json!({"spec": {"containers": [{"name": "a"}]}});
    json!({"apiVersion": "example.com/v1", "kind": "Gadget", "template": template, "conditions": conditions})
}

#[test]
fn an_empty_required_field_is_written_in_every_way() {
    for stored in [stored(json!([])), stored(ready("was set"))] {
        let mut gadget = Editor::<Gadget>::from_value(&stored).unwrap();
        let original = (*gadget).clone();
        gadget.conditions.set_condition(Condition::new("Ready", true, "Ok", ""), Time::from_unix_seconds(1));
        let diffs = [PatchType::Merge, PatchType::Json].map(|patch_type| patch::diff(patch_type, &original, &*gadget));
        for patch in diffs.into_iter().map(Result::unwrap).chain([gadget.to_patch().unwrap()]) {
            assert_eq!(applied(&patch, &stored).unwrap()["conditions"], ready(""), "{patch:?}");
        }
        assert_eq!(ApplyConfiguration::new(&*gadget).unwrap().as_value()["conditions"], ready(""));
        let tidy = json::to_vec_with(&*gadget, &EncodeOptions::new().tidy(true)).unwrap();
        assert_eq!(json::from_slice::<Value>(&tidy).unwrap()["conditions"], ready(""));
    }
}

#[test]
fn a_json_patch_enters_no_struct_that_the_server_may_lack() {
    let stored = stored(json!([]));
    let original: Gadget = serde_json::from_value(stored.clone()).unwrap();
    let mut modified = original.clone();
    modified.template.set_annotation("a", "b");
    modified.template.spec.containers[0].resources.limits.insert("cpu", "1".parse().unwrap());
    let patch = patch::diff(PatchType::Json, &original, &modified).unwrap();
    assert_eq!(serde_json::from_value::<Gadget>(applied(&patch, &stored).unwrap()).unwrap(), modified);
}

#[test]
fn a_dynamic_objects_diff_has_only_the_edit() {
    let text =
        r#"{"apiVersion":"example.com/v1","kind":"Gadget","metadata":{"creationTimestamp":null,"annotations":{}}}"#;
    let original: DynamicObject = json::from_str(text).unwrap();
    let mut modified = original.clone();
    modified.set_label("a", "b");
    let patch = patch::diff(PatchType::Merge, &original, &modified).unwrap();
    assert_eq!(patch.as_value(), &json!({"metadata": {"labels": {"a": "b"}}}));
}

#[test]
fn a_zero_in_a_dynamic_objects_metadata_is_absent_as_on_a_server() {
    let [original, modified] = [1, 0].map(|number| {
        let metadata = json!({"name": "a", "generation": number});
        let object = json!({"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": metadata, "size": number});
        json::from_str::<DynamicObject>(&object.to_string()).unwrap()
    });
    let patch = patch::diff(PatchType::Merge, &original, &modified).unwrap();
    assert_eq!(patch.as_value(), &json!({"metadata": {"generation": null}, "size": 0}));
}
