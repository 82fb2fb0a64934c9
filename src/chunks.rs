//! What the incremental decoders share: a buffer that is fed chunks, and a way to feed it from a reader.

use std::io::{ErrorKind, Read};

use crate::{Error, Limit, Location};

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

/// Reads one chunk into `buffer`; an empty one means the end.
pub(crate) fn read_chunk<'a>(reader: &mut impl Read, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], Error> {
    buffer.resize(64 * 1024, 0);
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return Ok(&buffer[..outcome?]),
        }
    }
}

/// Defines `ListReader` on top of the `ListDecoder` of the module that calls it.
macro_rules! list_reader {
    ($bound:path) => {
        /// The items of a list in a reader, one at a time, in the memory of one item. See [`ListDecoder`].
        pub struct ListReader<T, R> {
            decoder: ListDecoder<T>,
            /// `None` once it has ended or failed.
            reader: Option<R>,
            chunk: Vec<u8>,
        }

        impl<T: $bound, R: std::io::Read> ListReader<T, R> {
            /// Reads with the default options. The reader needs no buffer of its own.
            pub fn new(reader: R) -> Self {
                Self::with_options(reader, &$crate::DecodeOptions::new())
            }

            /// Reads with these options, which apply to each item.
            pub fn with_options(reader: R, options: &$crate::DecodeOptions) -> Self {
                Self { decoder: ListDecoder::with_options(options), reader: Some(reader), chunk: Vec::new() }
            }

            /// The list's resource version and continue token. It is sure to be complete only after the last item.
            pub fn metadata(&self) -> &$crate::api::meta::v1::ListMeta {
                self.decoder.metadata()
            }
        }

        impl<T: $bound, R: std::io::Read> Iterator for ListReader<T, R> {
            type Item = Result<T, $crate::Error>;

            fn next(&mut self) -> Option<Self::Item> {
                loop {
                    let reader = self.reader.as_mut()?;
                    let outcome = match self.decoder.next_item() {
                        Ok(None) => match $crate::chunks::read_chunk(reader, &mut self.chunk) {
                            Ok([]) => self.decoder.finish(),
                            Ok(chunk) => {
                                self.decoder.push(chunk);
                                continue;
                            }
                            Err(error) => Err(error),
                        },
                        Err(error) if self.decoder.has_failed() => Err(error),
                        item => return item.transpose(),
                    };
                    self.reader = None;
                    return outcome.err().map(Err);
                }
            }
        }

        impl<T, R> std::fmt::Debug for ListReader<T, R> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct("ListReader").finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use list_reader;

/// The constructors and traits that the four incremental decoders have in common.
macro_rules! decoder_basics {
    ($name:ident, $bound:path) => {
        impl<T: $bound> $name<T> {
            /// A decoder with the default options.
            pub fn new() -> Self {
                Self::with_options(&$crate::DecodeOptions::new())
            }

            /// Adds a chunk of any size.
            pub fn push(&mut self, chunk: &[u8]) {
                self.chunks.push(chunk);
            }

            /// After an error: the metadata of the object that could not be decoded, if that much could be read.
            pub fn failed_object(&self) -> Option<&$crate::api::meta::v1::ObjectMeta> {
                self.failed_object.as_deref()
            }
        }

        impl<T: $bound> Default for $name<T> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T> std::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).field("offset", &self.chunks.offset()).finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use decoder_basics;
