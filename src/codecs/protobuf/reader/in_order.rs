//! What the generated decoders call: one method for each field, in the order of their numbers.

use super::Reader;
use super::recent_maps::Recurring;
use super::runs::next_item;
use super::scalars::{self, after_key};
use crate::schema::reflect::{Mut, Pointer, Reflect, Value};
use crate::values::{Map, Str, Time};

/// The records of a message that are not read yet. A method does nothing unless the next one has its key.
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
            if let Some(value) = self.varint(key) {
                *slot = $convert(value);
            }
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $optional(&mut self, key: u16, slot: &mut Option<$ty>) {
            if let Some(value) = self.varint(key) {
                *slot = Some($convert(value));
            }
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

    /// Go writes every string field, so most are empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self, key: u16, slot: &mut Str) {
        let rest = match after_key(self.rest, key) {
            None => return,
            Some([0, rest @ ..]) if slot.is_empty() => return self.rest = rest,
            Some(value) => self.reader.string(value, slot),
        };
        self.advance(rest);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn optional_string(&mut self, key: u16, slot: &mut Option<Str>) {
        if let Some(value) = after_key(self.rest, key) {
            let rest = self.reader.string(value, slot.get_or_insert_default());
            self.advance(rest);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn time(&mut self, key: u16, slot: &mut Time) {
        if let Some(value) = after_key(self.rest, key) {
            self.advance(scalars::time(value, slot));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn optional_time(&mut self, key: u16, slot: &mut Option<Time>) {
        if let Some(value) = after_key(self.rest, key) {
            self.advance(scalars::time(value, slot.get_or_insert_default()));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn message(&mut self, key: u16, message: &mut dyn Reflect) {
        if let Some((body, rest)) = next_item(self.rest, key)
            && self.reader.levels_left > 0
        {
            self.reader.descend_into(body, message);
            self.rest = rest;
        }
    }

    #[inline]
    pub fn boxed(&mut self, key: u16, slot: &mut dyn Pointer) {
        if let Some(value) = after_key(self.rest, key) {
            self.rest = self.reader.boxed(self.rest, value, slot);
        }
    }

    #[inline]
    pub fn messages<T: Reflect + Default>(&mut self, key: u16, list: &mut Vec<T>) {
        if self.is_at(key) {
            self.rest = self.reader.messages(self.rest, key, list);
        }
    }

    #[inline]
    fn is_at(&self, key: u16) -> bool {
        after_key(self.rest, key).is_some()
    }

    #[inline]
    pub fn strings(&mut self, key: u16, list: &mut Vec<Str>) {
        if self.is_at(key) {
            self.rest = self.reader.strings(self.rest, key, list);
        }
    }

    #[inline]
    pub fn map<V: Value>(&mut self, key: u16, map: &mut Map<V>) {
        if self.is_at(key) {
            self.rest = self.reader.entries(self.rest, key, map, false);
        }
    }

    #[inline]
    pub fn recurring_map<V: Recurring>(&mut self, key: u16, map: &mut Map<V>) {
        if self.is_at(key) {
            self.rest = self.reader.recurring_entries(self.rest, key, map);
        }
    }

    #[inline]
    pub fn annotations(&mut self, key: u16, map: &mut Map<Str>) {
        if !self.reader.skips_last_applied() {
            self.recurring_map(key, map);
        } else if self.is_at(key) {
            self.rest = self.reader.entries(self.rest, key, map, true);
        }
    }

    #[inline]
    pub fn managed_fields<T: Reflect + Default>(&mut self, key: u16, list: &mut Vec<T>) {
        if !self.reader.skips_managed_fields() {
            return self.messages(key, list);
        }
        while let Some((_, rest)) = next_item(self.rest, key) {
            self.rest = rest;
        }
    }

    /// A length-delimited value of any other type, or a pointer to one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn other(&mut self, key: u16, slot: Mut<'_>) {
        if let Some((contents, rest)) = next_item(self.rest, key) {
            self.reader.value_at(self.rest, contents, slot);
            self.rest = rest;
        }
    }

    /// A field of a rare type: a float, or a list of anything but messages and strings.
    #[inline]
    pub fn by_table(&mut self, key: u16, message: &mut dyn Reflect, holder: u8) {
        if self.is_at(key) {
            self.rest = self.reader.run_by_table(self.rest, key, message, holder);
        }
    }

    /// The records of an inline struct.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inline(&mut self, key: u16) -> Option<Fields<'_, 'a>> {
        let body;
        (body, self.rest) = next_item(self.rest, key)?;
        Some(Fields { reader: self.reader, rest: body })
    }

    /// Reads whatever the other methods left.
    #[inline]
    pub fn finish(self, message: &mut dyn Reflect, holder: u8) {
        if !self.rest.is_empty() {
            self.reader.remaining_fields(self.rest, message, holder);
        }
    }
}

impl<'a> Reader<'a> {
    /// Returns what follows the value, or else all the `bytes`.
    #[inline(never)]
    fn boxed(&mut self, bytes: &'a [u8], value: &'a [u8], slot: &mut dyn Pointer) -> &'a [u8] {
        if let Some((body, rest)) = scalars::delimited(value)
            && self.levels_left > 0
            && let Mut::Message(message) = slot.target_or_default()
            && self.reserve(size_of_val(message)).is_some()
        {
            self.descend_into(body, message);
            return rest;
        }
        bytes
    }
}
