//! The types of fields. They know nothing of messages.

pub(crate) mod byte_string;
pub(crate) mod int_or_string;
pub(crate) mod last_applied;
pub mod map;
pub mod quantity;
pub(crate) mod raw_json;
pub(crate) mod string;
pub mod time;

pub(crate) use byte_string::ByteString;
pub(crate) use int_or_string::IntOrString;
pub(crate) use map::Map;
pub(crate) use quantity::Quantity;
pub(crate) use raw_json::RawJson;
pub(crate) use string::Str;
pub(crate) use time::{Duration, MicroTime, Time};
