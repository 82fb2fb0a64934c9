//! The order of a merged list.

use std::collections::HashMap;

use crate::patch::draft::{Draft, Scalar};

/// A list item with its merge key; a scalar is its own.
pub(super) type Keyed<'a> = (Scalar<'a>, Draft<'a>);

/// Where each key first stands in some list.
pub(super) type Ranks<'a> = HashMap<Scalar<'a>, usize>;

pub(super) fn ranks<'k, 'a: 'k>(keys: impl IntoIterator<Item = &'k Scalar<'a>>) -> Ranks<'a> {
    let mut ranks = Ranks::new();
    for (at, key) in keys.into_iter().enumerate() {
        ranks.entry(key.clone()).or_insert(at);
    }
    ranks
}

/// Puts the items that the patch names in its order, and fits the others between them where the live list had them.
///
/// Items that share a key end up side by side.
pub(super) fn arrange<'a>(items: Vec<Keyed<'a>>, named: &Ranks<'a>, live: &Ranks<'a>) -> Vec<Keyed<'a>> {
    let mut arranged = Vec::with_capacity(items.len());
    let (mut in_patch, mut others): (Vec<_>, Vec<_>) = items.into_iter().partition(|(key, _)| named.contains_key(key));
    in_patch.sort_by_key(|(key, _)| named.get(key).copied());
    others.sort_by_key(|(key, _)| live.get(key).copied());
    let mut others = others.into_iter().peekable();
    for item in in_patch {
        if let Some(rank) = live.get(&item.0) {
            let stood_before = |(key, _): &Keyed<'a>| live.get(key).is_some_and(|other| other < rank);
            arranged.extend(std::iter::from_fn(|| others.next_if(stood_before)));
        }
        arranged.push(item);
    }
    arranged.extend(others);
    arranged
}
