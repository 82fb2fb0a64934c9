//! Cutting the text of a long list between its items, so that they can be converted a few at a time.

use std::ops::Range;

use super::{Limits, Source};
use crate::syntax::Node;
use crate::syntax::location::Place;
use crate::syntax::text::{advance, offset_in};

/// A shorter list is cheap enough in one piece.
const SHORTEST: usize = 1 << 20;
/// A part ends with the item that takes it to either of these.
const PART_BYTES: usize = 256 << 10;
const PART_ITEMS: usize = 500;

type Point = (usize, usize);

/// How the places in a text that was put together relate to those in the stream.
#[derive(Clone, Copy)]
pub struct Shift {
    /// What stands from here on stands from `to` on in the stream.
    from: Point,
    to: Point,
    items_before: usize,
}

impl Shift {
    pub fn apply(self, place: &mut Place) {
        if let Some((line, column)) = place.line_and_column.as_mut().filter(|point| **point >= self.from) {
            *column = if *line == self.from.0 { *column - self.from.1 + self.to.1 } else { *column };
            *line = *line - self.from.0 + self.to.0;
        }
        if let Some((index, rest)) = place.path.strip_prefix("items[").and_then(|rest| rest.split_once(']'))
            && let Ok(index) = index.parse::<usize>()
        {
            place.path = format!("items[{}]{rest}", index + self.items_before);
        }
    }
}

pub struct LongList {
    source: Source,
    /// What stands for the items when they are taken out.
    items: Range<usize>,
    parts: Vec<(Range<usize>, Point, usize)>,
}

impl LongList {
    /// Gives the source back if it is no long list.
    pub fn new(mut source: Source) -> Result<Self, Box<Source>> {
        let find = if source.is_json { json_items } else { yaml_items };
        let (mut parts, mut point, mut counted) = (Vec::<(Range<usize>, _, _)>::new(), (source.line, source.column), 0);
        let mut count = 0;
        let mut add = |item: Range<usize>| {
            match parts.last_mut() {
                Some((part, _, first)) if part.len() < PART_BYTES && count - *first < PART_ITEMS => part.end = item.end,
                _ => {
                    (point, counted) = (advance(point, &source.text.as_bytes()[counted..item.start]), item.start);
                    parts.push((item, point, count));
                }
            }
            count += 1;
        };
        match (source.text.len() >= SHORTEST).then(|| find(&source.text, &mut add)).flatten() {
            Some(items) if parts.len() > 1 => {
                source.with_returns = None;
                Ok(Self { source, items, parts })
            }
            _ => Err(source.into()),
        }
    }

    pub fn into_source(self) -> Source {
        self.source
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// The list with no items.
    pub fn frame(&self) -> (Source, Shift) {
        let (text, start) = (&self.source.text, (self.source.line, self.source.column));
        let head = [&text[..self.items.start], if self.source.is_json { "[]" } else { "items: []\n" }].concat();
        let (from, to) = (advance(start, head.as_bytes()), advance(start, &text.as_bytes()[..self.items.end]));
        (self.with_text(head + &text[self.items.end..], start), Shift { from, to, items_before: 0 })
    }

    /// A list with some of the items. `members` are its apiVersion and kind, each in JSON with its key.
    pub fn part(&self, at: usize, members: &[String; 2]) -> (Source, Shift) {
        let ((range, to, items_before), [api_version, kind]) = (self.parts[at].clone(), members);
        let (head, tail) = match self.source.is_json {
            true => (format!("{{{api_version},{kind},\"items\":["), "]}"),
            false => (format!("{api_version}\n{kind}\nitems:\n"), ""),
        };
        let shift = Shift { from: advance((1, 1), head.as_bytes()), to, items_before };
        (self.with_text([&head, &self.source.text[range], tail].concat(), (1, 1)), shift)
    }

    /// YAML was cut by its lines alone. An alias or a quoted text that crosses a cut makes a part fail here.
    pub fn has_sound_parts(&self, members: &[String; 2], limits: Limits) -> bool {
        let mut max_bytes = limits.max_bytes;
        let is_sound = |at| match self.part(at, members).0.to_json(Limits { max_bytes, ..limits }) {
            Ok(Some(converted)) => (max_bytes -= converted.json.len().min(max_bytes), true).1,
            _ => false,
        };
        self.source.is_json || (0..self.parts.len()).all(is_sound)
    }

    fn with_text(&self, text: String, (line, column): Point) -> Source {
        let Source { is_json, document, .. } = self.source;
        Source { span: 0..text.len(), text, with_returns: None, is_json, document, line, column }
    }
}

/// Hands over each item, and returns the whole list.
fn json_items(text: &str, add: &mut dyn FnMut(Range<usize>)) -> Option<Range<usize>> {
    let range =
        |node: Node<'_>| offset_in(text.as_bytes(), node.text)..offset_in(text.as_bytes(), node.text) + node.text.len();
    let mut lists = Node::of(text.as_bytes()).members().filter(|member| member.key == "items");
    let list = lists.next().filter(|_| lists.next().is_none())?.value;
    list.items().map(range).for_each(add);
    Some(range(list))
}

/// Hands over the lines of each item, and returns those of the key and all the items.
fn yaml_items(text: &str, add: &mut dyn FnMut(Range<usize>)) -> Option<Range<usize>> {
    const KEY: &str = "items:\n";
    let start = if text.starts_with(KEY) { 0 } else { text.find("\nitems:\n")? + 1 };
    let (mut at, mut item, mut dash) = (start + KEY.len(), None, None);
    for line in text[at..].split_inclusive('\n') {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        if !content.starts_with(['#', '\n']) && indent <= *dash.get_or_insert(indent) {
            if dash != Some(indent) || !(content.starts_with("- ") || content == "-\n") {
                break;
            }
            item.replace(at).into_iter().for_each(|start| add(start..at));
        }
        at += line.len();
    }
    add(item?..at);
    Some(start..at)
}
