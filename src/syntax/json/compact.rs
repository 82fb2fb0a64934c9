//! Respacing JSON text as Go does: tokens keep their spelling.

use super::scan::{self, Depth};
use super::tokens::Tokens;
use crate::syntax::{Fault, Limit};

/// Indentation grows with the square of the nesting, and raw JSON from protobuf is under no limit.
const DEEPEST_INDENTED: usize = 1000;

/// Checks `json` and appends it without whitespace, with Go's escapes for HTML.
pub(crate) fn append(json: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
    let skipped = scan::skip_any_value(json, 0, Depth::UNLIMITED)?;
    scan::end(json, skipped.end)?;
    let json = &json[..skipped.end];
    // A fold has no early exit, so it is vectorised.
    let may_need_escapes =
        json.iter().fold(false, |any, &byte| any | (byte | 2 == b'>') | (byte == b'&') | (byte == 0xe2));
    if !skipped.has_whitespace && !may_need_escapes {
        out.extend_from_slice(json);
        return Ok(());
    }
    Tokens::new(json).for_each(|token| escape_html(token, out));
    Ok(())
}

/// Whether it starts with a valid value that has no number, and nests at most `max_depth` deep.
pub(crate) fn is_without_numbers(json: &[u8], max_depth: usize) -> bool {
    scan::skip_any_value(json, 0, Depth::up_to(max_depth)).is_ok()
        && !Tokens::new(json).any(|token| matches!(token, [b'-' | b'0'..=b'9', ..]))
}

/// The escape for the start of `text`, and how many bytes it replaces, if Go would not put it in HTML.
pub(crate) fn html_escape(text: &[u8]) -> Option<(&'static [u8; 6], usize)> {
    match text {
        [b'<', ..] => Some((b"\\u003c", 1)),
        [b'>', ..] => Some((b"\\u003e", 1)),
        [b'&', ..] => Some((b"\\u0026", 1)),
        [0xe2, 0x80, 0xa8, ..] => Some((b"\\u2028", 3)),
        [0xe2, 0x80, 0xa9, ..] => Some((b"\\u2029", 3)),
        _ => None,
    }
}

fn escape_html(mut text: &[u8], out: &mut Vec<u8>) {
    while let [byte, rest @ ..] = text {
        match html_escape(text) {
            Some((escape, len)) => {
                out.extend_from_slice(escape);
                text = &text[len..];
            }
            None => {
                out.push(*byte);
                text = rest;
            }
        }
    }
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
