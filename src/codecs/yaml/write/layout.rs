//! Block layout, folding and escapes.

use std::fmt::Write;

use super::order;
use super::style::{self, Style};
use crate::syntax::{Fault, Node, float, text::lossy, text::offset_in};

const STEP: usize = 2;
/// A line is folded at the first suitable space after this column.
const WIDTH: usize = 80;
/// Longer keys take the `? ` form.
const MAX_SIMPLE_KEY_BYTES: usize = 128;

/// `root` is a part of `json`.
pub(super) fn document(json: &[u8], root: Node<'_>) -> Result<String, Fault> {
    let mut page = Page { json, out: String::with_capacity(json.len() / 2 * 3), column: 0 };
    page.value(root, if is_block(root) { 0 } else { STEP })?;
    page.start_line(0);
    Ok(page.out)
}

/// A string with no line break in its text: in double quotes if `is_quoted`, and else as plainly as it can be.
pub fn one_line(text: &str, is_quoted: bool) -> String {
    let mut page = Page { json: &[], out: String::new(), column: 0 };
    if is_quoted {
        page.double_quoted(text, None)
    } else {
        page.string(text, None)
    }
    page.out
}

/// Whether it is an object or a list that is not empty.
fn is_block(value: Node<'_>) -> bool {
    matches!(value.text, [b'{' | b'[', inside @ .., _] if !inside.trim_ascii_start().is_empty())
}

struct Page<'a> {
    json: &'a [u8],
    out: String,
    /// The characters on the current line.
    column: usize,
}

impl Page<'_> {
    /// Writes a value from the current column, with any further lines at `indent`.
    fn value(&mut self, value: Node<'_>, indent: usize) -> Result<(), Fault> {
        if !is_block(value) {
            return self.scalar(value, indent);
        }
        let mut children: Vec<_> = value.children().map(|child| (child.key, child.value)).collect();
        if value.is_object() {
            order::sort(&mut children);
        }
        for (index, (key, child)) in children.iter().enumerate() {
            if index > 0 {
                self.start_line(indent);
            }
            let child_indent = if value.is_object() { self.key(key, *child, indent) } else { self.dash(indent) };
            self.value(*child, child_indent)?;
        }
        Ok(())
    }

    fn scalar(&mut self, value: Node<'_>, indent: usize) -> Result<(), Fault> {
        match value.text {
            [b'"', ..] => self.string(&value.as_string().unwrap_or_default(), Some(indent)),
            [b'{', ..] => self.put_ascii("{}"),
            [b'[', ..] => self.put_ascii("[]"),
            b"-0" => self.put_ascii("0"),
            bare => match &*lossy(bare) {
                word @ ("true" | "false" | "null") => self.put(word),
                integer if integer.parse::<i64>().is_ok() || integer.parse::<u64>().is_ok() => self.put(integer),
                number => {
                    let too_large = || Fault::invalid("the number is too large for a 64-bit float");
                    let number = number.parse().ok().filter(|number: &f64| number.is_finite());
                    self.put(&float::yaml(number.ok_or_else(|| too_large().at(offset_in(self.json, bare)))?));
                }
            },
        }
        Ok(())
    }

    fn dash(&mut self, indent: usize) -> usize {
        self.put_ascii("- ");
        indent + STEP
    }

    /// Writes a key and moves to where its value starts. Returns the value's indentation.
    fn key(&mut self, key: &str, value: Node<'_>, indent: usize) -> usize {
        let may_break = !key.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
        if key.len() > MAX_SIMPLE_KEY_BYTES || may_break && key.contains(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])
        {
            self.put_ascii("? ");
            self.string(key, Some(indent + STEP));
            self.start_line(indent);
            self.put_ascii(": ");
            return indent + STEP;
        }
        self.string(key, None);
        if !is_block(value) {
            self.put_ascii(": ");
            return indent + STEP;
        }
        self.put_ascii(":");
        let value_indent = if value.is_list() { indent } else { indent + STEP };
        self.start_line(value_indent);
        value_indent
    }

    /// Without an `indent` for further lines, the string stays on one.
    fn string(&mut self, text: &str, indent: Option<usize>) {
        if style::is_plain_word(text) {
            return self.put_ascii(text);
        }
        match (style::choose(text), indent) {
            (Style::Plain, _) => self.folded(text, indent),
            (Style::SingleQuoted, _) => {
                self.put_ascii("'");
                self.folded(&text.replace('\'', "''"), indent);
                self.put_ascii("'");
            }
            (Style::Literal, Some(indent)) => self.literal(text, indent),
            (Style::DoubleQuoted | Style::Literal, _) => self.double_quoted(text, indent),
        }
    }

    /// Only a lone space between words can become a line break and read back the same.
    fn folded(&mut self, text: &str, indent: Option<usize>) {
        let Some(indent) = indent.filter(|_| self.column + text.len() > WIDTH) else { return self.put(text) };
        let mut previous: Option<&str> = None;
        for word in text.split(' ') {
            match previous {
                Some(previous) if self.column > WIDTH && !previous.is_empty() && !word.is_empty() => {
                    self.start_line(indent)
                }
                Some(_) => self.put_ascii(" "),
                None => {}
            }
            self.put(word);
            previous = Some(word);
        }
    }

    fn double_quoted(&mut self, text: &str, indent: Option<usize>) {
        // Go escapes every character of a string that starts with a byte order mark.
        let escape_all = text.starts_with('\u{FEFF}');
        self.put_ascii("\"");
        for (offset, c) in text.char_indices() {
            if escape_all || matches!(c, '"' | '\\' | '\n') || !style::is_written_raw(c) {
                self.escape(c);
            } else if let Some(indent) = indent
                && c == ' '
                && self.column > WIDTH
                && (1..text.len() - 1).contains(&offset)
                && !text[..offset].ends_with(' ')
            {
                self.start_line(indent);
                if text[offset + 1..].starts_with(' ') {
                    self.put_ascii("\\");
                }
            } else {
                self.out.push(c);
                self.column += 1;
            }
        }
        self.put_ascii("\"");
    }

    fn escape(&mut self, c: char) {
        let before = self.out.len();
        let mut named =
            "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{A0}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\N_LP".chars());
        // Writing to a `String` cannot fail.
        let _ = match (named.find(|&(raw, _)| raw == c), u32::from(c)) {
            (Some((_, name)), _) => write!(self.out, "\\{name}"),
            (None, code @ ..=0xFF) => write!(self.out, "\\x{code:02X}"),
            (None, code @ ..=0xFFFF) => write!(self.out, "\\u{code:04X}"),
            (None, code) => write!(self.out, "\\U{code:08X}"),
        };
        self.column += self.out.len() - before;
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.put(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
        if !text.ends_with('\n') {
            self.put_ascii("-");
        } else if text == "\n" || text.ends_with("\n\n") {
            self.put_ascii("+");
        }
        for line in text.split('\n') {
            self.out.push('\n');
            self.column = 0;
            if !line.is_empty() {
                self.start_line(indent);
                self.put(line);
            }
        }
    }

    /// Ends the current line unless it is empty, as it is after a literal's last newline, and indents the next.
    fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.out.push('\n');
        }
        // Copies of a fixed size need no call.
        let end = self.out.len() + indent;
        while self.out.len() < end {
            self.out.push_str("                ");
        }
        self.out.truncate(end);
        self.column = indent;
    }

    #[inline(always)]
    fn put_ascii(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.len();
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.chars().count();
    }
}
