//! New text, in the style of the document around it.

use std::collections::HashMap;
use std::ops::Range;

use super::plan::walk;
use crate::codecs::yaml::read::outline::{Form, Piece};
use crate::codecs::yaml::write::{self, one_line};
use crate::syntax::Node;
use crate::syntax::json::tree::Child;
use crate::syntax::text::lossy;

/// Where a part is written.
#[derive(Clone, Copy)]
pub(super) enum Spot<'a> {
    /// At the column of its key or dash.
    Block { column: usize },
    /// With the indentation of its line, if it starts one.
    Flow { indent: Option<&'a str> },
}

pub(super) fn column(text: &str, at: usize) -> usize {
    text[..at].chars().rev().take_while(|c| *c != '\n').count()
}

pub(super) struct Habits<'a> {
    text: &'a str,
    is_json: bool,
    pub(super) line_end: &'a str,
    /// For a second attempt: every new string is in double quotes, and no alias stays.
    pub(super) is_careful: bool,
    /// How far a mapping and a list are indented under their key.
    steps: [usize; 2],
    /// The order in which keys first appear, from 1.
    ranks: HashMap<&'a str, usize>,
    /// The keys that have a number in octal somewhere, as file modes do.
    octal_keys: Vec<&'a str>,
}

fn is_octal(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && text.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
}

impl<'a> Habits<'a> {
    pub(super) fn new(text: &'a str, root: &'a Piece, is_json: bool, line_end: &'a str, is_careful: bool) -> Self {
        let mut ranks = HashMap::from([("apiVersion", 1), ("kind", 2), ("metadata", 3), ("name", 4)]);
        let (mut steps, mut octal_keys) = ([None; 2], Vec::new());
        walk(root, &mut |piece| {
            for (name, part) in piece.parts().iter().filter_map(|part| Some((part.name.as_deref()?, part))) {
                let next = ranks.len() + 1;
                ranks.entry(name).or_insert(next);
                match &part.value.form {
                    Form::Collection(inner) if !inner.is_flow => {
                        let step = || column(text, part.value.span.start).saturating_sub(column(text, part.span.start));
                        steps[usize::from(!inner.is_mapping)].get_or_insert_with(step);
                    }
                    _ => octal_keys.extend(is_octal(&text[part.value.span.clone()]).then_some(name)),
                }
            }
        });
        octal_keys.sort_unstable();
        let steps = [steps[0].unwrap_or(2).max(1), steps[1].unwrap_or(0)];
        Self { text, is_json, line_end, is_careful, steps, ranks, octal_keys }
    }

    pub(super) fn rank(&self, key: &str) -> usize {
        self.ranks.get(key).copied().unwrap_or(usize::MAX)
    }

    fn is_compact_json(&self) -> bool {
        self.is_json && !self.text.chars().take(256).collect::<String>().contains("\": ")
    }

