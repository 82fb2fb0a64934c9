//! Why a write or a definition is refused.

use std::fmt;

use crate::objects::Error;
use crate::patch::{PatchError, managed_fields::Manager, structured::Flaw};
use crate::schema::TypeName;

/// Why a server would refuse a write, before it validates the object. No variant quotes a value, except a list's keys.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// An apply would change fields that others own. Force it to take them.
    #[error("the apply conflicts: {}", list(.0))]
    Conflicts(Vec<Conflict>),
    /// The configuration of an apply does not fit the schema.
    #[error("{}", list(.0))]
    Flaws(Vec<Flaw>),
    /// The object has another `uid` or `resourceVersion` than the write asks for.
    #[error("the object's {0} is not the one that the write asks for")]
    Stale(&'static str),
    /// The write is for another object: this part of its identity differs.
    #[error("the write and the object have a different {0}")]
    OtherObject(&'static str),
    /// The kind is not built in, and no definition serves it.
    #[error("the schema of {0} is not known; add its CustomResourceDefinition")]
    UnknownKind(TypeName),
    /// The kind is built in, but in an alpha or beta version.
    #[error("the defaults of {0} are not known; only stable versions are modelled")]
    Prerelease(TypeName),
    /// The kind has no such subresource, or there is no object to have it.
    #[error("there is no `{0}` subresource to write to")]
    NoSubresource(&'static str),
    /// A patch does not apply.
    #[error(transparent)]
    Patch(#[from] PatchError),
    /// An object could not be encoded or decoded, or is over a limit.
    #[error(transparent)]
    Codec(#[from] Error),
}

fn list(parts: &[impl fmt::Display]) -> String {
    Vec::from_iter(parts.iter().map(ToString::to_string)).join("; ")
}

/// A field that an apply would change, with a manager that owns it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// Such as `spec.containers[name="web"].image`.
    pub path: String,
    /// Its owner.
    pub manager: Manager,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} belongs to {:?}", self.path, &*self.manager.name)
    }
}

/// Why a definition cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DefinitionError {
    /// `spec.group` or `spec.names.kind` is empty.
    #[error("the definition needs `spec.group` and `spec.names.kind`")]
    Unnamed,
    /// A version's schema is past a limit, or has raw JSON that is malformed.
    #[error("the schema of the version {version:?} {problem}")]
    #[non_exhaustive]
    Schema {
        /// The version's name. It is empty if the definition could not be read at all.
        version: String,
        /// What is wrong with it.
        problem: &'static str,
    },
}
