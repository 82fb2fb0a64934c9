//! A Secret's data is in no `Debug` output and in no error.

use std::fmt::Debug;

use k8s_types::api::core::v1::{Secret, SecretList, SecretView};
use k8s_types::api::meta::v1::PartialObjectMetadata;
use k8s_types::api::runtime::RawExtension;
use k8s_types::prost::Message;
use k8s_types::view::View;
use k8s_types::{AnyObject, DynamicObject, LAST_APPLIED_ANNOTATION, Packed, WatchEvent, json, protobuf};

use crate::DEFAULTS;
use crate::support::streams::{json_list, json_watch, protobuf_list, protobuf_watch};
use crate::support::wire::{frame, json_line};
use crate::ways::{json_ways, protobuf_ways};

const PLAIN: &str = "hunter2hunter2";
const BASE64: &str = "aHVudGVyMmh1bnRlcjI=";
/// The start of each spelling: text, base64, a number, and `Debug` of bytes.
const TRACES: [&str; 5] = ["hun", "aHVud", "86753", "104, 117", "68, 75"];

#[track_caller]
fn assert_clean(text: &str) {
    assert!(!TRACES.iter().any(|trace| text.contains(trace)), "{text}");
}

#[track_caller]
fn assert_hidden(value: impl Debug) {
    assert_clean(&format!("{value:?} {value:#?} {value:x?}"));
}

fn secret() -> Secret {
    let mut secret =
        Secret { data: [("key", PLAIN)].into(), string_data: [("key", PLAIN)].into(), ..Default::default() };
    secret.metadata.name = "login".into();
    let copy = json::to_string(&secret).unwrap();
    assert!(copy.contains(PLAIN) && copy.contains(BASE64));
    secret.metadata.annotations.insert(LAST_APPLIED_ANNOTATION, copy.into());
    secret
}

#[test]
fn debug_shows_the_keys_and_the_lengths() {
    let shown = format!("{:?}", secret());
    assert!(shown.contains("login") && shown.matches(r#"{"key": <14 bytes>}"#).count() == 2, "{shown}");
}

#[test]
fn no_holder_of_a_secret_shows_it() {
    let (secret, list) = (secret(), SecretList { items: vec![secret()], ..Default::default() });
    let (body, text) = (protobuf::to_vec(&secret), json::to_string(&secret).unwrap());
    assert_hidden((&secret, &secret.metadata, &secret.data, &list, Packed::new(&secret)));
    assert_hidden((AnyObject::from(secret.clone()), AnyObject::from(list), WatchEvent::Added(&secret)));
    assert_hidden((json::from_str::<DynamicObject>(&text).unwrap(), RawExtension::from_value(&secret).unwrap()));
    assert_hidden(PartialObjectMetadata::decode(&secret.encode_to_vec()[..]).unwrap());
    assert_hidden(json::from_str::<Secret>(&text.replace("stringData\":", "stringdata\":")).unwrap());

    let view = SecretView::from_slice(&body).unwrap();
    assert_hidden((&view, view.data(), view.string_data(), view.metadata(), view.metadata().unwrap().annotations()));

    // A copy that does not say what it is.
    let mut unmarked = secret;
    unmarked.metadata.annotations.insert(LAST_APPLIED_ANNOTATION, PLAIN.into());
    assert_hidden(unmarked);
}

#[test]
fn no_decoder_shows_what_it_holds_or_yields() {
    let (frames, lines) =
        (frame("ADDED", protobuf::to_vec(&secret())), json_line("ADDED", &json::to_string(&secret()).unwrap()));
    let list = SecretList { items: vec![secret()], ..Default::default() };
    let (body, text) = (protobuf::to_vec(&list), json::to_vec(&list).unwrap());
    macro_rules! holding {
        ($decoder:ty, $input:expr) => {{
            let mut decoder = <$decoder>::new();
            decoder.push(&$input);
            decoder
        }};
    }
    assert_hidden((holding!(protobuf::WatchDecoder<Secret>, frames), holding!(json::WatchDecoder<Secret>, lines)));
    assert_hidden((holding!(protobuf::ListDecoder<Secret>, body), holding!(json::ListDecoder<Secret>, text)));
    assert_hidden((protobuf::ListReader::<Secret, _>::new(&body[..]), json::ListReader::<Secret, _>::new(&text[..])));
    assert_hidden(protobuf_watch::<Packed<Secret>>([&frames[..]], DEFAULTS));
    assert_hidden(json_watch::<DynamicObject>([&lines[..]], DEFAULTS));
    assert_hidden((protobuf_list::<AnyObject>([&body[..]], DEFAULTS), json_list::<Secret>([&text[..]], DEFAULTS)));
}

#[test]
fn no_error_quotes_a_value_of_the_wrong_type() {
    for members in [
        r#""data":{"key":"hunter2!"}"#,
        r#""data":{"key":"aHVudGVyMg"}"#,
        r#""data":{"key":8675309}"#,
        r#""data":{"key":[8675309]}"#,
        r#""data":{"key":["hunter2"]}"#,
        r#""data":"hunter2""#,
        r#""stringData":{"key":8675309}"#,
        r#""stringData":{"key":-86753.09}"#,
        r#""stringData":{"key":8675309e999}"#,
        r#""stringData":{"key":{"hunter2":1}}"#,
        r#""stringData":{"key":hunter2]}"#,
        r#""stringData":{"key":"hunter2\q"}"#,
        r#""stringData":"hunter2""#,
        r#""metadata":{"annotations":"hunter2"}"#,
        r#""immutable":"hunter2""#,
    ] {
        for options in [*DEFAULTS, DEFAULTS.strict(true).skip_last_applied(true)] {
            for (_, decode) in json_ways::<Secret>(members) {
                let error = decode(&options).unwrap_err();
                assert_clean(&format!("{error} {error:?}"));
            }
        }
        let text = format!("{{{members}}}");
        assert_hidden(serde_json::from_str::<Secret>(&text).unwrap_err());
        assert_hidden(serde_json::from_str(&text).and_then(serde_json::from_value::<Secret>).unwrap_err());
    }
    let wide = serde::de::value::U128Deserializer::<serde::de::value::Error>::new(8_675_309);
    assert_hidden(<k8s_types::Str as serde::Deserialize>::deserialize(wide).unwrap_err());

    let object: DynamicObject = json::from_slice(&json::to_vec(&secret()).unwrap()).unwrap();
    assert_hidden(object.get::<k8s_types::Map<u8>>("data").unwrap_err());
    assert_hidden(object.get::<k8s_types::Map<char>>("stringData").unwrap_err());
}

#[test]
fn no_error_quotes_damaged_protobuf() {
    let (bare, mut errors) = (secret().encode_to_vec(), 0);
    for (at, added) in (0..bare.len()).flat_map(|at| [1, 5, 9, 0x80].map(|added| (at, added))) {
        let mut damaged = bare.clone();
        damaged[at] = damaged[at].wrapping_add(added);
        for error in protobuf_ways::<Secret>(&damaged).iter().filter_map(|(_, decode)| decode(DEFAULTS).err()) {
            assert_clean(&format!("{error} {error:?}"));
            errors += 1;
        }
    }
    assert!(errors > 300, "{errors}");
}

#[test]
fn no_error_quotes_json_that_is_cut_short() {
    let text = json::to_vec(&secret()).unwrap();
    for len in 0..text.len() {
        assert_hidden((
            json::from_slice::<Secret>(&text[..len]).unwrap_err(),
            AnyObject::from_slice(&text[..len]).unwrap_err(),
        ));
    }
}
