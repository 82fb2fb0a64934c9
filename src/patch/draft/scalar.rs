//! JSON's scalars, as keys of hash maps.

use std::borrow::Cow;
use std::fmt;

use serde_json::Value;

use crate::syntax::Node;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::patch) enum Scalar<'a> {
    Null,
    Bool(bool),
    Integer(i128),
    /// The bits.
    Float(u64),
    String(Cow<'a, str>),
}

impl<'a> Scalar<'a> {
    pub(super) fn from_text(text: &'a [u8]) -> Option<Self> {
        match text.first()? {
            b'{' | b'[' => None,
            b'n' => Some(Self::Null),
            first @ (b't' | b'f') => Some(Self::Bool(*first == b't')),
            b'"' => Node::of(text).as_string().map(Self::String),
            _ => Self::from_number(std::str::from_utf8(text).ok()?),
        }
    }

    pub(in crate::patch) fn from_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::Object(_) | Value::Array(_) => None,
            Value::Null => Some(Self::Null),
            Value::Bool(value) => Some(Self::Bool(*value)),
            Value::String(text) => Some(Self::String(text.into())),
            // Text is the one form that a number has with and without `arbitrary_precision`.
            Value::Number(number) => match number.as_i64() {
                Some(integer) => Some(Self::Integer(integer.into())),
                None => Self::from_number(&number.to_string()),
            },
        }
    }

    fn from_number(text: &str) -> Option<Self> {
        // Adding zero makes -0.0 positive.
        let float = || text.parse().ok().map(|float: f64| Self::Float((float + 0.0).to_bits()));
        text.parse().ok().map(Self::Integer).or_else(float)
    }

    /// Equality as RFC 6902 has it, where `1` is `1.0`.
    pub(in crate::patch) fn has_same_worth(left: &Scalar<'_>, right: &Scalar<'_>) -> bool {
        match (left, right) {
            (&Scalar::Integer(integer), &Scalar::Float(bits)) | (&Scalar::Float(bits), &Scalar::Integer(integer)) => {
                let float = f64::from_bits(bits);
                integer as f64 == float && float as i128 == integer
            }
            _ => left == right,
        }
    }
}

/// Strings have no quotes. Go sorts deletions by this text.
impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Float(bits) => f64::from_bits(*bits).fmt(f),
            Self::String(text) => f.write_str(text),
        }
    }
}
