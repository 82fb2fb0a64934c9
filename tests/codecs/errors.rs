use k8s_types::api::apiextensions::v1::JSONSchemaProps;
use k8s_types::api::apps::v1::ControllerRevision;
use k8s_types::api::core::v1::Pod;
use k8s_types::api::runtime::RawExtension;
use k8s_types::prost::Message;
use k8s_types::{AnyObject, Error, json, protobuf};

use crate::support::wire::{entry, envelope, field, nested, number};
use crate::support::{capture, path_of, pod};

#[test]
fn a_json_error_has_the_path_and_the_place_of_the_value() {
    for (before, value, after, path) in [
        (
            r#"{"spec":{"containers":[{},{"ports":[{"containerPort": "#,
            r#""80""#,
            "}]}]}}",
            "spec.containers[1].ports[0].containerPort",
        ),
        ("{\"metadata\":{\"name\":\"é\",\n\"labels\":{\"é.b/c\":", "true", "}}}", r#"metadata.labels["é.b/c"]"#),
        (r#"{"metadata":{"creationTimestamp":"#, r#""today""#, "}}", "metadata.creationTimestamp"),
        (r#"{"spec":{"overhead":{"cpu":"#, r#""1K""#, "}}}", "spec.overhead.cpu"),
        (r#"{"spec":{"priority":"#, "2147483648", "}}", "spec.priority"),
        (r#"{"spec":{"priority":"#, "1.0", "}}", "spec.priority"),
        (r#"{"spec":{"volumes":[{"emptyDir":"#, "[]", "}]}}", "spec.volumes[0].emptyDir"),
        (" ", "[]", "", ""),
    ] {
        let error = json::from_str::<Pod>(&format!("{before}{value}{after}")).unwrap_err();
        assert!(matches!(error, Error::InvalidValue { .. }), "{error:?}");
        let location = error.location().unwrap();
        assert_eq!((location.path(), location.offset()), (path, Some(before.len())));
        let column = before.lines().last().unwrap().chars().count() + 1;
        assert_eq!((location.line(), location.column()), (Some(before.lines().count()), Some(column)));
    }
}

#[test]
fn bad_json_syntax_is_explained() {
    for (text, offset, part) in [
        ("", 0, "ends where a value"),
        (r#"{"spec":{},}"#, 11, "trailing comma"),
        ("{} {}", 3, "more text"),
        ("{'spec':{}}", 1, "double quotes"),
        ("{// note\n}", 1, "no comments"),
        (r#"{"spec":{{ .Values }}}"#, 8, "template"),
        (r#"{"x":"\q"}"#, 6, "escape"),
        (r#"{"x":01}"#, 5, "leading zero"),
        ("{\0}\0", 0, "UTF-16"),
    ] {
        let error = json::from_str::<Pod>(text).unwrap_err();
        assert!(matches!(error, Error::Syntax { .. }) && error.message().contains(part), "{text}: {error}");
        assert_eq!(error.location().unwrap().offset(), Some(offset), "{text}");
    }
}

#[test]
fn a_protobuf_error_has_the_path_and_the_offset_of_the_field() {
    let second_container = |contents| field(2, [field(2, ""), field(2, contents)].concat());
    let (not_a_number, not_a_string) = (field(3, "eighty"), number(1, 123_456));
    for (body, record, path) in [
        (second_container(field(6, &not_a_number)), &not_a_number, "spec.containers[1].ports[0].containerPort"),
        (nested(&[2, 1, 2, 19, 1], &not_a_string), &not_a_string, "spec.volumes[0].configMap.name"),
        (field(2, entry(32, "cpu", field(1, "1K"))), &field(1, "1K"), "spec.overhead.cpu"),
        (field(3, b"\x1a\x7fab"), &b"\x1a\x7fab".to_vec(), "status.message"),
        (field(3, b"\xff\x07ab"), &b"\xff\x07ab".to_vec(), "status.#127"),
        (field(1, b"\x00zero"), &b"\x00zero".to_vec(), "metadata"),
    ] {
        let input = envelope("v1", "Pod", &body);
        let error = protobuf::from_slice::<Pod>(&input).unwrap_err();
        assert_eq!(path_of(&error), path);
        assert!(input[error.location().unwrap().offset().unwrap()..].starts_with(record), "{error}");
        assert!(Pod::decode(&body[..]).unwrap_err().to_string().contains(path));
    }
}

#[test]
fn gzip_and_encrypted_values_are_named_by_every_decoder() {
    let decoders: [fn(&[u8]) -> Error; 3] = [
        |input| protobuf::from_slice::<Pod>(input).unwrap_err(),
        |input| json::from_slice::<Pod>(input).unwrap_err(),
        |input| AnyObject::from_slice(input).unwrap_err(),
    ];
    for decode in decoders {
        assert!(matches!(decode(b"\x1f\x8b\x08\x00\x00\x00"), Error::Gzip));
        let error = decode(b"k8s:enc:kms:v2:vault:\x01\xff");
        assert!(matches!(&error, Error::Encrypted { provider, .. } if provider == "kms"), "{error}");
    }
}

#[test]
fn the_other_format_and_a_bare_prefix_are_named() {
    for (error, message) in [
        (protobuf::from_slice::<Pod>(&capture("service.json")), "this is JSON, not protobuf"),
        (json::from_slice(&capture("service.pb")), "this is protobuf, not JSON"),
        (protobuf::from_slice(b""), "the input is empty"),
        (protobuf::from_slice(b"k8s\0"), "nothing follows the `k8s\\0` prefix"),
    ] {
        assert_eq!(error.unwrap_err().message(), message);
    }
}

#[test]
fn what_json_cannot_hold_is_an_error_with_its_path() {
    let mut schema = JSONSchemaProps::default();
    schema.properties.insert("size", JSONSchemaProps { maximum: Some(f64::NAN), ..Default::default() });
    assert_eq!(path_of(&json::to_vec(&schema).unwrap_err()), "properties.size.maximum");
    assert!(serde_json::to_vec(&schema).is_err());

    for (bytes, part) in [(b"{\"a\":".to_vec(), "not JSON"), (capture("service.pb"), "is protobuf")] {
        let revision = ControllerRevision { data: RawExtension::from_bytes(bytes), ..Default::default() };
        let error = json::to_vec(&[&revision]).unwrap_err();
        assert!(path_of(&error) == "[0].data" && error.message().contains(part), "{error}");
        assert!(serde_json::to_vec(&revision).unwrap_err().to_string().contains(part));
    }
}

#[test]
fn every_cut_of_a_body_is_an_error_inside_the_input() {
    let (body, text) = (protobuf::to_vec(&pod()), json::to_vec(&pod()).unwrap());
    let check = |len, error: Error| assert!(error.location().unwrap().offset().unwrap() <= len, "{error}");
    // Before these an envelope has only its type, which Go reads as the zero object.
    let body_start = envelope("v1", "Pod", "").len() - 5;
    (body_start..body.len() - 4).for_each(|len| check(len, protobuf::from_slice::<Pod>(&body[..len]).unwrap_err()));
    (0..text.len()).for_each(|len| check(len, json::from_slice::<Pod>(&text[..len]).unwrap_err()));
}

#[test]
fn an_object_without_a_usable_kind_says_why() {
    for (text, message) in [
        (r#"{"apiVersion":1,"kind":"Pod"}"#, "line 1, column 15: apiVersion: expected a string"),
        (
            r#"{"type":"ADDED","object":{}}"#,
            "line 1, column 1: this is a watch event; the object is in its field `object`",
        ),
    ] {
        assert_eq!(json::from_str::<AnyObject>(text).unwrap_err().to_string(), message);
    }
    let error = json::ListReader::<Pod, _>::new(&b"{}"[..]).next().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "expected a list with `items`, found an object with no kind");
}

#[test]
fn two_bodies_in_a_row_are_refused() {
    for name in ["deployment.pb", "configmap.pb", "empty-list.pb"] {
        let one = capture(name);
        let error = protobuf::from_slice::<AnyObject>(&one.repeat(2)).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("byte {}: another protobuf body starts here; only one was expected", one.len())
        );
    }
    let two = protobuf::to_vec(&k8s_types::api::core::v1::PodList::default()).repeat(2);
    let error = protobuf::ListReader::<Pod, _>::new(&two[..]).next().unwrap().unwrap_err();
    assert!(error.to_string().contains("another protobuf body"), "{error}");
}

#[test]
fn a_group_ends_with_its_own_number() {
    assert!(Pod::decode(&b"\xf3\x03\x13\x14\xf4\x03"[..]).is_ok());
    for group in [&b"\xf3\x03\x14"[..], b"\xf3\x03\x13\xf4\x03\x14", b"\xf3\x03\x00\x00\xf4\x03"] {
        assert!(Pod::decode(group).is_err(), "{group:?}");
    }
}

#[test]
fn an_envelope_with_no_body_is_cut_short() {
    let body = capture("deployment.pb");
    // Only the two empty fields after the body can be done without.
    for len in 0..body.len() - 4 {
        assert!(protobuf::from_slice::<AnyObject>(&body[..len]).is_err(), "{len}");
    }
    let error = protobuf::from_slice::<AnyObject>(&body[..27]).unwrap_err();
    assert_eq!(error.to_string(), "byte 27: the protobuf message is cut short");
}

#[test]
fn cbor_is_named_by_every_reader() {
    let cbor = b"\xd9\xd9\xf7\xa1\x44kind\x43Pod";
    assert!(matches!(AnyObject::from_slice(cbor), Err(Error::Cbor)));
    assert!(matches!(json::from_slice::<Pod>(cbor), Err(Error::Cbor)));
    assert!(matches!(protobuf::from_slice::<Pod>(cbor), Err(Error::Cbor)));
    assert!(matches!(json::ListReader::<Pod, _>::new(&cbor[..]).next(), Some(Err(Error::Cbor))));
    assert!(matches!(protobuf::ListReader::<Pod, _>::new(&cbor[..]).next(), Some(Err(Error::Cbor))));
}
