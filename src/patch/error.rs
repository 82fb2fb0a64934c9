//! The error of every patch function.

use crate::objects::Error;
use crate::schema::TypeName;
use crate::syntax::{Limit, Location};

/// Why a patch could not be made or applied. No variant quotes a value.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::patch::{Patch, PatchError, PatchType};
/// use serde_json::json;
///
/// let patch = Patch::new(PatchType::Strategic, json!({"spec": {"$patch": "swap"}}));
/// let error = patch.apply_to(&mut Pod::default()).unwrap_err();
/// assert!(matches!(error, PatchError::Invalid { path, .. } if path == "spec.$patch"));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PatchError {
    /// The patch or the object is malformed.
    #[error("{}{message}", prefix(path))]
    #[non_exhaustive]
    Invalid {
        /// The field.
        path: String,
        /// What is wrong.
        message: String,
    },
    /// No patch of this type turns the original into the modified object. A JSON patch always can.
    #[error("{}{message}; use a JSON patch", prefix(path))]
    #[non_exhaustive]
    Inexpressible {
        /// The field.
        path: String,
        /// What stands in the way.
        message: String,
    },
    /// A three-way patch would undo changes that someone else made.
    #[error("someone else changed {}", paths.join(", "))]
    #[non_exhaustive]
    Conflict {
        /// The fields, with list items named by their merge key: `spec.containers[name="web"].image`.
        paths: Vec<String>,
    },
    /// A JSON patch's `test` operation did not hold.
    #[error("{}the test of operation {operation} failed", prefix(path))]
    #[non_exhaustive]
    TestFailed {
        /// The JSON pointer that was tested.
        path: String,
        /// The position of the operation, from 0.
        operation: usize,
    },
    /// Strategic merge exists for built-in kinds only.
    #[error("{0} is not a built-in kind, so it has no strategic merge; use a merge patch")]
    CustomResource(TypeName),
    /// Unknown fields from protobuf belong to a list item or a struct that cannot be found again after the patch.
    #[error("{}the patch would lose unknown fields; drop them first, or read the object as JSON", prefix(path))]
    #[non_exhaustive]
    UnknownFieldsLost {
        /// The item before the patch, from the outermost of this crate's structs; empty for that struct itself.
        path: String,
    },
    /// [`PatchType::Apply`](super::PatchType::Apply) cannot be diffed, and cannot be applied without a schema.
    #[error("an apply is made with `patch::apply`, and needs a built-in kind or `server::Schemas` to be applied")]
    ServerSideOnly,
    /// An object could not be encoded or decoded, or is over a limit.
    #[error(transparent)]
    Codec(#[from] Error),
}

pub(super) fn prefix(path: &str) -> String {
    if path.is_empty() { String::new() } else { format!("{path}: ") }
}

impl PatchError {
    pub(super) fn over_limit(limit: Limit, max: usize, path: String) -> Self {
        Self::Codec(Error::Limit { limit, max, location: Location::at_path(path) })
    }

    /// For an error in text that the caller never saw, whose lines mean nothing to them.
    pub(super) fn without_position(error: Error) -> Self {
        Self::Codec(error.without_position())
    }
}
