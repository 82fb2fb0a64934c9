//! The serde impls of every type: one visitor and one emitter, driven by the generated tables.
//!
//! They work under any self-describing format, and take a shorter way under this crate's JSON codec.
#![allow(missing_docs, reason = "what is public here is so only for generated code")]

pub(crate) mod emit;
pub(crate) mod fill;
pub(crate) mod transcode;
mod whole_text;

use crate::values::{ByteString, Duration, IntOrString, MicroTime, Quantity, Str, Time};

/// The key under which serde_json presents a number when some crate has turned on its arbitrary precision.
const NUMBER_TOKEN: &str = "$serde_json::private::Number";

macro_rules! serde_impls {
    ($name:ident) => {
        $crate::codecs::serde_impls::serde_impls!($name, value);
    };
    ($name:ident, $emit:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::codecs::serde_impls::emit::$emit(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::codecs::serde_impls::fill::deserialize(deserializer)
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
