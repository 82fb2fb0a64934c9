//! Turns offsets in JSON text into paths, lines and columns, and finds duplicate keys.

use std::borrow::Cow;
use std::collections::HashMap;

use super::scan;
use crate::error::Place;
use crate::{Location, path};

enum Frame<'a> {
    Object { key: Option<Cow<'a, str>>, expects_key: bool },
    List { index: usize },
}

/// Follows the structure of text that is valid as far as it is walked.
struct Walker<'a> {
    input: &'a [u8],
    at: usize,
    frames: Vec<Frame<'a>>,
}

enum Token {
    Key,
    ObjectStart,
    ObjectEnd,
    Other,
}

impl<'a> Walker<'a> {
    fn new(input: &'a [u8]) -> Self {
        Self { input, at: 0, frames: Vec::new() }
    }

    fn step(&mut self) -> Option<Token> {
        let byte = *self.input.get(self.at)?;
        self.at += 1;
        match (byte, self.frames.last_mut()) {
            (b'"', Some(Frame::Object { key, expects_key: expects_key @ true })) => {
                let (text, end) = scan::string(self.input, self.at).ok()?;
                (*key, *expects_key, self.at) = (Some(text), false, end);
                return Some(Token::Key);
            }
            (b'"', _) => self.at = scan::skip_string(self.input, self.at).ok()?,
            (b',', Some(Frame::Object { key, expects_key })) => (*key, *expects_key) = (None, true),
            (b',', Some(Frame::List { index })) => *index += 1,
            (b'{', _) => {
                self.frames.push(Frame::Object { key: None, expects_key: true });
                return Some(Token::ObjectStart);
            }
            (b'[', _) => self.frames.push(Frame::List { index: 0 }),
            (b'}', _) => return self.frames.pop().map(|_| Token::ObjectEnd),
            (b']', _) => _ = self.frames.pop(),
            _ => {}
        }
        Some(Token::Other)
    }

    /// The path of the key or value at `offset`, which must not be behind the last one asked for.
    fn path_at(&mut self, offset: usize) -> String {
        while (self.at < offset || (self.at == offset && self.input.get(offset) == Some(&b'"')))
            && self.step().is_some()
        {}
        let mut here = String::new();
        for frame in &self.frames {
            match frame {
                Frame::Object { key: Some(key), .. } => path::push_key(&mut here, key),
                Frame::Object { key: None, .. } => {}
                Frame::List { index } => path::push_index(&mut here, *index),
            }
        }
        here
    }
}

pub(crate) fn path_at(input: &[u8], offset: usize) -> String {
    Walker::new(input).path_at(offset)
}

/// Finds the locations of offsets that come in ascending order, in one pass.
pub(crate) struct Locator<'a> {
    walker: Walker<'a>,
    counted_to: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(input: &'a [u8]) -> Self {
        let counted_to = if input.starts_with(super::BOM) { super::BOM.len() } else { 0 };
        Self { walker: Walker::new(input), counted_to, line: 1, column: 1 }
    }

    pub(crate) fn locate(&mut self, offset: usize) -> Location {
        for &byte in self.walker.input.get(self.counted_to..offset).unwrap_or_default() {
            match byte {
                b'\n' => (self.line, self.column) = (self.line + 1, 1),
                0x80..0xc0 => {}
                _ => self.column += 1,
            }
        }
        self.counted_to = self.counted_to.max(offset);
        let (path, line_and_column) = (self.walker.path_at(offset), Some((self.line, self.column)));
        Place { path, offset: Some(offset), document: None, line_and_column }.into()
    }
}

pub(crate) fn first_offsets_of_keys(input: &[u8]) -> HashMap<Cow<'_, str>, usize> {
    let (mut walker, mut offsets) = (Walker::new(input), HashMap::new());
    loop {
        let start = walker.at;
        match (walker.step(), walker.frames.last()) {
            (None, _) => return offsets,
            (Some(Token::Key), Some(Frame::Object { key: Some(key), .. })) => {
                _ = offsets.entry(key.clone()).or_insert(start)
            }
            _ => {}
        }
    }
}

/// A key that its object has already had.
pub(crate) struct Repeat {
    pub(crate) offset: usize,
    /// The member that last had the key, with its comma.
    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    pub(crate) earlier: std::ops::Range<usize>,
}

pub(crate) fn repeated_keys(input: &[u8]) -> Vec<Repeat> {
    let (mut walker, mut keys, mut firsts, mut repeats) = (Walker::new(input), Vec::new(), Vec::new(), Vec::new());
    loop {
        let start = walker.at;
        match (walker.step(), walker.frames.last()) {
            (None, _) => break,
            (Some(Token::ObjectStart), _) => firsts.push(keys.len()),
            (Some(Token::Key), Some(Frame::Object { key: Some(key), .. })) => {
                if let Some((_, _, end)) = keys[firsts.last().copied().unwrap_or(0)..].last_mut() {
                    *end = start;
                }
                keys.push((key.clone(), start, start));
            }
            (Some(Token::ObjectEnd), _) => {
                let first = firsts.pop().unwrap_or(0);
                keys[first..].sort_unstable();
                let pairs = keys[first..].windows(2).filter(|pair| pair[0].0 == pair[1].0);
                repeats.extend(pairs.map(|pair| Repeat { offset: pair[1].1, earlier: pair[0].1..pair[0].2 }));
                keys.truncate(first);
            }
            _ => {}
        }
    }
    repeats.sort_unstable_by_key(|repeat| repeat.offset);
    repeats
}
