use std::collections::btree_map;

use super::storage::{Either, Slice, Storage, edit_as_vec, search};
use crate::Str;

/// The place of one key in a [`Map`](super::Map).
#[derive(Debug)]
pub enum Entry<'a, V> {
    /// The key is present.
    Occupied(OccupiedEntry<'a, V>),
    /// The key is absent.
    Vacant(VacantEntry<'a, V>),
}

#[derive(Debug)]
struct Position<'a, V> {
    entries: &'a mut Slice<V>,
    at: usize,
}

/// A key that is present.
#[derive(Debug)]
pub struct OccupiedEntry<'a, V>(Either<Position<'a, V>, btree_map::OccupiedEntry<'a, Str, V>>);

/// A key that is absent.
#[derive(Debug)]
pub struct VacantEntry<'a, V>(Either<(Position<'a, V>, Str), btree_map::VacantEntry<'a, Str, V>>);

impl<'a, V> Entry<'a, V> {
    #[inline]
    pub(super) fn find(map: &'a mut Storage<V>, key: Str) -> Self {
        match map.edit_to_resize() {
            Either::Slice(entries) => match search(entries, &key) {
                Ok(at) => Self::Occupied(OccupiedEntry(Either::Slice(Position { entries, at }))),
                Err(at) => Self::Vacant(VacantEntry(Either::Slice((Position { entries, at }, key)))),
            },
            Either::Tree(tree) => match tree.entry(key) {
                btree_map::Entry::Occupied(entry) => Self::Occupied(OccupiedEntry(Either::Tree(entry))),
                btree_map::Entry::Vacant(entry) => Self::Vacant(VacantEntry(Either::Tree(entry))),
            },
        }
    }

    /// The key.
    pub fn key(&self) -> &Str {
        match self {
            Self::Occupied(entry) => entry.key(),
            Self::Vacant(entry) => entry.key(),
        }
    }

    /// The value, after inserting `value` if there was none.
    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with(|| value)
    }

    /// The value, after inserting what `make` returns if there was none.
    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        match self {
            Self::Occupied(entry) => entry.into_mut(),
            Self::Vacant(entry) => entry.insert(make()),
        }
    }

    /// The value, after inserting the default if there was none.
    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }

    /// Edits the value if there is one.
    #[must_use]
    pub fn and_modify(mut self, edit: impl FnOnce(&mut V)) -> Self {
        if let Self::Occupied(entry) = &mut self {
            edit(entry.get_mut());
        }
        self
    }
}

impl<'a, V> OccupiedEntry<'a, V> {
    /// The key.
    pub fn key(&self) -> &Str {
        match &self.0 {
            Either::Slice(place) => &place.entries[place.at].0,
            Either::Tree(entry) => entry.key(),
        }
    }

    /// The value.
    pub fn get(&self) -> &V {
        match &self.0 {
            Either::Slice(place) => &place.entries[place.at].1,
            Either::Tree(entry) => entry.get(),
        }
    }

    /// The value, for editing.
    pub fn get_mut(&mut self) -> &mut V {
        match &mut self.0 {
            Either::Slice(place) => &mut place.entries[place.at].1,
            Either::Tree(entry) => entry.get_mut(),
        }
    }

    /// The value, for as long as the map is borrowed.
    pub fn into_mut(self) -> &'a mut V {
        match self.0 {
            Either::Slice(place) => &mut place.entries[place.at].1,
            Either::Tree(entry) => entry.into_mut(),
        }
    }

    /// Replaces the value, and returns the old one.
    pub fn insert(&mut self, value: V) -> V {
        std::mem::replace(self.get_mut(), value)
    }

    /// Removes the entry, and returns its value.
    pub fn remove(self) -> V {
        match self.0 {
            Either::Slice(place) => edit_as_vec(place.entries, |entries| entries.remove(place.at).1),
            Either::Tree(entry) => entry.remove(),
        }
    }
}

impl<'a, V> VacantEntry<'a, V> {
    /// The key.
    pub fn key(&self) -> &Str {
        match &self.0 {
            Either::Slice((_, key)) => key,
            Either::Tree(entry) => entry.key(),
        }
    }

    /// Sets the value.
    pub fn insert(self, value: V) -> &'a mut V {
        match self.0 {
            Either::Slice((place, key)) => {
                edit_as_vec(place.entries, |entries| {
                    entries.reserve_exact(1);
                    entries.insert(place.at, (key, value));
                });
                &mut place.entries[place.at].1
            }
            Either::Tree(entry) => entry.insert(value),
        }
    }
}
