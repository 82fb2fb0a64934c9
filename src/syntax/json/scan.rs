//! JSON's tokens. Each function takes the whole input and a position, and returns the position after what it read.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::runs::copy_between_stops;
use super::window::{WINDOW, first_stop, is_string_stop};
use crate::syntax::{Fault, Limit, text::lossy};

/// The first quote, backslash or control character from `at`, or the end of the input.
#[inline(always)]
pub(crate) fn plain_run(input: &[u8], mut at: usize) -> usize {
    while let Some(window) = input.get(at..at + WINDOW).and_then(<[u8]>::first_chunk) {
        let plain = first_stop::<false>(window);
        if plain < WINDOW {
            return at + plain;
        }
        at += WINDOW;
    }
    while input.get(at).is_some_and(|&byte| !is_string_stop(byte)) {
        at += 1;
    }
    at
}

#[inline(always)]
pub(crate) fn whitespace(input: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\t' | b'\r') = input.get(at) {
        at += 1;
    }
    at
}

#[cold]
pub(crate) fn expected(what: &str, input: &[u8], at: usize) -> Fault {
    let message = match input.get(at..) {
        None | Some([]) => format!("the JSON ends where {what} was expected"),
        Some([b'{', b'{', ..]) => return template(at),
        Some([b'{', ..]) if at > 0 && input[at - 1] == b'{' => return template(at - 1),
        Some([b'/', b'/' | b'*', ..] | [b'#', ..]) => format!("expected {what}; JSON has no comments"),
        Some([b'\'', ..]) => format!("expected {what}; JSON strings take double quotes"),
        Some([b'}' | b']', ..]) if input[..at].trim_ascii_end().ends_with(b",") => "remove the trailing comma".into(),
        _ => format!("expected {what}"),
    };
    Fault::syntax(&message, at.min(input.len()))
}

fn template(at: usize) -> Fault {
    Fault::syntax("this looks like an unrendered `{{ }}` template; render it first", at)
}

/// Passes over a string; `at` is just after its opening quote.
#[inline(always)]
pub(crate) fn skip_string(input: &[u8], mut at: usize) -> Result<usize, Fault> {
    loop {
        at = plain_run(input, at);
        match input.get(at) {
            Some(b'"') => return Ok(at + 1),
            _ if short_escape(input, at).is_some() => at += 2,
            _ => at = escape(input, at)?.1,
        }
    }
}

/// Decodes a string onto `out`; `at` is inside it.
pub(crate) fn unescape(input: &[u8], at: usize, out: &mut Vec<u8>) -> Result<usize, Fault> {
    let end = copy_between_stops::<false, _>(input, at, out, |stop, out| {
        if let Some(byte) = short_escape(input, stop) {
            out.push(byte);
            return ControlFlow::Continue(stop + 2);
        }
        if input[stop] == b'"' {
            return ControlFlow::Break(Ok(stop + 1));
        }
        match escape(input, stop) {
            Ok((character, end)) => {
                out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                ControlFlow::Continue(end)
            }
            Err(fault) => ControlFlow::Break(Err(fault)),
        }
    });
    end.unwrap_or_else(|| Err(expected("a closing quote", input, input.len())))
}

/// The escapes of two bytes: the letter, and what it stands for.
pub(crate) const SHORT_ESCAPES: [(u8, u8); 7] =
    [(b'"', b'"'), (b'\\', b'\\'), (b'n', b'\n'), (b't', b'\t'), (b'r', b'\r'), (b'b', 0x08), (b'f', 0x0c)];

/// A table needs no branch, which text with many escapes would mispredict.
#[inline(always)]
fn short_escape(input: &[u8], at: usize) -> Option<u8> {
    static MEANINGS: [u8; 256] = {
        let (mut table, mut at) = ([0; 256], 0);
        while at < SHORT_ESCAPES.len() {
            table[SHORT_ESCAPES[at].0 as usize] = SHORT_ESCAPES[at].1;
            at += 1;
        }
        table[b'/' as usize] = b'/';
        table
    };
    let [b'\\', letter] = *input.get(at..)?.first_chunk()? else { return None };
    Some(MEANINGS[usize::from(letter)]).filter(|byte| *byte != 0)
}

