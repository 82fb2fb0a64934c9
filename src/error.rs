//! The error of every codec.

use std::fmt;

use crate::Str;
use crate::api::meta::v1::Status;

/// Why decoding or encoding failed. No variant quotes the values in the input.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::{Error, json};
///
/// let error = json::from_str::<Pod>(r#"{"spec":{"containers":[{"name":7}]}}"#).unwrap_err();
/// assert!(matches!(error, Error::InvalidValue { .. }));
/// assert_eq!(error.location().unwrap().path(), "spec.containers[0].name");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not well-formed protobuf, JSON or YAML.
    #[error("{}{message}", location.prefix())]
    #[non_exhaustive]
    Syntax {
        /// What is wrong.
        message: String,
        /// Where.
        location: Location,
    },
    /// A value does not fit its field, or cannot be written.
    #[error("{}{message}", location.prefix())]
    #[non_exhaustive]
    InvalidValue {
        /// What is wrong.
        message: String,
        /// Where.
        location: Location,
    },
    /// The input is over a limit of [`DecodeOptions`](crate::DecodeOptions).
    #[error("{}{}", location.prefix(), limit.describe(*max))]
    #[non_exhaustive]
    Limit {
        /// Which limit.
        limit: Limit,
        /// Its value.
        max: usize,
        /// Where it was passed.
        location: Location,
    },
    /// Strict mode found unknown or duplicate fields. It lists them all.
    #[error("{}", join(.0))]
    Strict(Vec<Finding>),
    /// The input is of another kind than the one asked for.
    #[error("{}expected {expected}, found {}", location.prefix(), found.or_none())]
    #[non_exhaustive]
    WrongKind {
        /// What was asked for.
        expected: TypeName,
        /// What the input says it is.
        found: TypeName,
        /// Where the object starts.
        location: Location,
    },
    /// The input does not say what it is.
    #[error("{}the object has no `{field}`; add one, as in `apiVersion: apps/v1` and `kind: Deployment`", location.prefix())]
    #[non_exhaustive]
    MissingKind {
        /// `kind` or `apiVersion`.
        field: &'static str,
        /// Where the object starts.
        location: Location,
    },
    /// The kind is not compiled in.
    #[error("{found} is not compiled in{}", advise(features))]
    #[non_exhaustive]
    UnknownKind {
        /// What the input says it is.
        found: TypeName,
        /// The cargo features that add it; none if this release does not know it.
        features: &'static [&'static str],
    },
    /// Custom resources and Table exist only as JSON and YAML.
    #[error("{0} has no protobuf form here; use JSON")]
    NoProtobuf(TypeName),
    /// The server answered with a Status instead of the object.
    #[error(transparent)]
    Status(Box<Status>),
    /// The input is an etcd value that is encrypted at rest.
    #[error("this is an encrypted etcd value (k8s:enc:{provider}); read the object through the API server")]
    #[non_exhaustive]
    Encrypted {
        /// The encryption provider, such as `aescbc` or `kms`.
        provider: String,
    },
    /// The input is compressed.
    #[error("this is gzip data; decompress it first")]
    Gzip,
    /// The input is CBOR, which a server with that feature gate stores in etcd for custom resources.
    #[error("this is CBOR, which cannot be read here; read the object through the API server, as JSON")]
    Cbor,
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

fn join(findings: &[Finding]) -> String {
    findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n")
}

fn advise(features: &[&str]) -> String {
    match features {
        [] => ", and this release does not know it; ask for JSON".into(),
        [feature] => format!("; turn on the feature `{feature}` of k8s-types"),
        _ => format!("; turn on the features `{}` of k8s-types", features.join("` and `")),
    }
}

impl Error {
    /// Where the error is, if it has a place. For [`Error::Strict`], the place of the first finding.
    pub fn location(&self) -> Option<&Location> {
        match self {
            Self::Syntax { location, .. }
            | Self::InvalidValue { location, .. }
            | Self::Limit { location, .. }
            | Self::WrongKind { location, .. }
            | Self::MissingKind { location, .. } => Some(location),
            Self::Strict(findings) => findings.first().map(|finding| &finding.location),
            _ => None,
        }
    }

