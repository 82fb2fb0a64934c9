//! Patches.

pub mod apply;
pub mod edit;
pub mod managed_fields;

use serde_json::Value;

/// The ways to patch an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PatchType {
    /// Strategic merge patch: built-in kinds only.
    Strategic,
    /// JSON merge patch, RFC 7386.
    Merge,
    /// JSON patch, RFC 6902.
    Json,
    /// Server-side apply.
    Apply,
}

/// A patch that knows its type.
#[derive(Clone, PartialEq, Eq)]
pub struct Patch {
    patch_type: PatchType,
    body: Value,
}

impl Patch {
    /// Wraps a patch that you wrote.
    pub fn new(patch_type: PatchType, body: Value) -> Self {
        Self { patch_type, body }
    }

    /// The patch itself.
    pub fn as_value(&self) -> &Value {
        &self.body
    }
}

/// Why a patch could not be made or applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PatchError {
    /// The patch or the object is malformed.
    #[error("{path}: {message}")]
    #[non_exhaustive]
    Invalid {
        /// The field.
        path: String,
        /// What is wrong.
        message: String,
    },
    /// An object could not be encoded or decoded.
    #[error(transparent)]
    Codec(#[from] crate::Error),
}
