//! The entries of a large map that is being edited.

use std::collections::{BTreeMap, btree_map};

use crate::values::Str;

/// The tree holds positions and not values, so that its code is compiled once and not for each type of value.
#[derive(Clone)]
pub(super) struct Indexed<V> {
    entries: Vec<(Str, V)>,
    positions: BTreeMap<Str, usize>,
    /// Whether the entries are known to be in key order.
    is_sorted: bool,
}

impl<V> Indexed<V> {
    /// Of two entries with one key, the later wins.
    pub(super) fn new(entries: Vec<(Str, V)>) -> Self {
        let mut indexed =
            Self { entries: Vec::with_capacity(entries.len()), positions: BTreeMap::new(), is_sorted: true };
        for (key, value) in entries {
            match indexed.find(&key) {
                Some(at) => indexed.entries[at].1 = value,
                None => _ = indexed.push(key, value),
            }
        }
        indexed
    }

    pub(super) fn entries(&self) -> &[(Str, V)] {
        &self.entries
    }

    pub(super) fn entries_mut(&mut self) -> &mut [(Str, V)] {
        &mut self.entries
    }

    pub(super) fn positions_in_key_order(&self) -> btree_map::Values<'_, Str, usize> {
        self.positions.values()
    }

    pub(super) fn find(&self, key: &str) -> Option<usize> {
        self.positions.get(key).copied()
    }

    /// The key is a new one.
    pub(super) fn push(&mut self, key: Str, value: V) -> &mut V {
        let at = self.entries.len();
        self.is_sorted &= at == 0 || self.entries[at - 1].0 < key;
        self.positions.insert(key.clone(), at);
        self.entries.push((key, value));
        &mut self.entries[at].1
    }

    pub(super) fn remove(&mut self, at: usize) -> V {
        let (key, value) = self.entries.swap_remove(at);
        self.positions.remove(&key);
        if let Some((moved, _)) = self.entries.get(at) {
            self.positions.insert(moved.clone(), at);
            self.is_sorted = false;
        }
        value
    }

    pub(super) fn sort(&mut self) {
        if !std::mem::replace(&mut self.is_sorted, true) {
            // Brings the entry at `sources[at]` to each `at`, one cycle after another.
            let mut sources = renumber(&mut self.positions);
            for start in 0..sources.len() {
                let mut at = start;
                while sources[at] != start {
                    self.entries.swap(at, sources[at]);
                    at = std::mem::replace(&mut sources[at], at);
                }
                sources[at] = at;
            }
        }
    }

    pub(super) fn take_sorted(&mut self) -> Box<[(Str, V)]> {
        self.sort();
        self.positions.clear();
        std::mem::take(&mut self.entries).into_boxed_slice()
    }
}

/// Numbers the keys in order, and returns the positions that they had.
fn renumber(positions: &mut BTreeMap<Str, usize>) -> Vec<usize> {
    positions.values_mut().enumerate().map(|(new, position)| std::mem::replace(position, new)).collect()
}
