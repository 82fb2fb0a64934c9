//! The tokens of text that has been checked, or is valid as far as it is read.

use std::borrow::Cow;

use super::scan;

/// Yields each bracket, comma, colon, string and bare value. It ends at a malformed string.
#[derive(Clone, Copy)]
pub(crate) struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    /// The end of the last token or, after [`Self::peek`], the start of the next.
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    /// The first byte of the next token.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        self.at = scan::whitespace(self.text, self.at);
        self.text.get(self.at).copied()
    }

    /// Takes the string that [`Self::peek`] has found, decoded.
    #[inline]
    pub(crate) fn string(&mut self) -> Option<Cow<'a, str>> {
        let text;
        (text, self.at) = scan::string(self.text, self.at + 1).ok()?;
        Some(text)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let is_sign = |byte: u8| matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':');
        let (first, start) = (self.peek()?, self.at);
        self.at += 1;
        if first == b'"' {
            self.at = scan::skip_string(self.text, self.at).ok()?;
        } else if !is_sign(first) {
            self.at += self.text[self.at..].iter().take_while(|&&byte| byte > b'"' && !is_sign(byte)).count();
        }
        Some(&self.text[start..self.at])
    }
}
