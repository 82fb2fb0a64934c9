//! What the generated decoders call: one method for each field, in the order of their numbers.

use super::Reader;
use super::recent_maps::Recurring;
use super::runs::next_item;
use super::scalars::{self, after_key};
use crate::schema::reflect::{Mut, Pointer, Reflect, Value};
use crate::values::{Map, Str, Time};

/// The records of a message that are not read yet.
///
/// Each method replaces what its slot held: with the next records if they have its key, and else with nothing.
/// So one decoder fills a new object and a used one.
///
/// It is apart from the [`Reader`] so that the position stays in registers.
pub struct Fields<'r, 'a> {
    pub(crate) reader: &'r mut Reader<'a>,
    pub(crate) rest: &'a [u8],
}

macro_rules! varint_fields {
    ($($plain:ident, $optional:ident: $ty:ty = $convert:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $plain(&mut self, key: u16, slot: &mut $ty) {
            *slot = $convert(self.varint(key).unwrap_or(0));
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $optional(&mut self, key: u16, slot: &mut Option<$ty>) {
            *slot = self.varint(key).map($convert);
        }
    )*};
}

#[allow(dead_code, reason = "which methods are called depends on the features")]
impl<'a> Fields<'_, 'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint(&mut self, key: u16) -> Option<u64> {
        let value;
        (value, self.rest) = scalars::varint(after_key(self.rest, key)?)?;
        Some(value)
    }

    varint_fields! {
        bool, optional_bool: bool = |value| value != 0;
        int32, optional_int32: i32 = |value| value as i32;
        int64, optional_int64: i64 = |value| value as i64;
    }

    #[inline]
    fn advance(&mut self, rest: Option<&'a [u8]>) {
        self.rest = rest.unwrap_or(self.rest);
    }

    #[inline]
    fn is_at(&self, key: u16) -> bool {
        after_key(self.rest, key).is_some()
    }

    /// Go writes every string field, so most are empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self, key: u16, slot: &mut Str) {
        // With no bytes, the reader empties the slot and declines.
        let rest = match after_key(self.rest, key).unwrap_or_default() {
            [0, rest @ ..] if slot.is_empty() => return self.rest = rest,
            value => self.reader.string(value, slot),
        };
        self.advance(rest);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn optional_string(&mut self, key: u16, slot: &mut Option<Str>) {
        match after_key(self.rest, key) {
            Some(value) => {
                let rest = self.reader.string(value, slot.get_or_insert_default());
                self.advance(rest);
            }
            None if slot.is_some() => empty(slot),
            None => {}
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn time(&mut self, key: u16, slot: &mut Time) {
        self.advance(scalars::time(after_key(self.rest, key).unwrap_or_default(), slot));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn optional_time(&mut self, key: u16, slot: &mut Option<Time>) {
        match after_key(self.rest, key) {
            Some(value) => self.advance(scalars::time(value, slot.get_or_insert_default())),
            None => *slot = None,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn message(&mut self, key: u16, message: &mut dyn Reflect) {
        match next_item(self.rest, key) {
            Some((body, rest)) if self.reader.levels_left > 0 => {
                self.reader.descend_into(body, message);
                self.rest = rest;
            }
            _ => self.reader.empty_message(message),
        }
    }

    #[inline]
    pub fn boxed<T: Reflect + Default>(&mut self, key: u16, slot: &mut Option<Box<T>>) {
        if slot.is_some() || self.is_at(key) {
            self.rest = self.reader.boxed(self.rest, key, slot);
        }
    }

    #[inline]
    pub fn messages<T: Reflect + Default>(&mut self, key: u16, list: &mut Vec<T>) {
        if !list.is_empty() || self.is_at(key) {
            self.rest = self.reader.messages(self.rest, key, list);
        }
    }

    #[inline]
    pub fn strings(&mut self, key: u16, list: &mut Vec<Str>) {
        if !list.is_empty() || self.is_at(key) {
            self.rest = self.reader.strings(self.rest, key, list);
        }
    }

    #[inline]
    pub fn map<V: Value>(&mut self, key: u16, map: &mut Map<V>) {
        if !map.is_unallocated() || self.is_at(key) {
            self.rest = self.reader.entries(self.rest, key, map, false);
        }
    }

    #[inline]
    pub fn recurring_map<V: Recurring>(&mut self, key: u16, map: &mut Map<V>) {
        if !map.is_unallocated() || self.is_at(key) {
            self.rest = self.reader.recurring_entries(self.rest, key, map);
        }
    }

    #[inline]
    pub fn annotations(&mut self, key: u16, map: &mut Map<Str>) {
        if self.reader.skips_last_applied() {
            self.rest = self.reader.entries(self.rest, key, map, true);
        } else {
            self.recurring_map(key, map);
        }
    }

    #[inline]
    pub fn managed_fields<T: Reflect + Default>(&mut self, key: u16, list: &mut Vec<T>) {
        while self.reader.skips_managed_fields()
            && let Some((_, rest)) = next_item(self.rest, key)
        {
            self.rest = rest;
        }
        self.messages(key, list);
    }

    /// A length-delimited value of any other type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn other<V: Value>(&mut self, key: u16, slot: &mut V) {
        match next_item(self.rest, key) {
            Some((contents, rest)) => {
                self.reader.value_at(self.rest, contents, slot);
                self.rest = rest;
            }
            None => empty(slot),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn optional_other<V: Value>(&mut self, key: u16, slot: &mut Option<V>) {
        if self.is_at(key) {
            self.other(key, slot.get_or_insert_default());
        } else if slot.is_some() {
            empty(slot);
        }
    }

    /// A field of a rare type: a float, or a list of anything but messages and strings. The caller empties it.
    #[inline]
    pub fn by_table(&mut self, key: u16, message: &mut dyn Reflect, holder: u8) {
        if self.is_at(key) {
            self.rest = self.reader.run_by_table(self.rest, key, message, holder);
        }
    }

    /// The records of an inline struct, which has none if it is absent.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inline(&mut self, key: u16) -> Fields<'_, 'a> {
        let body;
        (body, self.rest) = next_item(self.rest, key).unwrap_or((&[], self.rest));
        Fields { reader: self.reader, rest: body }
    }

    /// Reads whatever the other methods left.
    #[inline]
    pub fn finish(self, message: &mut dyn Reflect, holder: u8) {
        if !self.rest.is_empty() {
            self.reader.remaining_fields(self.rest, message, holder);
        }
    }
}

#[cold]
#[inline(never)]
fn empty<V: Default>(slot: &mut V) {
    *slot = V::default();
}

impl<'a> Reader<'a> {
    #[cold]
    fn empty_message(&mut self, message: &mut dyn Reflect) {
        message.read_protobuf_fields(self, &[]);
    }

    /// Returns what follows the value, or else all the `bytes`.
    #[inline(never)]
    fn boxed(&mut self, bytes: &'a [u8], key: u16, slot: &mut dyn Pointer) -> &'a [u8] {
        if let Some((body, rest)) = next_item(bytes, key)
            && self.levels_left > 0
            && let Mut::Message(message) = slot.target_or_default()
            && self.reserve(size_of_val(message)).is_some()
        {
            self.descend_into(body, message);
            return rest;
        }
        slot.unset();
        bytes
    }
}
