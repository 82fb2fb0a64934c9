//! Rewriting what go-yaml reads and a YAML 1.2 parser would refuse or misread. Each character becomes exactly one.

use std::borrow::Cow;

use super::advice;
use crate::syntax::Fault;

/// The characters that can be hidden: the `-` of `[-f, -]`, the `:` of `[a:, b]` and the backslash of `"\'"`.
const HIDDEN: [char; 3] = ['-', ':', '\\'];

/// How a text was rewritten.
#[derive(Default)]
pub(super) struct StandIns {
    /// What stands for each of [`HIDDEN`]. Values are restored after parsing, so the context need not be known before.
    characters: Option<[char; 3]>,
    /// Each U+2028 and U+2029 that became `\n`, with its place in characters.
    pub separators: Vec<(usize, char)>,
}

const NEEDS_A_LOOK: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(byte as u8, 0..=8 | 11..=31 | b',' | b']' | b'}' | b'\'' | 0x7F | 0xC2 | 0xE2 | 0xEF);
        byte += 1;
    }
    table
};

impl StandIns {
    /// Also refuses the characters that go-yaml allows nowhere, not even in a comment.
    pub fn apply(text: &str) -> Result<(Cow<'_, str>, Self), Fault> {
        let bytes = text.as_bytes();
        let mut changes = Vec::new();
        for (offset, _) in bytes.iter().enumerate().filter(|&(_, &byte)| NEEDS_A_LOOK[usize::from(byte)]) {
            let (before, after) = bytes.split_at(offset);
            match (before, after) {
                ([key @ .., b':'], [b',' | b']' | b'}', ..]) if matches!(key.trim_ascii_end(), [.., b'"' | b'\'']) => {}
                ([.., b'-' | b':'], [b',' | b']' | b'}', ..]) => changes.push(offset - 1),
                (_, [b'\'', ..]) if before.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 => {
                    changes.push(offset - 1);
                }
                (_, [b'\r', b'\n', ..]) => {}
                (_, [b'\r', ..] | [0xC2, 0x85, ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..]) => changes.push(offset),
                (_, [..=31 | 0x7F, ..] | [0xC2, ..=0x9F, ..] | [0xEF, 0xBF, 0xBE | 0xBF, ..]) => {
                    return Err(Fault::syntax(advice::CONTROL_CHARACTER, text[..offset].chars().count()));
                }
                _ => {}
            }
        }
        if changes.is_empty() {
            return Ok((text.into(), Self::default()));
        }

        let mut stand_ins = Self { characters: unused_characters(text), separators: Vec::new() };
        let mut changes = changes.into_iter().peekable();
        let mut rewritten = String::with_capacity(text.len());
        for (at, (offset, c)) in text.char_indices().enumerate() {
            let changed = changes.next_if_eq(&offset).is_some();
            rewritten.push(if changed { stand_ins.hide(c, at) } else { c });
        }
        Ok((rewritten.into(), stand_ins))
    }

    fn hide(&mut self, c: char, at: usize) -> char {
        if let Some(index) = HIDDEN.iter().position(|&hidden| hidden == c) {
            return self.characters.map_or(c, |stand_ins| stand_ins[index]);
        }
        if matches!(c, '\u{2028}' | '\u{2029}') {
            self.separators.push((at, c));
        }
        '\n'
    }

    /// Puts the hidden characters back into a value.
    pub fn reveal<'a>(&self, value: Cow<'a, str>, has_escapes: bool) -> Cow<'a, str> {
        let Some(stand_ins) = self.characters.filter(|stand_ins| !value.is_ascii() && value.contains(*stand_ins))
        else {
            return value;
        };
        let reveal = |c| match stand_ins.iter().position(|&stand_in| stand_in == c) {
            Some(index) => Some(HIDDEN[index]).filter(|&hidden| !(has_escapes && hidden == '\\')),
            None => Some(c),
        };
        value.chars().filter_map(reveal).collect()
    }
}

/// Three private-use characters that the text has neither raw nor as an escape.
fn unused_characters(text: &str) -> Option<[char; 3]> {
    let private_use = '\u{F0000}'..='\u{10FFFD}';
    let escaped = text.split("\\U").filter_map(|rest| char::from_u32(u32::from_str_radix(rest.get(..8)?, 16).ok()?));
    let used: std::collections::BTreeSet<char> =
        text.chars().chain(escaped).filter(|c| private_use.contains(c)).collect();
    let mut unused = private_use.filter(|c| !used.contains(c));
    Some([unused.next()?, unused.next()?, unused.next()?])
}
