//! Schemas for a CustomResourceDefinition that embeds this crate's types.
//!
//! Every struct and value type implements [`schemars::JsonSchema`], so it can be a field of a struct that derives
//! that trait, or kube's `CustomResource`. Under the OpenAPI 3 settings, which kube uses, the schemas are structural.
//!
//! ```
//! use k8s_types::Quantity;
//! use k8s_types::api::core::v1::PodTemplateSpec;
//! use schemars::JsonSchema;
//! use schemars::generate::SchemaSettings;
//!
//! #[derive(JsonSchema)]
//! struct DatabaseSpec {
//!     storage: Quantity,
//!     template: PodTemplateSpec,
//! }
//!
//! let schema = SchemaSettings::openapi3().into_generator().into_root_schema_for::<DatabaseSpec>().to_value();
//! assert_eq!(schema["properties"]["storage"]["x-kubernetes-int-or-string"], true);
//! let pod = &schema["properties"]["template"]["properties"]["spec"];
//! assert_eq!(pod["properties"]["containers"]["x-kubernetes-list-map-keys"][0], "name");
//! ```
//!
//! They have no descriptions unless you ask for them, with [`described`].
//!
//! # What the server does with them
//!
//! - It keeps every field of this release, embedded metadata included, and prunes what `unknown_fields` holds.
//!   Raw JSON is kept whole, and so is a struct inside itself, such as a `JSONSchemaProps` below the first level.
//! - It accepts `null` wherever Go writes it: a zero time, and some empty lists and unset pointers.
//! - It requires what Kubernetes requires, unless zero may be a valid value, as for a count, a time or a struct. Plain
//!   serde leaves such a zero out.
//! - It accepts any string where a field has constants, so that a newer release's values pass.
//! - It fills in no defaults, except for the key of a list: a port's `protocol` becomes `TCP`.
//! - It refuses two items with the same key in a keyed list, even where a built-in kind only warns, as for `env`.
//!   A list whose key may be unset is atomic instead.
//! - It takes a [`Quantity`] as an integer or a string, so `0.5` needs quotes.
//!
//! # What they refuse
//!
//! One stored object that does not decode fails a controller's whole list. So the schemas refuse what the decoder
//! refuses, and some odd spellings with it. They accept whatever these types write and can read back.
//!
//! | Type | Refused | Refused, although it decodes |
//! |---|---|---|
//! | [`Time`], [`MicroTime`] | A lower-case `t` or `z`, text after the zone, an offset such as `+25:00`, a list | A comma before the fraction, an hour of one digit, an offset with 24 hours or 60 minutes |
//! | [`Duration`] | More than about 292 years | A unit that is repeated or follows a smaller one, as in `30m1h`; more digits than 6 for `h`, 7 for `m`, 9 for `s`, 12 for `ms`, 15 for `us` or 18 for `ns`, except in the form that we write |
//! | [`Quantity`] | An exponent past 64 bits | Spaces around it, a suffix without digits, a bare number with a fraction |
//! | An `i32` in our structs, [`IntOrString`] | A number past 32 bits | |
//! | Bytes | What is not padded, standard base64 | Line breaks, a list of numbers |
//! | `GroupVersion` | A second `/` | |
//! | A kind as your field, such as a `Pod` | Another `kind` or `apiVersion` | |
//!
//! No pattern or bound keeps these out:
//!
//! - A number within a billionth of its size from an integer, such as `2000000000.5`. Kubernetes 1.34 stores it in any
//!   integer field, and 1.37 still in an [`IntOrString`].
//! - Anything in the inner levels of a `JSONSchemaProps`, which are left open.
//! - Raw JSON or lists past the limits of [`DecodeOptions`](crate::DecodeOptions) on nesting and size.
//!
//! An `i32` of your own has schemars' schema, without bounds, and 1.34 stores `3000000000` in it. Give it
//! `#[schemars(range(min = i32::MIN, max = i32::MAX))]`.
//!
//! # Metadata
//!
//! A custom resource's own `metadata` may not be described. kube leaves it out; in a struct of your own, mark that
//! field `#[schemars(skip)]`.

mod build;
mod descriptions;
mod patterns;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::messages::{meta::v1::Condition, traits::ApiMessage};
use crate::patch::overrides::Override;
use crate::schema::{Ref, Reflect, Type, Value};
use crate::values::{ByteString, Duration, IntOrString, Map, MicroTime, Quantity, Str, Time};
use build::{override_schema_of, schema_of};
pub use descriptions::{Describable, described};

/// The schema of a list of [`Condition`]s as a map keyed on `type`.
///
/// With it, the server refuses two conditions of one type, and server-side apply lets each have its own manager.
/// schemars takes a field with `schema_with` as required unless it has `#[serde(default)]`.
///
/// ```
/// use k8s_types::api::meta::v1::Condition;
///
/// #[derive(schemars::JsonSchema)]
/// struct DatabaseStatus {
///     #[serde(default)]
///     #[schemars(schema_with = "k8s_types::json_schema::conditions")]
///     conditions: Vec<Condition>,
/// }
///
/// let schema = schemars::schema_for!(DatabaseStatus).to_value();
/// assert_eq!(schema["properties"]["conditions"]["x-kubernetes-list-type"], "map");
/// ```
pub fn conditions(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "array",
        "items": generator.subschema_for::<Condition>(),
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["type"],
    })
}

/// Implements `JsonSchema` for a message or a raw holder, or for a value type with its entry in the tables.
macro_rules! schema_impl {
    ($name:ty, $text:expr) => {
        schema_impl!($name, $text, type_of(<$name>::default().as_reflected()));
    };
    ($name:ty, $text:expr, $ty:expr) => {
        impl ::schemars::JsonSchema for $name {
            #[inline]
            fn inline_schema() -> bool {
                true
            }

            #[inline]
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                ::std::borrow::Cow::Borrowed($text)
            }

            #[inline]
            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                ::std::borrow::Cow::Borrowed(concat!("k8s_types::", stringify!($name)))
            }

            #[inline]
            fn json_schema(_: &mut ::schemars::SchemaGenerator) -> ::schemars::Schema {
                schema_of($ty)
            }
        }
    };
}

schema_impl!(Str, "Str", Type::Str);
schema_impl!(ByteString, "ByteString", Type::Bytes);
schema_impl!(Quantity, "Quantity", Type::Quantity);
schema_impl!(IntOrString, "IntOrString", Type::IntOrString);
schema_impl!(Time, "Time", Type::Time);
schema_impl!(MicroTime, "MicroTime", Type::MicroTime);
schema_impl!(Duration, "Duration", Type::Duration);
include!(concat!(env!("OUT_DIR"), "/helpers/json_schema.rs"));

/// The table of a message. Whatever else the generated modules define is a raw holder.
fn type_of(value: Ref<'_>) -> Type {
    match value {
        Ref::Message(message) => Type::Message(message.message_info()),
        _ => Type::Raw,
    }
}

impl<V: JsonSchema> JsonSchema for Map<V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Map_of_{}", V::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("k8s_types::Map<{}>", V::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<V>()})
    }
}

impl<T: ApiMessage + JsonSchema> JsonSchema for Override<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Override_of_{}", T::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("k8s_types::patch::Override<{}>", T::schema_id()).into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        override_schema_of(Type::Message(<dyn Reflect>::message_info(&T::default())))
    }
}
