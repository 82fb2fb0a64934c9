//! Every way in that takes options, for one object.

use k8s_types::prost::Message;
use k8s_types::view::{View, Viewable};
use k8s_types::{AnyObject, DecodeOptions, Error, HasMetadata, Kind, Packed, json, protobuf};

use crate::support::streams::{first, json_list, json_watch, protobuf_list, protobuf_watch};
use crate::support::wire::{envelope, field, frame, json_line};

pub trait Object: Kind + HasMetadata + Viewable + Message {}
impl<T: Kind + HasMetadata + Viewable + Message> Object for T {}

/// Its name, and a function that decodes the object and drops it.
pub type Way = (&'static str, Box<dyn Fn(&DecodeOptions) -> Result<(), Error>>);

fn way<R>(
    name: &'static str,
    input: &[u8],
    decode: impl Fn(&[u8], &DecodeOptions) -> Result<R, Error> + 'static,
) -> Way {
    let input = input.to_vec();
    (name, Box::new(move |options| decode(&input, options).map(drop)))
}

pub fn protobuf_ways<T: Object>(bare: &[u8]) -> Vec<Way> {
    let body = envelope(T::API_VERSION, T::KIND, bare);
    let list = envelope(T::API_VERSION, &format!("{}List", T::KIND), field(2, bare));
    vec![
        way("protobuf", &body, protobuf::from_slice_with::<T>),
        way("protobuf AnyObject", &body, AnyObject::from_slice_with),
        way("protobuf watch", &frame("ADDED", &body), |input, options| first(protobuf_watch::<T>([input], options))),
        way("protobuf list", &list, |input, options| first(protobuf_list::<T>([input], options))),
        way("Packed", &body, |input, options| protobuf::from_slice::<Packed<T>>(input)?.decode_with(options)),
        way("view", &body, |input, options| <T::View<'_>>::from_slice(input)?.decode_with(options)),
    ]
}

/// `members` are those of the object other than its type.
pub fn json_object<T: Kind>(members: &str) -> String {
    format!(r#"{{"kind":"{}","apiVersion":"{}",{members}}}"#, T::KIND, T::API_VERSION)
}

pub fn json_ways<T: Object>(members: &str) -> Vec<Way> {
    #[derive(serde::Deserialize)]
    struct Flattened<T> {
        #[serde(flatten)]
        _inner: T,
    }
    let text = json_object::<T>(members);
    let (bytes, list) = (text.as_bytes(), format!(r#"{{"items":[{text}]}}"#));
    vec![
        way("JSON", bytes, |input, options| json::from_slice_with::<T>(input, options)),
        way("JSON AnyObject", bytes, AnyObject::from_slice_with),
        way("JSON watch", &json_line("ADDED", &text), |input, options| first(json_watch::<T>([input], options))),
        way("JSON list", list.as_bytes(), |input, options| first(json_list::<T>([input], options))),
        way("JSON Packed", bytes, |input, options| json::from_slice_with::<Packed<T>>(input, options)),
        way("flattened", bytes, |input, options| json::from_slice_with::<Flattened<T>>(input, options)),
        way("flattened AnyObject", bytes, |input, options| {
            json::from_slice_with::<Flattened<AnyObject>>(input, options)
        }),
    ]
}

/// The error of `prost::Message` for a bare message, which is the same with a length before it.
pub fn prost_error<T: Message + Default>(bare: &[u8]) -> Option<String> {
    let error = T::decode(bare).err().map(|error| error.to_string());
    assert_eq!(T::decode_length_delimited(&field(1, bare)[1..]).err().map(|error| error.to_string()), error);
    error
}
