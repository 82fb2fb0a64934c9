//! Finding where a JSON value ends in a stream, without reading anything twice.

use super::members::Members;
use super::scan;
use crate::api::meta::v1::ObjectMeta;
use crate::chunks::Chunks;
use crate::{DecodeOptions, Error};

/// Counts brackets only; the decoder checks the rest.
#[derive(Default)]
pub(super) struct Framer {
    scanned: usize,
    depth: usize,
    in_string: bool,
    /// The value was over the limit and has been reported; the rest of it is dropped.
    is_discarding: bool,
}

impl Framer {
    /// The first pending byte that is not whitespace, unless a value is under way.
    pub(super) fn peek(&mut self, chunks: &mut Chunks) -> Option<u8> {
        if self.is_discarding {
            let end = self.scan(chunks.pending());
            chunks.consume(end.unwrap_or(self.scanned));
            self.scanned = 0;
            *self = end.map(|_| Self::default())?;
        }
        chunks.consume(scan::whitespace(chunks.pending(), 0));
        chunks.pending().first().copied()
    }

    pub(super) fn is_between_values(&self) -> bool {
        !self.is_discarding
    }

    /// The length of the value that is pending after [`Self::peek`], once all of it has arrived.
    pub(super) fn value_len(&mut self, chunks: &mut Chunks, max: usize) -> Result<Option<usize>, Error> {
        let end = self.scan(chunks.pending());
        let len = end.unwrap_or(self.scanned);
        if end.is_some() {
            *self = Self::default();
        }
        if len <= max {
            return Ok(end);
        }
        let error = chunks.too_large(max);
        chunks.consume(len);
        (self.scanned, self.is_discarding) = (0, end.is_none());
        Err(error)
    }

    fn scan(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = self.scanned;
        let is_complete = loop {
            if self.in_string {
                at = scan::plain_run(bytes, at);
            }
            let Some(&byte) = bytes.get(at) else { break false };
            match byte {
                b'\\' if self.in_string && at + 1 == bytes.len() => break false,
                b'\\' if self.in_string => at += 1,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth > 0 => self.depth -= 1,
                // What ends a number or a word is not part of it.
                b'}' | b']' | b',' | ..=b' ' if self.depth == 0 && (at > 0 || self.is_discarding) => break true,
                _ => {
                    at += 1;
                    continue;
                }
            }
            at += 1;
            if self.depth == 0 && !self.in_string {
                break true;
            }
        };
        self.scanned = at;
        is_complete.then_some(at)
    }
}

/// Reads only the `metadata` of an object.
pub(super) fn metadata(object: &[u8], options: &DecodeOptions) -> Result<ObjectMeta, Error> {
    let Some(member) = Members::of_object(object, 0).find(|member| member.key == "metadata") else {
        return Err(super::from_slice::<serde::de::IgnoredAny>(object).err().unwrap_or_else(|| Error::InvalidValue {
            message: "the object has no `metadata`".into(),
            location: crate::Location::at_offset(0),
        }));
    };
    super::from_slice_with(&object[member.value.clone()], options)
        .map_err(|error| error.within("metadata", member.value.start))
}

/// Names an object that could not be decoded.
pub(super) fn salvage_metadata(object: &[u8], options: &DecodeOptions) -> Option<Box<ObjectMeta>> {
    metadata(object, &options.for_salvage()).ok().map(Box::new)
}
