//! The serde impls of every type: one visitor and one emitter, driven by the generated tables.
//!
//! They work under any self-describing format. Three newtype names let this crate's own JSON codec do better; to
//! every other codec a newtype is transparent.

pub(crate) mod call_state;
pub(crate) mod emit;
pub(crate) mod fill;
pub(crate) mod transcode;

use crate::fault::Fault;
use crate::raw::RawJson;
use crate::reflect::{Ref, Reflect};
use crate::schema::Form;
use crate::{ByteString, Duration, IntOrString, MicroTime, Quantity, Str, Time};

/// Asks the deserializer for a value's exact text.
pub(crate) const RAW_TOKEN: &str = "$k8s_types::Raw";
/// Asks the deserializer to look ahead for an object's apiVersion and kind.
pub(crate) const ANY_KIND_TOKEN: &str = "$k8s_types::AnyKind";
/// Asks the serializer to lend its writer to the generated encoders.
pub(crate) const DIRECT_TOKEN: &str = "$k8s_types::Direct";

/// The key under which serde_json presents a number when some crate has turned on its arbitrary precision.
const NUMBER_TOKEN: &str = "$serde_json::private::Number";

/// Which fields are written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Style {
    #[default]
    Go,
    /// No value field at zero, except a selector and, outside a kind, a required scalar.
    Tidy,
    /// [`Self::Tidy`] without the selector: what a stored custom resource is sure to have.
    OnlyRequired,
    /// No value field at zero, and no `null`: what is left is what the caller set.
    Sparse,
    /// [`Self::Sparse`], also for the structs of other crates. Those in a list stay whole, unless its items merge.
    Partial { merges_items: bool },
}

macro_rules! serde_impls {
    ($name:ident) => {
        $crate::visit::serde_impls!($name, value);
    };
    ($name:ident, $emit:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::visit::emit::$emit(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::visit::fill::deserialize(deserializer)
            }
        }
    };
}
pub(crate) use serde_impls;

serde_impls!(Str);
serde_impls!(ByteString);
serde_impls!(Time);
serde_impls!(MicroTime);
serde_impls!(Duration);
serde_impls!(Quantity);
serde_impls!(IntOrString);

/// The `kind` and `apiVersion` members to write for a message.
pub(crate) fn type_meta(message: &dyn Reflect, stands_alone: bool) -> impl Iterator<Item = (&'static str, &str)> {
    let (kind, api_version) = match (message.message_info().kind, message.kept_fields().kept()) {
        (Some(info), _) if stands_alone => (info.kind, info.written_version(message)),
        (_, Some(kept)) => (kept.kind.as_str(), kept.api_version.as_str()),
        _ => ("", ""),
    };
    [("kind", kind), ("apiVersion", api_version)].into_iter().filter(|(_, text)| !text.is_empty())
}

/// Hands over what stands in JSON for a message that is not an object there; `None` is `null`.
pub(crate) fn with_custom_form<R>(message: &dyn Reflect, take: impl FnOnce(Option<Ref<'_>>) -> R) -> R {
    let target = |at: usize| match message.field_at(at) {
        Ref::Pointer(pointer) => pointer.target(),
        _ => None,
    };
    let info = message.message_info();
    match info.form {
        Form::Object => take(Some(Ref::Message(message))),
        Form::Array => take(Some(message.field_at(0))),
        Form::SchemaOrBool => take(target(1).or(Some(message.field_at(0)))),
        Form::SchemaOrList if message.field_at(1).is_zero() => take(target(0)),
        Form::SchemaOrList => take(Some(message.field_at(1))),
        Form::GroupVersion => match (message.field_at(0), message.field_at(1)) {
            (Ref::Str(group), Ref::Str(version)) if !group.is_empty() => {
                take(Some(Ref::Str(&format!("{group}/{version}").into())))
            }
            (_, version) => take(Some(version)),
        },
        Form::RawBody => match info.position("raw", 0).map(|at| message.field_at(at)) {
            Some(Ref::Bytes(bytes)) => take(Some(Ref::Raw(&RawJson::new(bytes.as_slice())))),
            _ => take(None),
        },
    }
}

pub(crate) fn not_json(bytes: &[u8], fault: &Fault) -> String {
    if bytes.starts_with(crate::protobuf::envelope::MAGIC) {
        return "the embedded object is protobuf, which JSON cannot hold; decode it and embed its JSON".into();
    }
    format!("the raw bytes are not JSON: at their byte {}, {fault}", fault.offset())
}

/// The error of a value that was decoded by a call of its own.
pub(crate) struct InnerError {
    /// It has a path, and no other place.
    pub(crate) error: crate::Error,
    /// From the start of the value, if the inner call read the input's own bytes.
    pub(crate) offset: Option<usize>,
}

/// Passes on an error from decoding a value's text, which `is_verbatim` if it is the input's own bytes.
pub(crate) fn pass_on<E: serde::de::Error>(error: crate::Error, is_verbatim: bool) -> E {
    let offset = error.location().and_then(crate::Location::offset).filter(|_| is_verbatim);
    let error = error.without_position();
    let passed = E::custom(&error);
    call_state::Decoding::with::<E, _>(|call| call.inner_error = Some(Box::new(InnerError { error, offset })));
    passed
}