    /// What is wrong, without the location.
    pub fn message(&self) -> String {
        let text = self.to_string();
        let prefix = self.location().map(Location::prefix).unwrap_or_default();
        text.strip_prefix(&prefix).unwrap_or(&text).to_owned()
    }

    /// Rewrites every location, for an error that was found in a part of the input.
    pub(crate) fn relocate(mut self, mut edit: impl FnMut(&mut Place)) -> Self {
        match &mut self {
            Self::Syntax { location, .. }
            | Self::InvalidValue { location, .. }
            | Self::Limit { location, .. }
            | Self::WrongKind { location, .. }
            | Self::MissingKind { location, .. } => edit(&mut location.0),
            Self::Strict(findings) => findings.iter_mut().for_each(|finding| edit(&mut finding.location.0)),
            _ => {}
        }
        self
    }

    /// Keeps the path, and drops the offset, line and column: for an error in text that its reader never saw.
    #[must_use]
    pub fn without_position(self) -> Self {
        self.relocate(|place| (place.offset, place.line_and_column) = (None, None))
    }

    /// Each finding has a path of its own, so together they can be far larger than the input, and `max` bounds them.
    pub(crate) fn check_findings(findings: impl Iterator<Item = Finding>, max: usize) -> Result<(), Self> {
        let (mut listed, mut size) = (Vec::new(), 0);
        for finding in findings {
            size += size_of::<(Finding, Place)>() + finding.location.path().len();
            if size > max {
                return Err(Self::Limit { limit: Limit::DecodedSize, max, location: finding.location });
            }
            listed.push(finding);
        }
        if listed.is_empty() { Ok(()) } else { Err(Self::Strict(listed)) }
    }

    /// Moves the error from a part of the input, which is at `path` and starts at `offset`, to the whole.
    pub(crate) fn within(self, path: &str, offset: usize) -> Self {
        // An error with no offset concerns the whole part, but a finding in protobuf has only its path.
        let start = (!matches!(self, Self::Strict(_))).then_some(0);
        self.relocate(|place| {
            place.path = crate::path::join(path, &place.path);
            place.offset = place.offset.or(start).map(|inner| offset + inner);
            place.line_and_column = None;
        })
    }

    pub(crate) fn syntax(message: impl Into<String>, offset: usize) -> Self {
        Self::Syntax { message: message.into(), location: Location::at_offset(offset) }
    }

    /// Whether more of a stream has to arrive before [`Self::for_wrapped`] can tell, and name the provider.
    pub(crate) fn may_be_wrapped(start: &[u8]) -> bool {
        matches!(start, b"\x1f" | b"\xd9" | b"\xd9\xd9")
            || (start.len() < 16 && start.iter().zip(b"k8s:enc:").all(|(left, right)| left == right))
    }

    /// The error for input that is gzip, CBOR or encrypted, whichever format was expected.
    pub(crate) fn for_wrapped(input: &[u8]) -> Option<Self> {
        if input.starts_with(b"\x1f\x8b") {
            return Some(Self::Gzip);
        }
        if input.starts_with(b"\xd9\xd9\xf7") {
            return Some(Self::Cbor);
        }
        let provider = input.strip_prefix(b"k8s:enc:")?.iter().take_while(|byte| byte.is_ascii_alphanumeric());
        Some(Self::Encrypted { provider: provider.take(16).map(|&byte| char::from(byte)).collect() })
    }
}

/// One of the limits on input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Levels of nesting.
    Depth,
    /// Bytes of memory for the decoded value.
    DecodedSize,
    /// Bytes in one watch event, or in one item of a list that is read item by item.
    FrameSize,
}

impl Limit {
    pub(crate) fn describe(self, max: usize) -> String {
        match self {
            Self::Depth => format!("the nesting is over the limit of {max} levels"),
            Self::DecodedSize => format!("the decoded size is over the limit of {max} bytes"),
            Self::FrameSize => format!("the frame size is over the limit of {max} bytes"),
        }
    }
}

/// An apiVersion and a kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeName(Box<(Str, Str)>);

impl TypeName {
    pub(crate) fn new(api_version: &str, kind: &str) -> Self {
        Self(Box::new((api_version.into(), kind.into())))
    }

    fn or_none(&self) -> String {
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

    fn prefix(&self) -> String {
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
