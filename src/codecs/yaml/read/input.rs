//! A window of decoded text over a reader.

use std::io::{self, BufRead};

use crate::syntax::text::{advance, from_utf8};

/// A slice hands out all of itself at once; taking it in pieces keeps the window small.
const PIECE_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Unknown,
    Utf8,
    Utf16(bool),
}

pub(super) struct Input<R> {
    reader: R,
    encoding: Encoding,
    /// The bytes of a character or a byte order mark that is not yet complete.
    pub undecoded: Vec<u8>,
    window: String,
    consumed: usize,
    ended: bool,
    /// The line and column of the first pending character.
    pub place: (usize, usize),
    /// Its offset in the text as UTF-8, after any byte order mark.
    pub offset: usize,
    /// Whether any malformed bytes have become U+FFFD so far.
    pub has_replaced: bool,
}

impl<R: BufRead> Input<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            encoding: Encoding::Unknown,
            undecoded: Vec::new(),
            window: String::new(),
            consumed: 0,
            ended: false,
            place: (1, 1),
            offset: 0,
            has_replaced: false,
        }
    }

    /// The text that has been read and not consumed.
    pub fn pending(&self) -> &str {
        &self.window[self.consumed..]
    }

    pub fn consume(&mut self, bytes: usize) {
        self.place = advance(self.place, &self.pending().as_bytes()[..bytes]);
        self.consumed += bytes;
        self.offset += bytes;
    }

    /// Consumes and returns text. A long one takes the window along, so that it is never held twice.
    pub fn take(&mut self, bytes: usize) -> String {
        let start = self.consumed;
        self.consume(bytes);
        if bytes < 64 * PIECE_BYTES {
            return self.window[start..self.consumed].to_owned();
        }
        let rest = self.window.split_off(std::mem::take(&mut self.consumed));
        let mut text = std::mem::replace(&mut self.window, rest);
        text.drain(..start);
        text
    }

    /// Adds to the pending text, or returns false at the end of the input.
    pub fn fill(&mut self) -> io::Result<bool> {
        if self.consumed > self.window.len() / 2 {
            self.window.drain(..self.consumed);
            self.consumed = 0;
        }
        let before = self.window.len();
        while self.window.len() == before && !self.ended {
            let piece = match self.reader.fill_buf() {
                Ok(available) => &available[..available.len().min(PIECE_BYTES)],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            let length = piece.len();
            self.undecoded.extend_from_slice(piece);
            self.reader.consume(length);
            self.ended = length == 0;
            self.decode();
        }
        Ok(self.window.len() > before)
    }

    /// The pending text, with at least `bytes` of it unless the input ends first.
    pub fn peek(&mut self, bytes: usize) -> io::Result<&str> {
        while self.pending().len() < bytes && self.fill()? {}
        Ok(self.pending())
    }

    /// Consumes up to the first character that `stop` accepts, and returns that character.
    pub fn skip_until(&mut self, stop: impl Fn(char) -> bool) -> io::Result<Option<char>> {
        loop {
            if let Some((offset, found)) = self.pending().char_indices().find(|&(_, c)| stop(c)) {
                self.consume(offset);
                return Ok(Some(found));
            }
            self.consume(self.pending().len());
            if !self.fill()? {
                return Ok(None);
            }
        }
    }

    /// Consumes the rest of the line, however long, with its newline.
    pub fn skip_line(&mut self) -> io::Result<()> {
        if self.skip_until(|c| c == '\n')?.is_some() {
            self.consume(1);
        }
        Ok(())
    }

    fn decode(&mut self) {
        if self.encoding == Encoding::Unknown {
            let mark_length;
            (self.encoding, mark_length) = match self.undecoded[..] {
                [0xFF, 0xFE, ..] => (Encoding::Utf16(false), 2),
                [0xFE, 0xFF, ..] => (Encoding::Utf16(true), 2),
                [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8, 3),
                [0xFF] | [0xFE] | [0xEF] | [0xEF, 0xBB] if !self.ended => return,
                _ => (Encoding::Utf8, 0),
            };
            self.undecoded.drain(..mark_length);
        }
        let replacement = || {
            self.has_replaced = true;
            char::REPLACEMENT_CHARACTER
        };
        let (bytes, out) = (&self.undecoded, &mut self.window);
        let decoded = match self.encoding {
            Encoding::Utf16(big_endian) => decode_utf16(bytes, big_endian, self.ended, out, replacement),
            _ => decode_utf8(bytes, self.ended, out, replacement),
        };
        self.undecoded.drain(..decoded);
    }
}

/// Appends the complete characters of `bytes`, with U+FFFD for malformed ones, and returns how many bytes they took.
fn decode_utf8(bytes: &[u8], ended: bool, out: &mut String, mut replacement: impl FnMut() -> char) -> usize {
    if let Some(text) = from_utf8(bytes) {
        out.push_str(text);
        return bytes.len();
    }
    let mut decoded = 0;
    for chunk in bytes.utf8_chunks() {
        out.push_str(chunk.valid());
        decoded += chunk.valid().len();
        let may_continue = !ended && decoded + chunk.invalid().len() == bytes.len();
        if !chunk.invalid().is_empty() && !may_continue {
            out.push(replacement());
            decoded += chunk.invalid().len();
        }
    }
    decoded
}

fn decode_utf16(
    bytes: &[u8],
    big_endian: bool,
    ended: bool,
    out: &mut String,
    mut replacement: impl FnMut() -> char,
) -> usize {
    let unit = |&pair: &[u8; 2]| if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
    let (mut pairs, odd) = bytes.as_chunks::<2>();
    if let [complete @ .., last] = pairs
        && !ended
        && (0xD800..0xDC00).contains(&unit(last))
    {
        pairs = complete;
    }
    out.extend(char::decode_utf16(pairs.iter().map(unit)).map(|c| c.unwrap_or_else(|_| replacement())));
    if ended && !odd.is_empty() {
        out.push(replacement());
        return bytes.len();
    }
    2 * pairs.len()
}