/// Reads a string; `at` is just after its opening quote.
pub(crate) fn string(input: &[u8], at: usize) -> Result<(Cow<'_, str>, usize), Fault> {
    let stop = plain_run(input, at);
    if input.get(stop) == Some(&b'"') {
        return Ok((lossy(&input[at..stop]), stop + 1));
    }
    let mut decoded = Vec::new();
    let end = unescape(input, at, &mut decoded)?;
    Ok((Cow::Owned(lossy(&decoded).into_owned()), end))
}

/// Reads the escape at `at`, where anything else is an error.
pub(crate) fn escape(input: &[u8], at: usize) -> Result<(char, usize), Fault> {
    if let Some(byte) = short_escape(input, at) {
        return Ok((byte.into(), at + 2));
    }
    match input.get(at..) {
        Some([b'\\', b'u', ..]) => unicode_escape(input, at),
        Some([b'\\', _, ..]) => Err(Fault::syntax("this escape does not exist in JSON", at)),
        None | Some([] | [b'\\']) => Err(expected("a closing quote", input, input.len())),
        Some(_) => Err(Fault::syntax("a line break or control character in a string must be escaped", at)),
    }
}

/// A lone surrogate becomes U+FFFD, as in Go.
fn unicode_escape(input: &[u8], at: usize) -> Result<(char, usize), Fault> {
    let unit = |at: usize| {
        let digits = input.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
    };
    let first = unit(at).ok_or_else(|| Fault::syntax("`\\u` takes four hex digits", at))?;
    let (code, end) = match first {
        0xd800..0xdc00 => match unit(at + 6) {
            Some(second @ 0xdc00..0xe000) => (0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00), at + 12),
            _ => (first, at + 6),
        },
        _ => (first, at + 6),
    };
    Ok((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), end))
}

/// Reads a number that is nothing but a few digits. `None` says nothing about the input.
#[inline]
pub(crate) fn small_integer(input: &[u8], start: usize) -> Option<(u64, usize)> {
    const MOST_DIGITS: usize = 18;
    let (mut value, mut at) = (0, start);
    loop {
        match *input.get(at)? {
            digit @ b'0'..=b'9' if at == start || (value != 0 && at - start < MOST_DIGITS) => {
                value = value * 10 + u64::from(digit - b'0');
            }
            b'0'..=b'9' | b'.' | b'e' | b'E' => return None,
            _ => return (at > start).then_some((value, at)),
        }
        at += 1;
    }
}

