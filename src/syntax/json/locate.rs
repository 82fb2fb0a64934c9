//! Turns offsets in JSON text into paths, lines and columns.

use std::borrow::Cow;
use std::collections::HashMap;

use super::tokens::Tokens;
use crate::syntax::{Fault, FieldPath, Step, location::Place, text::advance};

/// Tokens, with the path that they lead to.
struct Cursor<'a> {
    tokens: Tokens<'a>,
    path: FieldPath<'a>,
    expects_key: bool,
}

enum Event<'a> {
    /// A key and its offset.
    Key(Cow<'a, str>, usize),
    Other,
}

impl<'a> Cursor<'a> {
    fn new(input: &'a [u8]) -> Self {
        Self { tokens: Tokens::new(input), path: FieldPath::default(), expects_key: false }
    }

    fn step(&mut self) -> Option<Event<'a>> {
        if self.tokens.peek()? == b'"' && self.expects_key {
            let (offset, key) = (self.tokens.offset(), self.tokens.string()?);
            self.expects_key = false;
            self.path.enter_key(key.clone());
            return Some(Event::Key(key, offset));
        }
        match (self.tokens.next()?, self.path.steps.last_mut()) {
            (b"{", _) => self.expects_key = true,
            (b"}", _) if self.expects_key => self.expects_key = false,
            (b"}" | b"]", _) => self.path.leave(),
            (b"[", _) => self.path.enter_index(0),
            (b",", Some(Step::Index(index))) => *index += 1,
            (b",", Some(_)) => {
                self.path.leave();
                self.expects_key = true;
            }
            _ => {}
        }
        Some(Event::Other)
    }

    /// The path of the key or value at `offset`, which must not be behind the last one asked for.
    fn path_at(&mut self, offset: usize) -> String {
        while self.tokens.peek().is_some_and(|first| self.tokens.offset() < offset + usize::from(first == b'"'))
            && self.step().is_some()
        {}
        self.path.to_string()
    }
}

pub(crate) fn path_at(input: &[u8], offset: usize) -> String {
    Cursor::new(input).path_at(offset)
}

/// Gives a fault in `input` its path, line and column.
pub(crate) fn place(fault: Fault, input: &[u8]) -> Fault {
    let place = Locator::new(input).locate(fault.offset());
    fault.placed(place)
}

/// Gives a fault only its path, for text that the caller never saw.
pub(crate) fn place_unseen(fault: Fault, text: &[u8]) -> Fault {
    let path = path_at(text, fault.offset());
    fault.placed(Place { path, ..Place::default() })
}

/// Finds the places of offsets that come in ascending order, in one pass.
pub(crate) struct Locator<'a> {
    input: &'a [u8],
    cursor: Cursor<'a>,
    counted_to: usize,
    line_and_column: (usize, usize),
}

impl<'a> Locator<'a> {
    pub(crate) fn new(input: &'a [u8]) -> Self {
        let counted_to = input.len() - super::without_bom(input).len();
        Self { input, cursor: Cursor::new(input), counted_to, line_and_column: (1, 1) }
    }

    pub(crate) fn locate(&mut self, offset: usize) -> Place {
        self.line_and_column =
            advance(self.line_and_column, self.input.get(self.counted_to..offset).unwrap_or_default());
        self.counted_to = self.counted_to.max(offset);
        let (path, line_and_column) = (self.cursor.path_at(offset), Some(self.line_and_column));
        Place { path, offset: Some(offset), document: None, line_and_column }
    }
}

pub(crate) fn first_offsets_of_keys(input: &[u8]) -> HashMap<Cow<'_, str>, usize> {
    let (mut cursor, mut offsets) = (Cursor::new(input), HashMap::new());
    while let Some(event) = cursor.step() {
        if let Event::Key(key, offset) = event {
            offsets.entry(key).or_insert(offset);
        }
    }
    offsets
}