    pub(super) fn comma(&self) -> &'static str {
        if self.is_compact_json() { "," } else { ", " }
    }

    fn children<'n>(&self, node: Node<'n>) -> Vec<Child<'n>> {
        let mut children: Vec<_> = node.children().collect();
        children.sort_by_key(|child| self.rank(&child.key));
        children
    }

    /// A whole document's value, in the place of `old`.
    pub(super) fn root(&self, new: Node<'_>, old: Range<usize>) -> String {
        let line_end = if self.text[old].ends_with('\n') { self.line_end } else { "" };
        let spot = if self.is_json { Spot::Flow { indent: Some("") } } else { Spot::Block { column: 0 } };
        self.inline(None, new, spot, "").map_or_else(|| self.block(new, 0), |line| line + line_end)
    }

    /// A new entry or item, from its key or dash on. In a block it includes the end of its last line.
    pub(super) fn part(&self, key: Option<&str>, new: Node<'_>, spot: Spot<'_>) -> String {
        let line = self.inline(key, new, spot, "");
        let head = key.map(|key| self.string(key, spot, "") + ":");
        match (head, spot) {
            (head, Spot::Block { .. }) => head.unwrap_or("-".into()) + &self.after_indicator(key, new, line, spot, ""),
            (Some(head), _) => {
                [head.as_str(), if self.is_compact_json() { "" } else { " " }, &line.unwrap_or_default()].concat()
            }
            (None, _) => line.unwrap_or_default(),
        }
    }

    /// What follows the colon or the dash of a part in a block. `line` is its value if that fits on the line.
    pub(super) fn after_indicator(
        &self,
        key: Option<&str>,
        new: Node<'_>,
        line: Option<String>,
        spot: Spot<'_>,
        comment: &str,
    ) -> String {
        let column = if let Spot::Block { column } = spot { column } else { 0 };
        if let Some(line) = line {
            return [" ", &line, comment, self.line_end].concat();
        }
        let inner = column + if key.is_some() { self.steps[usize::from(new.is_list())] } else { 2 };
        if let Some(literal) = self.literal(new) {
            let (header, lines) = literal.split_once('\n').unwrap_or_default();
            // The writer indents by two, and a header that says so fixes it.
            let indent = " ".repeat(if header.contains('2') { column } else { inner.max(column + 2) - 2 });
            let lines =
                lines.lines().map(|line| [if line.is_empty() { "" } else { &indent }, line, self.line_end].concat());
            return [" ", header, comment, self.line_end].concat() + &lines.collect::<String>();
        }
        let block = self.block(new, inner);
        if key.is_none() && comment.is_empty() {
            format!(" {}", &block[inner..])
        } else {
            [comment, self.line_end, &block].concat()
        }
    }

    fn block(&self, new: Node<'_>, column: usize) -> String {
        let part =
            |child: Child<'_>| self.part(new.is_object().then_some(&child.key), child.value, Spot::Block { column });
        self.children(new).into_iter().map(|child| " ".repeat(column) + &part(child)).collect()
    }

    /// A text of several lines as a literal block, if it can be one.
    fn literal(&self, new: Node<'_>) -> Option<String> {
        new.as_string().filter(|text| text.contains('\n') && !self.is_careful)?;
        // One that keeps its blank lines would take those after it too.
        write::from_json(new.text)
            .ok()
            .filter(|text| text.starts_with('|') && !text.lines().take(1).any(|it| it.contains('+')))
    }

    /// The value's text, unless it is written as a block. It follows `old`, the text that it replaces.
    pub(super) fn inline(&self, key: Option<&str>, new: Node<'_>, spot: Spot<'_>, old: &str) -> Option<String> {
        let in_block = matches!(spot, Spot::Block { .. });
        let is_mode =
            || is_octal(old) || (!self.is_json && key.is_some_and(|key| self.octal_keys.binary_search(&key).is_ok()));
        Some(match (new.as_string(), &*lossy(new.text)) {
            (Some(_), _) if in_block && !old.starts_with('"') && self.literal(new).is_some() => return None,
            (Some(text), _) => self.string(&text, spot, old),
            _ if in_block && new.children().next().is_some() => return None,
            _ if new.is_object() || new.is_list() => self.flow(new, spot),
            (_, bare) => bare
                .parse::<u32>()
                .ok()
                .filter(|number| *number > 0 && is_mode())
                .map_or(bare.into(), |it| format!("0{it:o}")),
        })
    }

    fn string(&self, text: &str, spot: Spot<'_>, old: &str) -> String {
        if self.is_json {
            return serde_json::Value::from(text).to_string();
        }
        let quoted = one_line(text, true);
        let needs_quotes = matches!(spot, Spot::Flow { .. }) && text.contains([',', '[', ']', '{', '}', ':', '?']);
        match old.as_bytes() {
            [b'\'', ..] if quoted.len() == text.len() + 2 => format!("'{}'", text.replace('\'', "''")),
            _ if self.is_careful || needs_quotes || old.starts_with('"') => quoted,
            _ => one_line(text, false),
        }
    }

    /// JSON that is indented gets a line for each part.
    fn flow(&self, new: Node<'_>, spot: Spot<'_>) -> String {
        let (opening, closing) = if new.is_object() { ("{", "}") } else { ("[", "]") };
        let outer = if let (Spot::Flow { indent }, true) = (spot, self.is_json) { indent } else { None };
        let step = || self.text.lines().nth(1).map_or("", |line| &line[..line.len() - line.trim_start().len()]);
        let inner = outer.map(|outer| [outer, step()].concat());
        let part = |child: Child<'_>| {
            self.part(new.is_object().then_some(&child.key), child.value, Spot::Flow { indent: inner.as_deref() })
        };
        let parts: Vec<_> = self.children(new).into_iter().map(part).collect();
        match outer.zip(inner.as_deref()).filter(|_| !parts.is_empty()) {
            Some((outer, inner)) => {
                let line = [self.line_end, inner].concat();
                [opening, &line, &parts.join(&format!(",{line}")), self.line_end, outer, closing].concat()
            }
            None => [opening, &parts.join(self.comma()), closing].concat(),
        }
    }
}
