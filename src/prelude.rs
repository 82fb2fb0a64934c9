//! The traits, so that one import brings their methods and constants into scope.
//!
//! ```
//! use k8s_types::api::core::v1::Pod;
//! use k8s_types::prelude::*;
//!
//! let mut pod = Pod::default();
//! pod.add_finalizer("example.com/cleanup");
//! assert!(!pod.is_condition_true("Ready"));
//! assert_eq!(Pod::PLURAL, "pods");
//! assert_eq!(pod.encode_to_vec().len(), pod.encoded_len());
//! ```

#[doc(no_inline)]
pub use prost::Message as _;

#[doc(no_inline)]
pub use crate::conditions::{HasConditions, StatusCondition};
#[cfg(feature = "defaults")]
#[doc(no_inline)]
pub use crate::defaults::SetDefaults;
#[doc(no_inline)]
pub use crate::metadata::MetadataExt;
#[doc(no_inline)]
pub use crate::{ApiMessage, HasMetadata, Kind, ListKind, ListableResource, Resource};
