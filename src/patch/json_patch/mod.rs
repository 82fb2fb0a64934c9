//! JSON patch, RFC 6902.

mod apply;
mod diff;

pub(super) use apply::apply;
pub(super) use diff::diff;
