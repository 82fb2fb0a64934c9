//! [`Map`], the string-keyed map of labels, annotations, data and resource lists.

mod convert;
mod entry;
mod iter;

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Index;

pub use entry::{Entry, OccupiedEntry, VacantEntry};
use iter::Either;
pub use iter::{IntoIter, Iter, IterMut};

use crate::Str;

/// Up to here a sorted slice beats a tree; past it, inserting in a slice would be quadratic.
const SLICE_LIMIT: usize = 32;

/// A map with string keys, sorted by byte, that spends no memory beyond its entries while small.
///
/// Use it like a `BTreeMap`.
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
pub struct Map<V>(Repr<V>);

#[derive(Clone)]
#[expect(clippy::box_collection, reason = "keeps every map field at two words")]
enum Repr<V> {
    Slice(Box<[(Str, V)]>),
    Tree(Box<BTreeMap<Str, V>>),
}

fn search<V>(entries: &[(Str, V)], key: &str) -> Result<usize, usize> {
    match entries.last() {
        // Servers send keys in order.
        Some((last, _)) if last.as_str() >= key => entries.binary_search_by(|(other, _)| other.as_str().cmp(key)),
        _ => Err(entries.len()),
    }
}

fn edit_as_vec<T, R>(slice: &mut Box<[T]>, edit: impl FnOnce(&mut Vec<T>) -> R) -> R {
    let mut items = std::mem::take(slice).into_vec();
    let result = edit(&mut items);
    *slice = items.into_boxed_slice();
    result
}

impl<V> Map<V> {
    /// An empty map. It does not allocate.
    #[inline]
    pub fn new() -> Self {
        Self(Repr::Slice(Box::default()))
    }

    /// Of two entries with one key, the later wins.
    pub(crate) fn from_entries(entries: Vec<(Str, V)>) -> Self {
        if entries.len() <= SLICE_LIMIT && entries.is_sorted_by(|left, right| left.0 < right.0) {
            return Self(Repr::Slice(entries.into_boxed_slice()));
        }
        let tree = BTreeMap::from_iter(entries);
        Self(if tree.len() <= SLICE_LIMIT { Repr::Slice(tree.into_iter().collect()) } else { Repr::Tree(tree.into()) })
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Slice(entries) => entries.len(),
            Repr::Tree(tree) => tree.len(),
        }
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
        match &self.0 {
            Repr::Slice(entries) => search(entries, key).ok().map(|at| (&entries[at].0, &entries[at].1)),
            Repr::Tree(tree) => tree.get_key_value(key),
        }
    }

    /// The value of a key, for editing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        match &mut self.0 {
            Repr::Slice(entries) => search(entries, key).ok().map(|at| &mut entries[at].1),
            Repr::Tree(tree) => tree.get_mut(key),
        }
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

    /// The place of a key, present or not.
    ///
    /// ```
    /// let mut restarts = k8s_types::Map::<u32>::new();
    /// *restarts.entry("web").or_default() += 1;
    /// assert_eq!(restarts["web"], 1);
    /// ```
    pub fn entry(&mut self, key: impl Into<Str>) -> Entry<'_, V> {
        if let Repr::Slice(entries) = &mut self.0
            && entries.len() >= SLICE_LIMIT
        {
            self.0 = Repr::Tree(Box::new(std::mem::take(entries).into_iter().collect()));
        }
        Entry::find(&mut self.0, key.into())
    }

    /// Removes a key, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<V> {
        match &mut self.0 {
            Repr::Slice(entries) => {
                let at = search(entries, key).ok()?;
                Some(edit_as_vec(entries, |entries| entries.remove(at).1))
            }
            Repr::Tree(tree) => tree.remove(key),
        }
    }

    /// Keeps only the entries for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&Str, &mut V) -> bool) {
        match &mut self.0 {
            Repr::Slice(entries) => edit_as_vec(entries, |entries| entries.retain_mut(|(key, value)| keep(key, value))),
            Repr::Tree(tree) => tree.retain(keep),
        }
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// The entries, in key order.
    #[inline]
    pub fn iter(&self) -> Iter<'_, V> {
        Iter(match &self.0 {
            Repr::Slice(entries) => Either::Slice(entries.iter()),
            Repr::Tree(tree) => Either::Tree(tree.iter()),
        })
    }

    /// The entries in key order, with values for editing.
    pub fn iter_mut(&mut self) -> IterMut<'_, V> {
        IterMut(match &mut self.0 {
            Repr::Slice(entries) => Either::Slice(entries.iter_mut()),
            Repr::Tree(tree) => Either::Tree(tree.iter_mut()),
        })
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
        f.debug_map().entries(self).finish()
    }
}
