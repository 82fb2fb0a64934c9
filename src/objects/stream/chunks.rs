//! The buffer that an incremental decoder is fed through.

use crate::objects::Error;
use crate::syntax::{Limit, Location};

/// The part of a stream that has arrived and is not yet decoded.
#[derive(Default)]
pub(crate) struct Chunks {
    bytes: Vec<u8>,
    start: usize,
    /// The offset in the stream of the first pending byte.
    offset: usize,
    /// Bytes that are dropped as they arrive.
    to_discard: usize,
}

impl Chunks {
    pub(crate) fn push(&mut self, chunk: &[u8]) {
        let (discarded, kept) = chunk.split_at(self.to_discard.min(chunk.len()));
        self.to_discard -= discarded.len();
        // Moving the pending bytes only when they are the smaller part keeps the total work linear.
        if self.start >= self.bytes.len() - self.start {
            self.bytes.drain(..self.start);
            self.start = 0;
        }
        self.bytes.extend_from_slice(kept);
    }

    /// A watch may be quiet for hours after one large event.
    pub(crate) fn release_spare_room(&mut self) {
        const ALWAYS_KEPT: usize = 256 * 1024;
        if self.bytes.capacity() > ALWAYS_KEPT.max(4 * self.pending().len()) {
            (self.bytes, self.start) = (self.pending().to_vec(), 0);
        }
    }

    pub(crate) fn pending(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    /// Moves past `len` bytes, also ones that have not arrived, and returns those that have.
    pub(crate) fn consume(&mut self, len: usize) -> &[u8] {
        let (from, arrived) = (self.start, len.min(self.pending().len()));
        self.start += arrived;
        self.offset = self.offset.saturating_add(len);
        self.to_discard += len - arrived;
        &self.bytes[from..self.start]
    }

    /// Fails unless the stream could end here.
    pub(crate) fn finish(&self, is_complete: bool, what: &str) -> Result<(), Error> {
        if is_complete && self.pending().is_empty() && self.to_discard == 0 {
            return Ok(());
        }
        let end = self.offset - self.to_discard + self.pending().len();
        Err(Error::syntax(format!("the input ends in the middle of {what}"), end))
    }

    pub(crate) fn too_large(&self, max: usize) -> Error {
        Error::Limit { limit: Limit::FrameSize, max, location: Location::at_offset(self.offset) }
    }
}
