//! Protobuf's public functions, and what they take.

pub(crate) mod envelope;

use self::envelope::Envelope;
use crate::codecs::protobuf::{reader::OldFields, writer::Writer};
use crate::messages::traits::{ApiMessage, Kind};
use crate::objects::Error;
use crate::schema::{DecodeOptions, Format, KindInfo, Reflect, reflect::unknown};
use crate::syntax::Location;

/// Pairs for prost-build's `extern_path`, so that your own `.proto` files can import Kubernetes types.
///
/// ```no_run
/// # struct Config;
/// # impl Config { fn extern_path(&mut self, _: &str, _: &str) {} }
/// # let mut config = Config;
/// for (proto_path, rust_path) in k8s_types::protobuf::EXTERN_PATHS {
///     config.extern_path(*proto_path, *rust_path);
/// }
/// ```
pub const EXTERN_PATHS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/objects/extern_paths.rs"));

/// What a protobuf body can be read as: a kind, [`AnyObject`](crate::AnyObject) or a packed object.
pub trait Decode: sealed::Decode {}

/// What can be written as a protobuf body: a kind, [`AnyObject`](crate::AnyObject) or a packed object.
pub trait Encode: sealed::Encode {}

/// What always has a protobuf form: a kind or a packed object.
pub trait AlwaysEncode: Encode + sealed::AlwaysEncode {}

impl<T: sealed::Decode> Decode for T {}
impl<T: sealed::AlwaysEncode + sealed::Encode> AlwaysEncode for T {}
impl<T: sealed::Encode> Encode for T {}

pub(crate) mod sealed {
    use super::{DecodeOptions, Envelope, Error, KindInfo, Writer};

    pub trait Decode: Sized + Send + Sync {
        /// `None` when any kind will do.
        #[doc(hidden)]
        fn expected_kind() -> Option<&'static KindInfo>;
        #[doc(hidden)]
        fn from_envelope(envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<Self, Error>;
        #[doc(hidden)]
        fn refill(&mut self, envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<(), Error> {
            Self::from_envelope(envelope, options).map(|object| *self = object)
        }
        /// Decodes into the spare object, if there is one.
        #[doc(hidden)]
        fn reusing(spare: &mut Option<Self>, envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<Self, Error> {
            match spare.take() {
                Some(mut object) => object.refill(envelope, options).map(|()| object),
                None => Self::from_envelope(envelope, options),
            }
        }
    }

    pub trait Encode {
        #[doc(hidden)]
        fn write_enveloped<'a>(&'a self, writer: &mut Writer<'a>) -> Result<(), Error>;
    }

    pub trait AlwaysEncode {
        #[doc(hidden)]
        fn seal<'a>(&'a self, writer: &mut Writer<'a>);
    }
}

impl<T: Kind + ApiMessage> sealed::Decode for T {
    fn expected_kind() -> Option<&'static KindInfo> {
        Self::own_kind()
    }

    fn from_envelope(envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<Self, Error> {
        let mut object = Self::default();
        object.refill(envelope, options).map(|()| object)
    }

    fn refill(&mut self, envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<(), Error> {
        if let Some(kind) = Self::expected_kind() {
            envelope.expect(kind, options)?;
            check_has_protobuf(kind)?;
        }
        envelope.read_into(self, options)
    }
}

impl<T: Kind + ApiMessage + prost::Message> sealed::AlwaysEncode for T {
    fn seal<'a>(&'a self, writer: &mut Writer<'a>) {
        envelope::seal_message(writer, self);
    }
}

impl<T: Kind + ApiMessage> sealed::Encode for T {
    fn write_enveloped<'a>(&'a self, writer: &mut Writer<'a>) -> Result<(), Error> {
        Self::own_kind().map_or(Ok(()), check_has_protobuf)?;
        check_nothing_is_lost(self)?;
        envelope::seal_message(writer, self);
        Ok(())
    }
}

pub(crate) fn check_has_protobuf(kind: &KindInfo) -> Result<(), Error> {
    if kind.has_protobuf { Ok(()) } else { Err(Error::NoProtobuf(kind.type_name())) }
}

/// Decodes a body, and checks its kind.
///
/// # Errors
/// A Status in place of the kind asked for is [`Error::Status`], and any other kind [`Error::WrongKind`].
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T, Error> {
    from_slice_with(input, &DecodeOptions::new())
}

/// [`from_slice`] with other limits, or with parts left out.
pub fn from_slice_with<T: Decode>(input: &[u8], options: &DecodeOptions) -> Result<T, Error> {
    T::from_envelope(&Envelope::open(input)?, options)
}

/// [`from_slice`] into an object that you have already. It is faster, since the object's lists, boxes and strings are
/// used again. The result is what `from_slice` returns: no field of the old value is left.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::protobuf;
///
/// let mut pod = Pod::default();
/// pod.spec.node_name = "left over".into();
/// protobuf::from_slice_into(&protobuf::to_vec(&Pod::default()), &mut pod)?;
/// assert_eq!(pod, Pod::default());
/// # Ok::<(), k8s_types::Error>(())
/// ```
///
/// # Errors
/// As for [`from_slice`]. The object is then either unchanged or empty.
pub fn from_slice_into<T: Decode>(input: &[u8], object: &mut T) -> Result<(), Error> {
    from_slice_into_with(input, object, &DecodeOptions::new())
}

/// [`from_slice_into`] with other limits, or with parts left out.
pub fn from_slice_into_with<T: Decode>(input: &[u8], object: &mut T, options: &DecodeOptions) -> Result<(), Error> {
    object.refill(&Envelope::open(input)?, options)
}

/// Encodes a kind or a packed object, as Go does. Unknown fields that came from JSON have no protobuf form and
/// are left out; [`try_to_vec`] fails on them.
pub fn to_vec<T: AlwaysEncode>(object: &T) -> Vec<u8> {
    let mut writer = Writer::new();
    object.seal(&mut writer);
    writer.finish()
}

/// [`to_vec`] that loses nothing, and also takes an object whose kind may have no protobuf form.
///
/// # Errors
/// [`Error::NoProtobuf`] for a custom resource or a Table. [`Error::InvalidValue`] for an unknown field that came from
/// JSON; to do without those, call [`drop_unknown_fields`](ApiMessage::drop_unknown_fields) first.
pub fn try_to_vec<T: Encode>(object: &T) -> Result<Vec<u8>, Error> {
    let mut writer = Writer::new();
    object.write_enveloped(&mut writer)?;
    Ok(writer.finish())
}

pub(crate) fn check_nothing_is_lost(message: &dyn Reflect) -> Result<(), Error> {
    let Some(field) = unknown::list(message).into_iter().find(|field| field.format == Format::Json) else {
        return Ok(());
    };
    let message = "this unknown field came from JSON, and protobuf would lose it".into();
    Err(Error::InvalidValue { message, location: Location::at_path(field.path) })
}

pub(crate) fn read_bare(body: &[u8], message: &mut dyn Reflect, options: &DecodeOptions) -> Result<(), Error> {
    Ok(crate::codecs::protobuf::read(body, message, OldFields::Replaced, options)?)
}
