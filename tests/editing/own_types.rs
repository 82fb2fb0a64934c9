use std::collections::{BTreeSet, HashMap, HashSet};

use k8s_types::api::core::v1::ServicePort;
use k8s_types::patch::edit::{EditError, Editor};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::edit;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Gadget {
    parts: Vec<Part>,
    ports: Vec<ServicePort>,
    limits: Limits,
    tags: BTreeSet<String>,
    zones: HashSet<String>,
    notes: HashMap<String, Option<u8>>,
    unique: BTreeSet<Part>,
}

#[derive(Default, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    name: Option<String>,
    size: u64,
}

#[derive(Serialize, Deserialize)]
struct Limits {
    low: u8,
    high: u8,
}

impl Default for Limits {
    fn default() -> Self {
        Self { low: 1, high: 9 }
    }
}

#[test]
fn unknown_fields_follow_their_items() {
    let original = r#"{"x":1,"parts":[{"name":"a","size":1,"x":2},{"name":"b","size":2,"x":3},{"size":3,"x":4}]}"#;
    let (text, _) = edit(original, |gadget: &mut Gadget| {
        gadget.parts.swap(0, 1);
        gadget.parts[0].size = u64::MAX;
        gadget.parts[1].name = Some("renamed".into());
        gadget.parts.insert(0, Part { name: None, size: 0 });
    });
    let parts = r#"{"size":0},{"name":"b","size":18446744073709551615,"x":3},{"name":"renamed","size":1,"x":2}"#;
    assert_eq!(text, format!(r#"{{"x":1,"parts":[{parts},{{"size":3,"x":4}}]}}"#));
}

#[test]
fn an_item_edited_in_place_keeps_unknown_fields_and_another_item_gets_none() {
    let (text, _) = edit(r#"{"parts":[{"size":1,"x":1}]}"#, |it: &mut Gadget| it.parts[0].size = 2);
    assert_eq!(text, r#"{"parts":[{"size":2,"x":1}]}"#);
    let other = Part { name: Some("b".into()), size: 2 };
    let (text, _) = edit(r#"{"parts":[{"name":"a","size":1,"x":1}]}"#, |it: &mut Gadget| it.parts[0] = other);
    assert_eq!(text, r#"{"parts":[{"name":"b","size":2}]}"#);
}

#[test]
fn embedded_structs_get_no_zero_fields() {
    let (text, _) = edit("{}", |it: &mut Gadget| it.ports.push(ServicePort { port: 1, ..Default::default() }));
    assert_eq!(text, r#"{"ports":[{"port":1}]}"#);
}

#[test]
fn flattened_and_tagged_structs_get_no_zero_fields() {
    #[derive(Serialize, Deserialize)]
    struct Listener {
        #[serde(flatten)]
        port: ServicePort,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "via")]
    enum Route {
        Port(ServicePort),
    }
    let port = || ServicePort { port: 1, ..Default::default() };
    assert_eq!(edit("[]", |it: &mut Vec<Listener>| it.push(Listener { port: port() })).0, r#"[{"port":1}]"#);
    assert_eq!(edit("[]", |it: &mut Vec<Route>| it.push(Route::Port(port()))).0, r#"[{"via":"Port","port":1}]"#);
    assert_eq!(k8s_types::json::to_string(&Listener { port: port() }).unwrap(), r#"{"port":1,"targetPort":0}"#);
}

#[test]
fn text_that_a_type_makes_with_another_serializer_takes_no_style_from_ours() {
    struct Quoted(ServicePort);
    impl Serialize for Quoted {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_str(&serde_json::to_string(&self.0).unwrap())
        }
    }
    assert_eq!(k8s_types::json::to_string(&Quoted(ServicePort::default())).unwrap(), r#""{}""#);
}

#[test]
fn what_the_type_needs_is_written() {
    assert_eq!(edit("{}", |it: &mut Gadget| it.limits.low = 2).0, r#"{"limits":{"low":2,"high":9}}"#);
    assert_eq!(edit("{}", |it: &mut Gadget| it.notes.extend([("a".into(), None)])).0, r#"{"notes":{"a":null}}"#);
    assert_eq!(edit(r#"{"a":1}"#, |it: &mut Value| it["a"] = Value::Null).0, r#"{"a":null}"#);
}

#[test]
fn sets_can_be_edited() {
    let (text, _) = edit(r#"{"tags":["b","a"]}"#, |it: &mut Gadget| assert!(it.tags.remove("a")));
    assert_eq!(text, r#"{"tags":["b"]}"#);
    let zones: Vec<_> = (0..20).map(|zone| zone.to_string()).collect();
    let original = json!({"zones": zones}).to_string();
    assert_eq!(edit(&original, |it: &mut Gadget| it.limits.low = 0).1.as_array().unwrap().len(), 1);
    let (text, _) = edit(&original, |it: &mut Gadget| assert!(it.zones.remove("7")));
    let expected: HashSet<_> = zones.into_iter().filter(|zone| zone != "7").collect();
    assert_eq!(serde_json::from_str::<Gadget>(&text).unwrap().zones, expected);
}

#[test]
fn an_edit_that_cannot_be_written_is_an_error() {
    #[derive(Serialize, Deserialize)]
    struct Switch {
        #[serde(default = "yes", skip_serializing_if = "std::ops::Not::not")]
        on: bool,
    }
    fn yes() -> bool {
        true
    }
    let mut switch = Editor::<Switch>::from_slice(br#"{"on":true}"#).unwrap();
    switch.on = false;
    assert!(matches!(switch.to_json(), Err(EditError::Lost { path, .. }) if path == "on"));

    let mut gadget = Editor::<Gadget>::from_slice(br#"{"unique":[{"size":1,"x":1},{"size":1,"x":2}]}"#).unwrap();
    gadget.unique.insert(Part::default());
    assert!(matches!(gadget.to_patch(), Err(EditError::Lost { path, .. }) if path == "unique"));
}
