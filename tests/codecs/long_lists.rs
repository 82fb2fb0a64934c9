//! Long lists have ways of their own through the protobuf codec, which must give what their items give alone.

use fastrand::Rng;
use k8s_types::api::core::v1::{ConfigMap, ConfigMapList, Pod, PodList};
use k8s_types::prost::Message;
use k8s_types::{DecodeOptions, Limit, Map, Str, WatchEvent, protobuf};

use crate::support::wire::{entry, envelope, field, frame, nested};
use crate::support::{heap, limit_of, pod};

fn list_of(kind: &str, items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    envelope("v1", kind, items.into_iter().flat_map(|item| field(2, item)).collect::<Vec<_>>())
}

/// Map entries in any order, with repeated keys, missing parts, unknown parts and invalid UTF-8.
fn any_entries(rng: &mut Rng, number: u64, wrap: fn(&str) -> Vec<u8>) -> Vec<u8> {
    let entries = (0..rng.choice([1, 1, 2, 3, 40]).unwrap()).flat_map(|_| {
        let (key, value) = (format!("k{}", rng.u8(..60)), wrap(&format!("{}m", rng.u8(1..4))));
        match rng.u8(..20) {
            0 => field(number, field(1, key)),
            1 => field(number, [field(2, value), field(1, key)].concat()),
            2 => field(number, [field(1, key), field(2, value), field(3, "?")].concat()),
            3 => entry(number, b"\xff", value),
            _ => entry(number, key, value),
        }
    });
    entries.collect()
}

#[test]
fn recurring_maps_decode_as_they_do_alone() {
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let labels: Vec<_> = (0..30).map(|_| any_entries(&mut rng, 11, |text| text.into())).collect();
        let limits: Vec<_> = (0..30).map(|_| any_entries(&mut rng, 1, |text| field(1, text))).collect();
        let items: Vec<_> = (0..600)
            .map(|_| {
                let metadata: Vec<_> = (0..rng.usize(1..3)).map(|_| field(1, rng.choice(&labels).unwrap())).collect();
                [metadata.concat(), nested(&[2, 2, 8], rng.choice(&limits).unwrap())].concat()
            })
            .collect();
        let alone: Vec<_> = items.iter().map(|item| Pod::decode(&item[..]).unwrap()).collect();
        assert_eq!(protobuf::from_slice::<PodList>(&list_of("PodList", items)).unwrap().items, alone, "seed {seed}");
    }
}

fn replicas(count: usize, labels: usize) -> Vec<u8> {
    let labels: Vec<_> = (0..labels).flat_map(|at| entry(11, format!("key{at:02}"), "value")).collect();
    list_of("ConfigMapList", vec![field(1, labels); count])
}

#[test]
fn recurring_maps_take_memory_once() {
    let body = replicas(1000, 20);
    let (list, usage) = heap::measure(|| protobuf::from_slice::<ConfigMapList>(&body).unwrap());
    assert!(list.items.iter().all(|item| item.metadata.labels.len() == 20));
    assert!(usage.peak < 1000 * size_of::<ConfigMap>() + 20_000, "{}", usage.peak);
}

#[test]
fn editing_a_recurring_map_changes_no_other() {
    let edits: [fn(&mut Map<Str>); 8] = [
        |map| drop(map.insert("new", "edited".into())),
        |map| drop(map.remove("key01")),
        |map| *map.get_mut("key01").unwrap() = "edited".into(),
        |map| *map.entry("key01").or_default() = "edited".into(),
        |map| map.values_mut().for_each(|value| *value = "edited".into()),
        |map| map.retain(|key, _| key != "key01"),
        |map| *map = std::mem::take(map).into_iter().skip(1).collect(),
        Map::clear,
    ];
    for labels in [3, 40] {
        let mut list = protobuf::from_slice::<ConfigMapList>(&replicas(1000, labels)).unwrap();
        let original: Map<Str> = (0..labels).map(|at| (format!("key{at:02}"), "value")).collect();
        for (at, edit) in (10..).zip(edits) {
            let mut expected = original.clone();
            edit(&mut expected);
            edit(&mut list.items[at].metadata.labels);
            assert_eq!(list.items[at].metadata.labels, expected);
        }
        assert_eq!(list.items.iter().filter(|item| item.metadata.labels != original).count(), edits.len());
    }
}

#[test]
fn a_recurring_map_counts_towards_the_size_limit_each_time() {
    let (body, size) = (replicas(1000, 20), 1000 * (size_of::<ConfigMap>() + 20 * size_of::<(Str, Str)>()));
    let decode = |max| protobuf::from_slice_with::<ConfigMapList>(&body, &DecodeOptions::new().max_decoded_size(max));
    assert_eq!(decode(size).unwrap().items.len(), 1000);
    assert_eq!(limit_of(decode(size - 1)), Some((Limit::DecodedSize, size - 1)));
}

#[test]
fn a_long_list_is_written_as_its_items_however_uneven_they_are() {
    let sized = |len| ConfigMap { data: Map::from([("file", "x".repeat(len))]), ..Default::default() };
    // The first item and the middle one decide the room for the list's length.
    for (sampled, others) in [(0, 0), (0, 500), (500, 0), (0, 40_000), (40_000, 0), (2000, 2000)] {
        for count in [63, 64, 65] {
            let items = (0..count).map(|at| sized(if at % 32 == 0 { sampled } else { others })).collect();
            let list = ConfigMapList { items, ..Default::default() };
            let items = list.items.iter().flat_map(|item| field(2, item.encode_to_vec()));
            let bare: Vec<u8> = field(1, list.metadata.encode_to_vec()).into_iter().chain(items).collect();
            let body = envelope("v1", "ConfigMapList", &bare);
            assert!(list.encode_to_vec() == bare && protobuf::to_vec(&list) == body, "{count} of {sampled}, {others}");
        }
    }
}

#[test]
fn a_long_list_can_be_the_object_of_a_watch_event() {
    let list = PodList { items: vec![pod(); 100], ..Default::default() };
    let (expected, mut written) = (frame("ADDED", protobuf::to_vec(&list)), Vec::new());
    protobuf::encode_watch_event(&WatchEvent::Added(list), &mut written).unwrap();
    assert!(written == expected);
}
