use k8s_types::api::core::v1::{ConfigMap, Pod};
use k8s_types::{AnyObject, Bookmark, DynamicObject, Error, Packed, WatchEvent, json, protobuf};

use crate::DEFAULTS;
use crate::support::streams::{all_ok, first, json_watch, protobuf_watch};
use crate::support::wire::{self, envelope, frame, json_line};
use crate::support::{capture, path_of, text};

fn captured(name: &str) -> (Vec<u8>, Vec<u8>, Vec<WatchEvent<ConfigMap>>) {
    let (frames, lines) = (capture(&format!("{name}.frames")), capture(&format!("{name}.jsonl")));
    let events = all_ok(protobuf_watch([&frames[..]], DEFAULTS));
    (frames, lines, events)
}

#[test]
fn the_captured_events_are_typed() {
    let events = captured("watch").2;
    let types: Vec<_> = events.iter().map(WatchEvent::event_type).collect();
    assert_eq!(types, ["ADDED", "MODIFIED", "DELETED", "BOOKMARK", "BOOKMARK"]);
    let values: Vec<_> = events.iter().filter_map(WatchEvent::object).map(|map| &map.data["n"]).collect();
    assert_eq!(values, ["1", "2", "2"]);
    assert_eq!(events[3], WatchEvent::Bookmark(Bookmark::new::<ConfigMap>("1376").into()));

    let [WatchEvent::Error(status)] = &captured("watch-error").2[..] else { panic!("not one error") };
    assert!(status.is_internal_error() && status.message.contains("RequestWatchProgress"));
}

#[test]
fn the_captures_decode_when_split_at_every_byte() {
    for (frames, lines, events) in ["watch", "watch-error"].map(captured) {
        for at in 0..=frames.len() {
            assert_eq!(all_ok(protobuf_watch([&frames[..at], &frames[at..]], DEFAULTS)), events, "{at}");
        }
        for at in 0..=lines.len() {
            assert_eq!(all_ok(json_watch([&lines[..at], &lines[at..]], DEFAULTS)), events, "{at}");
        }
        assert_eq!(all_ok(protobuf_watch(frames.chunks(1), DEFAULTS)), events);
        assert_eq!(all_ok(json_watch(lines.chunks(1), DEFAULTS)), events);
    }
}

#[test]
fn the_encoders_give_the_servers_frames_back() {
    fn check<T: protobuf::Decode + protobuf::Encode + serde::Serialize>(frames: &[u8], lines: &[u8]) {
        let (mut our_frames, mut our_lines) = (Vec::new(), Vec::new());
        for event in all_ok(protobuf_watch::<T>([frames], DEFAULTS)) {
            protobuf::encode_watch_event(&event, &mut our_frames).unwrap();
            json::encode_watch_event(&event, &mut our_lines).unwrap();
        }
        assert_eq!(text(&our_lines), text(lines));
        assert_eq!(our_frames, frames);
    }
    let (frames, lines, _) = captured("watch");
    check::<ConfigMap>(&frames, &lines);
    check::<AnyObject>(&frames, &lines);
    check::<Packed<ConfigMap>>(&frames, &lines);
    let (frames, lines, _) = captured("watch-error");
    check::<ConfigMap>(&frames, &lines);
}

#[test]
fn a_stream_that_is_cut_inside_an_event_is_an_error() {
    let (frames, lines, events) = captured("watch");
    let clean_ends = (0..=frames.len())
        .filter(|&len| protobuf_watch::<ConfigMap>([&frames[..len]], DEFAULTS).iter().all(Result::is_ok));
    assert_eq!(clean_ends.count(), events.len() + 1);
    for len in 0..=lines.len() {
        let is_clean = len == 0 || lines[len - 1] == b'\n' || lines[len] == b'\n';
        match json_watch::<ConfigMap>([&lines[..len]], DEFAULTS).pop() {
            Some(Err(error)) => assert_eq!((is_clean, error.location().unwrap().offset()), (false, Some(len))),
            _ => assert!(is_clean, "{len}"),
        }
    }
}

#[test]
fn json_events_may_be_spaced_and_ordered_freely() {
    let stream = br#" { "object" : {"metadata":{"name":"}\"\\"}}, "extra": [1], "type" : "DELETED" }
        {"type":"ADDED","object":{},"extra":{}}{"type":"ADDED","object":{}}"#;
    let events = all_ok(json_watch::<Pod>(stream.chunks(1), DEFAULTS));
    assert!(matches!(&events[0], WatchEvent::Deleted(pod) if pod.metadata.name == "}\"\\"));
    assert_eq!(events[1..], [Pod::default(), Pod::default()].map(WatchEvent::Added));
}

