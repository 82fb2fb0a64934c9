//! Maps that recur in one input, such as the resources and labels of replicas, are decoded twice and then shared.

use super::Reader;
use super::runs::next_item;
use crate::schema::Value;
use crate::values::{Map, Quantity, Str};

/// A shorter input would not repay the tables.
const SHORTEST_INPUT: usize = 32 * 1024;
/// A longer map seldom recurs.
const LONGEST_RUN: usize = 1024;
const SLOT_BITS: u32 = 7;

/// The last run of records with each hash.
pub struct Table<'a, V>([Slot<'a, V>; 1 << SLOT_BITS]);

struct Slot<'a, V> {
    run: &'a [u8],
    /// From the second time on: the map, and what it counts towards the size limit.
    decoded: Option<(Map<V>, usize)>,
}

pub struct RecentMaps<'a> {
    strings: Table<'a, Str>,
    quantities: Table<'a, Quantity>,
}

impl RecentMaps<'_> {
    pub(super) fn for_input(input: &[u8]) -> Option<Box<Self>> {
        #[inline(never)]
        fn empty<'a>() -> Box<RecentMaps<'a>> {
            Box::new(RecentMaps { strings: Table::new(), quantities: Table::new() })
        }
        (input.len() >= SHORTEST_INPUT).then(empty)
    }
}

impl<V> Table<'_, V> {
    fn new() -> Self {
        Self([const { Slot { run: &[], decoded: None } }; 1 << SLOT_BITS])
    }
}

/// The values of the maps that are shared.
pub trait Recurring: Value + Clone {
    fn table<'t, 'a>(recent: &'t mut RecentMaps<'a>) -> &'t mut Table<'a, Self>;
}

impl Recurring for Str {
    fn table<'t, 'a>(recent: &'t mut RecentMaps<'a>) -> &'t mut Table<'a, Self> {
        &mut recent.strings
    }
}

impl Recurring for Quantity {
    fn table<'t, 'a>(recent: &'t mut RecentMaps<'a>) -> &'t mut Table<'a, Self> {
        &mut recent.quantities
    }
}

/// The records with `key` that `bytes` start with, and their slot. The hash is of how each ends, where values are.
#[inline]
fn short_run(bytes: &[u8], key: u16) -> Option<(&[u8], usize)> {
    let (mut rest, mut hash) = (bytes, u64::from(key));
    while let Some((entry, after)) = next_item(rest, key) {
        let end = entry.last_chunk().map_or(0, |end| u64::from_le_bytes(*end));
        (rest, hash) = (after, (hash.rotate_left(5) ^ end).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        if bytes.len() - rest.len() > LONGEST_RUN {
            return None;
        }
    }
    let run = &bytes[..bytes.len() - rest.len()];
    (!run.is_empty()).then_some((run, (hash >> (u64::BITS - SLOT_BITS)) as usize))
}

impl<'a> Reader<'a> {
    /// [`Self::entries`], for a map that may have been seen.
    #[inline(never)]
    pub(super) fn recurring_entries<V: Recurring>(&mut self, bytes: &'a [u8], key: u16, map: &mut Map<V>) -> &'a [u8] {
        let Some(recent) = self.recent_maps.as_deref_mut() else { return self.entries(bytes, key, map, false) };
        let Some((run, at)) = short_run(bytes, key) else { return self.entries(bytes, key, map, false) };
        let slot = &mut V::table(recent).0[at];
        if slot.run != run {
            *slot = Slot { run, decoded: None };
            return self.entries(bytes, key, map, false);
        }
        if let Some((decoded, size)) = &slot.decoded
            && let Some(bytes_left) = self.bytes_left.checked_sub(*size)
        {
            (*map, self.bytes_left) = (decoded.clone(), bytes_left);
            return &bytes[run.len()..];
        }
        let bytes_left = self.bytes_left;
        let rest = self.entries(bytes, key, map, false);
        if let Some(recent) = self.recent_maps.as_deref_mut().filter(|_| bytes.len() - rest.len() == run.len()) {
            map.share();
            V::table(recent).0[at].decoded = Some((map.clone(), bytes_left - self.bytes_left));
        }
        rest
    }
}
