#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(unsafe_code)]
#![warn(missing_docs)]

// The layers, from the bottom. Each imports only from those before it; docs/architecture.md explains them.
mod syntax;

mod values;

mod schema;

mod codecs;

mod messages;

mod objects;

pub mod patch;

#[cfg(feature = "defaults")]
pub mod server;

mod helpers;

// The rest gives things their public paths. No code of the library goes through those.
pub mod api;
#[doc(hidden)]
pub mod custom;
mod literal;
pub mod prelude;

#[cfg(feature = "admission")]
pub use helpers::admission;
pub use helpers::constructors::pointer::boxed;
#[cfg(feature = "schemars")]
pub use helpers::json_schema;
#[cfg(feature = "core")]
pub use helpers::pods;
#[cfg(feature = "apps")]
pub use helpers::rollout_status::RolloutStatus;
pub use helpers::{conditions, metadata, selector, url};
pub use messages::traits::{
    ApiMessage, ClusterScope, HasMetadata, Kind, ListKind, ListableResource, NamespaceScope, Resource, Scope,
};
pub use objects::any::{AnyObject, DynamicObject};
pub use objects::error::Error;
pub use objects::packed::Packed;
pub use objects::stream::event::{Bookmark, WatchEvent};
#[cfg(feature = "views")]
pub use objects::view;
#[cfg(feature = "yaml")]
pub use objects::yaml;
pub use prost;
pub use schema::options::{DecodeOptions, EncodeOptions, Format};
#[doc(hidden)]
pub use schema::reflect::set::mark_named as __mark_named;
pub use schema::reflect::unknown::UnknownField;
pub use schema::tables::KindInfo;
pub use schema::type_name::{ApiVersion, TypeName};
pub use schema::unknown::UnknownFields;
#[cfg(feature = "defaults")]
#[doc(inline)]
pub use server::{defaults, drift};
pub use syntax::fault::Limit;
pub use syntax::location::{Finding, Location, Problem};
pub use values::byte_string::ByteString;
pub use values::int_or_string::{IntOrString, PercentError};
pub use values::last_applied::LAST_APPLIED_ANNOTATION;
pub use values::map::{self, Map};
pub use values::quantity::{self, Quantity};
pub use values::string::Str;
pub use values::time::{self, Duration, MicroTime, Time};

/// Kubernetes' JSON, with Go's bytes and Go's rules, for any serde type.
///
/// This crate's types also work under plain `serde_json`. These functions are faster, escape as Go does, keep raw
/// JSON exactly, and give errors a field path.
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::json;
///
/// let map: ConfigMap = json::from_str(r#"{"metadata":{"name":"app"},"data":{"mode":"a<b"}}"#)?;
/// assert_eq!(
///     json::to_string(&map)?,
///     r#"{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"app"},"data":{"mode":"a\u003cb"}}"#
/// );
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub mod json {
    pub use crate::objects::json::{
        from_slice, from_slice_with, from_str, from_str_with, to_string, to_string_pretty, to_string_with, to_vec,
        to_vec_pretty, to_vec_with,
    };
    pub use crate::objects::stream::json_list::{ListDecoder, ListReader};
    pub use crate::objects::stream::json_watch::{WatchDecoder, encode_watch_event};
}

/// Kubernetes' protobuf: what API servers send for `application/vnd.kubernetes.protobuf`, and what etcd stores.
///
/// These functions read and write whole bodies, with the `k8s\0` envelope. For a bare message use `prost::Message`.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::protobuf;
///
/// let mut pod = Pod::default();
/// pod.metadata.name = "web".into();
/// let body = protobuf::to_vec(&pod);
/// assert_eq!(protobuf::from_slice::<Pod>(&body)?, pod);
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub mod protobuf {
    pub use crate::objects::protobuf::{
        AlwaysEncode, Decode, EXTERN_PATHS, Encode, from_slice, from_slice_into, from_slice_into_with, from_slice_with,
        to_vec, try_to_vec,
    };
    pub use crate::objects::stream::protobuf_list::{ListDecoder, ListReader};
    pub use crate::objects::stream::protobuf_watch::{WatchDecoder, encode_watch_event};
}

/// Runs the snippets of the manual's pages.
#[cfg(all(doctest, feature = "apps"))]
mod manual {
    #[doc = include_str!("../docs/controllers.md")]
    struct Controllers;

    #[cfg(all(feature = "admission", feature = "yaml"))]
    #[doc = include_str!("../docs/editing.md")]
    struct Editing;

    #[cfg(feature = "views")]
    #[doc = include_str!("../docs/encodings.md")]
    struct Encodings;

    #[cfg(feature = "yaml")]
    #[doc = include_str!("../docs/manifests.md")]
    struct Manifests;
}
