//! Input on which quadratic code would never finish.

use std::fmt::Write;

use k8s_types::api::apiextensions::v1::JSONSchemaProps;
use k8s_types::api::core::v1::{ConfigMap, Pod};
use k8s_types::prost::Message;
use k8s_types::view::View;
use k8s_types::{ApiMessage, Error, json};

use crate::support::heap;
use crate::support::wire::{entry, field, nested, number};
use crate::{DEFAULTS, MIB};

const MILLION: usize = 1_000_000;

/// Keys of one length, so that their order is that of the numbers.
fn descending(count: usize) -> impl Iterator<Item = usize> {
    (MILLION..MILLION + count).rev()
}

fn members(count: usize) -> String {
    let mut text = String::new();
    descending(count).for_each(|key| write!(text, r#","{key}":"""#).unwrap());
    text.split_off(1)
}

fn assert_is_sorted_million(map: &ConfigMap) {
    assert_eq!((map.data.len(), &**map.data.keys().next().unwrap()), (MILLION, "1000000"));
}

#[test]
fn a_million_protobuf_keys_in_reverse_order() {
    let mut bytes = Vec::new();
    descending(MILLION).for_each(|key| bytes.extend_from_slice(format!("\x12\x09\x0a\x07{key}").as_bytes()));
    assert_is_sorted_million(&ConfigMap::decode(&bytes[..]).unwrap());
}

#[test]
fn a_million_json_keys_in_reverse_order() {
    assert_is_sorted_million(&json::from_str(&format!(r#"{{"data":{{{}}}}}"#, members(MILLION))).unwrap());
}

#[test]
fn a_million_unknown_protobuf_fields() {
    let bytes: Vec<_> = descending(MILLION).flat_map(|key| number(key as u64, 1)).collect();
    let map = ConfigMap::decode(&bytes[..]).unwrap();
    assert!(map.encode_to_vec().ends_with(&bytes));
    assert_eq!(map.list_unknown_fields().len(), MILLION);
}

#[test]
fn a_million_unknown_json_fields() {
    let text = format!(r#"{{"kind":"ConfigMap","apiVersion":"v1","metadata":{{}},{}}}"#, members(MILLION));
    let map: ConfigMap = json::from_str(&text).unwrap();
    assert!(json::to_string(&map).unwrap() == text && map == map.clone());
}

#[test]
fn items_and_entries_that_are_scattered_between_other_fields() {
    let pieces = descending(100_000).map(|key| field(1, [entry(11, key.to_string(), ""), field(14, "f")].concat()));
    let bytes: Vec<_> = pieces.flatten().collect();
    let (pod, usage) = heap::measure(|| Pod::decode(&bytes[..]).unwrap());
    assert_eq!((pod.metadata.labels.len(), pod.metadata.finalizers.len()), (100_000, 100_000));
    assert!(usage.total < 32 * MIB, "{usage:?}");
}

#[test]
fn strict_mode_lists_every_finding() {
    let error = json::from_str_with::<JSONSchemaProps>(&format!("{{{}}}", members(20_000)), &DEFAULTS.strict(true));
    assert!(matches!(error, Err(Error::Strict(findings)) if findings.len() == 20_000));
}

#[test]
fn findings_count_toward_the_decoded_size() {
    let (strict, long_key) = (DEFAULTS.strict(true).max_decoded_size(2 * MIB), "k".repeat(10_000));
    let text = format!(r#"{{"properties":{{"{long_key}":{{{}}}}}}}"#, members(20_000));
    let unknown: Vec<_> = descending(20_000).flat_map(|key| number(key as u64, 1)).collect();
    let bytes = nested(&[29], [field(1, &long_key), field(2, unknown)].concat());
    let (errors, usage) = heap::measure(|| {
        let view = k8s_types::api::apiextensions::v1::JSONSchemaPropsView::from_bare(&bytes);
        [json::from_str_with::<JSONSchemaProps>(&text, &strict).unwrap_err(), view.decode_with(&strict).unwrap_err()]
    });
    assert!(errors.iter().all(|error| matches!(error, Error::Limit { limit: k8s_types::Limit::DecodedSize, .. })));
    assert!(usage.peak < 12 * MIB, "{usage:?}");
}

#[test]
fn an_entry_with_a_long_key_and_a_value_that_recurs() {
    let body = field(2, [field(1, "k".repeat(MILLION)), field(2, "").repeat(MILLION), field(2, "last")].concat());
    assert!(ConfigMap::decode(&body[..]).unwrap().data.values().eq(["last"].iter()));
}

#[test]
fn a_json_map_that_recurs_with_one_more_key_each_time() {
    let maps: Vec<_> = descending(MILLION / 10).map(|key| format!(r#""data":{{"{key}":""}}"#)).collect();
    assert_eq!(json::from_str::<ConfigMap>(&format!("{{{}}}", maps.join(","))).unwrap().data.len(), MILLION / 10);
}
