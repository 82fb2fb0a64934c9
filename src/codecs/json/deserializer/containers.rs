//! The items of a list, and the keys and values of an object.

use std::borrow::Cow;

use serde::de::{self, DeserializeSeed, Visitor};

use super::{Deserializer, Result};
use crate::codecs::{json::call_state::Decoding, json::suggest::nearest};
use crate::syntax::{Fault, Problem, json::scan};

pub(super) struct List<'a, 'de> {
    de: &'a mut Deserializer<'de>,
    is_first: bool,
}

impl<'a, 'de> List<'a, 'de> {
    #[inline(always)]
    pub(super) fn new(de: &'a mut Deserializer<'de>) -> Self {
        Self { de, is_first: true }
    }
}

impl<'de> de::SeqAccess<'de> for List<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.de.peek() {
            b']' => return Ok(None),
            _ if self.is_first => self.is_first = false,
            b',' => self.de.at += 1,
            _ => return Err(self.de.expected("`,` or `]`")),
        }
        self.de.located(seed).map(Some)
    }
}

pub(super) struct Object<'a, 'de> {
    de: &'a mut Deserializer<'de>,
    /// Where the last key starts; 0 before the first.
    key_at: usize,
    /// The fields of a struct that is not ours.
    fields: Option<&'static [&'static str]>,
}

impl<'a, 'de> Object<'a, 'de> {
    #[inline(always)]
    pub(super) fn new(de: &'a mut Deserializer<'de>, fields: Option<&'static [&'static str]>) -> Self {
        Self { de, key_at: 0, fields }
    }

    #[inline(never)]
    fn note_if_unknown(&mut self) {
        if self.fields.is_none() && Decoding::with::<Fault, _>(|call| call.unknown_keys.is_empty()) != Some(false) {
            return;
        }
        let key = scan::string(self.de.input, self.key_at + 1).map_or(Cow::Borrowed(""), |(key, _)| key);
        let noted = Decoding::with::<Fault, _>(|call| call.unknown_keys.pop_if(|(noted, _)| *noted == *key));
        let suggestion = match (noted.flatten(), self.fields) {
            (Some((_, info)), _) => nearest(&key, info.fields.iter().map(|field| field.json_name)),
            (None, Some(fields)) if !fields.contains(&&*key) => nearest(&key, fields.iter().copied()),
            _ => return,
        };
        self.de.unknown_keys.push((self.key_at, Problem::UnknownField { suggestion }));
    }
}

impl<'de> de::MapAccess<'de> for Object<'_, 'de> {
    type Error = Fault;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.de.peek() {
            b'}' => return Ok(None),
            _ if self.key_at == 0 => {}
            b',' => self.de.at += 1,
            _ => return Err(self.de.expected("`,` or `}`")),
        }
        if self.de.peek() != b'"' {
            return Err(self.de.expected("a quoted key"));
        }
        self.key_at = self.de.at;
        seed.deserialize(Key(self.de)).map(Some).map_err(|fault| fault.at(self.key_at))
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        if self.de.peek() != b':' {
            return Err(self.de.expected("`:`"));
        }
        self.de.at += 1;
        if self.de.strict {
            self.note_if_unknown();
        }
        self.de.located(seed)
    }
}

/// An object's key, which may stand for a number or a boolean.
struct Key<'a, 'de>(&'a mut Deserializer<'de>);

macro_rules! parsed_keys {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let (text, end) = scan::string(self.0.input, self.0.at + 1)?;
            self.0.at = end;
            visitor.$visit(text.parse().map_err(Fault::invalid)?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Key<'_, 'de> {
    type Error = Fault;

    #[inline(always)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.0.string(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.0.deserialize_enum(name, variants, visitor)
    }

    parsed_keys!(deserialize_bool visit_bool deserialize_i128 visit_i128 deserialize_u128 visit_u128);
    parsed_keys!(deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32 deserialize_i64 visit_i64);
    parsed_keys!(deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64);

    serde::forward_to_deserialize_any! {
        f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
