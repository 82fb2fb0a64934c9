//! Lists item by item.

use std::io::{self, Read};

use k8s_types::api::batch::v1::Job;
use k8s_types::api::core::v1::{Pod, PodList, Service};
use k8s_types::api::meta::v1::{APIGroup, APIGroupList};
use k8s_types::prost::Message;
use k8s_types::{AnyObject, DynamicObject, Error, HasMetadata, Packed, json, protobuf};
use serde_json::Value;

use crate::DEFAULTS;
use crate::support::streams::{all_ok, first, json_list, protobuf_list};
use crate::support::wire::{self, envelope, field};
use crate::support::{capture, heap, path_of, pod};

fn list() -> PodList {
    let mut list = PodList { items: vec![pod(), Pod::default(), pod()], ..Default::default() };
    list.items[2].metadata.name = "]}\"\\".into();
    list.metadata.continue_ = "next".into();
    list
}

#[test]
fn chunks_of_any_size_give_the_items() {
    let list = list();
    let (body, compact, indented) =
        (protobuf::to_vec(&list), json::to_vec(&list).unwrap(), json::to_vec_pretty(&list).unwrap());
    let with_bom = [b"\xef\xbb\xbf", &compact[..], b"\n"].concat();
    for size in (1..40).chain([127, 1000, 100_000]) {
        assert_eq!(all_ok(protobuf_list::<Pod>(body.chunks(size), DEFAULTS)), list.items);
        for text in [&compact, &indented, &with_bom] {
            assert_eq!(all_ok(json_list::<Pod>(text.chunks(size), DEFAULTS)), list.items);
        }
    }
}

