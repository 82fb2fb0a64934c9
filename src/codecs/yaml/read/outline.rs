//! Where each value of a document is written, for edits that keep the text around it.
//!
//! The parser gives only the end of each scalar and bracket. Between those there is nothing but spacing, comments,
//! indicators, anchors and tags, so the rest is found by passing over them.

use std::ops::Range;

use super::{Limits, Source, dialect};
use crate::syntax::text::{lossy, offset_in};
use crate::syntax::{Fault, Node};

/// A value, without its anchor and tag. A block collection includes the end of its last line.
pub struct Piece {
    pub span: Range<usize>,
    /// Numbered from 1; 0 is none.
    pub anchor: usize,
    pub form: Form,
}

pub enum Form {
    Scalar,
    /// Nothing is written, which means null.
    Omitted,
    Alias(usize),
    Collection(Collection),
}

pub struct Collection {
    pub is_mapping: bool,
    pub is_flow: bool,
    pub parts: Vec<Part>,
}

/// An item or an entry. In a block it includes the end of its last line.
pub struct Part {
    pub span: Range<usize>,
    /// Just past the dash or the colon.
    pub slot: usize,
    pub key: Option<Piece>,
    /// `None` for an item, and for `<<`.
    pub name: Option<String>,
    pub value: Piece,
}

impl Piece {
    pub fn parts(&self) -> &[Part] {
        if let Form::Collection(collection) = &self.form { &collection.parts } else { &[] }
    }
}

impl Source {
    /// `text` is the document as written, with a line end at its end. The spans are its bytes.
    pub fn outline(&self, text: &str, limits: Limits) -> Result<Piece, Fault> {
        if self.is_json {
            return Ok(of_json(text.as_bytes(), crate::syntax::Tree::parse(text.as_bytes(), limits.max_depth)?.root()));
        }
        let mut outliner = Outliner::default();
        dialect::parse(&self.text, limits, Some(&mut outliner), |_| ())?;
        let mut root = outliner.root.unwrap_or(Piece { span: 0..0, anchor: 0, form: Form::Omitted });
        // The parser counts characters, and has not seen the returns before line feeds.
        let starts = text.char_indices().filter(|&(at, c)| c != '\n' || !text[..at].ends_with('\r'));
        Measurer { text, offsets: starts.map(|(at, _)| at).collect() }.piece(&mut root, 0);
        Ok(root)
    }
}

fn of_json(text: &[u8], node: Node<'_>) -> Piece {
    let start = offset_in(text, node.text);
    let parts = node.children().map(|child| {
        let value = of_json(text, child.value);
        let lead = offset_in(text, child.lead);
        let start = lead + child.lead.len() - child.lead.trim_ascii_start().len();
        let slot = if node.is_object() { lead + child.lead.trim_ascii_end().len() } else { start };
        let key = node.is_object().then_some(Piece { span: start..slot, anchor: 0, form: Form::Scalar });
        Part { span: start..value.span.end, slot, name: key.as_ref().map(|_| child.key.into()), key, value }
    });
    let form = match node.is_object() || node.is_list() {
        true => Form::Collection(Collection { is_mapping: node.is_object(), is_flow: true, parts: parts.collect() }),
        false => Form::Scalar,
    };
    Piece { span: start..start + node.text.len(), anchor: 0, form }
}

/// Collects pieces in the parser's order. Each has only its end so far, in characters.
#[derive(Default)]
pub(super) struct Outliner {
    root: Option<Piece>,
    open: Vec<Open>,
}

struct Open {
    collection: Collection,
    anchor: usize,
    key: Option<(Piece, Option<String>)>,
}

impl Outliner {
    pub(super) fn open(&mut self, is_mapping: bool, is_flow: bool, anchor: usize) {
        self.open.push(Open { collection: Collection { is_mapping, is_flow, parts: Vec::new() }, anchor, key: None });
    }

    pub(super) fn close(&mut self, end: usize) {
        if let Some(Open { collection, anchor, .. }) = self.open.pop() {
            self.leaf(Form::Collection(collection), anchor, end, None);
        }
    }

