//! What goes wrong with the text of a document.

/// The cause of a [`Fault`].
#[derive(Debug)]
pub enum FaultKind {
    /// The text is malformed, or says something that JSON cannot hold.
    Syntax,
    /// The nesting is past the limit.
    Depth,
    /// The document, or what its aliases expand to, is past the limit.
    Size,
    /// The reader failed.
    Io(std::io::Error),
}

/// A located failure to convert a document. It may name keys, but never quotes a value.
#[derive(Debug, thiserror::Error)]
#[error(
    "document {document}, line {line}, column {column}: {path}{}{message}",
    if path.is_empty() { "" } else { ": " }
)]
pub struct Fault {
    /// The cause.
    pub kind: FaultKind,
    /// For bad syntax, what is wrong and what to do about it; otherwise empty.
    pub message: String,
    /// The number of the document, from 1.
    pub document: usize,
    /// The line in the whole stream, from 1.
    pub line: usize,
    /// The column, from 1, in characters.
    pub column: usize,
    /// The field that was being read, such as `spec.containers[0].name`; empty when there is none.
    pub path: String,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>, document: usize, place: (usize, usize)) -> Self {
        Self { kind, message: message.into(), document, line: place.0, column: place.1, path: String::new() }
    }
}

/// A fault inside one document, `at` a count of characters from its start.
pub(super) struct Problem {
    pub kind: FaultKind,
    pub message: String,
    pub at: usize,
    pub path: String,
}

impl Problem {
    pub fn over_limit(kind: FaultKind, at: usize) -> Self {
        Self { kind, message: String::new(), at, path: String::new() }
    }

    pub fn syntax(message: impl Into<String>, at: usize) -> Self {
        Self { kind: FaultKind::Syntax, message: message.into(), at, path: String::new() }
    }
}
