#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "admission")]
pub mod admission;
pub mod api;
pub mod conditions;
pub mod json;
#[cfg(feature = "schemars")]
pub mod json_schema;
pub mod map;
pub mod metadata;
pub mod patch;
#[cfg(feature = "core")]
pub mod pods;
pub mod prelude;
pub mod protobuf;
pub mod quantity;
pub mod selector;
pub mod time;
pub mod url;
#[cfg(feature = "views")]
pub mod view;
#[cfg(feature = "yaml")]
pub mod yaml;

mod any;
mod byte_string;
mod chunks;
mod error;
mod fault;
mod float;
mod int_or_string;
mod kind_info;
mod options;
mod packed;
mod path;
mod raw;
mod reflect;
#[cfg(feature = "apps")]
mod rollout;
mod schema;
mod sort;
mod status;
mod string;
mod string_array;
mod traits;
mod unknown;
mod visit;
mod watch;

pub use any::{AnyObject, DynamicObject};
pub use byte_string::ByteString;
pub use error::{Error, Finding, Limit, Location, Problem, TypeName};
pub use int_or_string::{IntOrString, PercentError};
pub use kind_info::KindInfo;
pub use map::Map;
pub use options::{DecodeOptions, EncodeOptions, Format, LAST_APPLIED_ANNOTATION};
pub use packed::Packed;
pub use prost;
pub use quantity::Quantity;
pub use string::Str;
pub use time::{Duration, MicroTime, Time};
pub use traits::{
    ApiMessage, ClusterScope, HasMetadata, Kind, ListKind, ListableResource, NamespaceScope, Resource, Scope,
};
pub use unknown::{UnknownField, UnknownFields};
pub use watch::{Bookmark, WatchEvent};

#[cfg(all(doctest, feature = "apps"))]
#[doc = include_str!("../docs/controllers.md")]
struct Manual;
