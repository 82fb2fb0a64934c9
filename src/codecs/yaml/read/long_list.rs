//! Cutting the text of a long list between its items, so that they can be converted a few at a time.

use std::ops::Range;

use super::{Limits, Source, repair::is_anchor_character};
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

    /// A list with the items of some parts. `members` are its apiVersion and kind, each in JSON with its key.
    pub fn part(&self, positions: Range<usize>, members: &[String; 2]) -> Option<(Source, Shift)> {
        let (parts, [api_version, kind]) = (self.parts.get(positions)?, members);
        let (first, to, items_before) = parts.first()?.clone();
        let range = first.start..parts.last()?.0.end;
        let (head, tail) = match self.source.is_json {
            true => (format!("{{{api_version},{kind},\"items\":["), "]}"),
            false => (format!("{api_version}\n{kind}\nitems:\n"), ""),
        };
        let shift = Shift { from: advance((1, 1), head.as_bytes()), to, items_before };
        Some((self.with_text([&head, &self.source.text[range], tail].concat(), (1, 1)), shift))
    }

    /// YAML was cut by its lines alone, so a part fails if an alias or a quoted text crosses a cut.
    ///
    /// Without aliases, only the last cut has to be tried now: a part that fails later can be joined with the rest.
    pub fn has_sound_parts(&self, members: &[String; 2], limits: Limits) -> bool {
        if self.source.is_json {
            return true;
        }
        let has_aliases = [b'&', b'*'].iter().all(|sign| may_have_name_after(*sign, self.source.text.as_bytes()));
        let mut max_bytes = limits.max_bytes;
        for at in if has_aliases { 0 } else { self.parts.len() - 1 }..self.parts.len() {
            let part = self.part(at..at + 1, members).map(|part| part.0.to_json(Limits { max_bytes, ..limits }));
            let Some(Ok(Some(converted))) = part else { return false };
            max_bytes = max_bytes.saturating_sub(converted.json.len());
        }
        true
    }

    fn with_text(&self, text: String, (line, column): Point) -> Source {
        let Source { is_json, document, .. } = self.source;
        Source { span: 0..text.len(), text, with_returns: None, is_json, document, line, column }
    }
}

/// Whether the sign of an anchor or an alias stands anywhere that it could be one.
fn may_have_name_after(sign: u8, text: &[u8]) -> bool {
    memchr::memchr_iter(sign, text).any(|at| {
        let is_inside_word = matches!(text[..at], [.., b'>' | b'0'..=b'9' | b'a'..=b'z']);
        !is_inside_word && text.get(at + 1).is_some_and(|next| is_anchor_character(char::from(*next)))
    })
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
    let first_line = at;
    for line_end in memchr::memchr_iter(b'\n', &text.as_bytes()[first_line..]) {
        let line = &text[at..=first_line + line_end];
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
