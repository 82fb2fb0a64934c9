//! JSON that is kept as bytes.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

/// Bytes that are meant to be JSON. Empty stands for `null`.
#[derive(Clone, Default)]
pub struct RawJson(pub(crate) Box<[u8]>);

impl RawJson {
    pub(crate) fn new(bytes: impl Into<Box<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self(if *bytes == *b"null" { Box::default() } else { bytes })
    }

    pub(crate) fn as_json(&self) -> &[u8] {
        if self.0.is_empty() { b"null" } else { &self.0 }
    }

    /// The bytes as they would be written, so that a value equals its stored copy.
    fn normalized(&self) -> Cow<'_, [u8]> {
        let mut compact = Vec::new();
        match crate::syntax::json::compact::append(self.as_json(), &mut compact) {
            Ok(()) => Cow::Owned(compact),
            Err(_) => Cow::Borrowed(&self.0),
        }
    }
}

impl PartialEq for RawJson {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.normalized() == other.normalized()
    }
}

impl Eq for RawJson {}

impl Hash for RawJson {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.normalized().hash(state);
    }
}

impl fmt::Debug for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.0.len())
    }
}
