//! Label selectors and field selectors.
//!
//! Both are checked when they are made, so a key or a value from a user cannot add a term to the printed form.
//! That form is what a request's `labelSelector` or `fieldSelector` takes, once it is percent-encoded.
//!
//! ```
//! use k8s_types::Map;
//! use k8s_types::selector::Selector;
//!
//! let selector: Selector = "tier in (web, api), !canary".parse()?;
//! assert!(selector.matches(&Map::from([("tier", "web")])));
//! assert_eq!(selector.to_string(), "!canary,tier in (api,web)");
//! # Ok::<(), k8s_types::selector::SelectorError>(())
//! ```
//!
//! Node selectors and tolerations are matched by methods of `NodeSelector`, `Toleration` and `PodSpec`.

mod convert;
mod error;
mod fields;
mod labels;
#[cfg(feature = "core")]
mod nodes;
mod parse;
mod requirement;
#[cfg(feature = "core")]
mod taints;

pub use error::{RequirementError, SelectorError};
pub use fields::{FieldRequirement, FieldSelector};
pub use labels::Selector;
pub use requirement::{Operator, Requirement};
