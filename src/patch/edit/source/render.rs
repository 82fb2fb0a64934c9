//! The old text of each part that stays, around the new text of what does not.

use std::borrow::Cow;

use super::fresh::{Habits, Spot, column};
use super::is_same;
use super::plan::{Anchors, Planned};
use crate::codecs::yaml::read::outline::{Collection, Form, Part, Piece};
use crate::syntax::Node;

pub(super) fn document<'a>(text: &'a str, root: &'a Piece, habits: Habits<'a>, old: Node<'a>, new: Node<'a>) -> String {
    let mut renderer = Renderer { text, anchors: Anchors::new(text, root, !habits.is_careful), habits };
    let value = renderer.value(root, old, new).unwrap_or_else(|| renderer.habits.root(new, root.span.clone()).into());
    [&text[..root.span.start], &value, &text[root.span.end..]].concat()
}

struct Renderer<'a> {
    text: &'a str,
    anchors: Anchors<'a>,
    habits: Habits<'a>,
}

impl<'a> Renderer<'a> {
    /// `None` if nothing of the piece can stay.
    fn value(&mut self, piece: &'a Piece, old: Node<'a>, new: Node<'a>) -> Option<Cow<'a, str>> {
        let (written, is_unchanged) = (&self.text[piece.span.clone()], is_same(old, new));
        if is_unchanged && self.anchors.copy(piece) {
            return Some(written.into());
        }
        let Form::Collection(collection) = &piece.form else { return None };
        let is_alike = if collection.is_mapping { new.is_object() } else { new.is_list() };
        let is_bare_pair = collection.is_flow && collection.is_mapping && !written.starts_with('{');
        if !is_alike || is_bare_pair || collection.parts.is_empty() || new.children().next().is_none() {
            return None;
        }
        let mut plan = self.anchors.plan(collection, old, new);
        if collection.is_mapping {
            plan.sort_by_key(|it| if let Planned::Added(Some(key), _) = it { self.habits.rank(key) } else { 0 });
        }
        let text =
            if collection.is_flow { self.flow(piece, collection, plan) } else { self.block(piece, collection, plan) };
        if is_unchanged {
            self.anchors.keep(piece.anchor);
        }
        Some(text.into())
    }

    /// The comments and blank lines above a part move with it. If it goes, they stay where they are.
    fn block(&mut self, piece: &Piece, collection: &'a Collection, plan: Vec<Planned<'a>>) -> String {
        let (text, parts, column) = (self.text, &collection.parts, column(self.text, piece.span.start));
        let above = |at: usize| {
            at.checked_sub(1)
                .map_or("", |before| text[parts[before].span.end..parts[at].span.start].trim_end_matches(' '))
        };
        let mut stays = vec![false; parts.len()];
        plan.iter().filter_map(Planned::position).for_each(|at| stays[at] = true);
        let (mut out, mut passed) = (String::new(), 0);
        for planned in plan {
            if let Some(at) = planned.position() {
                out.extend((passed..at).filter(|gone| !stays[*gone]).chain([at]).map(above));
                passed = passed.max(at + 1);
            }
            out.push_str(&" ".repeat(column));
            out.push_str(&self.part(collection, planned, Spot::Block { column }));
        }
        out.extend((passed..parts.len()).filter(|gone| !stays[*gone]).map(above));
        // The first line's indentation, or its dash, has been written.
        if out.trim_start_matches(' ').starts_with(['\r', '\n']) { out } else { out.trim_start_matches(' ').into() }
    }

    fn flow(&mut self, piece: &Piece, collection: &'a Collection, plan: Vec<Planned<'a>>) -> String {
        let (text, parts) = (self.text, &collection.parts);
        let (first, last) = (&parts[0], &parts[parts.len() - 1]);
        let between = |at: usize| Some(&text[parts.get(at.checked_sub(1)?)?.span.end..parts.get(at)?.span.start]);
        let opening = &text[piece.span.start..first.span.start];
        let line_start = text[..last.span.start].trim_end_matches([' ', '\t']);
        let indent = line_start.ends_with('\n').then(|| &text[line_start.len()..last.span.start]);
        let usual = match indent {
            Some(indent) => [",", self.habits.line_end, indent].concat(),
            None => between(parts.len() - 1).unwrap_or(self.habits.comma()).into(),
        };
        let mut out = String::from(opening);
        for (count, planned) in plan.into_iter().enumerate() {
            if count > 0 {
                out.push_str(planned.position().and_then(between).unwrap_or(&usual));
            }
            out.push_str(&self.part(collection, planned, Spot::Flow { indent }));
        }
        out + &text[last.span.end..piece.span.end]
    }

    fn part(&mut self, collection: &'a Collection, planned: Planned<'a>, spot: Spot<'_>) -> Cow<'a, str> {
        let (part, values) = match planned {
            Planned::Added(key, new) => return self.habits.part(key.as_deref(), new, spot).into(),
            Planned::Copied(at) => (&collection.parts[at], None),
            Planned::Edited(at, old, new) => (&collection.parts[at], Some((old, new))),
        };
        part.key.iter().chain(values.is_none().then_some(&part.value)).for_each(|piece| _ = self.anchors.copy(piece));
        let Some((old, new)) = values else { return self.text[part.span.clone()].into() };
        let (before, after) = (part.span.start..part.value.span.start, part.value.span.end..part.span.end);
        match self.value(&part.value, old, new) {
            Some(value) => [&self.text[before], &value, &self.text[after]].concat().into(),
            None => self.replaced(part, new, spot).into(),
        }
    }

    /// The part with its key, its quoting and the comment on its line, around a new value.
    fn replaced(&self, part: &Part, new: Node<'_>, spot: Spot<'_>) -> String {
        let (text, value, key) = (self.text, &part.value.span, part.name.as_deref());
        let (head, lead, rest) =
            (&text[part.span.start..part.slot], &text[part.slot..value.start], &text[value.end..part.span.end]);
        let (old, colon) = (&text[value.clone()], if part.key.is_some() && !head.ends_with(':') { ":" } else { "" });
        let is_block = matches!(&part.value.form, Form::Collection(it) if !it.is_flow) || old.starts_with(['|', '>']);
        let is_lead_usable = !is_block && !lead.contains('!') && !old.is_empty();
        let line = match (self.habits.inline(key, new, spot, old), spot) {
            (Some(line), _) if is_lead_usable => return [head, lead, &line, rest].concat(),
            (Some(line), Spot::Flow { .. }) => {
                return [head, colon, if head.is_empty() { "" } else { " " }, &line].concat();
            }
            (line, _) => line,
        };
        let first_line = if is_block { &text[part.slot..part.span.end] } else { rest };
        let first_line =
            first_line.lines().next().filter(|_| !is_block || lead.contains('\n') || old.starts_with(['|', '>']));
        let comment =
            first_line.and_then(|line| Some(&line[line[..line.find(" #")?].trim_end().len()..])).unwrap_or("");
        [head, colon, &self.habits.after_indicator(key, new, line, spot, comment)].concat()
    }
}

impl Planned<'_> {
    fn position(&self) -> Option<usize> {
        match self {
            Self::Edited(at, ..) | Self::Copied(at) => Some(*at),
            Self::Added(..) => None,
        }
    }
}
