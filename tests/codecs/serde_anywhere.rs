//! Our types under other serde codecs and inside users' types, and users' types under our JSON functions.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt::Debug;

use k8s_types::api::apiextensions::v1::{CustomResourceDefinition, JSONSchemaProps};
use k8s_types::api::core::v1::{ConfigMap, Pod};
use k8s_types::api::meta::v1::{FieldsV1, ManagedFieldsEntry, ObjectMeta};
use k8s_types::api::runtime::RawExtension;
use k8s_types::{ByteString, Duration, IntOrString, Map, Quantity, Str, Time, json};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{capture, path_of, pod};

/// Whichever codec writes the value, every codec reads it back.
#[track_caller]
fn round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    for text in [json::to_string(&value).unwrap(), serde_json::to_string_pretty(&value).unwrap()] {
        assert_eq!(json::from_str::<T>(&text).unwrap(), value);
        assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value);
        assert_eq!(serde_json::from_reader::<_, T>(text.as_bytes()).unwrap(), value);
    }
    let tree = serde_json::to_value(&value).unwrap();
    assert_eq!(T::deserialize(&tree).unwrap(), value);
    assert_eq!(serde_json::from_value::<T>(tree).unwrap(), value);
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flat<T> {
    extra: u8,
    #[serde(flatten)]
    inner: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tag")]
enum Tagged<T> {
    Inner(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tag", content = "content")]
enum Adjacent<T> {
    Inner(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Count(u8),
    Inner(T),
}

fn round_trips_anywhere<T: Serialize + DeserializeOwned + PartialEq + Debug + Clone>(value: T) {
    round_trips(Flat { extra: 1, inner: value.clone() });
    round_trips(Tagged::Inner(value.clone()));
    round_trips(Adjacent::Inner(value.clone()));
    round_trips(vec![Untagged::Count(1), Untagged::Inner(value.clone())]);
    round_trips(value);
}

#[test]
fn our_kinds_work_inside_flattened_tagged_and_untagged_types() {
    round_trips_anywhere(pod());
    round_trips_anywhere(json::from_slice::<CustomResourceDefinition>(&capture("crd.json")).unwrap());
    round_trips_anywhere(json::from_slice::<ConfigMap>(&capture("configmap.json")).unwrap());
    round_trips_anywhere(json::from_str::<Pod>(r#"{"spec":{"newer":{"a":[1.5,null,"x"]}}}"#).unwrap());
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Gadget {
    metadata: ObjectMeta,
    name: Str,
    limits: Map<Quantity>,
    by_name: BTreeMap<Str, IntOrString>,
    since: Option<Time>,
    every: Duration,
    key: ByteString,
    raw: RawExtension,
}

#[test]
fn our_value_types_work_in_a_users_struct() {
    let text = concat!(
        r#"{"metadata":{"name":"g"},"name":"n","limits":{"cpu":"250m"},"by_name":{"a":1,"b":"1"},"#,
        r#""since":"2031-07-09T14:05:33Z","every":"1m30s","key":"AP8=","raw":{"a":[1.0,-2]}}"#
    );
    let gadget: Gadget = json::from_str(text).unwrap();
    assert_eq!(json::to_string(&gadget).unwrap(), text);
    round_trips_anywhere(gadget);
    round_trips_anywhere(Gadget::default());
    let error = json::from_str::<Gadget>(&text.replace("250m", "250K")).unwrap_err();
    assert_eq!(path_of(&error), "limits.cpu");
}

#[test]
fn an_untagged_enum_tells_kinds_apart() {
    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Pod(Box<Pod>),
        Map(Box<ConfigMap>),
    }
    let both = format!("[{},{}]", json::to_string(&ConfigMap::default()).unwrap(), json::to_string(&pod()).unwrap());
    let read: Vec<Either> = json::from_str(&both).unwrap();
    assert!(matches!(&read[..], [Either::Map(map), Either::Pod(found)] if map.data.is_empty() && **found == pod()));
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Shape {
    Unit,
    Newtype(i8),
    Tuple(char, ()),
    Struct { side: Option<bool> },
    Empty {},
}

#[test]
fn our_functions_cover_serdes_data_model() {
    let shapes =
        vec![Shape::Unit, Shape::Newtype(-1), Shape::Tuple('é', ()), Shape::Struct { side: None }, Shape::Empty {}];
    let keyed = (BTreeMap::from([(-1, 0)]), BTreeMap::from([(true, 0)]), BTreeMap::from([(Shape::Unit, 0)]));
    let value = (shapes, keyed, u64::MAX, i128::MIN, 0.1_f32, Vec::<u8>::new());
    let text = json::to_string(&value).unwrap();
    assert_eq!(text, serde_json::to_string(&value).unwrap());
    fn read_like<T: DeserializeOwned>(_: &T, text: &str) -> T {
        json::from_str(text).unwrap()
    }
    assert_eq!(read_like(&value, &text), value);
    assert_eq!(json::from_str::<(&str,)>(r#"["borrowed"]"#).unwrap().0, "borrowed");
    assert!(json::to_string(&BTreeMap::from([((1, 2), 3)])).is_err());
}

#[test]
fn a_users_bytes_are_base64_in_both_directions() {
    let bytes = CString::new("hi").unwrap();
    assert_eq!(json::to_string(&bytes).unwrap(), r#""aGk=""#);
    assert_eq!(json::from_str::<CString>(r#""aGk=""#).unwrap(), bytes);
    assert_eq!(json::from_str::<CString>("[104,105]").unwrap(), bytes);
    assert!(json::from_str::<CString>(r#""hi!""#).is_err());
}

#[test]
fn a_value_reads_as_serde_json_reads_it() {
    let numbers = b"[0,-0,-1,1.5,1e3,18446744073709551615,18446744073709551616,-9223372036854775808,5e-324]";
    for input in [capture("crd.json"), capture("status-invalid.json"), numbers.to_vec()] {
        assert_eq!(json::from_slice::<Value>(&input).unwrap(), crate::support::serde_jsons_value(&input));
    }
    // With serde_json's `arbitrary_precision` a Value holds a number as text, which is written as it stands.
    let holds_text = json!(2.0) != serde_json::from_str::<Value>("2.00").unwrap();
    let expected = if holds_text { r#"{"a":"\u003c","b":[2.0]}"# } else { r#"{"a":"\u003c","b":[2]}"# };
    assert_eq!(json::to_string(&json!({"a": "<", "b": [2.0]})).unwrap(), expected);
}

#[test]
fn a_fraction_is_read_as_serde_jsons_arbitrary_precision_presents_it() {
    let members = [("$serde_json::private::Number", "0.25")];
    let number = serde::de::value::MapDeserializer::<_, serde_json::Error>::new(members.into_iter());
    let number = Value::deserialize(number).unwrap();
    let schema: JSONSchemaProps = serde_json::from_value(json!({"maximum": number})).unwrap();
    assert_eq!(schema.maximum, Some(0.25));
    assert!(serde_json::from_value::<JSONSchemaProps>(json!({"maximum": {"a": "1"}})).is_err());
}

/// `to_vec` copies our writer's text, and any other writer takes serde's way.
#[test]
fn serde_json_writes_the_same_bytes_to_any_writer() {
    let raws: [&[u8]; 8] = [
        br#"{"f:a":{"k:{\"b\":1}":{}}}"#,
        br#" { "a\/\u0041\u0022\u005c\u0008\u001F" : ["\ud83d\ude00\ud800\\u0041<", true, null] } "#,
        b"[1.0, 1e3, -0, 18446744073709551616]",
        b"[1e999]",
        b"\"\xff\"",
        b"{",
        b"",
        &[[b'['; 200], [b']'; 200]].concat(),
    ];
    for (at, raw) in raws.into_iter().enumerate() {
        let manager = "<a>&\u{2028}\\u003c\\\u{1}\u{7f}\"/é".into();
        let entry = ManagedFieldsEntry { manager, fields_v1: Some(FieldsV1::from_bytes(raw)), ..Default::default() };
        let mut long = std::io::Cursor::new(Vec::new());
        let long = serde_json::to_writer(&mut long, &entry).ok().map(|()| long.into_inner());
        assert_eq!(serde_json::to_vec(&entry).ok(), long, "{at}");
    }
}
