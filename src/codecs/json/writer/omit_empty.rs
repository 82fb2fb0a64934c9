//! The members that may be left out, which most are.
//!
//! The checks are here and not in the generated encoders, where the compiler would analyse each of thousands. An
//! optimised build inlines them, and resolves the `dyn` calls.

use super::{PaddedKey, Writer};
use crate::codecs::json::Style;
use crate::schema::reflect::{List, Pointer, Ref, Reflect, Value};
use crate::values::{Map, Str};

/// What Go writes even at zero.
impl Writer {
    #[inline]
    pub fn wants(&self, value: Ref<'_>) -> bool {
        self.style == Style::Go || value.is_set()
    }

    #[inline(never)]
    pub fn string_if_wanted(&mut self, key: &PaddedKey, text: &Str) {
        if self.style == Style::Go || !text.is_empty() {
            self.string_member(key, text);
        }
    }

    #[inline(never)]
    pub fn message_if_wanted(&mut self, key: &PaddedKey, message: &dyn Reflect) {
        if self.wants(Ref::Message(message)) {
            self.message_member(key, message);
        }
    }

    #[inline(never)]
    pub fn member_if_wanted(&mut self, key: &PaddedKey, value: Ref<'_>) {
        if self.wants(value) {
            self.member(key, value);
        }
    }
}

/// What Go leaves out when it is empty.
impl Writer {
    #[inline]
    pub fn has(&self, value: Ref<'_>) -> bool {
        if self.style == Style::Go { !value.is_zero() } else { value.is_set() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string_if_any(&mut self, key: &PaddedKey, text: &Str) {
        if !text.is_empty() {
            self.string_member(key, text);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value_if_any<T: Value>(&mut self, key: &PaddedKey, value: &Option<T>) {
        if let Some(value) = value {
            self.member(key, value.as_reflected());
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn message_if_any(&mut self, key: &PaddedKey, pointer: &dyn Pointer) {
        if let Some(Ref::Message(message)) = pointer.target() {
            self.message_member(key, message);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn list_if_any(&mut self, key: &PaddedKey, list: &dyn List) {
        if list.count() != 0 {
            self.member(key, Ref::List(list));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn map_if_any<V: Value>(&mut self, key: &PaddedKey, map: &Map<V>) {
        if !map.is_empty() {
            self.map_member(key, map);
        }
    }
}
