use k8s_types::api::core::v1::{Pod, Volume};
use k8s_types::prost::Message;
use k8s_types::{AnyObject, ApiMessage, Error, Format, Problem, json, protobuf};

use crate::STRICT;
use crate::support::wire::{envelope, field, nested, number};
use crate::support::{hash_of, path_of};

const NEWER_JSON: &str = concat!(
    r#"{"kind":"Pod","apiVersion":"v1","metadata":{"a.b":null},"spec":{"volumes":[{"name":"v","tape":{"z":1.0,"a":[]}}],"#,
    r#""containers":[{"name":"c","resources":{},"colour":"red"}]},"status":{},"wishes":[1e3]}"#
);
const WITHOUT_THEM: &str = concat!(
    r#"{"kind":"Pod","apiVersion":"v1","metadata":{},"spec":{"volumes":[{"name":"v"}],"#,
    r#""containers":[{"name":"c","resources":{}}]},"status":{}}"#
);

fn paths(message: &impl ApiMessage, format: Format) -> Vec<String> {
    let fields = message.list_unknown_fields();
    assert!(fields.iter().all(|field| field.format == format));
    fields.into_iter().map(|field| field.path).collect()
}

fn newer_protobuf() -> Vec<u8> {
    let volume = [field(1, "v"), nested(&[2, 77], "tape")].concat();
    let container = [field(1, "c"), number(99, 5)].concat();
    envelope("v1", "Pod", [field(2, [field(1, volume), field(2, container)].concat()), field(50, "x")].concat())
}

#[test]
fn unknown_json_fields_are_kept_in_place() {
    let pod: Pod = json::from_str(NEWER_JSON).unwrap();
    assert_eq!(json::to_string(&pod.clone()).unwrap(), NEWER_JSON);
    assert_eq!(json::to_string(&AnyObject::from_slice(NEWER_JSON.as_bytes()).unwrap().clone()).unwrap(), NEWER_JSON);
    let expected = [r#"metadata["a.b"]"#, "spec.volumes[0].tape", "spec.containers[0].colour", "wishes"];
    assert_eq!(paths(&pod, Format::Json), expected);
    let through_serde_json = serde_json::to_value(serde_json::from_str::<Pod>(NEWER_JSON).unwrap()).unwrap();
    assert_eq!(through_serde_json, crate::support::serde_jsons_value(NEWER_JSON.as_bytes()));
}

#[test]
fn unknown_protobuf_fields_are_kept_in_place() {
    let fixed = [&b"\xe1\x0312345678"[..], b"\xed\x031234"].concat();
    let group = b"\xf3\x03\x08\x01\x13\x14\xf4\x03".to_vec();
    let source = [field(77, "tape"), number(78, u64::MAX), fixed, group].concat();
    let bytes = [field(1, "v"), field(2, source), number(3, 1)].concat();
    let volume = Volume::decode(&bytes[..]).unwrap();
    assert_eq!(volume.encode_to_vec(), bytes);
    assert_eq!(paths(&volume, Format::Protobuf), ["#3", "#60", "#61", "#62", "#77", "#78"]);

    let pod: Pod = protobuf::from_slice(&newer_protobuf()).unwrap();
    assert_eq!(paths(&pod, Format::Protobuf), ["spec.volumes[0].#77", "spec.containers[0].#99", "#50"]);
    assert_eq!(protobuf::from_slice::<Pod>(&protobuf::to_vec(&pod)).unwrap(), pod);
}

#[test]
fn unknown_fields_do_not_cross_formats() {
    let known: Pod = json::from_str(WITHOUT_THEM).unwrap();
    assert_eq!(protobuf::to_vec(&json::from_str::<Pod>(NEWER_JSON).unwrap()), protobuf::to_vec(&known));
    assert_eq!(json::to_string(&protobuf::from_slice::<Pod>(&newer_protobuf()).unwrap()).unwrap(), WITHOUT_THEM);
}

#[test]
fn dropping_them_gives_an_equal_of_the_object_that_never_had_them() {
    let known: Pod = json::from_str(WITHOUT_THEM).unwrap();
    for mut pod in [json::from_str::<Pod>(NEWER_JSON).unwrap(), protobuf::from_slice(&newer_protobuf()).unwrap()] {
        let mut any = AnyObject::from(pod.clone());
        assert_eq!(any.list_unknown_fields(), pod.list_unknown_fields());
        assert_ne!(pod, known);
        assert!(format!("{pod:?}").contains("unknown_fields: <1 unknown fields>"));
        assert!(pod.drop_unknown_fields() && !pod.drop_unknown_fields());
        assert!(any.drop_unknown_fields() && !any.drop_unknown_fields());
        assert_eq!((&pod, hash_of(&pod), any), (&known, hash_of(&known), known.clone().into()));
        assert!(!format!("{pod:?}").contains("unknown_fields"));
    }
}

#[test]
fn strict_mode_reports_each_with_its_place() {
    let text = "{\"spec\":{\n\"nodename\":\"a\",\n\"hostname\":\"b\", \"hostname\":\"c\"}}";
    let Err(Error::Strict(findings)) = json::from_str_with::<Pod>(text, STRICT) else { panic!("accepted") };
    let lines: Vec<_> = findings.iter().map(ToString::to_string).collect();
    let first = "line 2, column 1: spec.nodename: unknown field; did you mean `nodeName`?";
    assert_eq!(lines, [first, "line 3, column 17: spec.hostname: duplicate field"]);
    assert_eq!(findings[1].problem, Problem::DuplicateField);

    let error = protobuf::from_slice_with::<Pod>(&newer_protobuf(), STRICT).unwrap_err();
    assert_eq!(error.to_string().lines().last(), Some("#50: unknown field"));
}

#[test]
fn strict_mode_reaches_a_users_struct_and_ours_inside_it() {
    #[derive(Debug, serde::Deserialize)]
    struct Spec {
        #[serde(rename = "volume")]
        _volume: Option<Volume>,
        #[serde(flatten)]
        _pod: Pod,
    }
    #[derive(Debug, serde::Deserialize)]
    struct Gadget {
        #[serde(rename = "spec")]
        _spec: Option<Spec>,
    }
    for (text, path) in [
        (r#"{"spce":{}}"#, "spce"),
        (r#"{"spec":{"volume":{"nme":""}}}"#, "spec.volume.nme"),
        (r#"{"spec":{"metadata":{"nme":""}}}"#, "spec.metadata.nme"),
    ] {
        assert_eq!(path_of(&json::from_str_with::<Gadget>(text, STRICT).unwrap_err()), path);
    }
}
