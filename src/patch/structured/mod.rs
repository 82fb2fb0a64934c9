//! Values together with their schema: the parts that server-side apply is made of.
#![cfg_attr(not(feature = "defaults"), allow(dead_code, reason = "only a write needs all of them"))]

#[cfg(feature = "defaults")]
mod compare;
mod field_set;
mod fields_v1;
mod flaws;
mod merge;
mod pairs;
mod schema;
mod structural;

pub(crate) use field_set::FieldSet;
pub(crate) use fields_v1::invalid;
#[cfg(feature = "defaults")]
pub use flaws::Flaw;
pub use flaws::FlawKind;
pub(crate) use merge::merge;
pub(crate) use pairs::Id;
pub use schema::Schema;
pub(crate) use schema::{View, zero};
pub(crate) use structural::Structural;
#[cfg(feature = "defaults")]
pub(crate) use {compare::Comparison, merge::remove, pairs::Pair, pairs::Sort, pairs::is_same, pairs::path_of};
