//! What a scalar means to go-yaml v2, and how Go writes that as JSON.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

use super::{advice, timestamp};
use crate::syntax::float;

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

pub(crate) enum Scalar<'a> {
    Null,
    Bool(bool),
    Signed(i64),
    /// Above `i64::MAX`.
    Unsigned(u64),
    Float(f64),
    /// Bytes, because `!!binary` need not give UTF-8.
    Text(Cow<'a, [u8]>),
}

/// What unquoted text means, unless that is a string.
pub(crate) fn resolve_plain(text: &str) -> Option<Scalar<'static>> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Scalar::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Scalar::Bool(false),
        _ if !matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'.', ..]) => return None,
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Scalar::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Scalar::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Scalar::Float(f64::NAN),
        _ => return number(text),
    })
}

fn number(text: &str) -> Option<Scalar<'static>> {
    let mut bare = Cow::Borrowed(text);
    if text.contains('_') {
        // Underscores may stand anywhere, except that after a leading point they must be between digits.
        let is_digit = |c: char| c.is_ascii_digit();
        let between_digits = |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
        if text.starts_with('.') && !text.match_indices('_').all(between_digits) {
            return None;
        }
        bare = text.replace('_', "").into();
    }
    integer(&bare).or_else(|| bare.parse().ok().filter(|value: &f64| value.is_finite()).map(Scalar::Float))
}

fn integer(text: &str) -> Option<Scalar<'static>> {
    if let Some(signed @ ([b'+', ..] | [b'-', ..])) = text.as_bytes().strip_prefix(b"0b") {
        return i64::from_str_radix(&text[text.len() - signed.len()..], 2).ok().map(Scalar::Signed);
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let value = if text.starts_with('-') { -i128::from(magnitude) } else { i128::from(magnitude) };
    match i64::try_from(value) {
        Ok(value) => Some(Scalar::Signed(value)),
        Err(_) => (unsigned.len() == text.len()).then_some(Scalar::Unsigned(magnitude)),
    }
}

impl<'a> Scalar<'a> {
    pub(super) fn text(text: Cow<'a, str>) -> Self {
        Self::Text(match text {
            Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
            Cow::Owned(text) => Cow::Owned(text.into_bytes()),
        })
    }

    /// The meaning of `text` under the tag `!!name`. Quotes make no difference here.
    pub(super) fn tagged(name: &str, text: Cow<'a, str>) -> Result<Self, &'static str> {
        match (name, resolve_plain(&text)) {
            ("null", Some(value @ Self::Null))
            | ("bool", Some(value @ Self::Bool(_)))
            | ("int", Some(value @ (Self::Signed(_) | Self::Unsigned(_))))
            | ("float", Some(value @ Self::Float(_))) => Ok(value),
            ("float", Some(Self::Signed(value))) => Ok(Self::Float(value as f64)),
            ("timestamp", _) if timestamp::readers(&text).go => Ok(Self::text(text)),
            ("null" | "bool" | "int" | "float" | "timestamp", _) => Err(advice::WRONG_TAG),
            ("binary", _) => match BASE64.decode(text.replace(['\r', '\n'], "")) {
                Ok(bytes) => Ok(Self::Text(bytes.into())),
                Err(_) => Err(advice::BAD_BINARY),
            },
            _ => Ok(Self::text(text)),
        }
    }

    /// The string that a key of another type becomes, or `None` if this is a string already.
    pub(super) fn respelled_as_key(&self) -> Result<Option<String>, &'static str> {
        Ok(Some(match *self {
            Self::Text(_) => return Ok(None),
            Self::Null => return Err(advice::NULL_KEY),
            Self::Unsigned(_) => return Err(advice::HUGE_KEY),
            Self::Bool(value) => value.to_string(),
            Self::Signed(value) => value.to_string(),
            Self::Float(value) => match value as f32 {
                f32::INFINITY => ".inf".to_owned(),
                f32::NEG_INFINITY => "-.inf".to_owned(),
                narrow if narrow.is_nan() => ".nan".to_owned(),
                narrow => float::yaml(narrow),
            },
        }))
    }

    /// Hands the JSON to `put` in pieces, so that it can be measured as well as written.
    pub(super) fn write_json(&self, mut put: impl FnMut(&[u8])) {
        match self {
            Self::Null => put(b"null"),
            Self::Bool(value) => put(if *value { b"true" } else { b"false" }),
            Self::Signed(value) => put(itoa::Buffer::new().format(*value).as_bytes()),
            Self::Unsigned(value) => put(itoa::Buffer::new().format(*value).as_bytes()),
            Self::Float(value) if value.is_finite() => put(float::json(*value).as_bytes()),
            // Only a key can be infinite, and keys are respelled.
            Self::Float(_) => {}
            Self::Text(text) => {
                put(b"\"");
                write_escaped(text, &mut put);
                put(b"\"");
            }
        }
    }
}

const IS_VERBATIM: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b' ';
    while byte < 0x80 {
        table[byte as usize] = !matches!(byte, b'"' | b'\\' | b'<' | b'>' | b'&');
        byte += 1;
    }
    table
};

fn write_escaped(mut text: &[u8], put: &mut impl FnMut(&[u8])) {
    while let Some(offset) = text.iter().position(|&byte| !IS_VERBATIM[usize::from(byte)]) {
        put(&text[..offset]);
        text = &text[offset..];
        let next = text[..text.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let width = next.map_or(1, char::len_utf8);
        match next {
            None => put("\u{FFFD}".as_bytes()),
            Some('"') => put(b"\\\""),
            Some('\\') => put(b"\\\\"),
            Some('\u{8}') => put(b"\\b"),
            Some('\u{c}') => put(b"\\f"),
            Some('\n') => put(b"\\n"),
            Some('\r') => put(b"\\r"),
            Some('\t') => put(b"\\t"),
            Some(c @ (..='\u{7f}' | '\u{2028}' | '\u{2029}')) => {
                put(b"\\u");
                put(&[12, 8, 4, 0].map(|shift| b"0123456789abcdef"[(c as usize >> shift) & 0xF]));
            }
            Some(_) => put(&text[..width]),
        }
        text = &text[width..];
    }
    put(text);
}
