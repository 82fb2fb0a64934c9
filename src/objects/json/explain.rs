//! The error for JSON that could not be read: the cause that says most, at its place.

use crate::codecs::{json::Failure, json::call_state::Decoding, json::type_meta};
use crate::objects::Error;
use crate::schema::{Format, KindInfo, TypeName};
use crate::syntax::json::locate::{self, Locator};
use crate::syntax::json::without_bom;
use crate::syntax::location::{Location, Place};
use crate::syntax::text::offset_in;
use crate::syntax::{Node, path};

#[cold]
pub(super) fn failure(Failure { fault, root_kind, inner_error }: Failure, input: &[u8]) -> Error {
    let inner = inner_error.and_then(|inner| inner.downcast::<InnerError>().ok());
    // An untagged enum may have swallowed the inner error.
    match inner.filter(|inner| inner.error.to_string() == fault.to_string()) {
        Some(inner) => inner.placed_in(input, fault.offset()),
        None => other_format(input)
            .or_else(|| other_kind(input, root_kind))
            .unwrap_or_else(|| locate::place(fault, input).into()),
    }
}

#[cold]
pub(crate) fn other_format(input: &[u8]) -> Option<Error> {
    let message = match input {
        _ if Format::detect(input) == Format::Protobuf => "this is protobuf, not JSON",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0xff, ..] | [1..=0xff, 0, ..] => {
            "this is UTF-16; save it as UTF-8, or read it with the `yaml` functions"
        }
        _ => return Error::for_wrapped(input),
    };
    Some(Error::syntax(message, 0))
}

fn other_kind(input: &[u8], expected: Option<&KindInfo>) -> Option<Error> {
    let object = Node::of(without_bom(input)).text;
    let (api_version, kind) = type_meta(object);
    if expected.is_some_and(|expected| expected.accepts(&api_version, &kind)) {
        return None;
    }
    // Reading a Status has an expected kind, so a failure there cannot come back here.
    if (&*api_version, &*kind) == ("v1", "Status")
        && expected.is_none_or(|expected| expected.kind != kind)
        && let Ok(status) = super::from_slice(input)
    {
        return Some(Error::Status(status));
    }
    let (expected, found) = (expected?.type_name(), TypeName::new(&api_version, &kind));
    Some(Error::WrongKind { expected, found, location: Locator::new(input).locate(offset_in(input, object)).into() })
}

/// The error of a value that was decoded by a call of its own.
struct InnerError {
    /// It has a path, and no other place.
    error: Error,
    /// From the start of the value, if the inner call read the input's own bytes.
    offset: Option<usize>,
}

impl InnerError {
    fn placed_in(self, input: &[u8], value_offset: usize) -> Error {
        let outer = locate::path_at(input, value_offset);
        let point = Locator::new(input).locate(value_offset + self.offset.unwrap_or(0));
        self.error.relocate(|place| *place = Place { path: path::join(&outer, &place.path), ..point.clone() })
    }
}

/// Passes on an error from decoding a value's text, which `is_verbatim` if it is the input's own bytes.
pub(crate) fn pass_on<E: serde::de::Error>(error: Error, is_verbatim: bool) -> E {
    let offset = error.location().and_then(Location::offset).filter(|_| is_verbatim);
    let error = error.without_position();
    let passed = E::custom(&error);
    Decoding::with::<E, _>(|call| call.inner_error = Some(Box::new(InnerError { error, offset })));
    passed
}
