//! Finding where a value ends, in text that arrives in pieces, without reading anything twice.

use super::scan;

/// Follows brackets and quotes; the decoder checks the rest.
///
/// With `STOPS_EARLY` it also ends near the place where the text ceases to be JSON, so that in a file a value that was
/// cut short does not swallow the next one. Without, a malformed event of a watch is skipped whole.
#[derive(Default)]
pub(crate) struct Framer<const STOPS_EARLY: bool> {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The last byte outside strings that was not whitespace.
    previous: Option<u8>,
}

impl<const STOPS_EARLY: bool> Framer<STOPS_EARLY> {
    /// Reads the next piece, and returns how much of it belongs to the value if the value ends there.
    pub(crate) fn feed(&mut self, piece: &[u8]) -> Option<usize> {
        let mut at = 0;
        loop {
            if self.in_string && !self.is_escaped {
                at = scan::plain_run(piece, at);
            }
            let (byte, in_string) = (*piece.get(at)?, self.in_string);
            match byte {
                b'\n' if in_string && STOPS_EARLY => return Some(at),
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' if in_string => self.is_escaped = true,
                b'"' if in_string && self.depth == 0 => return Some(at + 1),
                b'"' if in_string => self.in_string = false,
                _ if in_string => {}
                _ if STOPS_EARLY && self.cannot_go_on_with(byte) => return Some(at),
                b'"' => self.in_string = true,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' | b',' | ..=b' ' if self.in_bare_value() => return Some(at),
                b'}' | b']' if self.depth > 1 => self.depth -= 1,
                b'}' | b']' if self.depth == 1 || STOPS_EARLY => return Some(at + 1),
                _ => {}
            }
            if !in_string && byte > b' ' {
                self.previous = Some(byte);
            }
            at += 1;
        }
    }

    fn in_bare_value(&self) -> bool {
        self.depth == 0 && self.previous.is_some()
    }

    fn cannot_go_on_with(&self, byte: u8) -> bool {
        match byte {
            b'-' => self.previous == Some(b'-'),
            b'0'..=b'9' | b'a'..=b'z' | b'E' | b'+' | b'.' => false,
            _ if self.in_bare_value() => true,
            b' ' | b'\t' | b'\r' | b'\n' | b'"' | b'}' | b']' => false,
            b'{' | b'[' => !matches!(self.previous, None | Some(b':' | b',' | b'[')),
            b':' | b',' => self.depth == 0,
            _ => true,
        }
    }
}
