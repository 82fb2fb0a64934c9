use std::fmt;

use super::storage::Storage;
use crate::values::Str;

/// The place of one key in a [`Map`](super::Map).
#[derive(Debug)]
pub enum Entry<'a, V> {
    /// The key is present.
    Occupied(OccupiedEntry<'a, V>),
    /// The key is absent.
    Vacant(VacantEntry<'a, V>),
}

/// A key that is present.
pub struct OccupiedEntry<'a, V> {
    storage: &'a mut Storage<V>,
    at: usize,
}

/// A key that is absent.
pub struct VacantEntry<'a, V> {
    storage: &'a mut Storage<V>,
    at: usize,
    key: Str,
}

impl<'a, V> Entry<'a, V> {
    #[inline]
    pub(super) fn find(storage: &'a mut Storage<V>, key: Str) -> Self {
        match storage.find(&key) {
            Ok(at) => Self::Occupied(OccupiedEntry { storage, at }),
            Err(at) => Self::Vacant(VacantEntry { storage, at, key }),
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
        &self.storage.entries()[self.at].0
    }

    /// The value.
    pub fn get(&self) -> &V {
        &self.storage.entries()[self.at].1
    }

    /// The value, for editing.
    pub fn get_mut(&mut self) -> &mut V {
        &mut self.storage.entries_mut()[self.at].1
    }

    /// The value, for as long as the map is borrowed.
    pub fn into_mut(self) -> &'a mut V {
        &mut self.storage.entries_mut()[self.at].1
    }

    /// Replaces the value, and returns the old one.
    pub fn insert(&mut self, value: V) -> V {
        std::mem::replace(self.get_mut(), value)
    }

    /// Removes the entry, and returns its value.
    pub fn remove(self) -> V {
        self.storage.remove(self.at)
    }
}

impl<'a, V> VacantEntry<'a, V> {
    /// The key.
    pub fn key(&self) -> &Str {
        &self.key
    }

    /// Sets the value.
    pub fn insert(self, value: V) -> &'a mut V {
        self.storage.insert(self.at, self.key, value)
    }
}

impl<V: fmt::Debug> fmt::Debug for OccupiedEntry<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OccupiedEntry")
            .field(self.key())
            .field(&crate::values::last_applied::Shown(self.key(), self.get()))
            .finish()
    }
}

impl<V> fmt::Debug for VacantEntry<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VacantEntry").field(self.key()).finish()
    }
}
