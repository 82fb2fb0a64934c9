//! Looking into the top level of JSON text without decoding it.

use std::borrow::Cow;
use std::ops::Range;

use super::scan::{self, Depth};

/// The members of the object, or the items of the list, that starts at some position. It ends early at bad syntax,
/// which is the decoder's to report.
pub(crate) struct Members<'a> {
    input: &'a [u8],
    /// At the bracket or the comma before the next member.
    at: usize,
    is_object: bool,
}

pub(crate) struct Member<'a> {
    /// Empty for a list's item.
    pub(crate) key: Cow<'a, str>,
    pub(crate) value: Range<usize>,
}

impl<'a> Members<'a> {
    pub(crate) fn of_object(input: &'a [u8], at: usize) -> Self {
        Self::new(input, at, b'{')
    }

    pub(crate) fn of_list(input: &'a [u8], at: usize) -> Self {
        Self::new(input, at, b'[')
    }

    fn new(input: &'a [u8], at: usize, bracket: u8) -> Self {
        let at = scan::whitespace(input, at);
        Self { input, at: if input.get(at) == Some(&bracket) { at } else { input.len() }, is_object: bracket == b'{' }
    }

    fn after(&self, byte: u8, at: usize) -> Option<usize> {
        let at = scan::whitespace(self.input, at);
        (self.input.get(at) == Some(&byte)).then_some(at + 1)
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    fn next(&mut self) -> Option<Member<'a>> {
        let mut at = std::mem::replace(&mut self.at, self.input.len()) + 1;
        let mut key = Cow::Borrowed("");
        if self.is_object {
            (key, at) = scan::string(self.input, self.after(b'"', at)?).ok()?;
            at = self.after(b':', at)?;
        }
        let start = scan::whitespace(self.input, at);
        let end = scan::skip_value(self.input, start, Depth::UNLIMITED).ok()?.end;
        self.at = self.after(b',', end).map_or(self.input.len(), |after| after - 1);
        Some(Member { key, value: start..end })
    }
}

/// The text of a value, if it is a string.
pub(crate) fn as_string(value: &[u8]) -> Option<Cow<'_, str>> {
    scan::string(value.strip_prefix(b"\"")?, 0).ok().map(|(text, _)| text)
}

/// The apiVersion and kind of the object at `at`; empty where it has none. As in Go, the keys may be in any case.
pub(crate) fn type_meta(input: &[u8], at: usize) -> (Cow<'_, str>, Cow<'_, str>) {
    let mut found = (Cow::default(), Cow::default());
    for member in Members::of_object(input, at) {
        let slot = match &member.key {
            key if key.eq_ignore_ascii_case("apiVersion") => &mut found.0,
            key if key.eq_ignore_ascii_case("kind") => &mut found.1,
            _ => continue,
        };
        *slot = as_string(&input[member.value]).unwrap_or_default();
        if !found.0.is_empty() && !found.1.is_empty() {
            break;
        }
    }
    found
}
