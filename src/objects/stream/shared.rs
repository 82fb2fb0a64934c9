//! The public methods that the incremental decoders have in common, and the reader that feeds a list's decoder.

use std::io::{ErrorKind, Read};

use crate::objects::Error;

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

/// Completes the `ListDecoder` of the module that calls it, and defines `ListReader` on top of it.
macro_rules! list_reader {
    ($bound:path, $end:path) => {
        impl<T: $bound> ListDecoder<T> {
            /// The list's resource version and continue token. For custom resources a server sends it after the last
            /// item, and otherwise before the first.
            pub fn metadata(&self) -> &ListMeta {
                &self.metadata
            }

            /// Whether an error concerned the whole list. Nothing more is read then.
            pub fn has_failed(&self) -> bool {
                self.state == State::Failed
            }

            /// Call it when the input has ended and [`Self::next_item`] has returned `None`.
            ///
            /// # Errors
            /// When the list was cut short.
            pub fn finish(&self) -> Result<(), Error> {
                self.chunks.finish(self.state == $end, "a list")
            }
        }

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
                Self::with_options(reader, &DecodeOptions::new())
            }

            /// Reads with these options, which apply to each item.
            pub fn with_options(reader: R, options: &DecodeOptions) -> Self {
                Self { decoder: ListDecoder::with_options(options), reader: Some(reader), chunk: Vec::new() }
            }

            /// The list's resource version and continue token. It is sure to be complete only after the last item.
            pub fn metadata(&self) -> &ListMeta {
                self.decoder.metadata()
            }
        }

        impl<T: $bound, R: std::io::Read> Iterator for ListReader<T, R> {
            type Item = Result<T, Error>;

            fn next(&mut self) -> Option<Self::Item> {
                loop {
                    let reader = self.reader.as_mut()?;
                    let outcome = match self.decoder.next_item() {
                        Ok(None) => match $crate::objects::stream::shared::read_chunk(reader, &mut self.chunk) {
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
                Self::with_options(&DecodeOptions::new())
            }

            /// Adds a chunk of any size.
            pub fn push(&mut self, chunk: &[u8]) {
                self.chunks.push(chunk);
            }

            /// After an error: the metadata of the object that could not be decoded, if that much could be read.
            pub fn failed_object(&self) -> Option<&ObjectMeta> {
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
