//! The error of every codec.

use std::fmt;

use crate::messages::meta::v1::Status;
use crate::schema::TypeName;
use crate::syntax::fault::{Cause, Details, Fault, Limit};
use crate::syntax::location::{Finding, Location, Place};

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

    /// Moves the error from a part of the input, which is at `path` and starts at `offset`, to the whole.
    pub(crate) fn within(self, path: &str, offset: usize) -> Self {
        // An error with no offset concerns the whole part, but a finding in protobuf has only its path.
        let start = (!matches!(self, Self::Strict(_))).then_some(0);
        self.relocate(|place| {
            place.path = crate::syntax::path::join(path, &place.path);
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

#[doc(hidden)]
impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let Details { cause, place } = *fault.0;
        let location = place.into();
        match cause {
            Cause::Syntax(message) => Self::Syntax { message, location },
            Cause::InvalidValue(message) => Self::InvalidValue { message, location },
            Cause::Limit(limit, max) => Self::Limit { limit, max, location },
            Cause::MissingType(field) => Self::MissingKind { field, location },
            Cause::Findings(findings) => Self::Strict(findings),
            Cause::Io(error) => Self::Io(error),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.message.is_empty() { "the server gave no message" } else { &self.message })?;
        match (self.code, self.reason.as_str()) {
            (0, "") => Ok(()),
            (0, reason) => write!(f, " ({reason})"),
            (code, "") => write!(f, " ({code})"),
            (code, reason) => write!(f, " ({code} {reason})"),
        }
    }
}

impl std::error::Error for Status {}
