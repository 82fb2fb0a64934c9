//! Go's rules for the text of JSON.

use k8s_types::api::apiextensions::v1::JSONSchemaProps;
use k8s_types::api::core::v1::{ConfigMap, Pod, PodList, PodSpec};
use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::api::runtime::RawExtension;
use k8s_types::prost::Message;
use k8s_types::{EncodeOptions, json};

use crate::support::wire::field;
use crate::support::{pod, text};

const ESCAPES: [(&str, &str); 14] = [
    ("<", r"\u003c"),
    (">", r"\u003e"),
    ("&", r"\u0026"),
    ("\u{2028}", r"\u2028"),
    ("\u{2029}", r"\u2029"),
    ("\"", r#"\""#),
    ("\\", r"\\"),
    ("\n", r"\n"),
    ("\x08\x0c\r\t", r"\b\f\r\t"),
    ("\0\x1f", r"\u0000\u001f"),
    ("/\x7f", "/\x7f"),
    ("\u{2027}", "\u{2027}"),
    ("\u{fffd}", "\u{fffd}"),
    ("é😀", "é😀"),
];

#[test]
fn each_escape_is_written_and_read_at_every_position_of_every_length() {
    let letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (plain, escaped) in ESCAPES {
        for (len, at) in (0..=50).flat_map(|len| (0..=len).map(move |at| (len, at))) {
            let (before, after) = letters[..len].split_at(at);
            let (value, quoted) = (format!("{before}{plain}{after}"), format!("\"{before}{escaped}{after}\""));
            assert_eq!(json::to_string(&value).unwrap(), quoted);
            let metadata = ObjectMeta { name: value.into(), ..Default::default() };
            let object = format!("{{\"name\":{quoted}}}");
            assert_eq!(json::to_string(&metadata).unwrap(), object);
            assert_eq!(json::from_str::<ObjectMeta>(&object).unwrap().name, metadata.name);
        }
    }
}

#[test]
fn mixed_escapes_are_written_in_keys_values_and_raw_json() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut piece = || if rng.u8(..4) == 0 { rng.choice(ESCAPES).unwrap() } else { ("xy", "xy") };
        let (plain, escaped): (String, String) = std::iter::repeat_with(&mut piece).take(20).unzip();
        let metadata = ObjectMeta { labels: [(&plain, &plain)].into(), ..Default::default() };
        assert_eq!(json::to_string(&metadata).unwrap(), format!(r#"{{"labels":{{"{escaped}":"{escaped}"}}}}"#));
        let raw = RawExtension::from_bytes(serde_json::to_vec(&plain).unwrap());
        assert_eq!(json::to_string(&raw).unwrap(), format!("\"{escaped}\""));
    }
}

#[test]
fn invalid_utf8_in_protobuf_becomes_a_replacement_for_each_byte() {
    for (len, at) in (2..40).flat_map(|len| (0..len - 1).map(move |at| (len, at))) {
        let mut name = vec![b'a'; len];
        name[at..at + 2].copy_from_slice(b"\xe2\x82");
        let expected = format!("{}\u{fffd}\u{fffd}{}", "a".repeat(at), "a".repeat(len - at - 2));
        let metadata = ObjectMeta::decode(&[field(1, name), field(2, "a".repeat(20))].concat()[..]).unwrap();
        assert_eq!(metadata.name, expected);
        assert!(metadata.encode_to_vec().starts_with(&field(1, &expected)));
        assert!(json::to_string(&metadata).unwrap().contains(&expected));
    }
}

#[test]
fn invalid_utf8_and_lone_surrogates_in_json_become_replacements() {
    let name = |input: &[u8]| json::from_slice::<ObjectMeta>(&[b"{\"name\":\"", input, b"\"}"].concat()).unwrap().name;
    assert_eq!(name(b"a\xff\xe2\x82b"), "a\u{fffd}\u{fffd}\u{fffd}b");
    assert_eq!(name(br"\ud83d\ude00\ud83d-\ude00"), "😀\u{fffd}-\u{fffd}");
}

#[test]
fn nil_and_empty_are_one() {
    let spec: PodSpec = json::from_str(r#"{"containers":[],"volumes":[],"nodeSelector":{}}"#).unwrap();
    assert_eq!(spec, json::from_str(r#"{"containers":null}"#).unwrap());
    assert_eq!(json::to_string(&spec).unwrap(), r#"{"containers":null}"#);
    assert!(json::to_string(&json::from_str::<PodList>(r#"{"items":null}"#).unwrap()).unwrap().ends_with(":[]}"));
    let map: ConfigMap = json::from_str(r#"{"binaryData":{"a":null}}"#).unwrap();
    assert!(json::to_string(&map).unwrap().ends_with(r#"{"a":""}}"#));
}

#[test]
fn repeated_keys_and_nulls_follow_go() {
    for (input, same) in [
        (r#"{"nodeName":"a","nodeName":"b"}"#, r#"{"nodeName":"b"}"#),
        (r#"{"nodeName":"a","nodeName":null}"#, r#"{"nodeName":"a"}"#),
        (r#"{"priority":1,"priority":null}"#, "{}"),
        (r#"{"priority":-0}"#, r#"{"priority":0}"#),
        (r#"{"nodeSelector":{"b":"1"},"nodeSelector":{"a":null}}"#, r#"{"nodeSelector":{"a":"","b":"1"}}"#),
        (
            r#"{"containers":[{"name":"a"},{}],"containers":[{"tty":true}]}"#,
            r#"{"containers":[{"name":"a","tty":true}]}"#,
        ),
        (r#"{"node\u004eame":"a","containers":[null]}"#, r#"{"nodeName":"a","containers":[{}]}"#),
    ] {
        assert_eq!(json::from_str::<PodSpec>(input).unwrap(), json::from_str(same).unwrap(), "{input}");
    }
}

#[test]
fn floats_are_spelled_as_in_go() {
    for (value, spelled) in
        [(10.0, "10"), (-0.0, "-0"), (1e-7, "1e-7"), (1e20, "100000000000000000000"), (1e21, "1e+21")]
    {
        let schema = JSONSchemaProps { maximum: Some(value), ..Default::default() };
        let text = json::to_string(&schema).unwrap();
        assert_eq!((&*json::to_string(&value).unwrap(), &text), (spelled, &format!("{{\"maximum\":{spelled}}}")));
        assert_eq!(json::from_str::<JSONSchemaProps>(&text).unwrap(), schema);
    }
}

#[test]
fn raw_json_keeps_its_bytes_and_loses_only_whitespace_when_written() {
    let input = "{ \"z\" : 1.0,\n \"a\" : \"\\u0041 <\" }";
    let raw: RawExtension = json::from_str(input).unwrap();
    assert_eq!(text(raw.as_bytes()), input);
    assert_eq!(json::to_string(&raw).unwrap(), r#"{"z":1.0,"a":"\u0041 \u003c"}"#);
}

#[test]
fn indented_json_has_two_spaces_and_no_final_newline() {
    let raw = RawExtension::from_bytes(r#"{"a":[],"b":{ },"c":[1,{"d":"[{,:\""}]}"#);
    let expected = "{\n  \"a\": [],\n  \"b\": {},\n  \"c\": [\n    1,\n    {\n      \"d\": \"[{,:\\\"\"\n    }\n  ]\n}";
    assert_eq!(json::to_string_pretty(&raw).unwrap(), expected);
    assert_eq!(
        json::to_string_pretty(&serde_json::to_value(pod()).unwrap()).unwrap(),
        format!("{:#}", serde_json::to_value(pod()).unwrap()).replace('<', r"\u003c")
    );
}

#[test]
fn tidy_json_decodes_to_the_same_object() {
    let tidy = json::to_string_with(&pod(), &EncodeOptions::new().tidy(true)).unwrap();
    assert!(tidy.contains(r#""priority":0"#) && !tidy.contains("null") && !tidy.contains(r#""resources":{}"#));
    assert_eq!(json::from_str::<Pod>(&tidy).unwrap(), pod());
}

#[test]
fn integers_of_every_length_are_read_and_other_spellings_refused() {
    let generation = |number: &str| json::from_str::<ObjectMeta>(&format!(r#"{{"generation":{number}}}"#));
    for digits in 1..=19 {
        let number = &i64::MAX.to_string()[..digits];
        assert_eq!(generation(number).unwrap().generation, number.parse::<i64>().unwrap());
    }
    for number in ["00", "01", "1.0", "1e2", "1E2", "1x", "+1", "9223372036854775808", "99999999999999999999"] {
        assert!(generation(number).is_err(), "{number}");
    }
}

#[test]
fn a_key_that_differs_from_a_field_in_one_byte_is_unknown() {
    for field in ["uid", "name", "selfLink", "namespace", "resourceVersion", "creationTimestamp"] {
        for at in 0..field.len() {
            let text = format!(r#"{{"{}_{}":"x"}}"#, &field[..at], &field[at + 1..]);
            assert_eq!(json::to_string(&json::from_str::<ObjectMeta>(&text).unwrap()).unwrap(), text);
        }
    }
}
