//! Respacing JSON text as Go does: tokens keep their spelling.

use std::convert::Infallible;
use std::io::Write;
use std::ops::ControlFlow;

use super::runs::copy_between_stops;
use super::scan::{self, Depth, SHORT_ESCAPES};
use super::skim;
use super::tokens::Tokens;
use super::window::{WINDOW, matches};
use crate::syntax::{Fault, Limit};

/// Indentation grows with the square of the nesting, and raw JSON from protobuf is under no limit.
const DEEPEST_INDENTED: usize = 1000;

/// Checks `json` and appends it without whitespace, with Go's escapes for HTML.
pub(crate) fn append(json: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
    let skipped = scan::skip_any_value(json, 0, Depth::UNLIMITED)?;
    scan::end(json, skipped.end)?;
    append_tokens(&json[..skipped.end], skipped.has_whitespace, out);
    Ok(())
}

/// [`append`], for text that is known to be valid.
pub(crate) fn append_valid(json: &[u8], out: &mut Vec<u8>) {
    append_tokens(json, skim::has_whitespace(json), out);
}

fn append_tokens(json: &[u8], has_whitespace: bool, out: &mut Vec<u8>) {
    // With room for the comma that a writer adds, which would otherwise move it all.
    out.reserve(json.len() + 1);
    if has_whitespace {
        Tokens::new(json).for_each(|token| escape_html(token, out));
    } else {
        escape_html(json, out);
    }
}

/// Whether it starts with a valid value that has no number, and nests at most `max_depth` deep.
pub(crate) fn is_without_numbers(json: &[u8], max_depth: usize) -> bool {
    scan::skip_any_value(json, 0, Depth::up_to(max_depth)).is_ok()
        && !Tokens::new(json).any(|token| matches!(token, [b'-' | b'0'..=b'9', ..]))
}

/// The escape for the start of `text`, and how many bytes it replaces, if Go would not put it in HTML.
fn html_escape(text: &[u8]) -> Option<(&'static [u8; 6], usize)> {
    match text {
        [b'<', ..] => Some((b"\\u003c", 1)),
        [b'>', ..] => Some((b"\\u003e", 1)),
        [b'&', ..] => Some((b"\\u0026", 1)),
        [0xe2, 0x80, 0xa8, ..] => Some((b"\\u2028", 3)),
        [0xe2, 0x80, 0xa9, ..] => Some((b"\\u2029", 3)),
        _ => None,
    }
}

fn escape_html(text: &[u8], out: &mut Vec<u8>) {
    let suspects = |window: &[u8; WINDOW]| {
        matches(window, b'>', b'>' ^ b'<') | matches(window, b'&', 0) | matches(window, 0xe2, 0)
    };
    let mut copied = 0;
    for (number, chunk) in text.chunks(WINDOW).enumerate() {
        let mut marks = chunk.first_chunk().map_or((1 << chunk.len().min(WINDOW - 1)) - 1, suspects);
        while marks != 0 {
            let at = number * WINDOW + marks.trailing_zeros() as usize;
            marks &= marks - 1;
            if let Some((escape, len)) = html_escape(&text[at..]) {
                out.extend_from_slice(&text[copied..at]);
                out.extend_from_slice(escape);
                copied = at + len;
            }
        }
    }
    out.extend_from_slice(&text[copied..]);
}

/// Appends the contents of a string, with Go's escapes.
#[inline(never)]
pub(crate) fn append_escaped(text: &[u8], out: &mut Vec<u8>) {
    static LETTERS: [u8; 256] = {
        let (mut table, mut at) = ([0; 256], 0);
        while at < SHORT_ESCAPES.len() {
            table[SHORT_ESCAPES[at].1 as usize] = SHORT_ESCAPES[at].0;
            at += 1;
        }
        table
    };
    copy_between_stops::<true, Infallible>(text, 0, out, |stop, out| {
        let (byte, mut len) = (text[stop], 1);
        if let letter @ 1.. = LETTERS[usize::from(byte)] {
            out.extend_from_slice(&[b'\\', letter]);
        } else if let Some((escape, replaced)) = html_escape(&text[stop..]) {
            out.extend_from_slice(escape);
            len = replaced;
        } else if byte < 0x20 {
            _ = write!(out, "\\u{byte:04x}");
        } else {
            out.push(byte);
        }
        ControlFlow::Continue(stop + len)
    });
}

/// Indents compact, valid JSON by two spaces.
pub(crate) fn indent(json: &[u8]) -> Result<Vec<u8>, Fault> {
    let (mut tokens, mut out, mut depth) = (Tokens::new(json), Vec::with_capacity(json.len() * 2), 0_usize);
    let new_line = |out: &mut Vec<u8>, depth: usize| {
        out.push(b'\n');
        out.resize(out.len() + 2 * depth, b' ');
    };
    while let Some(token) = tokens.next() {
        if let b"}" | b"]" = token {
            depth = depth.saturating_sub(1);
            new_line(&mut out, depth);
        }
        out.extend_from_slice(token);
        match token {
            b"{" | b"[" if matches!(tokens.peek(), Some(b'}' | b']')) => out.extend(tokens.next().unwrap_or_default()),
            b"{" | b"[" if depth == DEEPEST_INDENTED => return Err(Fault::limit(Limit::Depth, depth)),
            b"{" | b"[" => {
                depth += 1;
                new_line(&mut out, depth);
            }
            b"," => new_line(&mut out, depth),
            b":" => out.push(b' '),
            _ => {}
        }
    }
    Ok(out)
}
