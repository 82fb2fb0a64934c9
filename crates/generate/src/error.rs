//! What can go wrong.

use std::fmt;

/// Why there is no code.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// None of the objects is a definition.
    #[error("there is no CustomResourceDefinition among the inputs")]
    NoDefinition,
    /// The object at `index` among the inputs cannot be expressed. `pointer` is a JSON pointer into it.
    #[error("{name}: {}: {message}", pointer[1..].replace('/', "."))]
    #[non_exhaustive]
    Definition { index: usize, name: String, pointer: String, message: String },
    /// A file cannot be read or written, or has such a definition in it.
    #[error("{place}: {message}")]
    #[non_exhaustive]
    File { place: String, message: String },
}

/// A build script shows its error with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
