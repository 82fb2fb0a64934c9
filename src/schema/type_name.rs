//! What an object says it is.

use std::fmt;

use crate::values::Str;

/// An apiVersion and a kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeName(Box<(Str, Str)>);

impl TypeName {
    pub(crate) fn new(api_version: &str, kind: &str) -> Self {
        Self(Box::new((api_version.into(), kind.into())))
    }

    pub(crate) fn or_none(&self) -> String {
        if *self == Self::default() { "an object with no kind".into() } else { self.to_string() }
    }

    /// The apiVersion; empty if the input had none.
    pub fn api_version(&self) -> &str {
        &self.0.0
    }

    /// The kind; empty if the input had none.
    pub fn kind(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.api_version().escape_debug(), self.kind().escape_debug()).trim())
    }
}
