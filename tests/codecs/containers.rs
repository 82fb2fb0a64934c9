//! `Map` and `Str` against the standard types, and the laws of `Eq` and `Hash`.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use k8s_types::api::apiextensions::v1::JSONSchemaProps;
use k8s_types::api::core::v1::Pod;
use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::api::runtime::RawExtension;
use k8s_types::map::Entry;
use k8s_types::prost::Message;
use k8s_types::{AnyObject, ApiMessage, Map, Str, json};

use crate::support::{hash_of, pod};

fn assert_same(map: &Map<u32>, model: &BTreeMap<String, u32>) {
    let pairs = || model.iter().map(|(key, value)| (&**key, value));
    assert!(map.iter().map(|(key, value)| (&**key, value)).eq(pairs()));
    assert!(map.keys().rev().eq(model.keys().rev()) && map.values().eq(model.values()));
    assert_eq!((map.len(), map.iter().len(), map.is_empty()), (model.len(), model.len(), model.is_empty()));
    let rebuilt: Map<u32> = pairs().rev().map(|(key, value)| (key, *value)).collect();
    assert_eq!((&rebuilt, hash_of(&rebuilt)), (map, hash_of(map)));
}

#[test]
fn a_map_behaves_as_a_btree_map() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let (mut map, mut model) = (Map::<u32>::new(), BTreeMap::<String, u32>::new());
        // From a few keys to well past the size at which the map changes its insides.
        let keys: Vec<_> = (0..4 + seed * 4).map(|_| any_text(&mut rng)).collect();
        for value in 0..300 {
            let key = rng.choice(&keys).unwrap();
            match rng.u8(..100) {
                0..40 => assert_eq!(map.insert(key, value), model.insert(key.clone(), value)),
                40..50 => assert_eq!(map.remove(key), model.remove(key)),
                50..70 => assert_eq!(
                    map.entry(key).and_modify(|old| *old += 1).or_insert(value),
                    model.entry(key.clone()).and_modify(|old| *old += 1).or_insert(value)
                ),
                70..78 => match map.entry(key) {
                    Entry::Occupied(entry) => assert_eq!(Some(entry.remove()), model.remove(key)),
                    Entry::Vacant(entry) => assert!(entry.key() == key && !model.contains_key(key)),
                },
                78..88 => assert_eq!(map.get_mut(key), model.get_mut(key)),
                88..94 => map.values_mut().chain(model.values_mut()).for_each(|old| *old += 1),
                94..99 => {
                    let more: Vec<_> = (0..9).map(|at| (rng.choice(&keys).unwrap().clone(), at)).collect();
                    map.extend(more.clone());
                    model.extend(more);
                }
                _ => {
                    map.retain(|_, value| *value % 3 == 0);
                    model.retain(|_, value| *value % 3 == 0);
                }
            }
            assert_eq!((map.get(key), map.contains_key(key)), (model.get(key), model.contains_key(key)));
            if value % 10 == 0 {
                assert_same(&map, &model);
            }
        }
        assert_eq!(format!("{map:?}"), format!("{model:?}"));
        assert_eq!(serde_json::to_string(&map).unwrap(), serde_json::to_string(&model).unwrap());
        assert_eq!(json::from_slice::<Map<u32>>(&json::to_vec(&model).unwrap()).unwrap(), map);
        assert_eq!(Map::from(HashMap::<String, u32>::from(map.clone())), map);
        assert_eq!(BTreeMap::<String, u32>::from(map), model);
    }
}

#[test]
fn of_two_entries_with_one_key_the_later_wins() {
    for count in [1_u32, 31, 32, 33, 100] {
        let map: Map<u32> = (0..2 * count).map(|at| ((at % count).to_string(), at)).collect();
        assert!(map.len() == count as usize && map.values().all(|at| *at >= count));
    }
}

fn any_text(rng: &mut Rng) -> String {
    let len = if rng.bool() { rng.usize(..20) } else { rng.usize(..200) };
    (0..len).map(|_| rng.choice(['a', 'a', 'a', 'b', '\0', '\x0f', 'é', '😀']).unwrap()).collect()
}

