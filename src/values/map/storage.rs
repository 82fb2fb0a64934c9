//! Where a [`Map`](super::Map)'s entries are, in two words.

use std::sync::Arc;

use super::indexed::Indexed;
use crate::values::Str;

/// Inserting and removing would be quadratic in a longer slice, so that gets an index first.
const SLICE_LIMIT: usize = 32;

/// Sorted by key.
pub(super) type Slice<V> = Box<[(Str, V)]>;

#[derive(Clone, Debug)]
pub(super) enum Either<S, I> {
    Slice(S),
    Indexed(I),
}

pub(super) enum Storage<V> {
    Slice(Slice<V>),
    Indirect(Arc<Indirect<V>>),
}

pub(super) enum Indirect<V> {
    /// It has one owner.
    Indexed(Indexed<V>),
    /// Each owner takes a copy before its first edit. Keeping the function spares every edit a `V: Clone`.
    Shared { entries: Slice<V>, copy: fn(&Slice<V>) -> Slice<V> },
}

impl<V> Storage<V> {
    fn indexed(indexed: Indexed<V>) -> Self {
        Self::Indirect(Arc::new(Indirect::Indexed(indexed)))
    }

    /// Of two entries with one key, the later wins.
    pub(super) fn from_entries(entries: Vec<(Str, V)>) -> Self {
        let is_sorted = (1..entries.len()).all(|at| entries[at - 1].0 < entries[at].0);
        Self::Slice(if is_sorted { entries.into_boxed_slice() } else { Indexed::new(entries).take_sorted() })
    }

    #[inline]
    pub(super) fn read(&self) -> Either<&[(Str, V)], &Indexed<V>> {
        match self {
            Self::Slice(entries) => Either::Slice(entries),
            Self::Indirect(indirect) => match &**indirect {
                Indirect::Indexed(indexed) => Either::Indexed(indexed),
                Indirect::Shared { entries, .. } => Either::Slice(entries),
            },
        }
    }

    #[inline]
    fn edit(&mut self) -> Either<&mut Slice<V>, &mut Indexed<V>> {
        if let Self::Indirect(indirect) = self
            && let Indirect::Shared { entries, copy } = &**indirect
        {
            *self = Self::Slice(copy(entries));
        }
        match self {
            Self::Slice(entries) => Either::Slice(entries),
            Self::Indirect(indirect) => match Arc::get_mut(indirect) {
                Some(Indirect::Indexed(indexed)) => Either::Indexed(indexed),
                _ => unreachable!("what is left has an index, and so has one owner"),
            },
        }
    }

    /// The entries in the order that positions count in, which is that of the keys only without an index.
    #[inline]
    pub(super) fn entries(&self) -> &[(Str, V)] {
        match self.read() {
            Either::Slice(entries) => entries,
            Either::Indexed(indexed) => indexed.entries(),
        }
    }

    #[inline]
    pub(super) fn entries_mut(&mut self) -> &mut [(Str, V)] {
        match self.edit() {
            Either::Slice(entries) => entries,
            Either::Indexed(indexed) => indexed.entries_mut(),
        }
    }

    /// The position of a key, or else the one for [`Self::insert`].
    #[inline]
    pub(super) fn find(&self, key: &str) -> Result<usize, usize> {
        match self.read() {
            // Servers send keys in order.
            Either::Slice(entries) if entries.last().is_none_or(|last| last.0.as_str() < key) => Err(entries.len()),
            Either::Slice(entries) => entries.binary_search_by(|(other, _)| other.as_str().cmp(key)),
            Either::Indexed(indexed) => indexed.find(key).ok_or(indexed.entries().len()),
        }
    }

    /// A new index leaves every position as it was.
    fn edit_to_resize(&mut self) -> Either<&mut Slice<V>, &mut Indexed<V>> {
        if let Either::Slice(entries) = self.edit()
            && entries.len() >= SLICE_LIMIT
        {
            *self = Self::indexed(Indexed::new(std::mem::take(entries).into_vec()));
        }
        self.edit()
    }

    pub(super) fn insert(&mut self, at: usize, key: Str, value: V) -> &mut V {
        match self.edit_to_resize() {
            Either::Slice(slice) => {
                let mut entries = std::mem::take(slice).into_vec();
                entries.reserve_exact(1);
                entries.insert(at, (key, value));
                *slice = entries.into_boxed_slice();
                &mut slice[at].1
            }
            Either::Indexed(indexed) => indexed.push(key, value),
        }
    }

    pub(super) fn remove(&mut self, at: usize) -> V {
        match self.edit_to_resize() {
            Either::Slice(slice) => {
                let mut entries = std::mem::take(slice).into_vec();
                let (_, value) = entries.remove(at);
                *slice = entries.into_boxed_slice();
                value
            }
            Either::Indexed(indexed) => indexed.remove(at),
        }
    }

    /// The entries in key order, for a pass over all of them.
    pub(super) fn sorted_mut(&mut self) -> &mut [(Str, V)] {
        if let Either::Indexed(indexed) = self.edit() {
            indexed.sort();
        }
        self.entries_mut()
    }

    pub(super) fn take_sorted(&mut self) -> Slice<V> {
        match self.edit() {
            Either::Slice(entries) => std::mem::take(entries),
            Either::Indexed(indexed) => indexed.take_sorted(),
        }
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
                Indirect::Indexed(indexed) => Self::indexed(indexed.clone()),
                Indirect::Shared { .. } => Self::Indirect(Arc::clone(indirect)),
            },
        }
    }
}
