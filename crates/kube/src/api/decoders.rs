//! The library's incremental decoders, behind one face for both encodings.

use k8s_types::api::meta::v1::{ListMeta, ObjectMeta};
use k8s_types::{Error, WatchEvent, json, protobuf};
use serde::de::DeserializeOwned;

use crate::convert;

/// Why a stream yielded no object.
pub(crate) enum Setback {
    /// One object could not be decoded, and the stream goes on.
    Object { error: kube::Error, metadata: Option<Box<ObjectMeta>>, was_deleted: bool },
    /// The stream is over.
    Stream(kube::Error),
}

impl Setback {
    pub(crate) fn object(error: Error, metadata: Option<&ObjectMeta>, was_deleted: bool) -> Self {
        let metadata = metadata.filter(|metadata| !metadata.name.is_empty());
        let error = match metadata {
            Some(metadata) => {
                let name = format!("{}/{}", metadata.namespace, metadata.name);
                convert::undecodable(format_args!("cannot decode {}: {error}", name.trim_start_matches('/')))
            }
            None => convert::error(error),
        };
        Self::Object { error, metadata: metadata.cloned().map(Box::new), was_deleted }
    }

    pub(crate) fn into_error(self) -> kube::Error {
        match self {
            Self::Object { error, .. } | Self::Stream(error) => error,
        }
    }
}

pub(crate) trait Decoder<R>: Send + Sync {
    fn push(&mut self, chunk: &[u8]);
    /// `None` until more has been pushed.
    fn next(&mut self) -> Result<Option<R>, Setback>;
    fn finish(&self) -> Result<(), Error>;
}

pub(crate) trait ListDecoder<R>: Decoder<R> {
    fn metadata(&self) -> &ListMeta;
}

macro_rules! decoders {
    ($format:ident, $bound:path) => {
        impl<R: $bound> Decoder<WatchEvent<R>> for $format::WatchDecoder<R> {
            fn push(&mut self, chunk: &[u8]) {
                Self::push(self, chunk);
            }

            fn next(&mut self) -> Result<Option<WatchEvent<R>>, Setback> {
                let outcome = self.next_event();
                outcome.map_err(|error| Setback::object(error, self.failed_object(), self.failed_object_was_deleted()))
            }

            fn finish(&self) -> Result<(), Error> {
                Self::finish(self)
            }
        }

        impl<R: $bound> Decoder<R> for $format::ListDecoder<R> {
            fn push(&mut self, chunk: &[u8]) {
                Self::push(self, chunk);
            }

            fn next(&mut self) -> Result<Option<R>, Setback> {
                self.next_item().map_err(|error| match self.has_failed() {
                    true => Setback::Stream(convert::error(error)),
                    false => Setback::object(error, self.failed_object(), false),
                })
            }

            fn finish(&self) -> Result<(), Error> {
                Self::finish(self)
            }
        }

        impl<R: $bound> ListDecoder<R> for $format::ListDecoder<R> {
            fn metadata(&self) -> &ListMeta {
                Self::metadata(self)
            }
        }
    };
}

decoders!(protobuf, protobuf::Decode);
decoders!(json, DeserializeOwned);
