//! The answer of a drift check.

use super::change::Change;

/// What an apply would do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// It would change no value and no owner.
    InSync,
    /// It would make these changes, of which there is at least one. They are sorted by path.
    Drift(Vec<Change>),
    /// Only the server can tell.
    Unknown(Reason),
}

/// Why a verdict is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// There was nothing to compare with.
    #[error("there is no live object")]
    NoLiveObject,
    /// The values match, but an apply may still claim or remove fields.
    #[error("the live object has no managedFields")]
    NoManagedFields,
    /// The live object, or the manager's last apply, is in another version, whose fields cannot be converted here.
    #[error("the live object or the manager's last apply has another apiVersion")]
    OtherVersion,
    /// The two are not the same object.
    #[error("the live object has another kind, namespace or name")]
    OtherObject,
}

impl Verdict {
    /// Whether the apply can be skipped.
    pub fn is_in_sync(&self) -> bool {
        *self == Self::InSync
    }

    /// The changes; none unless it is drift.
    pub fn changes(&self) -> &[Change] {
        match self {
            Self::Drift(changes) => changes,
            _ => &[],
        }
    }
}
