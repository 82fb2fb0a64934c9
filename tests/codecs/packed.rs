use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::Pod;
use k8s_types::{DecodeOptions, Error, Packed, json, protobuf};

use crate::STRICT;
use crate::support::wire::{self, envelope, field, nested};
use crate::support::{capture, hash_of, heap, path_of, pod};

#[test]
fn a_packed_object_is_the_servers_bytes() {
    let body = capture("deployment.pb");
    let deployment: Deployment = protobuf::from_slice(&body).unwrap();
    let (packed, usage) = heap::measure(|| protobuf::from_slice::<Packed<Deployment>>(&body).unwrap());
    assert!(usage.allocations == 1 && usage.total <= body.len(), "{usage:?}");
    assert_eq!(protobuf::try_to_vec(&packed).unwrap(), body);
    assert_eq!(json::to_vec(&packed).unwrap(), capture("deployment.json").trim_ascii_end());
    assert_eq!(packed.decode_metadata().unwrap(), deployment.metadata);
    assert_eq!(packed.decode().unwrap(), deployment);
}

#[test]
fn cloning_and_naming_allocate_nothing() {
    let (pod, packed) = (pod(), Packed::new(&pod()));
    let (copy, usage) = heap::measure(|| {
        assert_eq!((&*packed.name(), &*packed.namespace().unwrap()), ("web-0", "shop"));
        assert_eq!((&*packed.uid(), &*packed.resource_version()), (&*pod.metadata.uid, "41"));
        packed.clone()
    });
    assert_eq!(usage.allocations, 0);
    assert_eq!((hash_of(&copy), copy), (hash_of(&Packed::new(&pod)), packed));
}

#[test]
fn metadata_in_pieces_is_merged_as_the_decoder_does() {
    let pieces = [nested(&[1, 1], "old"), nested(&[2, 10], "node"), nested(&[1, 3], b"n\xff"), nested(&[1, 1], "new")];
    let body = envelope("v1", "Pod", [pieces.concat(), wire::number(99, 1)].concat());
    let pod: Pod = protobuf::from_slice(&body).unwrap();
    for options in [DecodeOptions::new(), DecodeOptions::new().skip_managed_fields(true)] {
        let packed: Packed<Pod> = protobuf::from_slice_with(&body, &options).unwrap();
        assert_eq!((&*packed.name(), &*packed.namespace().unwrap()), ("new", "n\u{fffd}"));
        assert_eq!(packed.decode_metadata().unwrap(), pod.metadata);
        assert_eq!(packed.decode().unwrap(), pod);
    }
}

#[test]
fn the_kind_and_the_framing_are_checked_at_once_and_the_rest_on_demand() {
    let read = |body: &[u8]| protobuf::from_slice::<Packed<Pod>>(body);
    assert!(matches!(read(&capture("service.pb")), Err(Error::WrongKind { .. })));
    assert!(matches!(read(&capture("status-not-found.pb")), Err(Error::Status(_))));
    assert!(matches!(read(&envelope("v1", "Pod", b"\x12\x05")), Err(Error::Syntax { .. })));
    assert!(matches!(read(&envelope("v1", "Pod", field(1, wire::number(1, 7)))), Err(Error::Syntax { .. })));

    let packed = read(&envelope("v1", "Pod", field(2, wire::number(10, 7)))).unwrap();
    assert_eq!(path_of(&packed.decode().unwrap_err()), "spec.nodeName");
    assert!(json::to_vec(&packed).is_err());
}

#[test]
fn strict_mode_checks_the_whole_object() {
    let body = envelope("v1", "Pod", field(2, wire::number(99, 1)));
    assert_eq!(path_of(&protobuf::from_slice_with::<Packed<Pod>>(&body, STRICT).unwrap_err()), "spec.#99");
}
