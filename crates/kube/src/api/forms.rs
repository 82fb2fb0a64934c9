//! The forms of a reply: what to ask for, and how to read it.

use std::borrow::Cow;

use k8s_types::api::meta::v1::{ObjectMeta, PartialObjectMetadata, PartialObjectMetadataList};
use k8s_types::{
    ApiMessage, DecodeOptions, Error, Format, HasMetadata, Kind, Packed, UnknownField, WatchEvent, json, prost,
    protobuf,
};
use serde::de::DeserializeOwned;

use super::decoders::{Decoder, ListDecoder};

/// The values of `Accept` for one form of reply.
#[derive(Clone, Copy)]
pub(crate) struct Accept {
    /// Protobuf, and JSON from a server that has none.
    pub(super) either: &'static str,
    pub(super) json: &'static str,
}

macro_rules! accept {
    ($form:literal) => {
        Accept {
            either: concat!("application/vnd.kubernetes.protobuf", $form, ", application/json", $form),
            json: concat!("application/json", $form),
        }
    };
}

pub(crate) const WHOLE: Accept = accept!("");
const METADATA: Accept = accept!(";as=PartialObjectMetadata;g=meta.k8s.io;v=v1");
const METADATA_LIST: Accept = accept!(";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1");
pub(crate) const JSON: Accept = Accept { either: WHOLE.json, json: WHOLE.json };

/// A reply that is read in one piece.
#[doc(hidden)]
pub struct Single<R> {
    pub(crate) accept: Accept,
    pub(crate) decode: fn(&[u8], &DecodeOptions) -> Result<R, Error>,
}

impl<R: protobuf::Decode + DeserializeOwned> Single<R> {
    pub(crate) const OURS: Self = Self {
        accept: WHOLE,
        decode: |body, options| match Format::detect(body) {
            Format::Protobuf => protobuf::from_slice_with(body, options),
            _ => json::from_slice_with(body, options),
        },
    };
}

pub(super) const ONLY_METADATA: Single<PartialObjectMetadata> = Single { accept: METADATA, ..Single::OURS };
pub(super) const ONLY_METADATA_LIST: Single<PartialObjectMetadataList> =
    Single { accept: METADATA_LIST, ..Single::OURS };

/// Lists and watches that are read one object at a time.
pub(crate) struct Streamed<R> {
    pub(crate) accept: Accept,
    pub(crate) accept_list: Accept,
    pub(crate) events: fn(Format, &DecodeOptions) -> Box<dyn Decoder<WatchEvent<R>>>,
    pub(crate) items: fn(Format, &DecodeOptions) -> Box<dyn ListDecoder<R>>,
    pub(crate) name: fn(&R) -> Cow<'_, str>,
    pub(crate) version: fn(&R) -> Cow<'_, str>,
    pub(crate) uid: fn(&R) -> Cow<'_, str>,
    /// A stand-in for a deleted object of which only the metadata could be read.
    pub(crate) hollow: fn(ObjectMeta) -> Option<R>,
}

impl<T: Kind + HasMetadata + ApiMessage> Streamed<T> {
    pub(crate) const OURS: Self = Self {
        accept: WHOLE,
        accept_list: WHOLE,
        events: events_in,
        items: items_in,
        name: |object| (&object.metadata().name).into(),
        version: |object| (&object.metadata().resource_version).into(),
        uid: |object| (&object.metadata().uid).into(),
        hollow: |metadata| Some(hollow(metadata)),
    };
}

impl<T: Kind + HasMetadata + ApiMessage + prost::Message> Streamed<Packed<T>> {
    pub(crate) const PACKED: Self = Self {
        accept: WHOLE,
        accept_list: WHOLE,
        events: events_in,
        items: items_in,
        name: Packed::name,
        version: Packed::resource_version,
        uid: Packed::uid,
        hollow: |metadata| Some(Packed::new(&hollow(metadata))),
    };
}

pub(crate) const STREAMED_METADATA: Streamed<PartialObjectMetadata> =
    Streamed { accept: METADATA, accept_list: METADATA_LIST, ..Streamed::OURS };

impl<R> Clone for Single<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Single<R> {}

impl<R> Clone for Streamed<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Streamed<R> {}

pub(crate) fn events_in<R>(format: Format, options: &DecodeOptions) -> Box<dyn Decoder<WatchEvent<R>>>
where
    R: protobuf::Decode + DeserializeOwned + 'static,
{
    match format {
        Format::Protobuf => Box::new(protobuf::WatchDecoder::with_options(options)),
        _ => Box::new(json::WatchDecoder::with_options(options)),
    }
}

pub(crate) fn items_in<R>(format: Format, options: &DecodeOptions) -> Box<dyn ListDecoder<R>>
where
    R: protobuf::Decode + DeserializeOwned + 'static,
{
    match format {
        Format::Protobuf => Box::new(protobuf::ListDecoder::with_options(options)),
        _ => Box::new(json::ListDecoder::with_options(options)),
    }
}

fn hollow<T: HasMetadata + Default>(metadata: ObjectMeta) -> T {
    let mut object = T::default();
    *object.metadata_mut() = metadata;
    object
}

/// The encodings that can carry an object. Each keeps only the unknown fields that came in it.
pub(crate) struct Outgoing {
    pub(crate) protobuf: Option<Vec<u8>>,
    pub(crate) lost_in_json: Option<UnknownField>,
    pub(crate) is_ours: bool,
}

impl Outgoing {
    pub(crate) fn of<T: Kind + ApiMessage>(object: &T) -> Self {
        Self {
            protobuf: protobuf::try_to_vec(object).ok(),
            lost_in_json: object.list_unknown_fields().into_iter().find(|field| field.format == Format::Protobuf),
            is_ours: true,
        }
    }

    /// Another crate's type is stored as it is sent, so it gets the zeros that were written and no others.
    pub(crate) fn to_json(&self, object: &impl serde::Serialize) -> Result<Vec<u8>, Error> {
        if self.is_ours {
            return json::to_vec(object);
        }
        serde_json::to_vec(object).map_err(|error| std::io::Error::other(error).into())
    }
}
