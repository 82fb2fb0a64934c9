//! Whole objects, as users read and write them: envelopes, lists, watches and any kind by its name. A `Fault` of a codec
//! becomes an `Error` here. By hand it names no group but `meta` and `runtime`.

pub(crate) mod any;
pub(crate) mod error;
pub(crate) mod json;
pub(crate) mod packed;
pub(crate) mod protobuf;
mod raw;
mod registry;
pub(crate) mod stream;
#[cfg(feature = "views")]
pub mod view;
#[cfg(feature = "yaml")]
pub mod yaml;

pub(crate) use any::{AnyObject, DynamicObject};
pub(crate) use error::Error;