#[test]
fn a_str_behaves_as_a_string_however_it_was_made() {
    let mut rng = Rng::with_seed(1);
    let mut previous = (Str::new(), String::new());
    for _ in 0..2000 {
        let mut model = any_text(&mut rng);
        let metadata = ObjectMeta { name: (&model).into(), uid: any_text(&mut rng).into(), ..Default::default() };
        let mut text = match rng.u8(..5) {
            0 => model.clone().into(),
            1 => model.chars().collect(),
            2 => ObjectMeta::decode(&metadata.encode_to_vec()[..]).unwrap().name,
            3 => json::from_slice::<ObjectMeta>(&json::to_vec(&metadata).unwrap()).unwrap().name,
            _ => metadata.name.clone(),
        };
        assert_eq!((&text, hash_of(&text)), (&metadata.name, hash_of(&model)));
        let (before, suffix) = (text.clone(), rng.choice(["", "x", "é-and-a-longer-one"]).unwrap());
        text.push_str(suffix);
        model.push_str(suffix);
        assert!(before == metadata.name && text == model && text == *model);
        assert!(model == text);
        assert_eq!((text.len(), text.is_empty()), (model.len(), model.is_empty()));
        assert_eq!(format!("{text:>9}{text:?}"), format!("{model:>9}{model:?}"));
        assert_eq!((text.cmp(&previous.0), text == previous.0), (model.cmp(&previous.1), model == previous.1));
        assert!(HashSet::from([text.clone()]).contains(&*model));
        assert_eq!(String::from(text.clone()), model);
        previous = (text, model);
    }
}

/// The members of a group are equal and hash alike; those of different groups differ.
fn assert_groups<T: Eq + std::hash::Hash + std::fmt::Debug>(groups: &[Vec<T>]) {
    let all = || groups.iter().enumerate().flat_map(|(group, members)| members.iter().map(move |value| (group, value)));
    for ((left_group, left), (right_group, right)) in all().flat_map(|left| all().map(move |right| (left, right))) {
        assert_eq!(left == right, left_group == right_group, "{left:?} and {right:?}");
        assert!(left != right || hash_of(left) == hash_of(right), "{left:?} and {right:?}");
    }
}

fn decoded<T: ApiMessage>(groups: &[&[&str]]) -> Vec<Vec<T>> {
    groups.iter().map(|texts| texts.iter().map(|text| json::from_str(text).unwrap()).collect()).collect()
}

#[test]
fn equal_objects_hash_alike() {
    let pods = decoded::<Pod>(&[
        &["{}", r#"{"kind":"Pod","spec":{"volumes":[],"priority":null}}"#],
        &[r#"{"spec":{"priority":0}}"#],
        &[r#"{"spec":{"securityContext":{}}}"#],
        &[r#"{"spec":{"overhead":{"cpu":"1"}}}"#, r#"{"spec":{"overhead":{"cpu":"1000m"}}}"#],
        &[r#"{"a":1,"b":[ 2 ]}"#, r#"{"b":[2],"a":1}"#],
        &[r#"{"a":1,"b":[3]}"#],
        &[
            r#"{"status":{"startTime":"2031-07-09T14:05:33.9Z"}}"#,
            r#"{"status":{"startTime":"2031-07-09T16:05:33+02:00"}}"#,
        ],
    ]);
    assert_groups(&pods);
    assert_groups(&pods.into_iter().map(|group| group.into_iter().map(AnyObject::from).collect()).collect::<Vec<_>>());
    assert_groups(&[vec![pod(), pod().clone()]]);
}

#[test]
fn floats_compare_by_their_bits_and_raw_json_without_its_whitespace() {
    let schema = |value| JSONSchemaProps { maximum: Some(value), ..Default::default() };
    assert_groups(&[0.0, -0.0, f64::NAN].map(|value| vec![schema(value), schema(value)]));
    let groups = [&["", "null", " null"][..], &[r#"["a <"]"#, r#" [ "a \u003c" ] "#], &[r#"["a<"]"#], &["not JSON"]];
    assert_groups(&groups.map(|texts| texts.iter().copied().map(RawExtension::from_bytes).collect()));
}
