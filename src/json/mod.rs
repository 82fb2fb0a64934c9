//! Kubernetes' JSON, with Go's bytes and Go's rules, for any serde type.
//!
//! This crate's types also work under plain `serde_json`. These functions are faster, escape as Go does, keep raw
//! JSON exactly, and give errors a field path.
//!
//! ```
//! use k8s_types::api::core::v1::ConfigMap;
//! use k8s_types::json;
//!
//! let map: ConfigMap = json::from_str(r#"{"metadata":{"name":"app"},"data":{"mode":"a<b"}}"#)?;
//! assert_eq!(
//!     json::to_string(&map)?,
//!     r#"{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"app"},"data":{"mode":"a\u003cb"}}"#
//! );
//! # Ok::<(), k8s_types::Error>(())
//! ```

pub(crate) mod compact;
mod de;
mod field_set;
mod frame;
pub(crate) mod list;
pub(crate) mod locate;
pub(crate) mod members;
mod omit_empty;
pub(crate) mod scan;
mod ser;
mod suggest;
mod watch;
mod window;
pub(crate) mod writer;

use std::collections::HashMap;
use std::marker::PhantomData;

pub use list::{ListDecoder, ListReader};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};
pub use watch::{WatchDecoder, encode_watch_event};

use crate::error::Place;
use crate::fault::{Cause, Fault};
use crate::schema::MessageInfo;
use crate::sort;
use crate::visit::call_state::{self, Decoding};
use crate::visit::{InnerError, Style};
use crate::{DecodeOptions, EncodeOptions, Error, Finding, Format, KindInfo, Limit, Problem, TypeName};
use locate::Locator;
use writer::Writer;

pub(crate) const BOM: &[u8] = b"\xef\xbb\xbf";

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
    decode(input, options, PhantomData)
}

/// [`from_slice_with`] for text.
pub fn from_str_with<'de, T: Deserialize<'de>>(input: &'de str, options: &DecodeOptions) -> Result<T, Error> {
    from_slice_with(input.as_bytes(), options)
}

pub(crate) fn decode<'de, S: DeserializeSeed<'de>>(
    input: &'de [u8],
    options: &DecodeOptions,
    seed: S,
) -> Result<S::Value, Error> {
    let start = if input.starts_with(BOM) { BOM.len() } else { 0 };
    let mut deserializer = de::Deserializer::new(input, start, options);
    let read = || deserializer.located(seed).and_then(|value| deserializer.end().map(|()| value));
    let (outcome, call) = Decoding::during(options, input.len(), read);
    match outcome {
        Ok(value) if options.strict => {
            check_strictly(input, options, deserializer.unknown_keys, &call.unknown_keys).map(|()| value)
        }
        Ok(value) => Ok(value),
        Err(mut fault) => {
            if call.spent > call.size_limit {
                *fault.cause_mut() = Cause::Limit(Limit::DecodedSize, options.size_limit(input.len()));
            }
            // An untagged enum may have swallowed the inner error.
            let inner = call.inner_error.and_then(|inner| inner.downcast::<InnerError>().ok());
            let inner = inner.filter(|inner| inner.error.to_string() == fault.to_string());
            Err(match inner {
                Some(inner) => place_inner(*inner, input, fault.offset()),
                None => explain(fault, input, start, deserializer.root_kind),
            })
        }
    }
}

/// Moves the error of the value at `value_offset` to the whole input.
#[cold]
fn place_inner(inner: InnerError, input: &[u8], value_offset: usize) -> Error {
    let value = Locator::new(input).locate(value_offset);
    let point = Locator::new(input).locate(value_offset + inner.offset.unwrap_or(0));
    inner.error.relocate(|place| {
        *place = Place { path: crate::path::join(value.path(), &place.path), ..(*point.0).clone() };
    })
}

/// The error for input that is some other format.
#[cold]
fn not_json(input: &[u8]) -> Option<Error> {
    let message = match input {
        _ if Format::detect(input) == Format::Protobuf => "this is protobuf, not JSON",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0xff, ..] | [1..=0xff, 0, ..] => {
            "this is UTF-16; save it as UTF-8, or read it with the `yaml` functions"
        }
        _ => return Error::for_wrapped(input),
    };
    Some(Error::syntax(message, 0))
}

/// Looks for a cause that says more than the first thing that went wrong.
#[cold]
fn explain(fault: Fault, input: &[u8], start: usize, expected: Option<&'static KindInfo>) -> Error {
    if let Some(error) = not_json(input) {
        return error;
    }
    let (api_version, kind) = members::type_meta(input, start);
    let is_other_kind = expected.is_none_or(|expected| !expected.accepts(&api_version, &kind));
    if is_other_kind && (&*api_version, &*kind) == ("v1", "Status") && expected.is_none_or(|info| info.kind != kind) {
        // Reading a Status has an expected kind, so a failure there cannot come back here.
        if let Ok(status) = from_slice(input) {
            return Error::Status(status);
        }
    }
    if let Some(expected) = expected.filter(|_| is_other_kind) {
        let location = Locator::new(input).locate(scan::whitespace(input, start));
        return Error::WrongKind {
            expected: expected.type_name(),
            found: TypeName::new(&api_version, &kind),
            location,
        };
    }
    let location = Locator::new(input).locate(fault.offset());
    fault.into_error(location)
}

fn check_strictly(
    input: &[u8],
    options: &DecodeOptions,
    unknown_keys: Vec<(usize, Option<&'static str>)>,
    unplaced_keys: &[(crate::Str, &'static MessageInfo)],
) -> Result<(), Error> {
    // Serde buffers the input of a flattened or tagged type, so those keys are found by their text.
    let offsets = if unplaced_keys.is_empty() { HashMap::new() } else { locate::first_offsets_of_keys(input) };
    let unknown = unknown_keys.into_iter().chain(unplaced_keys.iter().map(|(key, info)| {
        let offset = offsets.get(key.as_str()).copied().unwrap_or(0);
        (offset, suggest::nearest(key, info.fields.iter().map(|field| field.json_name)))
    }));
    let mut problems: Vec<(usize, Problem)> = unknown
        .map(|(offset, suggestion)| (offset, Problem::UnknownField { suggestion }))
        .chain(locate::repeated_keys(input).into_iter().map(|repeat| (repeat.offset, Problem::DuplicateField)))
        .collect();
    sort::by_key(&mut problems, |(offset, _)| *offset);
    let mut locator = Locator::new(input);
    let findings = problems.into_iter().map(|(offset, problem)| Finding { problem, location: locator.locate(offset) });
    Error::check_findings(findings, options.size_limit(input.len()))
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
    if options.pretty { compact::indent(&compact) } else { Ok(compact) }
}

/// [`to_vec_with`] as text.
pub fn to_string_with<T: Serialize + ?Sized>(value: &T, options: &EncodeOptions) -> Result<String, Error> {
    // Only raw JSON can hold invalid UTF-8.
    let text = String::from_utf8(to_vec_with(value, options)?);
    Ok(text.unwrap_or_else(|error| crate::string::lossy(error.as_bytes()).into_owned()))
}

pub(crate) fn append<T: Serialize + ?Sized>(value: &T, style: Style, out: Vec<u8>) -> Result<Vec<u8>, Error> {
    let start = out.len();
    let mut writer = Writer::new(out, style);
    if let Err(fault) = call_state::with_style(style, || value.serialize(&mut writer)) {
        writer.fail(fault);
    }
    writer.finish(start)
}
