//! Respacing JSON text as Go does: tokens keep their spelling.

use super::scan::{self, Depth};
use crate::fault::Fault;
use crate::{Error, Limit, Location};

/// Indentation grows with the square of the nesting, and raw JSON from protobuf is under no limit.
const DEEPEST_INDENTED: usize = 1000;

/// Checks `json` and appends it without whitespace, with Go's escapes for HTML.
pub(crate) fn append(json: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
    if super::field_set::checked_len(json, usize::MAX) == Some(json.len()) {
        out.extend_from_slice(json);
        return Ok(());
    }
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
    let mut at = 0;
    while let Some(&byte) = json.get(at) {
        at += 1;
        if byte == b'"' {
            let end = scan::skip_string(json, at)?;
            escape_html(&json[at - 1..end], out);
            at = end;
        } else if byte > b' ' {
            out.push(byte);
        }
    }
    Ok(())
}

fn escape_html(mut text: &[u8], out: &mut Vec<u8>) {
    while let [byte, rest @ ..] = text {
        match super::writer::html_escape(text) {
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
pub(crate) fn indent(json: &[u8]) -> Result<Vec<u8>, Error> {
    let mut out = Vec::with_capacity(json.len() * 2);
    let (mut at, mut depth) = (0, 0_usize);
    let new_line = |out: &mut Vec<u8>, depth: usize| {
        out.push(b'\n');
        out.resize(out.len() + 2 * depth, b' ');
    };
    while let Some(&byte) = json.get(at) {
        let end = match byte {
            b'"' => scan::skip_string(json, at + 1).unwrap_or(json.len()),
            b'{' | b'[' if json.get(at + 1) == Some(&(byte + 2)) => at + 2,
            _ => at + 1,
        };
        if let b'}' | b']' = byte {
            depth = depth.saturating_sub(1);
            new_line(&mut out, depth);
        }
        out.extend_from_slice(&json[at..end]);
        match &json[at..end] {
            b"{" | b"[" if depth == DEEPEST_INDENTED => {
                return Err(Error::Limit { limit: Limit::Depth, max: depth, location: Location::default() });
            }
            b"{" | b"[" => {
                depth += 1;
                new_line(&mut out, depth);
            }
            b"," => new_line(&mut out, depth),
            b":" => out.push(b' '),
            _ => {}
        }
        at = end;
    }
    Ok(out)
}
