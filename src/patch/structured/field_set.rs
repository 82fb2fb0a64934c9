//! A set of places in an object, as a tree.

use serde_json::Value;

use super::pairs::{Id, Sort};
use super::schema::Schema;
use crate::values::Str;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct FieldSet {
    /// The place itself is in the set, and not only things under it.
    pub(crate) is_member: bool,
    /// Sorted, and none is empty.
    pub(super) children: Vec<(Sort, Str, FieldSet)>,
}

/// Making.
impl FieldSet {
    pub(crate) const MEMBER: Self = Self { is_member: true, children: Vec::new() };

    /// What an apply of this value owns.
    pub(crate) fn of(value: &Value, schema: Schema<'_>) -> Self {
        if !schema.splits(value) {
            // An empty list that merges has no part to own.
            return Self { is_member: !(value.is_array() && schema.merges_items()), children: Vec::new() };
        }
        let parts = schema.parts(value).map(|(id, part)| {
            let mut set = Self::of(part, schema.part(&id));
            set.is_member |= id.sort != Sort::Field || schema.has_entry(&id.text);
            (id.sort, Str::from(&*id.text), set)
        });
        let mut children: Vec<_> = parts.filter(|(.., set)| !set.is_empty()).collect();
        children.sort_by(|left, right| (left.0, &left.1).cmp(&(right.0, &right.1)));
        // Items that share an id are one value.
        children.dedup_by(|later, first| {
            let is_repeated = (later.0, &later.1) == (first.0, &first.1);
            first.2.children.retain(|_| !is_repeated);
            is_repeated
        });
        Self { is_member: false, children }
    }

    /// The one place that these fields lead to.
    pub(crate) fn of_path<'a>(names: impl DoubleEndedIterator<Item = &'a str>) -> Self {
        let outer = |inner, name: &str| Self { is_member: false, children: vec![(Sort::Field, name.into(), inner)] };
        names.rfold(Self::MEMBER, outer)
    }

    /// Adds a part whose id comes after all others.
    pub(crate) fn push(&mut self, id: &Id<'_>, set: Self) {
        if !set.is_empty() {
            self.children.push((id.sort, Str::from(&*id.text), set));
        }
    }
}

/// Reading.
impl FieldSet {
    pub(crate) fn is_empty(&self) -> bool {
        !self.is_member && self.is_leaf()
    }

    pub(crate) fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    /// How many members it has.
    pub(crate) fn len(&self) -> usize {
        usize::from(self.is_member) + self.children.iter().map(|(.., set)| set.len()).sum::<usize>()
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = (Id<'_>, &Self)> {
        self.children.iter().map(|(sort, text, set)| (Id { sort: *sort, text: text.as_str().into() }, set))
    }

    pub(crate) fn get(&self, id: &Id<'_>) -> Option<&Self> {
        self.position(id.sort, &id.text).map(|at| &self.children[at].2)
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Self> {
        self.get(&Id::field(name))
    }

    fn position(&self, sort: Sort, text: &str) -> Option<usize> {
        self.children.binary_search_by(|child| (child.0, child.1.as_str()).cmp(&(sort, text))).ok()
    }

    /// The path to each member.
    pub(crate) fn paths(&self) -> Vec<Vec<Id<'_>>> {
        let mut paths = Vec::new();
        self.collect_paths(&mut Vec::new(), &mut paths);
        paths
    }

    /// The path to each member that is not inside another.
    pub(crate) fn outermost_paths(&self) -> Vec<Vec<Id<'_>>> {
        let mut paths = self.paths();
        paths.dedup_by(|later, first| later.starts_with(first));
        paths
    }

    fn collect_paths<'a>(&'a self, path: &mut Vec<Id<'a>>, paths: &mut Vec<Vec<Id<'a>>>) {
        paths.extend(self.is_member.then(|| path.clone()));
        for (id, set) in self.children() {
            path.push(id);
            set.collect_paths(path, paths);
            path.pop();
        }
    }
}

/// Set operations. Each takes time by the size of `self`, so that many small sets can meet a large one.
impl FieldSet {
    pub(crate) fn union<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut all, mut children) = (Self::default(), Vec::new());
        for set in sets {
            all.is_member |= set.is_member;
            children.extend(&set.children);
        }
        children.sort_by_key(|(sort, text, _)| (sort, text));
        for same in children.chunk_by(|left, right| (left.0, &left.1) == (right.0, &right.1)) {
            let sets: Vec<&Self> = same.iter().map(|(.., set)| set).collect();
            all.children.push((same[0].0, same[0].1.clone(), Self::union(sets)));
        }
        all
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let mut shared = Self { is_member: self.is_member && other.is_member, children: Vec::new() };
        for (id, ours) in self.children().take_while(|_| !other.is_leaf()) {
            other.get(&id).into_iter().for_each(|theirs| shared.push(&id, ours.intersection(theirs)));
        }
        shared
    }

    pub(crate) fn difference(&self, other: &Self) -> Self {
        if self.is_subset(other) {
            return Self::default();
        }
        let mut rest = self.clone();
        rest.subtract(other);
        rest
    }

    pub(crate) fn subtract(&mut self, other: &Self) {
        self.is_member &= !other.is_member;
        if other.is_leaf() {
            return;
        }
        self.children.retain_mut(|(sort, text, ours)| {
            other.position(*sort, text).into_iter().for_each(|at| ours.subtract(&other.children[at].2));
            !ours.is_empty()
        });
    }

    pub(crate) fn is_subset(&self, other: &Self) -> bool {
        let has_child = |(at, (sort, text, ours)): (usize, &(Sort, Str, Self))| {
            // Mostly the two are equal.
            let is_level = other.children.get(at).is_some_and(|theirs| (theirs.0, &theirs.1) == (*sort, text));
            let at = if is_level { Some(at) } else { other.position(*sort, text) };
            at.is_some_and(|at| ours.is_subset(&other.children[at].2))
        };
        (other.is_member || !self.is_member) && self.children.iter().enumerate().all(has_child)
    }

    /// Removes the place that these fields lead to, with everything under it.
    pub(crate) fn cut<'a>(&mut self, mut names: impl Iterator<Item = &'a str>) {
        let Some(name) = names.next() else { return *self = Self::default() };
        if let Some(at) = self.position(Sort::Field, name) {
            self.children[at].2.cut(names);
            if self.children[at].2.is_empty() {
                self.children.remove(at);
            }
        }
    }

    /// Whoever has a part of a struct keeps that struct from being removed, as if they had the struct too.
    pub(crate) fn with_structs(mut self, schema: Schema<'_>) -> Self {
        for (sort, text, set) in &mut self.children {
            let id = Id { sort: *sort, text: text.as_str().into() };
            *set = std::mem::take(set).with_structs(schema.part(&id));
            set.is_member |= *sort == Sort::Field && !schema.has_entry(text);
        }
        self
    }
}
