#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod any;
mod api;
mod cache;
mod controller;
mod convert;
mod custom;
mod helpers;
mod metadata;
mod object;
mod packed;
mod watcher;
mod wrapper;

pub use api::{Api, Applicable, Applied, WaitError};
pub use cache::{Cache, CacheWriter, Cached, Index, NeverFilled};
pub use controller::Controller;
#[cfg(feature = "leader-election")]
pub use controller::leader::{Leader, LeaseLost};
pub use convert::{from_openapi, status_of, to_openapi};
pub use custom::{CustomList, Stock};
pub use helpers::KubeMetadataExt;
#[doc(no_inline)]
pub use kube::runtime::controller::Action;
pub use object::{ApiObject, ListableObject};
pub use packed::KubePacked;
pub use watcher::{NoBackoff, metadata_watcher, packed_watcher, watcher};
pub use wrapper::Kube;

/// Runs the snippets of the manual's pages.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/kube.md")]
    struct Moving;

    #[doc = include_str!("../../../docs/operators.md")]
    struct Operators;

    #[doc = include_str!("../../../docs/custom-resources.md")]
    struct CustomResources;

    #[doc = include_str!("../../../docs/scale.md")]
    struct Scale;

    #[doc = include_str!("../../../docs/testing.md")]
    struct Testing;
}
