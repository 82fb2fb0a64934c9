//! Lists and maps whose records stand in a row. New ones get allocations of exactly their size.
//!
//! Each function takes the bytes from the first key on, and returns those after the records that it took.
//! It reads over the items that are there already, and drops those that are left.

use super::Reader;
use super::any_order::is_last_applied_entry;
use super::scalars::{self, after_key, delimited};
use crate::schema::{Mut, Reflect, Value};
use crate::syntax::wire::{DELIMITED, Record, Records};
use crate::values::{Map, Str};

/// The contents of the first record if it has `key`, and what follows it.
#[inline]
pub(super) fn next_item(bytes: &[u8], key: u16) -> Option<(&[u8], &[u8])> {
    delimited(after_key(bytes, key)?)
}

/// [`next_item`] for a record that is known to be there.
#[inline]
fn counted_item(bytes: &[u8], key: u16) -> (&[u8], &[u8]) {
    bytes.get(1 + usize::from(key >= 0x80)..).and_then(delimited).unwrap_or_default()
}

#[inline]
fn make_room<T>(list: &mut Vec<T>, count: usize) {
    if list.capacity() == 0 {
        *list = Vec::with_capacity(count);
    } else if list.len() != count {
        list.truncate(count);
        list.reserve_exact(count - list.len());
    }
}

impl<'a> Reader<'a> {
    /// Counts the run, and reserves its size. It is 0 if that is over the limit.
    #[inline(never)]
    fn reserve_run(&mut self, mut bytes: &[u8], key: u16, item_size: usize) -> usize {
        let mut count = 0_usize;
        while let Some((_, rest)) = next_item(bytes, key) {
            (bytes, count) = (rest, count + 1);
        }
        self.reserve(count.saturating_mul(item_size)).map_or(0, |()| count)
    }

    #[inline(never)]
    pub(super) fn messages<T: Reflect + Default>(
        &mut self,
        mut bytes: &'a [u8],
        key: u16,
        list: &mut Vec<T>,
    ) -> &'a [u8] {
        if self.levels_left == 0 {
            list.clear();
            return bytes;
        }
        let count = self.reserve_run(bytes, key, const { size_of::<T>() });
        make_room(list, count);
        self.levels_left -= 1;
        let mut done = 0;
        while done < count && self.fault.is_none() {
            // Knowing that there is room, the compiler builds each item in its place.
            if done == list.len() && list.len() != list.capacity() {
                list.push(T::default());
            }
            let body;
            (body, bytes) = counted_item(bytes, key);
            if let Some(item) = list.get_mut(done) {
                item.read_protobuf_fields(self, body);
            }
            done += 1;
        }
        self.levels_left += 1;
        bytes
    }

    #[inline(never)]
    pub(super) fn strings(&mut self, mut bytes: &'a [u8], key: u16, list: &mut Vec<Str>) -> &'a [u8] {
        let count = self.reserve_run(bytes, key, size_of::<Str>());
        make_room(list, count);
        list.resize_with(count, Str::new);
        let mut done = 0;
        for slot in list.iter_mut() {
            let Some(rest) = after_key(bytes, key).and_then(|value| self.string(value, slot)) else { break };
            (bytes, done) = (rest, done + 1);
        }
        list.truncate(done);
        self.bytes_left += (count - done) * size_of::<Str>();
        bytes
    }

    #[inline(never)]
    pub(super) fn entries<V: Value>(
        &mut self,
        mut bytes: &'a [u8],
        key: u16,
        map: &mut Map<V>,
        skips_last_applied: bool,
    ) -> &'a [u8] {
        let count = self.reserve_run(bytes, key, size_of::<(Str, V)>());
        let (mut entries, mut done) = (map.take_own_entries(), 0);
        make_room(&mut entries, count);
        for _ in 0..count {
            let ((entry, rest), bytes_left) = (counted_item(bytes, key), self.bytes_left);
            if !(skips_last_applied && is_last_applied_entry(entry)) {
                if done == entries.len() {
                    entries.push(Default::default());
                }
                let (name, value) = &mut entries[done];
                if self.usual_entry(entry, name, value).is_none() {
                    self.bytes_left = bytes_left;
                    break;
                }
                if self.fault.is_some() {
                    return bytes;
                }
                done += 1;
            }
            bytes = rest;
        }
        entries.truncate(done);
        self.bytes_left += (count - done) * size_of::<(Str, V)>();
        *map = Map::from_entries(entries);
        bytes
    }

    /// Takes an entry that is a name and then a length-delimited value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn usual_entry<V: Value>(&mut self, entry: &'a [u8], name: &mut Str, slot: &mut V) -> Option<()> {
        let value = after_key(self.string(after_key(entry, 10)?, name)?, 18)?;
        let (contents, []) = delimited(value)? else { return None };
        match slot.as_slot() {
            Mut::Str(slot) => _ = self.string(value, slot)?,
            Mut::Bool(_) | Mut::Int32(_) | Mut::Int64(_) | Mut::Double(_) => return None,
            Mut::Quantity(slot) => *slot = scalars::quantity(contents)?,
            _ => self.value_at(&entry[entry.len() - value.len() - 1..], contents, slot),
        }
        Some(())
    }

    pub(super) fn run_by_table(
        &mut self,
        bytes: &'a [u8],
        key: u16,
        message: &mut dyn Reflect,
        holder: u8,
    ) -> &'a [u8] {
        let (mut records, mut len) = (Records::new(bytes), 0);
        while records.next().is_some_and(|record| record.is_ok_and(|record| record.number == u32::from(key >> 3))) {
            len = records.offset();
        }
        self.remaining_fields(&bytes[..len], message, holder);
        &bytes[len..]
    }

    /// Replaces a value with the length-delimited record that `bytes` start with.
    #[inline(never)]
    pub(super) fn value_at<V: Value>(&mut self, bytes: &'a [u8], contents: &'a [u8], slot: &mut V) {
        if self.usual_value(contents, slot.as_slot()).is_none() {
            *slot = V::default();
            self.unusual_value(bytes, contents, slot.as_slot());
        }
    }

    #[inline(never)]
    fn unusual_value(&mut self, bytes: &'a [u8], contents: &'a [u8], slot: Mut<'_>) {
        if self.fault.is_none()
            && let Err(fault) = self.first_value(Record { number: 0, wire_type: DELIMITED, varint: 0, contents }, slot)
        {
            self.fail(fault.at(self.input.len() - self.bytes_from(bytes)));
        }
    }
}
