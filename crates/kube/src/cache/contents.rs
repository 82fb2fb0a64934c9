//! The objects of a cache, by name and by every term that they are indexed under.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;

use super::compression::Compressed;

/// The keyed hash of a label with its value, or of a value in one of the user's indexes.
pub(super) type Term = u64;

pub(super) struct Entry {
    /// The namespace, a slash and the name.
    pub(super) key: Box<str>,
    pub(super) terms: Box<[Term]>,
    pub(super) object: Compressed,
}

pub(super) fn key(namespace: &str, name: &str) -> String {
    [namespace, "/", name].concat()
}

/// Ordered by its key.
#[derive(Clone)]
struct Keyed(Arc<Entry>);

impl Borrow<str> for Keyed {
    fn borrow(&self) -> &str {
        &self.0.key
    }
}

impl Ord for Keyed {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.key.cmp(&other.0.key)
    }
}

impl PartialOrd for Keyed {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Keyed {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for Keyed {}

#[derive(Default)]
pub(super) struct Contents {
    by_key: BTreeSet<Keyed>,
    /// `None` is never stored. It sorts first, and so starts a range.
    by_term: BTreeSet<(Term, Option<Keyed>)>,
}

impl Contents {
    pub(super) fn len(&self) -> usize {
        self.by_key.len()
    }

    pub(super) fn get(&self, key: &str) -> Option<&Arc<Entry>> {
        self.by_key.get(key).map(|keyed| &keyed.0)
    }

    pub(super) fn with_prefix<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a Arc<Entry>> {
        let from_there = self.by_key.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from_there.map(|keyed| &keyed.0).take_while(move |entry| entry.key.starts_with(prefix))
    }

    pub(super) fn with_term(&self, term: Term) -> impl Iterator<Item = &Arc<Entry>> {
        let from_there = self.by_term.range((term, None)..).take_while(move |(found, _)| *found == term);
        from_there.filter_map(|(_, keyed)| Some(&keyed.as_ref()?.0))
    }

    pub(super) fn insert(&mut self, entry: &Arc<Entry>) {
        self.remove(&entry.key);
        self.by_key.insert(Keyed(Arc::clone(entry)));
        self.by_term.extend(entry.terms.iter().map(|term| (*term, Some(Keyed(Arc::clone(entry))))));
    }

    pub(super) fn remove(&mut self, key: &str) -> Option<Arc<Entry>> {
        let old = self.by_key.take(key)?;
        old.0.terms.iter().for_each(|term| _ = self.by_term.remove(&(*term, Some(old.clone()))));
        Some(old.0)
    }
}
