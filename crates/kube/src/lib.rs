#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod cache;
mod controller;
mod convert;
mod custom;
mod metadata;
mod object;
mod owner;
mod packed;
mod watcher;
mod wrapper;

pub use api::{Api, Applicable, Applied, WaitError};
pub use cache::{Cache, CacheWriter, Cacheable, Cached, Index, NeverFilled};
pub use controller::Controller;
pub use convert::{from_openapi, to_openapi};
pub use custom::CustomList;
#[doc(no_inline)]
pub use kube::runtime::controller::Action;
pub use object::{ApiObject, KubeResource, ListableObject};
pub use owner::{Dependent, Owner, object_reference, object_reference_with};
pub use packed::KubePacked;
pub use watcher::{NoBackoff, metadata_watcher, packed_watcher, watcher};
pub use wrapper::{Kube, KubeScope};

/// What [`custom_resource!`] expands to.
#[doc(hidden)]
pub mod __private {
    pub use kube::core::ObjectMeta;
    pub use kube::{Error, Resource};

    pub use crate::api::forms::Single;
    pub use crate::custom::{CustomScope, custom_names};
    pub use crate::object::Handling;
    pub use crate::wrapper::{Names, WrappedResource};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/kube.md")]
struct Manual;
