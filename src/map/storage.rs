//! Where a [`Map`](super::Map)'s entries are, in two words.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Str;

/// Inserting and removing would be quadratic in a longer slice, so that becomes a tree first.
const SLICE_LIMIT: usize = 32;

pub(super) type Slice<V> = Box<[(Str, V)]>;

#[derive(Clone, Debug)]
pub(super) enum Either<S, T> {
    Slice(S),
    Tree(T),
}

pub(super) enum Storage<V> {
    Slice(Slice<V>),
    Indirect(Arc<Indirect<V>>),
}

pub(super) enum Indirect<V> {
    /// It has one owner.
    Tree(BTreeMap<Str, V>),
    /// Each owner takes a copy before its first edit. Keeping the function spares every edit a `V: Clone`.
    Shared { entries: Slice<V>, copy: fn(&Slice<V>) -> Slice<V> },
}

/// `collect` would compile a sort for each type of value.
fn tree_of<V>(entries: Vec<(Str, V)>) -> BTreeMap<Str, V> {
    let mut tree = BTreeMap::new();
    for (key, value) in entries {
        tree.insert(key, value);
    }
    tree
}

impl<V> Storage<V> {
    fn tree(tree: BTreeMap<Str, V>) -> Self {
        Self::Indirect(Arc::new(Indirect::Tree(tree)))
    }

    /// Of two entries with one key, the later wins.
    pub(super) fn from_entries(entries: Vec<(Str, V)>) -> Self {
        if entries.is_sorted_by(|left, right| left.0 < right.0) {
            return Self::Slice(entries.into_boxed_slice());
        }
        if entries.len() > SLICE_LIMIT {
            return Self::tree(tree_of(entries));
        }
        let mut sorted: Vec<(Str, V)> = Vec::with_capacity(entries.len());
        for entry in entries {
            match search(&sorted, &entry.0) {
                Ok(at) => sorted[at] = entry,
                Err(at) => sorted.insert(at, entry),
            }
        }
        Self::Slice(sorted.into_boxed_slice())
    }

    #[inline]
    pub(super) fn read(&self) -> Either<&[(Str, V)], &BTreeMap<Str, V>> {
        match self {
            Self::Slice(entries) => Either::Slice(entries),
            Self::Indirect(indirect) => match &**indirect {
                Indirect::Tree(tree) => Either::Tree(tree),
                Indirect::Shared { entries, .. } => Either::Slice(entries),
            },
        }
    }

    #[inline]
    pub(super) fn edit(&mut self) -> Either<&mut Slice<V>, &mut BTreeMap<Str, V>> {
        if let Self::Indirect(indirect) = self
            && let Indirect::Shared { entries, copy } = &**indirect
        {
            *self = Self::Slice(copy(entries));
        }
        match self {
            Self::Slice(entries) => Either::Slice(entries),
            Self::Indirect(indirect) => match Arc::get_mut(indirect) {
                Some(Indirect::Tree(tree)) => Either::Tree(tree),
                _ => unreachable!("what is left is a tree, and no tree is shared"),
            },
        }
    }

    /// [`Self::edit`], for adding or removing one entry.
    #[inline]
    pub(super) fn edit_to_resize(&mut self) -> Either<&mut Slice<V>, &mut BTreeMap<Str, V>> {
        if let Either::Slice(entries) = self.edit()
            && entries.len() >= SLICE_LIMIT
        {
            *self = Self::tree(tree_of(std::mem::take(entries).into_vec()));
        }
        self.edit()
    }
}

impl<V: Clone> Storage<V> {
    /// Makes the clones of a slice share its entries.
    pub(super) fn share(&mut self) {
        if let Self::Slice(entries) = self {
            *self = Self::Indirect(Arc::new(Indirect::Shared { entries: std::mem::take(entries), copy: Slice::clone }));
        }
    }
}

impl<V: Clone> Clone for Storage<V> {
    fn clone(&self) -> Self {
        match self {
            Self::Slice(entries) => Self::Slice(entries.clone()),
            Self::Indirect(indirect) => match &**indirect {
                Indirect::Tree(tree) => Self::tree(tree.clone()),
                Indirect::Shared { .. } => Self::Indirect(Arc::clone(indirect)),
            },
        }
    }
}

pub(super) fn search<V>(entries: &[(Str, V)], key: &str) -> Result<usize, usize> {
    match entries.last() {
        // Servers send keys in order.
        Some((last, _)) if last.as_str() >= key => entries.binary_search_by(|(other, _)| other.as_str().cmp(key)),
        _ => Err(entries.len()),
    }
}

pub(super) fn edit_as_vec<V, R>(slice: &mut Slice<V>, edit: impl FnOnce(&mut Vec<(Str, V)>) -> R) -> R {
    let mut entries = std::mem::take(slice).into_vec();
    let result = edit(&mut entries);
    *slice = entries.into_boxed_slice();
    result
}
