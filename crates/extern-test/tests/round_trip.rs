use std::collections::HashSet;

use k8s_types::api::core::v1::Pod;
use k8s_types::api::runtime::RawExtension;
use k8s_types::{ApiMessage, IntOrString, MicroTime, Time, json};
use k8s_types_extern_test::report::Check;
use k8s_types_extern_test::{Report, Uptime, Window};
use prost::Message;
use prost::bytes::Buf;

fn read<T: ApiMessage>(text: &str) -> T {
    json::from_str(text).unwrap()
}

fn report() -> Report {
    Report {
        author: "probe".into(),
        pod: Some(read(
            r#"{"metadata":{"name":"web","labels":{"a":"","b":"1"}},"spec":{"containers":[{"name":"a"},{"name":"b"}]}}"#,
        )),
        conditions: vec![read(r#"{"type":"Ready","lastTransitionTime":"2031-07-09T14:05:33Z"}"#), read("{}")],
        usage: [("cpu".into(), "250m".parse().unwrap()), ("gpu".into(), "0".parse().unwrap())].into(),
        check: Some(Check::HttpGet(read(r#"{"path":"/","port":"http","httpHeaders":[{"name":"a"},{"name":"b"}]}"#))),
        window: Some(Window { start: Some(Time::UNIX_EPOCH), end: None, step: Some("1m".parse().unwrap()) }),
        uptime: Some(Uptime { running: Some(Box::new(read(r#"{"startedAt":"2031-07-09T14:05:33Z"}"#))) }),
        extra: Some(RawExtension::from_bytes(r#"{"a":1}"#)),
    }
}

#[test]
fn a_users_message_round_trips_also_from_a_buffer_in_pieces() {
    let ports = [IntOrString::Int(-1), IntOrString::String("http".into())];
    let others = ports.map(|port| Report { check: Some(Check::Port(port)), ..Report::default() });
    for report in others.into_iter().chain([report()]) {
        let bytes = report.encode_to_vec();
        assert_eq!(bytes.len(), report.encoded_len());
        for at in 0..=bytes.len() {
            assert_eq!(Report::decode(Buf::chain(&bytes[..at], &bytes[at..])).unwrap(), report);
        }
    }
}

#[test]
fn times_keep_their_value_and_stay_copy() {
    let ends = [(0, 0), (0, 1000), (-1, 999_999_000), (1_941_372_333, 250_000_000)];
    let ends = ends.map(|(seconds, nanos)| MicroTime::from_unix(seconds, nanos));
    for end in ends.into_iter().chain([MicroTime::default()]) {
        let window = Window { start: Some(end.into()), end: Some(end), step: None };
        assert!(HashSet::from([window]).contains(&Window::decode(&window.encode_to_vec()[..]).unwrap()));
    }
}

#[test]
fn an_embedded_pod_has_gos_bytes_and_keeps_its_unknown_fields() {
    let (number, group) = (b"\x98\x06\x01", b"\xa3\x06\x08\x01\xa4\x06");
    let bare = [&report().pod.unwrap().encode_to_vec()[..], number, group].concat();
    let pod = Pod::decode(&bare[..]).unwrap();
    let bytes = Report { pod: Some(pod.clone()), ..Report::default() }.encode_to_vec();
    assert!(bytes.ends_with(&bare));
    assert_eq!(Report::decode(&bytes[..]).unwrap().pod, Some(pod));
}

#[test]
fn bad_input_is_an_error_that_names_both_fields() {
    let error = Report::decode(&b"\x12\x04\x12\x02\x50\x01"[..]).unwrap_err().to_string();
    assert!(error.contains("Report.pod") && error.contains("spec.nodeName"), "{error}");
    assert!(Report::decode(&b"\x12\x06\x0a\xff\xff\xff\xff\x0f"[..]).is_err());
}
