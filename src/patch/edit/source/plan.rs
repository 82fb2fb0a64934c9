//! What becomes of the parts of a collection, and which aliases still mean what they did.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::codecs::yaml::read::outline::{Collection, Form, Part, Piece};
use crate::patch::edit::{compare, pairing};
use crate::syntax::Node;

pub(super) enum Planned<'a> {
    /// The part at this position, with its old and its new value.
    Edited(usize, Node<'a>, Node<'a>),
    /// A `<<`, or a key that a later one overrides.
    Copied(usize),
    Added(Option<Cow<'a, str>>, Node<'a>),
}

pub(super) struct Anchors<'a> {
    all: HashMap<usize, &'a Piece>,
    /// Those that have been written, with the value that they had.
    intact: HashSet<usize>,
    /// Whether any alias may stay, or a block of text, which may take in the lines that come to follow it.
    are_trusted: bool,
    text: &'a str,
}

/// The piece and all that is in it, keys included, in the order of the text.
pub(super) fn walk<'a>(piece: &'a Piece, visit: &mut impl FnMut(&'a Piece)) {
    visit(piece);
    piece.parts().iter().flat_map(|part| part.key.iter().chain([&part.value])).for_each(|inner| walk(inner, visit));
}

impl<'a> Anchors<'a> {
    pub(super) fn new(text: &'a str, root: &'a Piece, are_trusted: bool) -> Self {
        let mut all = HashMap::new();
        walk(root, &mut |piece| all.extend((piece.anchor != 0).then_some((piece.anchor, piece))));
        Self { all, intact: HashSet::new(), are_trusted, text }
    }

    pub(super) fn keep(&mut self, anchor: usize) {
        self.intact.insert(anchor);
    }

    /// Whether the text of a piece still means the same.
    fn holds(&self, piece: &Piece) -> bool {
        let (mut own, mut holds) = (HashSet::new(), true);
        walk(piece, &mut |inner| match inner.form {
            Form::Alias(anchor) => {
                holds &= self.are_trusted && (self.intact.contains(&anchor) || own.contains(&anchor))
            }
            Form::Scalar if !self.are_trusted && self.text[inner.span.clone()].starts_with(['|', '>']) => holds = false,
            _ => own.extend((inner.anchor != 0).then_some(inner.anchor)),
        });
        holds
    }

    /// Says whether a piece can be copied as it is, and notes that it will be.
    pub(super) fn copy(&mut self, piece: &Piece) -> bool {
        let holds = self.holds(piece);
        if holds {
            walk(piece, &mut |inner| self.intact.extend((inner.anchor != 0).then_some(inner.anchor)));
        }
        holds
    }

    /// The keys that a part gives its mapping: its own, or all that it merges in.
    fn keys(&self, part: &'a Part) -> HashSet<&'a str> {
        let (mut keys, mut seen) = (HashSet::from_iter(part.name.as_deref()), HashSet::new());
        let mut open = Vec::from_iter(part.name.is_none().then_some(&part.value));
        while let Some(piece) = open.pop() {
            if let Form::Alias(anchor) = piece.form {
                open.extend(self.all.get(&anchor).filter(|_| seen.insert(anchor)));
            }
            for inner in piece.parts() {
                keys.extend(inner.name.as_deref());
                open.extend(inner.name.is_none().then_some(&inner.value));
            }
        }
        keys
    }

    pub(super) fn plan(&self, collection: &'a Collection, old: Node<'a>, new: Node<'a>) -> Vec<Planned<'a>> {
        if collection.is_mapping {
            return self.plan_mapping(&collection.parts, old, new);
        }
        let (old, new): (Vec<_>, Vec<_>) = (old.items().collect(), new.items().collect());
        let origins = pairing::pair(&old, &new, &[]).into_iter().zip(new);
        origins
            .map(|(origin, new)| origin.map_or(Planned::Added(None, new), |at| Planned::Edited(at, old[at], new)))
            .collect()
    }

    /// Of the parts that give one key, the last counts. A key that no part is left to give comes at the end.
    fn plan_mapping(&self, parts: &'a [Part], old: Node<'a>, new: Node<'a>) -> Vec<Planned<'a>> {
        let (in_old, in_new) = (compare::members(old), compare::members(new));
        let (mut later, mut given, mut planned) = (HashSet::new(), HashSet::new(), Vec::new());
        for (at, part) in parts.iter().enumerate().rev() {
            let keys = self.keys(part);
            let values = |key: &str| in_old.get(key).copied().zip(in_new.get(key).copied());
            match part.name.as_deref().filter(|name| !later.contains(name)) {
                _ if !part.key.iter().all(|key| self.holds(key)) => {}
                Some(name) => {
                    planned.extend(values(name).map(|(old, new)| (given.insert(name), Planned::Edited(at, old, new)).1))
                }
                None if keys.iter().all(|key| in_new.contains_key(*key)) && self.holds(&part.value) => {
                    let is_unchanged = |key: &&str| values(key).is_some_and(|(old, new)| super::is_same(old, new));
                    given.extend(keys.difference(&later).copied().filter(is_unchanged));
                    planned.push(Planned::Copied(at));
                }
                None => {}
            }
            later.extend(keys);
        }
        planned.reverse();
        let added = new.members().filter(|member| !given.contains(&*member.key));
        planned.extend(added.map(|member| Planned::Added(Some(member.key), member.value)));
        planned
    }
}
