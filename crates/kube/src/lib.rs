#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod cache;
mod convert;
mod custom;
mod metadata;
mod object;
mod owner;
mod packed;
mod watcher;
mod wrapper;

pub use api::{Api, WaitError};
pub use cache::{Cache, CacheWriter, Cacheable, Cached, Index, NeverFilled};
pub use convert::{from_openapi, to_openapi};
pub use custom::CustomList;
pub use object::{ApiObject, KubeResource, ListableObject};
pub use owner::{Dependent, Owner, object_reference, object_reference_with};
pub use packed::KubePacked;
pub use watcher::{NoBackoff, metadata_watcher, packed_watcher, watcher};
pub use wrapper::{Kube, KubeScope};

/// What [`custom_resource!`] expands to.
#[doc(hidden)]
pub mod __private {
    pub use kube::Resource;
    pub use kube::core::ObjectMeta;
    pub use serde::Serialize;

    pub use crate::api::forms::Single;
    pub use crate::custom::{CustomScope, custom_names};
    pub use crate::object::Handling;
    pub use crate::wrapper::{Names, WrappedForm, WrappedResource};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/kube.md")]
struct Manual;
