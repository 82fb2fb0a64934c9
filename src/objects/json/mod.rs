//! JSON's public functions.

pub(crate) mod explain;
pub(crate) mod items;

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::codecs::json::{self, Style};
use crate::objects::Error;
use crate::schema::{DecodeOptions, EncodeOptions};
use crate::syntax::{json::compact, text::lossy};

/// Decodes one JSON value.
///
/// # Errors
/// A kind's input may leave out `kind` and `apiVersion`. A Status in its place is [`Error::Status`], and any other
/// kind [`Error::WrongKind`].
pub fn from_slice<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<T, Error> {
    from_slice_with(input, &DecodeOptions::new())
}

/// [`from_slice`] for text.
pub fn from_str<'de, T: Deserialize<'de>>(input: &'de str) -> Result<T, Error> {
    from_slice(input.as_bytes())
}

/// [`from_slice`] in strict mode, with other limits, or with parts left out.
pub fn from_slice_with<'de, T: Deserialize<'de>>(input: &'de [u8], options: &DecodeOptions) -> Result<T, Error> {
    Ok(json::read(input, options, PhantomData).map_err(|failure| explain::failure(failure, input))??)
}

/// [`from_slice_with`] for text.
pub fn from_str_with<'de, T: Deserialize<'de>>(input: &'de str, options: &DecodeOptions) -> Result<T, Error> {
    from_slice_with(input.as_bytes(), options)
}

/// Encodes a value as Go does: compact, with `<`, `>` and `&` escaped. A server adds a newline to this.
///
/// Unknown fields that came from protobuf are left out.
///
/// # Errors
/// For NaN, an infinite number, or raw bytes that are not JSON.
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, Error> {
    to_vec_with(value, &EncodeOptions::new())
}

/// [`to_vec`] as text.
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> Result<String, Error> {
    to_string_with(value, &EncodeOptions::new())
}

/// [`to_vec`], indented by two spaces as Go does.
///
/// # Errors
/// Also for more than 1,000 levels of nesting, which raw JSON from protobuf may have.
pub fn to_vec_pretty<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, Error> {
    to_vec_with(value, &EncodeOptions::new().pretty(true))
}

/// [`to_vec_pretty`] as text.
pub fn to_string_pretty<T: Serialize + ?Sized>(value: &T) -> Result<String, Error> {
    to_string_with(value, &EncodeOptions::new().pretty(true))
}

/// [`to_vec`], indented or tidy.
pub fn to_vec_with<T: Serialize + ?Sized>(value: &T, options: &EncodeOptions) -> Result<Vec<u8>, Error> {
    let style = if options.tidy { Style::Tidy } else { Style::Go };
    let compact = append(value, style, Vec::with_capacity(1024))?;
    if options.pretty { Ok(compact::indent(&compact)?) } else { Ok(compact) }
}

/// [`to_vec_with`] as text.
pub fn to_string_with<T: Serialize + ?Sized>(value: &T, options: &EncodeOptions) -> Result<String, Error> {
    // Only raw JSON can hold invalid UTF-8.
    let text = String::from_utf8(to_vec_with(value, options)?);
    Ok(text.unwrap_or_else(|error| lossy(error.as_bytes()).into_owned()))
}

pub(crate) fn append<T: Serialize + ?Sized>(value: &T, style: Style, out: Vec<u8>) -> Result<Vec<u8>, Error> {
    Ok(json::write(value, style, out)?)
}