/// Passes over a number, and says whether it is written as an integer.
#[inline]
pub(crate) fn number(input: &[u8], start: usize) -> Result<(usize, bool), Fault> {
    let digits = |from: usize| {
        let count = input[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if count == 0 { Err(expected("a digit", input, from)) } else { Ok(from + count) }
    };
    let first = start + usize::from(input.get(start) == Some(&b'-'));
    let integer_end = digits(first)?;
    if input[first] == b'0' && integer_end > first + 1 {
        return Err(Fault::syntax("a JSON number cannot have a leading zero", start));
    }
    let mut at = integer_end;
    if input.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    if let Some(b'e' | b'E') = input.get(at) {
        at = digits(at + 1 + usize::from(matches!(input.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok((at, at == integer_end))
}

#[inline(always)]
pub(crate) fn word(input: &[u8], at: usize, word: &[u8]) -> Result<usize, Fault> {
    if input[at..].starts_with(word) { Ok(at + word.len()) } else { Err(expected("a value", input, at)) }
}

/// How much deeper a value may nest, and the limit to name when it nests deeper.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    pub(crate) left: usize,
    pub(crate) max: usize,
}

impl Depth {
    pub(crate) const UNLIMITED: Self = Self::up_to(usize::MAX);

    pub(crate) const fn up_to(max: usize) -> Self {
        Self { left: max, max }
    }

    #[cold]
    pub(crate) fn exceeded(self, at: usize) -> Fault {
        Fault::limit(Limit::Depth, self.max).at(at)
    }
}

/// Which of the open containers are objects, a bit each.
#[derive(Default)]
struct Nest {
    depth: usize,
    innermost: u64,
    outer: Vec<u64>,
}

impl Nest {
    #[inline(always)]
    fn push(&mut self, is_object: bool) {
        if self.depth % 64 == 63 {
            self.outer.push(self.innermost);
        }
        self.depth += 1;
        self.innermost = self.innermost << 1 | u64::from(is_object);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.depth -= 1;
        self.innermost = if self.depth % 64 == 63 { self.outer.pop().unwrap_or(0) } else { self.innermost >> 1 };
    }
}

/// The outcome of [`skip_value`].
pub(crate) struct Skipped {
    pub(crate) end: usize,
    pub(crate) has_whitespace: bool,
}

/// Checks and passes over any value, without recursion.
#[inline]
pub(crate) fn skip_value(input: &[u8], at: usize, depth: Depth) -> Result<Skipped, Fault> {
    match input.get(at..).and_then(|value| super::field_set::checked_len(value, depth.left)) {
        Some(len) => Ok(Skipped { end: at + len, has_whitespace: false }),
        None => skip_any_value(input, at, depth),
    }
}

pub(super) fn skip_any_value(input: &[u8], mut at: usize, depth: Depth) -> Result<Skipped, Fault> {
    let (mut nest, mut has_whitespace) = (Nest::default(), false);
    let mut peek = |at: &mut usize| match input.get(*at) {
        Some(&byte) if byte > b' ' => byte,
        _ => {
            has_whitespace = true;
            *at = whitespace(input, *at);
            input.get(*at).copied().unwrap_or(0)
        }
    };
    loop {
        if nest.innermost & 1 == 1 {
            if peek(&mut at) != b'"' {
                return Err(expected("a quoted key", input, at));
            }
            at = skip_string(input, at + 1)?;
            // managedFields consist of little else.
            if input.get(at..at + 4) == Some(b":{},") && nest.depth < depth.left {
                at += 4;
                continue;
            }
            if peek(&mut at) != b':' {
                return Err(expected("`:`", input, at));
            }
            at += 1;
        }
        match peek(&mut at) {
            open @ (b'{' | b'[') => {
                if nest.depth >= depth.left {
                    return Err(depth.exceeded(at));
                }
                at += 1;
                // In ASCII each closing bracket is two after its opening one.
                if peek(&mut at) != open + 2 {
                    nest.push(open == b'{');
                    continue;
                }
                at += 1;
            }
            b'"' => at = skip_string(input, at + 1)?,
            b'-' | b'0'..=b'9' => at = number(input, at)?.0,
            b't' => at = word(input, at, b"true")?,
            b'f' => at = word(input, at, b"false")?,
            b'n' => at = word(input, at, b"null")?,
            _ => return Err(expected("a value", input, at)),
        }
        loop {
            if nest.depth == 0 {
                return Ok(Skipped { end: at, has_whitespace });
            }
            match (peek(&mut at), nest.innermost & 1 == 1) {
                (b',', _) => break at += 1,
                (b'}', true) | (b']', false) => nest.pop(),
                (_, true) => return Err(expected("`,` or `}`", input, at)),
                (_, false) => return Err(expected("`,` or `]`", input, at)),
            }
            at += 1;
        }
    }
}

/// Fails unless only whitespace follows.
pub(crate) fn end(input: &[u8], at: usize) -> Result<(), Fault> {
    match whitespace(input, at) {
        at if at < input.len() => Err(Fault::syntax("there is more text after the JSON value", at)),
        _ => Ok(()),
    }
}

/// Checks that the input is one value, and returns it without the space or the byte order mark around it.
pub(crate) fn check(input: &[u8], max_depth: usize) -> Result<&[u8], Fault> {
    let start = whitespace(input, input.len() - super::without_bom(input).len());
    let value_end = skip_value(input, start, Depth::up_to(max_depth))?.end;
    end(input, value_end).map(|()| &input[start..value_end])
}
