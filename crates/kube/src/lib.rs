#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod convert;
mod metadata;
mod packed;
mod watcher;
mod wrapper;

pub use api::{Api, KubeResource};
pub use convert::{from_openapi, to_openapi};
pub use packed::KubePacked;
pub use watcher::{packed_watcher, watcher};
pub use wrapper::{Kube, KubeScope};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/kube.md")]
struct Manual;
