//! The generated structs, with their tables and codecs, and the traits that name `ObjectMeta`.

mod raw_holder;
mod string_array;
mod support;
pub(crate) mod traits;

/// What the structs' definitions name, apart from one another.
#[allow(unused_imports, reason = "which types occur depends on the features")]
pub(crate) mod field_types {
    pub(crate) use crate::schema::unknown::UnknownFields;
    pub(crate) use crate::values::byte_string::ByteString;
    pub(crate) use crate::values::int_or_string::IntOrString;
    pub(crate) use crate::values::map::Map;
    pub(crate) use crate::values::quantity::Quantity;
    pub(crate) use crate::values::string::Str;
    pub(crate) use crate::values::time::{Duration, MicroTime, Time};
}

include!(concat!(env!("OUT_DIR"), "/messages/mod.rs"));
