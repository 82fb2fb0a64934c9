//! Taking whole JSON values, up to a size, out of a stream.

use super::chunks::Chunks;
use crate::objects::Error;
use crate::syntax::{json::frame::Framer, json::scan};

#[derive(Default)]
pub(super) struct Frames {
    framer: Framer<false>,
    /// How many of the pending bytes the framer has seen.
    scanned: usize,
    /// The value was over the limit and has been reported; the rest of it is dropped.
    is_discarding: bool,
}

impl Frames {
    /// The first pending byte that is not whitespace, unless a value is under way.
    pub(super) fn peek(&mut self, chunks: &mut Chunks) -> Option<u8> {
        if self.is_discarding {
            let end = self.framer.feed(chunks.pending());
            chunks.consume(end.unwrap_or(chunks.pending().len()));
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
        let end = self.framer.feed(&chunks.pending()[self.scanned..]).map(|rest| self.scanned + rest);
        let len = end.unwrap_or(chunks.pending().len());
        self.scanned = len;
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
}
