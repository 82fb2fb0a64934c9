use k8s_types::api::apiextensions::v1::{CustomResourceDefinition, JSONSchemaProps};
use k8s_types::api::core::v1::{ConfigMap, Container, Pod};
use k8s_types::{AnyObject, DecodeOptions, DynamicObject, Limit, Packed, json, protobuf};

use crate::support::wire::{entry, envelope, field, nested, number};
use crate::support::{heap, limit_of};
use crate::ways::{Way, json_object, json_ways, prost_error, protobuf_ways};
use crate::{DEFAULTS, MIB};

const DEFAULT: usize = 64 * MIB;
const TOO_LARGE: &str = "the decoded size is over the limit of 67108864 bytes";

/// Two bytes on the wire ask for a whole empty container.
fn protobuf_pod(containers: usize) -> Vec<u8> {
    field(2, b"\x12\x00".repeat(containers))
}

fn json_pod(containers: usize) -> String {
    format!(r#""spec":{{"containers":[{}{{}}]}}"#, "{},".repeat(containers - 1))
}

fn every_way(containers: usize) -> impl Iterator<Item = Way> {
    protobuf_ways::<Pod>(&protobuf_pod(containers)).into_iter().chain(json_ways::<Pod>(&json_pod(containers)))
}

/// The most containers that fit beside the Pod itself, and the fewest that do not fit even alone.
fn under_and_over(max: usize) -> (usize, usize) {
    ((max - size_of::<Pod>()) / size_of::<Container>(), max / size_of::<Container>() + 1)
}

#[test]
fn every_way_in_takes_the_limit_and_no_more() {
    for (max, options) in [(DEFAULT, *DEFAULTS), (100_000, DecodeOptions::new().max_decoded_size(100_000))] {
        let (under, over) = under_and_over(max);
        for (containers, expected) in [(under, None), (over, Some((Limit::DecodedSize, max)))] {
            every_way(containers).for_each(|(name, decode)| assert_eq!(limit_of(decode(&options)), expected, "{name}"));
        }
    }
}

#[test]
fn it_holds_under_prost_and_serde_json() {
    let (under, over) = under_and_over(DEFAULT);
    assert_eq!(prost_error::<Pod>(&protobuf_pod(under)), None);
    assert!(prost_error::<Pod>(&protobuf_pod(over)).unwrap().ends_with(TOO_LARGE));
    let in_pieces = protobuf_pod(over / 2 + 1).repeat(2);
    assert!(prost_error::<Pod>(&in_pieces).unwrap().ends_with(TOO_LARGE));

    serde_json::from_str::<Pod>(&json_object::<Pod>(&json_pod(under))).unwrap();
    let text = json_object::<Pod>(&json_pod(over));
    assert!(serde_json::from_str::<Pod>(&text).unwrap_err().to_string().starts_with(TOO_LARGE));
    assert!(serde_json::from_str::<AnyObject>(&text).unwrap_err().to_string().contains(TOO_LARGE));
}

#[test]
fn the_default_grows_to_64_times_the_input() {
    let (padding, (_, over)) = ("x".repeat(2 * MIB), under_and_over(DEFAULT));
    let padded = |containers| [nested(&[1, 1], &padding), protobuf_pod(containers)].concat();
    assert_eq!(prost_error::<Pod>(&padded(over)), None);
    let refused = padded(4 * over);
    let outcome = protobuf::from_slice::<Pod>(&envelope("v1", "Pod", &refused));
    assert_eq!(limit_of(outcome), Some((Limit::DecodedSize, 64 * refused.len())));

    let text = json_object::<Pod>(&format!(r#""metadata":{{"name":"{padding}"}},{}"#, json_pod(over)));
    assert_eq!(limit_of(json::from_str::<Pod>(&text)), None);
    serde_json::from_str::<Pod>(&text).unwrap();
}

#[test]
fn input_far_over_the_limit_is_refused_in_little_memory() {
    let options = DecodeOptions::new().max_decoded_size(MIB);
    // These would take over 40 MiB. Serde holds a copy of what is flattened before we see it.
    for (name, decode) in every_way(100_000).filter(|(name, _)| !name.starts_with("flattened")) {
        let (outcome, usage) = heap::measure(|| decode(&options));
        assert_eq!(limit_of(outcome), Some((Limit::DecodedSize, MIB)), "{name}");
        assert!(usage.peak < 3 * MIB, "{name}: {usage:?}");
    }
}

#[test]
fn strings_bytes_maps_raw_json_and_unknown_fields_all_count() {
    let (options, long) = (DecodeOptions::new().max_decoded_size(10_000), "A".repeat(20_000));
    let entries = || (0..1000).map(|key| key.to_string());
    let many_entries: Vec<_> = entries().flat_map(|key| entry(2, key, "")).collect();
    let many_members = entries().map(|key| format!("\"{key}\":\"\"")).collect::<Vec<_>>().join(",");
    let bodies =
        [entry(2, "a", &long), entry(3, "a", &long), many_entries, nested(&[1, 17, 7, 1], &long), field(99, &long)];
    let objects = [
        format!(r#""data":{{"a":"{long}"}}"#),
        format!(r#""binaryData":{{"a":"{long}"}}"#),
        format!(r#""data":{{{many_members}}}"#),
        format!(r#""metadata":{{"managedFields":[{{"fieldsV1":"{long}"}}]}}"#),
        format!(r#""unknown":"{long}""#),
        many_members,
    ];
    let ways = bodies.iter().flat_map(|body| protobuf_ways::<ConfigMap>(body));
    for (name, decode) in ways.chain(objects.iter().flat_map(|members| json_ways::<ConfigMap>(members))) {
        assert_eq!(limit_of(decode(&options)), Some((Limit::DecodedSize, 10_000)), "{name}");
        assert_eq!(limit_of(decode(DEFAULTS)), None, "{name}");
    }
}

#[test]
fn the_objects_in_a_users_collection_share_one_limit() {
    let options = DecodeOptions::new().max_decoded_size(100 * size_of::<Pod>());
    let list = |object: &str, count| format!("[{}]", vec![object; count].join(","));
    assert_eq!(limit_of(json::from_str_with::<Vec<Pod>>(&list("{}", 100), &options)), None);
    assert!(limit_of(json::from_str_with::<Vec<Pod>>(&list("{}", 101), &options)).is_some());
    for object in [r#"{"apiVersion":"v1","kind":"Pod"}"#, r#"{"apiVersion":"a/v1","kind":"K"}"#] {
        assert!(limit_of(json::from_str_with::<Vec<AnyObject>>(&list(object, 1000), &options)).is_some());
    }
}

#[test]
fn it_holds_for_the_bytes_that_packed_and_dynamic_objects_keep() {
    let bare = nested(&[1, 1], "x".repeat(1000));
    for (max, expected) in [(bare.len(), None), (bare.len() - 1, Some((Limit::DecodedSize, bare.len() - 1)))] {
        let options = DecodeOptions::new().max_decoded_size(max);
        assert_eq!(
            limit_of(protobuf::from_slice_with::<Packed<Pod>>(&envelope("v1", "Pod", &bare), &options)),
            expected
        );
    }
    let options = DecodeOptions::new().max_decoded_size(10_000);
    let long_spec = format!(r#""spec":"{}""#, "x".repeat(10_000));
    let wide_metadata = format!(r#""metadata":{{"ownerReferences":[{}{{}}]}}"#, "{},".repeat(1000));
    for members in [long_spec, wide_metadata] {
        let outcome = json::from_str_with::<DynamicObject>(&json_object::<Pod>(&members), &options);
        assert_eq!(limit_of(outcome), Some((Limit::DecodedSize, 10_000)));
    }
}

#[test]
fn metadata_in_many_pieces_is_counted_together() {
    let body = envelope("v1", "Pod", nested(&[1, 13], "").repeat(1000));
    let options = DecodeOptions::new().max_decoded_size(10_000);
    let mut decoder = protobuf::WatchDecoder::<Pod>::with_options(&options);
    decoder.push(&crate::support::wire::frame("BOOKMARK", body));
    assert_eq!(limit_of(decoder.next_event()), Some((Limit::DecodedSize, 10_000)));
    assert!(decoder.failed_object().is_none());
}

#[test]
fn nested_lists_share_one_limit() {
    const ALL_OF: u64 = 25;
    let options = DecodeOptions::new().max_decoded_size(MIB);
    // An unknown field in front sends a message by the tables.
    for (front, tenths) in [(vec![], 9), (vec![], 11), (number(99, 0), 9), (number(99, 0), 11)] {
        let siblings = field(ALL_OF, "").repeat(MIB / size_of::<JSONSchemaProps>() * tenths / 10);
        let schema = (0..50).fold(vec![], |inner, _| [&front[..], &field(ALL_OF, inner), &siblings].concat());
        let body = envelope("apiextensions.k8s.io/v1", "CustomResourceDefinition", nested(&[2, 7, 4, 1], schema));
        let (outcome, usage) = heap::measure(|| protobuf::from_slice_with::<CustomResourceDefinition>(&body, &options));
        assert_eq!(limit_of(outcome), Some((Limit::DecodedSize, MIB)));
        assert!(usage.peak < 2 * MIB, "{usage:?}");
    }
}

#[test]
fn an_entry_counts_once_however_it_is_written() {
    let (key, options) = (field(1, "k".repeat(600)), DecodeOptions::new().max_decoded_size(1000));
    for value in [vec![], field(2, b"\xff"), [field(2, "v"), number(3, 0)].concat()] {
        let body = envelope("v1", "ConfigMap", field(2, [&key[..], &value].concat()));
        assert_eq!(protobuf::from_slice_with::<ConfigMap>(&body, &options).unwrap().data.len(), 1);
    }
}

#[test]
fn the_items_after_a_malformed_one_are_not_decoded() {
    let (malformed, with_probe) = (field(2, b"\x0a\x7f"), nested(&[2, 10], ""));
    let body = envelope("v1", "Pod", field(2, [malformed, with_probe.repeat(1000)].concat()));
    let (outcome, usage) = heap::measure(|| protobuf::from_slice::<Pod>(&body));
    assert!(outcome.is_err() && usage.allocations < 100, "{usage:?}");
}
