//! Places in the input, and what is found at them.

use std::fmt;

/// A place in the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location(pub(crate) Box<Place>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) path: String,
    pub(crate) offset: Option<usize>,
    pub(crate) document: Option<usize>,
    pub(crate) line_and_column: Option<(usize, usize)>,
}

impl From<Place> for Location {
    fn from(place: Place) -> Self {
        Self(Box::new(place))
    }
}

impl Location {
    pub(crate) fn at_offset(offset: usize) -> Self {
        Place { offset: Some(offset), ..Place::default() }.into()
    }

    pub(crate) fn at_path(path: String) -> Self {
        Place { path, ..Place::default() }.into()
    }

    /// The field, such as `spec.containers[1].image`; empty at the top.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The byte offset from 0, in protobuf and JSON.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The number of the document from 1, in a stream of them.
    pub fn document(&self) -> Option<usize> {
        self.0.document
    }

    /// The line from 1, in JSON and YAML.
    pub fn line(&self) -> Option<usize> {
        self.0.line_and_column.map(|(line, _)| line)
    }

    /// The column from 1, in characters.
    pub fn column(&self) -> Option<usize> {
        self.0.line_and_column.map(|(_, column)| column)
    }

    pub(crate) fn prefix(&self) -> String {
        let text = self.to_string();
        if text.is_empty() { text } else { text + ": " }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let document = self.document().map(|number| format!("document {number}"));
        let line = self.0.line_and_column.map(|(line, column)| format!("line {line}, column {column}"));
        let point = line.or_else(|| self.offset().map(|offset| format!("byte {offset}")));
        let point = document.into_iter().chain(point).collect::<Vec<_>>().join(", ");
        let colon = if point.is_empty() || self.path().is_empty() { "" } else { ": " };
        write!(f, "{point}{colon}{}", self.path())
    }
}

/// One thing that strict mode objects to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong with the field.
    pub problem: Problem,
    /// The field's path, and where its key is.
    pub location: Location,
}

/// What strict mode can find.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The type has no such field.
    #[non_exhaustive]
    UnknownField {
        /// The nearest name that it has, if one is near.
        suggestion: Option<&'static str>,
    },
    /// The key was given before in the same object.
    DuplicateField,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownField { suggestion: Some(name) } => write!(f, "unknown field; did you mean `{name}`?"),
            Self::UnknownField { suggestion: None } => f.write_str("unknown field"),
            Self::DuplicateField => f.write_str("duplicate field"),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.location.prefix(), self.problem)
    }
}
