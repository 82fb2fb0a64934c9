#![doc = include_str!("../../docs/patches.md")]

pub mod apply;
pub mod edit;
pub mod managed_fields;
pub mod strategic;

mod ascending;
mod body;
mod documents;
pub(crate) mod draft;
mod encoding;
mod error;
mod json_patch;
mod merge;
pub(crate) mod overrides;
mod partial;
pub(crate) mod structured;
mod typed;

pub use body::{Patch, PatchType};
pub use documents::{diff_slices, diff_values};
pub use error::PatchError;
pub use overrides::Override;
pub use partial::Partial;
pub use typed::diff;
