//! What the generated codecs and tables name.

pub(super) use super::raw_holder::raw_holder;
pub(super) use super::string_array::string_array;
pub(super) use crate::codecs::json::writer::Writer as JsonWriter;
pub(super) use crate::codecs::protobuf::prost_glue::{self, prost_impls};
pub(super) use crate::codecs::protobuf::reader::{Fields, Reader};
pub(super) use crate::codecs::protobuf::writer::Writer;
pub(super) use crate::schema::reflect::{Mut, Ref, Reflect};
pub(super) use crate::schema::tables::{self, FieldInfo, KindInfo, MessageInfo};

/// The impls that every message has, and that need nothing but its tables.
macro_rules! message_impls {
    ($name:ident, $table:ident) => {
        impl tables::custom::Member for $name {
            const TYPE: tables::Type = tables::Type::Message(&$table);
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                crate::schema::reflect::compare::hash(Ref::Message(self), state)
            }
        }

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::schema::reflect::debug::message(self, f)
            }
        }

        crate::codecs::serde_impls::serde_impls!($name, message);
    };
}
pub(super) use message_impls;
