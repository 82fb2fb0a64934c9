//! Lists and maps.

use super::Writer;
use crate::codecs::growth::{LONG_LIST, make_room};
use crate::schema::reflect::{self, List, Ref, Value};
use crate::syntax::wire::{DELIMITED, FIXED64, VARINT};
use crate::values::{Map, Quantity, Str};

impl<'a> Writer<'a> {
    /// An optimised build resolves the `dyn` call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn list(&mut self, key: u32, list: &'a dyn List) {
        if list.count() != 0 {
            self.filled_list(key, list);
        }
    }

    #[inline(never)]
    fn filled_list(&mut self, key: u32, list: &'a dyn List) {
        for at in 0..list.count() {
            match list.item(at) {
                Ref::Message(message) => self.message(key, message),
                value => self.value(key, value),
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn strings(&mut self, key: u32, list: &'a [Str]) {
        if !list.is_empty() {
            self.filled_strings(key, list);
        }
    }

    #[inline(never)]
    fn filled_strings(&mut self, key: u32, list: &'a [Str]) {
        list.iter().for_each(|text| self.any_string(key, text));
    }

    /// The items of a list kind. Each of many is put together apart, in the cache, and then copied once.
    #[inline(never)]
    pub fn items(&mut self, key: u32, list: &'a dyn List) {
        if list.count() < LONG_LIST {
            return self.list(key, list);
        }
        let mut item = Self::new();
        for (done, value) in reflect::items(list).enumerate() {
            item.fields(value);
            let len = self.out.len() + item.len();
            make_room(&mut self.out, item.len() + 16, len, done + 1, list.count());
            self.varint(key, item.len() as u64);
            item.for_each_piece(|piece| self.out.extend_from_slice(piece));
            item.clear();
        }
    }

    fn clear(&mut self) {
        self.out.clear();
        self.deferred.clear();
        self.deferred_len = 0;
    }

    /// About how long the items of a list kind are, if they are many.
    pub(crate) fn estimate_items(list: &'a dyn List) -> Option<usize> {
        const SAMPLES: usize = 2;
        let share = (list.count() >= LONG_LIST).then(|| list.count() / SAMPLES)?;
        let mut samples = Self::new();
        (0..SAMPLES).for_each(|at| samples.fields(list.item(at * share)));
        Some(samples.len().saturating_mul(share))
    }

    /// A whole map entry, if it is short enough for copies of a fixed size, as nearly all resources are.
    #[inline]
    fn short_quantity_entry(&mut self, key: u32, name: &Str, quantity: &Quantity) -> Option<()> {
        let ((name, name_len), (text, len)) = (name.as_window()?, quantity.short_text()?);
        self.key_and_byte(key, (name_len + len + 6) as u8);
        self.key_and_byte(10, name_len as u8);
        self.push_first(name, name_len);
        self.out.extend_from_slice(&[18, len as u8 + 2, 10, len as u8]);
        self.push_first(&text, len);
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn map<V: Value>(&mut self, key: u32, map: &'a Map<V>) {
        if !map.is_empty() {
            self.filled_map(key, map);
        }
    }

    #[inline(never)]
    fn filled_map<V: Value>(&mut self, key: u32, map: &'a Map<V>) {
        for (name, value) in map {
            if let Ref::Quantity(quantity) = value.as_reflected()
                && self.short_quantity_entry(key, name, quantity).is_some()
            {
                continue;
            }
            let start = self.open(key);
            self.string(10, name);
            match value.as_reflected() {
                Ref::Str(text) => self.string(18, text),
                value @ (Ref::Bool(_) | Ref::Int32(_) | Ref::Int64(_)) => self.value(16 | u32::from(VARINT), value),
                value @ Ref::Double(_) => self.value(16 | u32::from(FIXED64), value),
                value => self.value(16 | u32::from(DELIMITED), value),
            }
            self.close(start);
        }
    }
}