#[test]
fn a_reader_gives_the_items_and_the_lists_metadata() {
    let list = list();
    let (body, text) = (protobuf::to_vec(&list), json::to_vec(&list).unwrap());
    let mut reader = protobuf::ListReader::<Pod, _>::new(&body[..]);
    assert_eq!((&all_ok(reader.by_ref().collect()), reader.metadata()), (&list.items, &list.metadata));
    let mut reader = json::ListReader::<Pod, _>::new(&text[..]);
    assert_eq!((&all_ok(reader.by_ref().collect()), reader.metadata()), (&list.items, &list.metadata));

    assert_eq!(protobuf::ListReader::<Job, _>::new(&capture("empty-list.pb")[..]).count(), 0);
    assert_eq!(json::ListReader::<Job, _>::new(&capture("empty-list.json")[..]).count(), 0);
    assert_eq!(json::ListReader::<Job, _>::new(&br#"{"items":null}"#[..]).count(), 0);
}

#[test]
fn items_take_their_kind_from_the_list() {
    let list = list();
    let (body, text) = (protobuf::to_vec(&list), json::to_vec(&list).unwrap());
    let expected: Vec<_> = list.items.iter().cloned().map(AnyObject::from).collect();
    assert_eq!(all_ok(protobuf_list::<AnyObject>([&body[..]], DEFAULTS)), expected);
    assert_eq!(all_ok(json_list::<AnyObject>([&text[..]], DEFAULTS)), expected);
    let packed: Vec<_> = list.items.iter().map(Packed::new).collect();
    assert_eq!(all_ok(protobuf_list::<Packed<Pod>>([&body[..]], DEFAULTS)), packed);
    let dynamic = all_ok(json_list::<DynamicObject>([&text[..]], DEFAULTS));
    assert_eq!((dynamic.len(), dynamic[0].kind(), &*dynamic[0].metadata().name), (3, "Pod", "web-0"));
}

#[test]
fn a_list_may_leave_out_its_kind() {
    let body = envelope("", "", field(2, ""));
    assert_eq!(all_ok(protobuf_list::<Pod>([&body[..]], DEFAULTS)), [Pod::default()]);
    assert_eq!(all_ok(json_list::<Pod>([&br#"{"items":[{}]}"#[..]], DEFAULTS)), [Pod::default()]);
}

#[test]
fn custom_resources_come_before_their_lists_metadata() {
    let text = br#"{"apiVersion":"example.com/v1","items":[{"apiVersion":"example.com/v1","kind":"Gadget","n":1}],
        "kind":"GadgetList","metadata":{"resourceVersion":"5"}}"#;
    let mut reader = json::ListReader::<Value, _>::new(&text[..]);
    assert_eq!(all_ok(reader.by_ref().collect())[0]["n"], 1);
    assert_eq!(reader.metadata().resource_version, "5");
    assert_eq!(all_ok(json_list::<AnyObject>(text.chunks(3), DEFAULTS))[0].kind(), "Gadget");
}

#[test]
fn a_bad_item_is_named_and_the_list_goes_on() {
    macro_rules! check {
        ($module:ident, $input:expr, $marker:expr) => {
            let mut decoder = $module::ListDecoder::<Pod>::new();
            decoder.push($input);
            decoder.next_item().unwrap().unwrap();
            let error = decoder.next_item().unwrap_err();
            assert_eq!(path_of(&error), "items[1].spec.nodeName");
            assert!($input[error.location().unwrap().offset().unwrap()..].starts_with($marker));
            assert_eq!((&*decoder.failed_object().unwrap().name, decoder.has_failed()), ("odd", false));
            let outcomes = $module::ListReader::<Pod, _>::new(&$input[..]).map(|item| item.is_ok());
            assert_eq!(outcomes.collect::<Vec<_>>(), [true, false, true]);
        };
    }
    let bad = [wire::nested(&[1, 1], "odd"), field(2, wire::number(10, 77))].concat();
    let body = envelope("v1", "PodList", [field(2, ""), field(2, bad), field(2, "")].concat());
    check!(protobuf, &body, &wire::number(10, 77));
    check!(json, br#"{"items":[{},{"metadata":{"name":"odd"},"spec":{"nodeName":77}},{}]}"#, b"77");
}

#[test]
fn a_list_that_is_cut_short_is_never_taken_for_whole() {
    let list = PodList { items: vec![Pod::default(); 2], ..list() };
    let (body, text) = (protobuf::to_vec(&list), json::to_vec(&list).unwrap());
    // The last four bytes are two empty fields of the envelope.
    for len in 0..body.len() - 4 {
        assert!(protobuf::ListReader::<Pod, _>::new(&body[..len]).last().unwrap().is_err(), "{len}");
    }
    for len in 0..text.len() {
        assert!(json::ListReader::<Pod, _>::new(&text[..len]).last().unwrap().is_err(), "{len}");
    }
}

#[test]
fn what_is_not_the_list_says_so_however_it_arrives() {
    let in_json = |input: &[u8]| first(json_list::<Service>(input.chunks(1), DEFAULTS)).unwrap_err();
    let in_protobuf = |input: &[u8]| first(protobuf_list::<Service>(input.chunks(1), DEFAULTS)).unwrap_err();
    let (gzip, encrypted) = (b"\x1f\x8b\x08\x00", b"k8s:enc:aescbc:v1:key1:0123");
    for (error, part) in [
        (in_json(&capture("empty-list.json")), "expected v1 ServiceList, found batch/v1 JobList"),
        (in_json(&capture("service.json")), "found v1 Service"),
        (in_json(&capture("status-not-found.json")), "(404 NotFound)"),
        (in_json(&capture("empty-list.pb")), "this is protobuf"),
        (in_json(b"[{}]"), "not a JSON list object"),
        (in_json(br#"{"items":[]} {"#), "not a JSON list object"),
        (in_json(br#"{"items":{}}"#), "items: "),
        (in_json(br#"{"items":[],"items":[{}]}"#), "`items` twice"),
        (in_json(gzip), "gzip"),
        (in_json(encrypted), "k8s:enc:aescbc"),
        (in_protobuf(&capture("empty-list.pb")), "expected v1 ServiceList, found batch/v1 JobList"),
        (in_protobuf(&capture("service.pb")), "found v1 Service"),
        (in_protobuf(&capture("status-not-found.pb")), "(404 NotFound)"),
        (in_protobuf(&capture("empty-list.json")), "this is JSON"),
        (in_protobuf(gzip), "gzip"),
        (in_protobuf(encrypted), "k8s:enc:aescbc"),
    ] {
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn a_list_without_items_does_not_pass_for_empty() {
    let groups = APIGroupList { groups: vec![APIGroup::default()], ..Default::default() };
    let (body, text) = (protobuf::to_vec(&groups), json::to_vec(&groups).unwrap());
    assert!(matches!(first(protobuf_list::<APIGroup>([&body[..]], DEFAULTS)), Err(Error::WrongKind { .. })));
    assert!(matches!(first(json_list::<APIGroup>([&text[..]], DEFAULTS)), Err(Error::WrongKind { .. })));
}

/// Gives what its iterator yields, and never holds the whole.
struct Pieces<'a, I>(I, &'a [u8]);

impl<'a, I: Iterator<Item = io::Result<&'a [u8]>>> Read for Pieces<'a, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_empty() {
            self.1 = self.0.next().transpose()?.unwrap_or_default();
        }
        self.1.read(buffer)
    }
}

#[test]
fn an_interrupted_read_is_tried_again_and_a_failed_one_ends_the_list() {
    let pieces = [Err(io::ErrorKind::Interrupted.into()), Ok(&br#"{"items":[{},"#[..]), Err(io::Error::other("reset"))];
    let outcomes: Vec<_> = json::ListReader::<Pod, _>::new(Pieces(pieces.into_iter(), &[])).collect();
    assert!(matches!(outcomes[..], [Ok(_), Err(Error::Io(_))]));
}

#[test]
fn a_long_list_takes_the_memory_of_one_item() {
    const COUNT: usize = 2000;
    fn stream<'a>(start: &'a [u8], item: &'a [u8], end: &'a [u8]) -> impl Read {
        Pieces([start].into_iter().chain(std::iter::repeat_n(item, COUNT)).chain([end]).map(Ok), &[])
    }
    let mut pod = pod();
    pod.metadata.annotations.insert("filler", "x".repeat(10_000).into());

    let item = field(2, pod.encode_to_vec());
    let start = wire::envelope_start("v1", "PodList", item.len() * COUNT);
    let items = || protobuf::ListReader::<Pod, _>::new(stream(&start, &item, b"\x1a\x00\x22\x00"));
    let (count, usage) = heap::measure(|| items().filter(|item| *item.as_ref().unwrap() == pod).count());
    assert!(count == COUNT && usage.peak < 200_000, "{count}, {usage:?}");

    let item = [json::to_vec(&pod).unwrap(), b",".to_vec()].concat();
    let items = || json::ListReader::<Pod, _>::new(stream(br#"{"items":["#, &item, b"{}]}"));
    let (count, usage) = heap::measure(|| items().filter(|item| *item.as_ref().unwrap() == pod).count());
    assert!(count == COUNT && usage.peak < 200_000, "{count}, {usage:?}");
}
