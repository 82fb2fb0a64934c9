//! [`Map`], the string-keyed map of labels, annotations, data and resource lists.

mod convert;
mod entry;
mod indexed;
mod iter;
mod storage;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Index;

pub use entry::{Entry, OccupiedEntry, VacantEntry};
pub use iter::{IntoIter, Iter, IterMut};
use storage::{Either, Storage};

use crate::values::{Str, last_applied::Shown};

/// A map with string keys, sorted by byte, that spends no memory beyond its entries unless it is large and edited.
///
/// Use it like a `BTreeMap`. Equal maps from one long protobuf input may share their entries until one is edited, so it
/// is `Send` only if its values are `Sync` too.
///
/// ```
/// use k8s_types::{Map, Str};
///
/// let mut labels: Map<Str> = Map::from([("tier", "web")]);
/// labels.insert("app", "shop".into());
/// assert_eq!(labels["app"], "shop");
/// assert!(labels.keys().eq(["app", "tier"].iter()));
/// ```
#[derive(Clone)]
pub struct Map<V>(Storage<V>);

impl<V> Map<V> {
    /// An empty map. It does not allocate.
    #[inline]
    pub fn new() -> Self {
        Self(Storage::Slice(Box::default()))
    }

    /// Of two entries with one key, the later wins.
    pub(crate) fn from_entries(entries: Vec<(Str, V)>) -> Self {
        Self(Storage::from_entries(entries))
    }

    /// Whether it is empty and holds no memory, which is quicker to tell than whether it is empty.
    #[inline]
    pub(crate) fn is_unallocated(&self) -> bool {
        matches!(&self.0, Storage::Slice(entries) if entries.is_empty())
    }

    /// Empties the map, and returns its entries if they are a plain slice, to be filled again.
    #[inline]
    pub(crate) fn take_own_entries(&mut self) -> Vec<(Str, V)> {
        match std::mem::take(self).0 {
            Storage::Slice(entries) => entries.into_vec(),
            Storage::Indirect(_) => Vec::new(),
        }
    }

    /// Makes clones cheap: they use the same entries until one is edited.
    pub(crate) fn share(&mut self)
    where
        V: Clone,
    {
        self.0.share();
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.entries().len()
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&V> {
        self.get_key_value(key).map(|(_, value)| value)
    }

    /// The stored key and its value.
    pub fn get_key_value(&self, key: &str) -> Option<(&Str, &V)> {
        let (key, value) = &self.0.entries()[self.0.find(key).ok()?];
        Some((key, value))
    }

    /// The value of a key, for editing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        let at = self.0.find(key).ok()?;
        Some(&mut self.0.entries_mut()[at].1)
    }

    /// Whether a key is present.
    pub fn contains_key(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Sets a key, and returns the value that it had.
    pub fn insert(&mut self, key: impl Into<Str>, value: V) -> Option<V> {
        match self.entry(key) {
            Entry::Occupied(mut entry) => Some(entry.insert(value)),
            Entry::Vacant(entry) => {
                entry.insert(value);
                None
            }
        }
    }

    /// [`Self::insert`] that converts the value too, and says whether the map changed.
    ///
    /// ```
    /// let mut labels = k8s_types::Map::<k8s_types::Str>::new();
    /// assert!(labels.set("app", "web") && !labels.set("app", "web") && labels.set("app", "db"));
    /// assert_eq!(labels["app"], "db");
    /// ```
    pub fn set(&mut self, key: impl Into<Str>, value: impl Into<V>) -> bool
    where
        V: PartialEq,
    {
        let (key, value) = (key.into(), value.into());
        let changed = self.get(&key) != Some(&value);
        self.insert(key, value);
        changed
    }

    /// The place of a key, present or not.
    ///
    /// ```
    /// let mut restarts = k8s_types::Map::<u32>::new();
    /// *restarts.entry("web").or_default() += 1;
    /// assert_eq!(restarts["web"], 1);
    /// ```
    pub fn entry(&mut self, key: impl Into<Str>) -> Entry<'_, V> {
        Entry::find(&mut self.0, key.into())
    }

    /// Removes a key, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<V> {
        let at = self.0.find(key).ok()?;
        Some(self.0.remove(at))
    }

    /// Keeps only the entries for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&Str, &mut V) -> bool) {
        /// Puts the entries back, also if `keep` panics.
        struct Restore<'a, V>(&'a mut Storage<V>, Vec<(Str, V)>);
        impl<V> Drop for Restore<'_, V> {
            fn drop(&mut self) {
                *self.0 = Storage::Slice(std::mem::take(&mut self.1).into());
            }
        }
        let entries = self.0.take_sorted().into_vec();
        Restore(&mut self.0, entries).1.retain_mut(|(key, value)| keep(key, value));
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// The entries, in key order.
    #[inline]
    pub fn iter(&self) -> Iter<'_, V> {
        Iter(match self.0.read() {
            Either::Slice(entries) => Either::Slice(entries.iter()),
            Either::Indexed(indexed) => Either::Indexed((indexed.entries(), indexed.positions_in_key_order())),
        })
    }

    /// The entries in key order, with values for editing.
    ///
    /// Just after keys were added or removed, this takes time in proportion to the length.
    pub fn iter_mut(&mut self) -> IterMut<'_, V> {
        IterMut(self.0.sorted_mut().iter_mut())
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Str> + ExactSizeIterator + Clone {
        self.iter().map(|(key, _)| key)
    }

    /// The values, in key order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + ExactSizeIterator + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The values in key order, for editing.
    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut V> + ExactSizeIterator {
        self.iter_mut().map(|(_, value)| value)
    }

    /// Gives up the keys, in order.
    pub fn into_keys(self) -> impl DoubleEndedIterator<Item = Str> + ExactSizeIterator {
        self.into_iter().map(|(key, _)| key)
    }

    /// Gives up the values, in key order.
    pub fn into_values(self) -> impl DoubleEndedIterator<Item = V> + ExactSizeIterator {
        self.into_iter().map(|(_, value)| value)
    }
}

impl<V> Default for Map<V> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

/// # Panics
/// When the key is absent, as the standard maps do. [`Map::get`] does not.
impl<V, K: AsRef<str> + ?Sized> Index<&K> for Map<V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key.as_ref()).expect("the key is not in the map")
    }
}

impl<V: PartialEq> PartialEq for Map<V> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other)
    }
}

impl<V: Eq> Eq for Map<V> {}

impl<V: Hash> Hash for Map<V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|entry| entry.hash(state));
    }
}

impl<V: fmt::Debug> fmt::Debug for Map<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, Shown(key, value)))).finish()
    }
}
