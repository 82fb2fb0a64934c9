//! Decoding into an object that has a value already.

use k8s_types::api::core::v1::{Pod, PodList, Service};
use k8s_types::api::meta::v1::Status;
use k8s_types::prost::{self, Message};
use k8s_types::{AnyObject, ByteString, DecodeOptions, KindInfo, Packed, WatchEvent, json, protobuf};

use crate::support::heap::measure;
use crate::support::pod;
use crate::support::wire::{envelope, field, number};

/// Its bytes, and if it is length-delimited its number and contents.
type Record<'a> = (&'a [u8], Option<(u64, &'a [u8])>);

fn records(mut rest: &[u8]) -> Option<Vec<Record<'_>>> {
    let mut all = Vec::new();
    while !rest.is_empty() {
        let start = rest;
        let (key, value) =
            (prost::decode_length_delimiter(&mut rest).ok()?, prost::decode_length_delimiter(&mut rest).ok()?);
        let contents = match key & 7 {
            0 if key > 0 => None,
            2 if key > 2 => Some((key as u64 >> 3, rest.split_off(..value)?)),
            _ => return None,
        };
        all.push((&start[..start.len() - rest.len()], contents));
    }
    Some(all)
}

/// The message with some records left out or repeated and some unknown ones added, at every depth.
fn varied(random: &mut fastrand::Rng, message: &[u8]) -> Vec<u8> {
    let Some(records) = records(message) else { return message.into() };
    let mut out = Vec::new();
    for (whole, contents) in records {
        for _ in 0..[0, 0, 1, 1, 1, 1, 1, 1, 1, 2][random.usize(..10)] {
            out.extend(contents.map_or_else(|| whole.into(), |(number, inner)| field(number, varied(random, inner))));
        }
    }
    out.extend(if random.usize(..30) == 0 { number(999, 1) } else { Vec::new() });
    out
}

/// Everything that can be told of an object. Plain serde shows the zeros that were written.
fn fingerprint(object: &AnyObject) -> (Vec<u8>, String, Option<String>) {
    (object.to_protobuf().unwrap(), object.api_version().into(), serde_json::to_string(object).ok())
}

#[test]
fn every_kind_gives_what_a_new_object_would_whatever_it_held() {
    let (mut random, mut decoded) = (fastrand::Rng::with_seed(1), 0);
    let choosy = DecodeOptions::new().skip_managed_fields(true).skip_last_applied(true);
    for line in include_str!("../data/vectors.tsv").lines() {
        let [api_version, kind, text, base64] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let body: ByteString = json::from_str(&format!("\"{base64}\"")).unwrap();
        if body.is_empty() || KindInfo::find(api_version, kind).is_none() {
            continue;
        }
        let message = k8s_types::api::runtime::Unknown::decode(&body[4..]).unwrap().raw;
        let mut used: AnyObject = json::from_str(&text.replacen('{', r#"{"future":1,"#, 1)).unwrap();
        for round in 0..8 {
            let input = match round {
                1 | 5 => body.to_vec(),
                6 => envelope(api_version, kind, ""),
                _ => envelope(api_version, kind, varied(&mut random, &message)),
            };
            let options = if round == 2 { choosy } else { DecodeOptions::new() };
            let outcome = protobuf::from_slice_into_with(&input, &mut used, &options).map(|()| fingerprint(&used));
            let expected = protobuf::from_slice_with::<AnyObject>(&input, &options).map(|new| fingerprint(&new));
            decoded += usize::from(outcome.is_ok());
            assert!(outcome.map_err(|it| it.to_string()) == expected.map_err(|it| it.to_string()), "{kind}, {round}");
        }
    }
    assert!(decoded > 700, "{decoded}");
}

#[test]
fn a_like_object_needs_no_allocation() {
    let (mut pod, mut used) = (pod(), Pod::default());
    // A list of numbers is rare, and is made anew.
    pod.spec.security_context = None;
    let body = protobuf::to_vec(&pod);
    protobuf::from_slice_into(&body, &mut used).unwrap();
    assert_eq!(measure(|| protobuf::from_slice_into(&body, &mut used).unwrap()).1.allocations, 0);
    assert_eq!(protobuf::to_vec(&used), body);
}

#[test]
fn a_clone_of_the_old_value_is_not_touched() {
    let list = protobuf::to_vec(&PodList { items: vec![pod(); 100], ..Default::default() });
    let mut used: PodList = protobuf::from_slice(&list).unwrap();
    let (copy, mut other) = (used.clone(), used.clone());
    for pod in &mut other.items {
        pod.metadata.labels.values_mut().for_each(|value| *value = "another value of a label".into());
        pod.spec.containers[0].image.push('x');
    }
    protobuf::from_slice_into(&protobuf::to_vec(&other), &mut used).unwrap();
    assert!(used == other && protobuf::to_vec(&copy) == list);
}

#[test]
fn after_an_error_the_object_is_unchanged_or_empty() {
    let mut used = pod();
    protobuf::from_slice_into(&protobuf::to_vec(&Service::default()), &mut used).unwrap_err();
    assert_eq!(used, pod());
    let cut_short = envelope("v1", "Pod", [field(1, field(1, "web")), field(2, [0x12, 9])].concat());
    protobuf::from_slice_into(&cut_short, &mut used).unwrap_err();
    assert_eq!(used, Pod::default());
}

#[test]
fn an_object_of_any_kind_takes_the_kind_and_the_version_of_the_input() {
    let mut used = AnyObject::from(pod());
    for (api_version, kind) in
        [("v1", "Service"), ("apps/v1", "DeleteOptions"), ("v1", "DeleteOptions"), ("v1", "Status")]
    {
        protobuf::from_slice_into(&envelope(api_version, kind, ""), &mut used).unwrap();
        assert_eq!((used.api_version(), used.kind()), (api_version, kind));
    }
    assert_eq!(used.downcast_ref(), Some(&Status::default()));
}

#[test]
fn lists_watches_and_packed_objects_decode_into_what_they_are_given() {
    let stored: Pod = protobuf::from_slice(&protobuf::to_vec(&pod())).unwrap();
    let containers = |pod: &Pod| pod.spec.containers.as_ptr();
    let body = protobuf::to_vec(&PodList { items: vec![stored.clone(), Pod::default()], ..Default::default() });
    let mut list = protobuf::ListReader::<Pod, _>::new(&body[..]);
    let first = list.next().unwrap().unwrap();
    let place = containers(&first);
    list.reuse(first);
    let second = list.next().unwrap().unwrap();
    assert_eq!((&second, containers(&second)), (&Pod::default(), place));

    let (mut watch, mut frame) = (protobuf::WatchDecoder::<Pod>::new(), Vec::new());
    protobuf::encode_watch_event(&WatchEvent::Added(stored.clone()), &mut frame).unwrap();
    watch.push(&frame);
    watch.reuse(second);
    let Some(WatchEvent::Added(mut third)) = watch.next_event().unwrap() else { panic!() };
    assert_eq!((&third, containers(&third)), (&stored, place));

    Packed::new(&Pod::default()).decode_into(&mut third).unwrap();
    assert_eq!((&third, containers(&third)), (&Pod::default(), place));
}
