//! Bodies with their envelope, bare messages, and lists item by item.

use std::sync::LazyLock;

use k8s_types::api::apiextensions::v1::JSONSchemaProps;
use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{ConfigMap, ConfigMapList, Pod};
use k8s_types::prost::Message;
use k8s_types::{AnyObject, ApiMessage, DecodeOptions, Error, Packed, protobuf};

use crate::support::{accepted, binaries, drain, files, json_is_stable, pick, read_back, to_json};

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = [files(&["pb", "value"]), binaries("manifest", "proto")].concat();
    let objects: Vec<_> = seeds.iter().filter_map(|seed| AnyObject::from_slice(seed).ok()).collect();
    seeds.extend(objects.iter().filter_map(AnyObject::downcast_ref::<Pod>).map(Pod::encode_to_vec));
    seeds.extend(objects.iter().filter_map(AnyObject::downcast_ref::<Deployment>).map(Deployment::encode_to_vec));
    let maps = objects.iter().filter_map(AnyObject::downcast_ref::<ConfigMap>);
    seeds
        .extend(maps.map(|map| protobuf::to_vec(&ConfigMapList { items: vec![map.clone(); 2], ..Default::default() })));
    seeds
}

pub fn check(input: &[u8]) -> bool {
    list(input);
    packed(input);
    into_used(input);
    enveloped(input) | bare::<Pod>(input) | bare::<Deployment>(input) | bare::<JSONSchemaProps>(input)
}

fn enveloped(input: &[u8]) -> bool {
    let choosy = DecodeOptions::new().strict(true).skip_managed_fields(true).skip_last_applied(true);
    accepted(input, protobuf::from_slice_with::<AnyObject>(input, &choosy.max_depth(pick(input, 12))));
    let Some(object) = accepted(input, protobuf::from_slice::<AnyObject>(input)) else { return false };
    let first = object.to_protobuf().expect("what was read from protobuf can be written");
    let again: AnyObject = protobuf::from_slice(&first).expect("written protobuf can be read");
    assert_eq!(again.to_protobuf().unwrap(), first, "a second round trip gives the same body");
    assert_eq!(again, object, "an object equals its stored copy");
    assert_eq!(object.clone(), object, "an object equals its clone");
    if let Some(by_way_of_json) = to_json(&object).and_then(|text| read_back::<AnyObject>(&text)) {
        json_is_stable(&by_way_of_json);
    }
    true
}

fn bare<T: ApiMessage + Message>(input: &[u8]) -> bool {
    let Ok(message) = T::decode(input) else { return false };
    let first = message.encode_to_vec();
    assert_eq!(message.encoded_len(), first.len(), "the length is that of the bytes");
    let again = T::decode(&first[..]).expect("a written message can be read");
    assert_eq!(again.encode_to_vec(), first, "a second round trip gives the same message");
    let framed = T::decode_length_delimited(&message.encode_length_delimited_to_vec()[..]);
    // Inside an unknown group, prost refuses the field number 0, and Go does not.
    let is_same = framed.map_or_else(|_| !again.list_unknown_fields().is_empty(), |framed| framed == again);
    assert!(is_same, "prost's field-by-field way gives the same message");
    true
}

/// The input over a real object of its kind, and that object over what the input left.
fn into_used(input: &[u8]) {
    static REAL: LazyLock<Vec<AnyObject>> =
        LazyLock::new(|| files(&["pb"]).iter().filter_map(|body| protobuf::from_slice(body).ok()).collect());
    let is_named = |real: &&AnyObject| input.windows(real.kind().len()).take(64).any(|it| it == real.kind().as_bytes());
    let real = REAL.iter().find(is_named).unwrap_or(&REAL[0]);
    let options = DecodeOptions::new().strict(pick(input, 5) == 1).max_decoded_size(2000 * pick(input, 50));
    let written =
        |outcome: Result<&AnyObject, &Error>| outcome.map(|it| it.to_protobuf().ok()).map_err(Error::to_string);
    let mut used = real.clone();
    let outcome = protobuf::from_slice_into_with(input, &mut used, &options);
    let new = protobuf::from_slice_with(input, &options);
    assert_eq!(written(outcome.as_ref().map(|()| &used)), written(new.as_ref()), "a used object ends as a new one");
    let body = real.to_protobuf().unwrap();
    protobuf::from_slice_into(&body, &mut used).expect("a real object can be read over anything");
    assert_eq!(used.to_protobuf().unwrap(), body, "nothing of the old value is left");
}

fn packed(input: &[u8]) {
    let packed = accepted(input, protobuf::from_slice::<Packed<Deployment>>(input));
    let whole = protobuf::from_slice::<Deployment>(input).ok();
    assert_eq!(packed.as_ref().and_then(|packed| packed.decode().ok()), whole, "a packed object decodes the same");
    if let Some((packed, whole)) = packed.zip(whole) {
        assert_eq!(packed.name(), whole.metadata.name.as_str(), "a packed object has its name");
    }
}

fn list(input: &[u8]) {
    let read = |size| drain!(protobuf::ListDecoder::<ConfigMap>::new(), next_item, input, size);
    let (items, is_complete) = read(usize::MAX);
    assert_eq!(read(pick(input, 40)), (items.clone(), is_complete), "any chunks give the same items");
    if let (Some(items), true) = (items.into_iter().collect::<Option<Vec<_>>>(), is_complete)
        && let Ok(list) = protobuf::from_slice::<ConfigMapList>(input)
    {
        assert_eq!(items, list.items, "a list has the same items one by one");
    }
}
