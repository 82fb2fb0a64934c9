//! The objects of a cache, by name and by every term that they are indexed under.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;

use super::entry::{Entry, Term};

/// Ordered by its key.
struct Keyed(Arc<Entry>);

/// Ordered by its address, so that a search among the many objects of one term reads none of them.
/// `None` is never stored. It sorts first, and so starts a range.
struct Placed(Option<Arc<Entry>>);

impl Borrow<[u8]> for Keyed {
    fn borrow(&self) -> &[u8] {
        self.0.key()
    }
}

macro_rules! ordered_by {
    ($name:ident, |$it:ident| $key:expr) => {
        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                let [one, other] = [self, other].map(|$it| $key);
                one.cmp(&other)
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $name {}
    };
}

ordered_by!(Keyed, |it| it.0.key());
ordered_by!(Placed, |it| it.0.as_ref().map(Arc::as_ptr));

#[derive(Default)]
pub(super) struct Contents {
    by_key: BTreeSet<Keyed>,
    by_term: BTreeSet<(Term, Placed)>,
}

impl Contents {
    pub(super) fn len(&self) -> usize {
        self.by_key.len()
    }

    pub(super) fn get(&self, key: &str) -> Option<&Arc<Entry>> {
        self.by_key.get(key.as_bytes()).map(|keyed| &keyed.0)
    }

    pub(super) fn with_prefix<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a Arc<Entry>> {
        let from_there = self.by_key.range::<[u8], _>((Bound::Included(prefix.as_bytes()), Bound::Unbounded));
        from_there.map(|keyed| &keyed.0).take_while(move |entry| entry.key().starts_with(prefix.as_bytes()))
    }

    /// In no order.
    pub(super) fn with_term(&self, term: Term) -> impl Iterator<Item = &Arc<Entry>> {
        let from_there = self.by_term.range((term, Placed(None))..).take_while(move |(found, _)| *found == term);
        from_there.filter_map(|(_, placed)| placed.0.as_ref())
    }

    pub(super) fn insert(&mut self, entry: &Arc<Entry>) {
        self.remove(entry.key());
        self.by_key.insert(Keyed(Arc::clone(entry)));
        self.by_term.extend(entry.terms().map(|term| (term, Placed(Some(Arc::clone(entry))))));
    }

    pub(super) fn remove(&mut self, key: &[u8]) -> Option<Arc<Entry>> {
        let old = self.by_key.take(key)?;
        old.0.terms().for_each(|term| _ = self.by_term.remove(&(term, Placed(Some(Arc::clone(&old.0))))));
        Some(old.0)
    }
}
