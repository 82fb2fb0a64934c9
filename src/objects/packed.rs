//! An object that is kept as its protobuf bytes.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::codecs::protobuf::writer::Writer;
use crate::messages::{meta::v1::ObjectMeta, traits::ApiMessage, traits::HasMetadata, traits::Kind};
use crate::objects::Error;
use crate::objects::protobuf::envelope::{self, Envelope, delimited_fields};
use crate::objects::protobuf::{self, sealed};
use crate::schema::{DecodeOptions, KindInfo};
use crate::syntax::{Limit, Location, wire::Records};

/// A `T` that is kept as its protobuf bytes: half the memory of the struct, and a clone is a reference count.
///
/// It takes the place of `T` in the functions and decoders of [`protobuf`](crate::protobuf). Only the kind and the
/// outer framing are checked then, unless in strict mode; anything else wrong shows when that part is read.
/// The options that skip managedFields and the last-applied annotation cut them out of the object's own metadata.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::{Packed, protobuf};
///
/// let mut pod = Pod::default();
/// pod.metadata.name = "web".into();
/// let packed: Packed<Pod> = protobuf::from_slice(&protobuf::to_vec(&pod))?;
/// assert_eq!(packed.name(), "web");
/// assert_eq!(packed.decode()?, pod);
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct Packed<T> {
    bytes: Arc<[u8]>,
    object: PhantomData<fn() -> T>,
}

impl<T> Packed<T> {
    fn from_bytes(bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), object: PhantomData }
    }

    /// The bare message, without an envelope.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `metadata.name`.
    pub fn name(&self) -> Cow<'_, str> {
        metadata_text(&self.bytes, 1)
    }

    /// `metadata.namespace`, if there is one.
    pub fn namespace(&self) -> Option<Cow<'_, str>> {
        Some(metadata_text(&self.bytes, 3)).filter(|namespace| !namespace.is_empty())
    }

    /// `metadata.uid`.
    pub fn uid(&self) -> Cow<'_, str> {
        metadata_text(&self.bytes, 5)
    }

    /// `metadata.resourceVersion`.
    pub fn resource_version(&self) -> Cow<'_, str> {
        metadata_text(&self.bytes, 6)
    }
}

fn metadata_text(message: &[u8], number: u32) -> Cow<'_, str> {
    let numbered = |bytes, number| Records::new(bytes).flatten().filter(move |record| record.number == number);
    let last = numbered(message, 1).flat_map(|metadata| numbered(metadata.contents, number)).last();
    last.map(|record| crate::syntax::text::lossy(record.contents)).unwrap_or_default()
}

impl<T: Kind + HasMetadata + ApiMessage + prost::Message> Packed<T> {
    /// Packs an object. Unknown fields that came from JSON are left out, as in all protobuf.
    pub fn new(object: &T) -> Self {
        Self::from_bytes(&object.encode_to_vec())
    }

    /// Decodes the whole object.
    pub fn decode(&self) -> Result<T, Error> {
        self.decode_with(&DecodeOptions::new())
    }

    /// [`Self::decode`] with other limits, or with parts left out.
    pub fn decode_with(&self, options: &DecodeOptions) -> Result<T, Error> {
        let mut object = T::default();
        protobuf::read_bare(&self.bytes, &mut object, options).map(|()| object)
    }

    /// [`Self::decode`] into an object that you have already, as [`protobuf::from_slice_into`] does.
    pub fn decode_into(&self, object: &mut T) -> Result<(), Error> {
        protobuf::read_bare(&self.bytes, object, &DecodeOptions::new())
    }

    /// Decodes only the metadata.
    pub fn decode_metadata(&self) -> Result<ObjectMeta, Error> {
        Envelope::around(&self.bytes).metadata(&DecodeOptions::new())
    }
}

#[cfg(feature = "views")]
impl<T: crate::objects::view::Viewable> Packed<T> {
    /// Reads fields straight from the bytes.
    pub fn view(&self) -> T::View<'_> {
        crate::objects::view::View::from_bare(&self.bytes)
    }
}

impl<T: Kind + HasMetadata + ApiMessage + prost::Message> sealed::Decode for Packed<T> {
    fn expected_kind() -> Option<&'static KindInfo> {
        T::expected_kind()
    }

    fn from_envelope(envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<Self, Error> {
        Self::expected_kind().map_or(Ok(()), |kind| envelope.expect(kind, options))?;
        if options.strict {
            T::from_envelope(envelope, options)?;
        }
        let (bytes, max) = (kept_bytes(envelope, options)?, options.size_limit(envelope.body.len()));
        if bytes.len() > max {
            let location = Location::at_offset(envelope.body_offset);
            return Err(Error::Limit { limit: Limit::DecodedSize, max, location });
        }
        Ok(Self::from_bytes(&bytes))
    }
}

fn kept_bytes<'a>(envelope: &Envelope<'a>, options: &DecodeOptions) -> Result<Cow<'a, [u8]>, Error> {
    let body = envelope.body;
    // What `name` and its like read has to be sound.
    let check = |_, metadata| delimited_fields::<6>(body, metadata, |_, _| Ok(()));
    delimited_fields::<1>(body, body, check).map_err(|error| error.within("", envelope.body_offset))?;
    if !options.skips_parts() {
        return Ok(body.into());
    }
    let (metadata, mut writer) = (envelope.metadata(options)?, Writer::new());
    writer.message(10, &metadata);
    let (mut records, mut start) = (Records::new(body), 0);
    while let Some(Ok(record)) = records.next() {
        if record.number != 1 {
            writer.raw(&body[start..records.offset()]);
        }
        start = records.offset();
    }
    Ok(writer.finish().into())
}

impl<T: Kind> sealed::Encode for Packed<T> {
    fn write_enveloped<'a>(&'a self, writer: &mut Writer<'a>) -> Result<(), Error> {
        sealed::AlwaysEncode::seal(self, writer);
        Ok(())
    }
}

impl<T: Kind> sealed::AlwaysEncode for Packed<T> {
    fn seal<'a>(&'a self, writer: &mut Writer<'a>) {
        envelope::seal(writer, T::API_VERSION, T::KIND, self.bytes.len(), |writer| writer.raw(&self.bytes));
    }
}

impl<T: Kind + HasMetadata + ApiMessage + prost::Message> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.decode().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, T: Kind + HasMetadata + ApiMessage + prost::Message> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|object| Self::new(&object))
    }
}

impl<T> Clone for Packed<T> {
    fn clone(&self) -> Self {
        Self { bytes: Arc::clone(&self.bytes), object: PhantomData }
    }
}

/// Compares the bytes.
impl<T> PartialEq for Packed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl<T> Eq for Packed<T> {}

impl<T> Hash for Packed<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

impl<T: Kind> fmt::Debug for Packed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Packed<{}>({:?}, {:?}, <{} bytes>)",
            T::KIND,
            self.namespace().unwrap_or_default(),
            self.name(),
            self.bytes.len()
        )
    }
}
