use k8s_types::api::core::v1::Pod;
use k8s_types::{DecodeOptions, Error, Limit, json, protobuf};

use crate::support::streams::{first, json_list, json_watch, protobuf_list, protobuf_watch};
use crate::support::wire::{self, envelope, field, frame, json_line, nested};
use crate::support::{heap, limit_of, path_of};
use crate::{DEFAULTS, MIB};

/// What `make` gives for the name that makes it `len` bytes long.
fn of_len(len: usize, make: impl Fn(&str) -> Vec<u8>) -> Vec<u8> {
    let overhead = make(&"x".repeat(len)).len() - len;
    let made = make(&"x".repeat(len - overhead));
    assert_eq!(made.len(), len);
    made
}

/// In each decoder: a frame or an item of `len` bytes, and a small one after it.
fn outcomes(len: usize, chunk: usize, options: &DecodeOptions) -> [Vec<Result<(), Error>>; 4] {
    fn dropped<T>(outcomes: Vec<Result<T, Error>>) -> Vec<Result<(), Error>> {
        outcomes.into_iter().map(|outcome| outcome.map(drop)).collect()
    }
    let bare = |name: &str| nested(&[1, 1], name);
    let object = |name: &str| format!(r#"{{"metadata":{{"name":"{name}\"]}}\\"}}}}"#);
    let event = |name: &str| frame("ADDED", envelope("v1", "Pod", bare(name)));
    let line = |name: &str| json_line("ADDED", &object(name));
    // The length before a frame and the newline after an event do not count.
    let frames = [of_len(len + 4, event), event("")].concat();
    let lines = [of_len(len + 1, line), line("")].concat();
    let body = envelope("v1", "PodList", [field(2, of_len(len, bare)), field(2, "")].concat());
    let text = [&br#"{"items":["#[..], &of_len(len, |name| object(name).into()), b",{}]}"].concat();
    [
        dropped(protobuf_watch::<Pod>(frames.chunks(chunk), options)),
        dropped(json_watch::<Pod>(lines.chunks(chunk), options)),
        dropped(protobuf_list::<Pod>(body.chunks(chunk), options)),
        dropped(json_list::<Pod>(text.chunks(chunk), options)),
    ]
}

fn check(max: usize, len: usize, chunk: usize, options: &DecodeOptions) {
    let expected = [(len > max).then_some((Limit::FrameSize, max)), None];
    for (decoder, outcomes) in outcomes(len, chunk, options).into_iter().enumerate() {
        let limits: Vec<_> = outcomes.into_iter().map(limit_of).collect();
        assert_eq!(limits, expected, "decoder {decoder}, {len} bytes in chunks of {chunk}");
    }
}

#[test]
fn the_default_is_16_mib() {
    [16 * MIB, 16 * MIB + 1].into_iter().for_each(|len| check(16 * MIB, len, MIB, DEFAULTS));
}

#[test]
fn a_frame_over_the_limit_is_one_error_and_the_stream_goes_on() {
    let options = DecodeOptions::new().max_frame_size(300);
    for (len, chunk) in (299..315).flat_map(|len| [1, 2, 3, 7, 50, 1000].map(|chunk| (len, chunk))) {
        check(300, len, chunk, &options);
    }
    let [.., protobuf, json] = outcomes(301, 1, &options).map(|outcomes| first(outcomes).unwrap_err());
    assert_eq!((path_of(&protobuf), path_of(&json)), ("items[0]", "items[0]"));
}

#[test]
fn protobuf_is_refused_on_its_length_alone_and_never_held() {
    let filler = vec![0; 64 * 1024];
    let rest = || std::iter::repeat_n(&filler[..], 1000);
    let list_start = [wire::envelope_start("v1", "PodList", usize::MAX / 2), wire::header(2, 1 << 30)].concat();
    let ((events, items), usage) = heap::measure(|| {
        let events = protobuf_watch::<Pod>([&b"\xff\xff\xff\xff"[..]].into_iter().chain(rest()), DEFAULTS);
        (events, protobuf_list::<Pod>([&list_start[..]].into_iter().chain(rest()), DEFAULTS))
    });
    assert!(matches!(events[..], [Err(Error::Limit { .. }), Err(Error::Syntax { .. })]));
    assert!(matches!(items[..], [Err(Error::Limit { .. }), Err(Error::Syntax { .. })]));
    assert!(usage.peak < 10_000, "{usage:?}");

    let mut decoder = protobuf::WatchDecoder::<Pod>::new();
    decoder.push(&(16 * MIB as u32).to_be_bytes());
    let (outcome, usage) = heap::measure(|| decoder.next_event());
    assert_eq!((outcome.unwrap(), usage.total), (None, 0));
}

#[test]
fn json_that_never_ends_is_held_only_up_to_the_limit() {
    let options = DecodeOptions::new().max_frame_size(10_000);
    for filler in [[b'['; 1000], [b'7'; 1000], [b'"'; 1000]] {
        let stream = |start: &'static [u8]| [start].into_iter().chain(std::iter::repeat_n(&filler[..], 1000));
        let ((events, items), usage) = heap::measure(|| {
            (json_watch::<Pod>(stream(b"{"), &options), json_list::<Pod>(stream(br#"{"items":[{"#), &options))
        });
        assert!(matches!(events[..], [Err(Error::Limit { .. }), Err(Error::Syntax { .. })]));
        assert!(matches!(items[..], [Err(Error::Limit { .. }), Err(Error::Syntax { .. })]));
        assert!(usage.peak < 40_000, "{usage:?}");
    }
}

#[test]
fn what_a_list_has_besides_its_items_is_under_the_limit_too() {
    let options = DecodeOptions::new().max_frame_size(1000);
    let text = format!(r#"{{{}"items":[]}}"#, r#""extra":1,"#.repeat(200));
    let outcomes: Vec<_> = json::ListReader::<Pod, _>::with_options(text.as_bytes(), &options).map(limit_of).collect();
    assert_eq!(outcomes, [Some((Limit::FrameSize, 1000))]);
    let body = envelope("v1", "PodList", [nested(&[1, 3], "x".repeat(1000)), field(2, "")].concat());
    let outcomes: Vec<_> = protobuf::ListReader::<Pod, _>::with_options(&body[..], &options).map(limit_of).collect();
    assert_eq!(outcomes, [Some((Limit::FrameSize, 1000))]);
}