    /// `name` is what it reads as, if it is a key.
    pub(super) fn leaf(&mut self, form: Form, anchor: usize, end: usize, name: Option<&[u8]>) {
        let value = Piece { span: end..end, anchor, form };
        match self.open.last_mut() {
            None => self.root = Some(value),
            Some(open) if open.collection.is_mapping && open.key.is_none() => {
                open.key = Some((value, name.map(|name| lossy(name).into())));
            }
            Some(open) => {
                let (key, name) = open.key.take().unzip();
                open.collection.parts.push(Part { span: 0..0, slot: 0, key, name: name.flatten(), value });
            }
        }
    }
}

struct Measurer<'a> {
    text: &'a str,
    /// Of each character that the parser counted.
    offsets: Vec<usize>,
}

impl Measurer<'_> {
    /// Gives its span to a piece that is the next thing after `from`.
    fn piece(&self, piece: &mut Piece, from: usize) {
        let (start, end) =
            (self.past_properties(from), self.offsets.get(piece.span.end).copied().unwrap_or(self.text.len()));
        piece.span = match &mut piece.form {
            Form::Omitted => from..from,
            Form::Scalar if self.text[start..].starts_with(['|', '>']) => start..self.end_of_block_scalar(start, end),
            Form::Collection(collection) => start..self.collection(collection, start),
            _ => start..end.max(start),
        };
    }

    fn collection(&self, collection: &mut Collection, start: usize) -> usize {
        // A pair in a flow sequence, as in `[a: 1]`, is a mapping without braces.
        let has_brackets =
            collection.is_flow && self.text[start..].starts_with(if collection.is_mapping { '{' } else { '[' });
        let mut at = start + usize::from(has_brackets);
        for part in &mut collection.parts {
            let start = self.past_blank(at);
            part.slot = match &mut part.key {
                Some(key) => {
                    let is_explicit = self.text[start..].starts_with("? ");
                    self.piece(key, start + usize::from(is_explicit));
                    self.past(':', key.span.end)
                }
                None => self.past(if collection.is_flow { '\0' } else { '-' }, start),
            };
            self.piece(&mut part.value, part.slot);
            let end = part.value.span.end;
            let has_line_end = matches!(&part.value.form, Form::Collection(inner) if !inner.is_flow);
            part.span = start..if collection.is_flow || has_line_end { end } else { self.next_line(end) };
            at = if has_brackets { self.past(',', end) } else { part.span.end };
        }
        if has_brackets { self.past(if collection.is_mapping { '}' } else { ']' }, at) } else { at }
    }

    /// Just past `sign` if that is the next thing, or else `from`.
    fn past(&self, sign: char, from: usize) -> usize {
        let at = self.past_blank(from);
        if self.text[at..].starts_with(sign) { at + 1 } else { from }
    }

    fn past_blank(&self, mut at: usize) -> usize {
        loop {
            at = self.text.len() - self.text[at..].trim_ascii_start().len();
            if !self.text[at..].starts_with('#') {
                return at;
            }
            at = self.next_line(at);
        }
    }

    fn past_properties(&self, from: usize) -> usize {
        let mut at = self.past_blank(from);
        while self.text[at..].starts_with(['&', '!']) {
            let end = self.text[at..].find([' ', '\t', '\r', '\n', ',', ']', '}']);
            at = self.past_blank(end.map_or(self.text.len(), |len| at + len));
        }
        at
    }

    fn next_line(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |len| at + len + 1)
    }

    /// Before the end of its last line. Blank lines after it are its own only if its header keeps them.
    fn end_of_block_scalar(&self, start: usize, parsed_end: usize) -> usize {
        let mut end = self.next_line(self.text[..parsed_end].trim_ascii_end().len().max(start));
        let keeps_blank_lines = self.text[start..].chars().take(3).take_while(|c| !c.is_whitespace()).any(|c| c == '+');
        while keeps_blank_lines && end < self.text.len() && self.text[end..self.next_line(end)].trim_ascii().is_empty()
        {
            end = self.next_line(end);
        }
        let line = self.text[..end].strip_suffix('\n').unwrap_or(&self.text[..end]);
        line.strip_suffix('\r').unwrap_or(line).len()
    }
}
