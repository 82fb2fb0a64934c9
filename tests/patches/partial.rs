use std::collections::BTreeMap;

use k8s_types::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_types::api::core::v1::{Container, PodSpec, ServicePort};
use k8s_types::api::meta::v1::{Condition, ObjectMeta};
use k8s_types::patch::{Partial, Patch};
use k8s_types::{Duration, DynamicObject, KindInfo, Quantity, Time, json};
use serde::Serialize;
use serde_json::{Value, json};

fn merged(partial: &impl Serialize) -> Value {
    Patch::merge(partial).unwrap().into_value()
}

#[test]
fn one_label_is_all_that_any_kind_sends() {
    let mut count = 0;
    for mut object in KindInfo::all().map(KindInfo::new_object) {
        assert!(Patch::merge(&object).unwrap().is_empty() || object.kind() == "APIVersions", "{}", object.kind());
        let Some(metadata) = object.metadata_mut() else { continue };
        metadata.labels.insert("a", "".into());
        for patch in [Patch::merge(&object), Patch::strategic(&object)] {
            assert_eq!(patch.unwrap().into_value(), json!({"metadata": {"labels": {"a": ""}}}), "{}", object.kind());
        }
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn a_strategic_patch_changes_one_container_and_keeps_the_rest() {
    let mut live: Deployment = json::from_str(
        r#"{"spec":{"selector":{"matchLabels":{"a":"b"}},"template":{"spec":{"containers":[
            {"name":"web","image":"web:1","ports":[{"containerPort":80}]},{"name":"log"}]}}}}"#,
    )
    .unwrap();
    let (mut expected, mut partial) = (live.clone(), Deployment::default());
    partial.spec.template.spec.containers.push(Container {
        name: "web".into(),
        image: "web:2".into(),
        ..Default::default()
    });
    expected.spec.template.spec.containers[0].image = "web:2".into();
    assert!(Patch::strategic(&partial).unwrap().apply_to(&mut live).unwrap());
    assert_eq!(live, expected);
}

#[derive(Default, Serialize)]
struct Spec {
    count: i32,
    ratio: f64,
    paused: bool,
    image: String,
    tags: Vec<String>,
    limit: Option<i32>,
    storage: Quantity,
    floor: Option<Quantity>,
    every: Duration,
    since: Time,
    settings: BTreeMap<&'static str, Value>,
    pod: PodSpec,
    part: Part,
    parts: Vec<Part>,
    extra: Option<Part>,
    conditions: Vec<Condition>,
}

#[derive(Default, Serialize)]
struct Part {
    size: u8,
    note: Option<String>,
}

#[test]
fn a_users_own_struct_sends_only_what_is_set() {
    assert_eq!(merged(&Spec::default()), json!({}));
    let spec = Spec {
        image: "0".into(),
        limit: Some(0),
        floor: Some(Quantity::default()),
        settings: [("off", json!(false)), ("gone", Value::Null), ("zero", json!({"n": 0}))].into(),
        pod: PodSpec { priority: Some(0), ..Default::default() },
        parts: vec![Part::default()],
        extra: Some(Part::default()),
        conditions: vec![Condition { type_: "Ready".into(), ..Default::default() }],
        ..Default::default()
    };
    let mut expected = json!({
        "image": "0", "limit": 0, "floor": "0", "settings": {"off": false, "zero": {"n": 0}}, "pod": {"priority": 0},
        "parts": [{"size": 0}], "extra": {}, "conditions": [{"type": "Ready", "message": ""}],
    });
    assert_eq!((merged(&spec), json!(Partial(&spec))), (expected.clone(), expected.clone()));
    expected["parts"] = json!([{}]);
    assert_eq!(Patch::strategic(&spec).unwrap().into_value(), expected);
}

#[test]
fn flattened_parts_send_only_what_is_set() {
    #[derive(Default, Serialize)]
    struct Flat {
        own: i32,
        #[serde(flatten)]
        part: Part,
        #[serde(flatten)]
        spec: DeploymentSpec,
    }
    let mut flat = Flat::default();
    assert_eq!(merged(&flat), json!({}));
    flat.spec.replicas = Some(0);
    flat.spec.template.metadata.labels.insert("a", "".into());
    assert_eq!(merged(&flat), json!({"replicas": 0, "template": {"metadata": {"labels": {"a": ""}}}}));
}

#[test]
fn the_wrapper_is_a_field_under_any_serializer() {
    #[derive(Default, Serialize, serde::Deserialize)]
    struct Change {
        port: Partial<ServicePort>,
        metadata: Partial<Option<ObjectMeta>>,
    }
    let text = r#"{"port":{"port":80},"metadata":{}}"#;
    let change: Change = json::from_str(text).unwrap();
    assert_eq!(change.port.port, 80);
    assert_eq!((&*serde_json::to_string(&change).unwrap(), &*json::to_string(&change).unwrap()), (text, text));
}

#[test]
fn nothing_is_ever_deleted() {
    let mut gadget = DynamicObject::new("example.com/v1", "Gadget");
    gadget.set("spec", &json!({"a": null, "b": 0})).unwrap();
    assert_eq!(merged(&gadget), json!({"spec": {"b": 0}}));
    assert!(!merged(&json!(Deployment::default())).to_string().contains("null"));
    assert!(Patch::merge(&None::<Spec>).is_err() && Patch::strategic(&[1]).is_err());
}
