//! A reader that can look ahead, and lend its text to the manifest reader.

use std::cell::RefCell;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

use super::body::MAGIC;

const LONGEST_PIECE: usize = 1 << 16;

pub struct Source {
    reader: Box<dyn Read>,
    ahead: Vec<u8>,
    start: usize,
    /// How much the next read asks for.
    piece_len: usize,
}

impl Source {
    pub fn new(reader: Box<dyn Read>) -> Self {
        Self { reader, ahead: Vec::new(), start: 0, piece_len: 4096 }
    }

    /// What comes next: at least `count` bytes, unless the input ends first.
    pub fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        while self.ahead.len() - self.start < count {
            self.ahead.drain(..std::mem::take(&mut self.start));
            let had = self.ahead.len();
            // Most files are short, and the room has to be zeroed.
            self.ahead.resize(had + self.piece_len, 0);
            let outcome = self.reader.read(&mut self.ahead[had..]);
            self.ahead.truncate(had + *outcome.as_ref().unwrap_or(&0));
            match outcome {
                Ok(0) => break,
                Ok(length) => {
                    super::expansion::count_read(length);
                    self.piece_len = self.piece_len.max(2 * length).min(LONGEST_PIECE);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(&self.ahead[self.start..])
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.peek(1)?.read(buffer).inspect(|length| self.consume(*length))
    }
}

impl BufRead for Source {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.peek(1)
    }

    fn consume(&mut self, length: usize) {
        self.start += length;
    }
}

/// Text up to a line that starts a protobuf body. No text has that, since it ends in a zero byte.
pub struct Text {
    pub source: Rc<RefCell<Source>>,
    pub starts_line: bool,
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut source = self.source.borrow_mut();
        if self.starts_line && source.peek(1)?.starts_with(b"k") && source.peek(MAGIC.len())?.starts_with(MAGIC) {
            return Ok(0);
        }
        let next = source.peek(1)?;
        let next = &next[..next.len().min(buffer.len())];
        let length = memchr::memmem::find(next, b"\nk").map_or(next.len(), |at| at + 1);
        self.starts_line = next[..length].ends_with(b"\n");
        source.read(&mut buffer[..length])
    }
}
