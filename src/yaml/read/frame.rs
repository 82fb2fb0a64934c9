//! Finding where a JSON value ends, in text that arrives in pieces.

/// Follows brackets and quotes. It checks just enough syntax to stop near the place where the text ceases to be JSON,
/// so that a value that was cut short does not swallow the next one.
#[derive(Default)]
pub(super) struct Framer {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The last byte outside strings that was not whitespace.
    previous: Option<u8>,
}

impl Framer {
    /// Reads the next piece, and returns how much of it belongs to the value if the value ends there.
    pub fn feed(&mut self, piece: &[u8]) -> Option<usize> {
        for (offset, &byte) in piece.iter().enumerate() {
            if self.in_string {
                match byte {
                    b'\n' => return Some(offset),
                    _ if self.escaped => self.escaped = false,
                    b'\\' => self.escaped = true,
                    b'"' if self.depth == 0 => return Some(offset + 1),
                    b'"' => self.in_string = false,
                    _ => {}
                }
                continue;
            }
            let in_bare_value = self.depth == 0 && self.previous.is_some();
            match byte {
                b'-' if self.previous == Some(b'-') => return Some(offset),
                b'0'..=b'9' | b'a'..=b'z' | b'E' | b'+' | b'-' | b'.' => {}
                _ if in_bare_value => return Some(offset),
                b' ' | b'\t' | b'\r' | b'\n' => continue,
                b'"' => self.in_string = true,
                b'{' | b'[' if matches!(self.previous, None | Some(b':' | b',' | b'[')) => self.depth += 1,
                b'}' | b']' if self.depth <= 1 => return Some(offset + 1),
                b'}' | b']' => self.depth -= 1,
                b':' | b',' if self.depth > 0 => {}
                _ => return Some(offset),
            }
            self.previous = Some(byte);
        }
        None
    }
}
