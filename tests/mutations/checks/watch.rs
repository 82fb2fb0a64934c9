//! Watch streams: protobuf frames and JSON lines.

use k8s_types::{AnyObject, DecodeOptions, json, protobuf};

use crate::support::{drain, files, pick, to_json};

pub fn seeds() -> Vec<Vec<u8>> {
    files(&["frames", "jsonl"])
}

macro_rules! check_stream {
    ($codec:ident, $input:ident, $is_stable:expr) => {{
        let read = |stream: &[u8], options, size| {
            drain!($codec::WatchDecoder::<AnyObject>::with_options(&options), next_event, stream, size)
        };
        let (options, size) = (DecodeOptions::new(), pick($input, 50));
        let tight = options.max_frame_size(pick($input, 601));
        assert_eq!(read($input, tight, size), read($input, tight, usize::MAX), "any chunks pass the same limit");
        let events = read($input, options, usize::MAX);
        assert_eq!(read($input, options, size), events, "any chunks give the same events");

        let write = |event: &_| {
            let mut stream = Vec::new();
            $codec::encode_watch_event(event, &mut stream).map(|()| stream)
        };
        for event in events.0.iter().flatten() {
            let first = match write(event) {
                // The bookmark of a kind that is not compiled in.
                Err(k8s_types::Error::NoProtobuf(_) | k8s_types::Error::UnknownKind { .. }) => continue,
                outcome => outcome.expect("an event can be written"),
            };
            if $is_stable(&first) {
                let (again, is_complete) = read(&first, options, usize::MAX);
                let ([Some(again)], true) = (&again[..], is_complete) else { panic!("a written event can be read") };
                assert_eq!(write(again).unwrap(), first, "a second round trip gives the same event");
            }
        }
        events.0.iter().any(Option::is_some)
    }};
}

pub fn check(input: &[u8]) -> bool {
    check_stream!(protobuf, input, |_| true) | check_stream!(json, input, object_is_stable)
}

/// The exceptions to a JSON round trip are those of the object, which the `json` target checks.
fn object_is_stable(line: &[u8]) -> bool {
    let object = &line[line.iter().skip(1).position(|&byte| byte == b'{').unwrap() + 1..line.len() - b"}\n".len()];
    let again =
        crate::support::read_back::<serde::de::IgnoredAny>(object).and(json::from_slice::<AnyObject>(object).ok());
    again.and_then(|again| to_json(&again)).is_some_and(|text| text == object)
}
