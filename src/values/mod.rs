//! The types of fields. They know nothing of messages.

pub(crate) mod byte_string;
pub(crate) mod int_or_string;
pub mod map;
pub mod quantity;
pub(crate) mod raw_json;
pub(crate) mod string;
pub mod time;