#[test]
fn a_bad_object_is_named_and_the_watch_goes_on() {
    macro_rules! check {
        ($module:ident, $bad:expr, $good:expr, $marker:expr) => {
            let mut decoder = $module::WatchDecoder::<Pod>::new();
            let stream = [&$good[..], &$bad, &$good].concat();
            decoder.push(&stream);
            decoder.next_event().unwrap().unwrap();
            let error = decoder.next_event().unwrap_err();
            assert_eq!(path_of(&error), "spec.nodeName");
            assert!(stream[error.location().unwrap().offset().unwrap()..].starts_with($marker));
            assert_eq!(decoder.failed_object().unwrap().name, "odd");
            assert!(decoder.failed_object_was_deleted());
            assert_eq!(decoder.next_event().unwrap(), Some(WatchEvent::Added(Pod::default())));
            assert!(decoder.failed_object().is_none() && !decoder.failed_object_was_deleted());
            decoder.finish().unwrap();
        };
    }
    let body = [wire::nested(&[1, 1], "odd"), wire::field(2, wire::number(10, 77))].concat();
    let (bad, good) = (frame("DELETED", envelope("v1", "Pod", body)), frame("ADDED", envelope("v1", "Pod", "")));
    check!(protobuf, bad, good, &wire::number(10, 77));
    let bad = json_line("DELETED", r#"{"metadata":{"name":"odd"},"spec":{"nodeName":77}}"#);
    check!(json, bad, json_line("ADDED", "{}"), b"77");
}

#[test]
fn what_is_not_an_event_says_so() {
    let in_json = |input: &[u8]| first(json_watch::<Pod>([input], DEFAULTS)).unwrap_err();
    let in_protobuf = |input: &[u8]| first(protobuf_watch::<Pod>([input], DEFAULTS)).unwrap_err();
    for (error, part) in [
        (in_json(&json_line("RENAMED", "{}")), "type must be ADDED"),
        (in_json(&json_line("ADDED", "null")), "needs a `type` and an `object`"),
        (in_json(&json_line("BOOKMARK", "{}")), "no `metadata`"),
        (in_json(&capture("watch.jsonl")), "expected v1 Pod, found v1 ConfigMap"),
        (in_json(&capture("status-not-found.json")), "(404 NotFound)"),
        (in_json(b"\x1f\x8b\x08\x00"), "gzip"),
        (in_protobuf(&frame("RENAMED", envelope("v1", "Pod", ""))), "type must be ADDED"),
        (in_protobuf(&frame("ADDED", "")), "empty"),
        (in_protobuf(&capture("watch.frames")), "expected v1 Pod, found v1 ConfigMap"),
        (in_protobuf(&capture("watch.jsonl")), "this is JSON"),
        (in_protobuf(&capture("configmap.pb")), "one object, not a watch"),
        (in_protobuf(b"\x1f\x8b\x08\x00"), "gzip"),
    ] {
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn a_watch_of_custom_resources_exists_only_as_json() {
    let bookmark = r#"{"apiVersion":"example.com/v1","kind":"Gadget","metadata":{"resourceVersion":"9","annotations":{"k8s.io/initial-events-end":"true"}}}"#;
    let gadget = r#"{"apiVersion":"example.com/v1","kind":"Gadget","spec":{"size":1.0}}"#;
    let stream = [json_line("ADDED", gadget), json_line("BOOKMARK", bookmark)].concat();
    let events = all_ok(json_watch::<AnyObject>([&stream[..]], DEFAULTS));
    assert!(events[0].object().unwrap().is::<DynamicObject>());
    assert!(matches!(&events[1], WatchEvent::Bookmark(bookmark) if bookmark.ends_initial_events()));

    let (mut lines, mut frames) = (Vec::new(), b"kept".to_vec());
    for event in &events {
        json::encode_watch_event(event, &mut lines).unwrap();
        assert!(matches!(protobuf::encode_watch_event(event, &mut frames), Err(Error::NoProtobuf(_))));
    }
    assert_eq!((text(&lines), text(&frames)), (text(&stream), "kept"));
}

#[test]
fn a_decoder_gives_back_the_room_of_a_large_event() {
    let event = WatchEvent::Added(ConfigMap { data: [("k", "x".repeat(4 << 20))].into(), ..Default::default() });
    let (mut frame, mut line) = (Vec::new(), Vec::new());
    protobuf::encode_watch_event(&event, &mut frame).unwrap();
    json::encode_watch_event(&event, &mut line).unwrap();
    let mut decoders = (protobuf::WatchDecoder::<ConfigMap>::new(), json::WatchDecoder::<ConfigMap>::new());
    let ((), usage) = crate::support::heap::measure(|| {
        decoders.0.push(&frame);
        decoders.1.push(&line);
        for expected in [Some(&event), None] {
            assert_eq!(decoders.0.next_event().unwrap().as_ref(), expected);
            assert_eq!(decoders.1.next_event().unwrap().as_ref(), expected);
        }
    });
    assert!(usage.held < 1024, "{}", usage.held);
}
