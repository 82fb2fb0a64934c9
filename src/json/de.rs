//! A serde deserializer with Go's rules for JSON text, whose errors never quote a value.

use std::borrow::Cow;

use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Visitor};

use super::members::{Members, type_meta};
use super::scan::{self, Depth};
use super::suggest::nearest;
use crate::fault::{Cause, Fault};
use crate::string::{from_utf8, lossy};
use crate::visit::{self, call_state::Decoding};
use crate::{ByteString, DecodeOptions, KindInfo};

type Result<T> = std::result::Result<T, Fault>;

pub(crate) struct Deserializer<'de> {
    input: &'de [u8],
    /// The input, if all of it is UTF-8; its strings then need no check of their own. Otherwise it is empty.
    text: &'de str,
    at: usize,
    depth: Depth,
    scratch: Vec<u8>,
    strict: bool,
    takes_whole_floats: bool,
    /// In strict mode, where each unknown key is and what may have been meant.
    pub(super) unknown_keys: Vec<(usize, Option<&'static str>)>,
    /// The kind that the whole input is being read as, if it is one of ours.
    pub(super) root_kind: Option<&'static KindInfo>,
}

impl<'de> Deserializer<'de> {
    pub(super) fn new(input: &'de [u8], start: usize, options: &DecodeOptions) -> Self {
        Self {
            input,
            text: from_utf8(input).unwrap_or_default(),
            at: start,
            depth: Depth { left: options.max_depth, max: options.max_depth },
            scratch: Vec::new(),
            strict: options.strict,
            takes_whole_floats: options.takes_whole_floats,
            unknown_keys: Vec::new(),
            root_kind: None,
        }
    }

    pub(super) fn end(&self) -> Result<()> {
        scan::end(self.input, self.at)
    }

    /// The next byte that is not whitespace, or 0 at the end.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        match self.input.get(self.at) {
            Some(&byte) if byte > b' ' => byte,
            _ => self.peek_past_whitespace(),
        }
    }

    fn peek_past_whitespace(&mut self) -> u8 {
        self.at = scan::whitespace(self.input, self.at);
        self.input.get(self.at).copied().unwrap_or(0)
    }

    #[cold]
    fn expected(&self, what: &str) -> Fault {
        scan::expected(what, self.input, self.at)
    }

    /// Reads one value; an error that has no offset yet gets the value's.
    #[inline(always)]
    pub(super) fn located<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let start = self.at;
        seed.deserialize(&mut *self).map_err(|fault| fault.at(scan::whitespace(self.input, start)))
    }

    /// The position is at the opening quote.
    #[inline(always)]
    fn string<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let start = self.at + 1;
        let stop = scan::plain_run(self.input, start);
        if self.input.get(stop) == Some(&b'"')
            && let Some((before, _)) = self.text.split_at_checked(stop)
            && let Some((_, text)) = before.split_at_checked(start)
        {
            self.at = stop + 1;
            return visitor.visit_borrowed_str(text);
        }
        self.escaped_string(start, visitor)
    }

    #[inline(never)]
    fn escaped_string<V: Visitor<'de>>(&mut self, start: usize, visitor: V) -> Result<V::Value> {
        self.scratch.clear();
        self.at = scan::unescape(self.input, start, &mut self.scratch)?;
        let raw = &self.input[start..self.at - 1];
        // Every escape is longer than what it stands for.
        match (raw.len() == self.scratch.len()).then(|| from_utf8(raw)).flatten() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visitor.visit_str(&lossy(&self.scratch)),
        }
    }

    fn number_text(&mut self) -> Result<(&'de str, bool)> {
        let start = self.at;
        let is_integer;
        (self.at, is_integer) = scan::number(self.input, start)?;
        Ok((from_utf8(&self.input[start..self.at]).unwrap_or_default(), is_integer))
    }

    /// Only an integer field takes `-0` for 0; for anything else it is a float, which has that sign.
    fn number<V: Visitor<'de>>(&mut self, visitor: V, wants_integer: bool) -> Result<V::Value> {
        if let Some((unsigned, end)) = scan::small_integer(self.input, self.at) {
            self.at = end;
            return visitor.visit_u64(unsigned);
        }
        let (text, is_integer) = self.number_text()?;
        if is_integer {
            if let Ok(unsigned) = text.parse() {
                return visitor.visit_u64(unsigned);
            }
            if let Some(signed) = text.parse().ok().filter(|signed| *signed != 0 || wants_integer) {
                return visitor.visit_i64(signed);
            }
        }
        match text.parse::<f64>() {
            Ok(float) if wants_integer && self.takes_whole_floats && crate::float::is_whole(float) => {
                visitor.visit_i64(float as i64)
            }
            Ok(float) if float.is_finite() => visitor.visit_f64(float),
            _ => Err(Fault::invalid("the number is too large")),
        }
    }

    fn raw(&mut self) -> Result<&'de [u8]> {
        self.peek();
        let start = self.at;
        self.at = scan::skip_value(self.input, start, self.depth)?.end;
        Ok(&self.input[start..self.at])
    }

    #[inline(always)]
    fn open(&mut self) -> Result<()> {
        if self.depth.left == self.depth.max {
            self.root_kind = Decoding::with::<Fault, _>(|call| call.entered_kind.take()).flatten();
        }
        self.depth.left = self.depth.left.checked_sub(1).ok_or_else(|| self.depth.exceeded(self.at))?;
        self.at += 1;
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self, bracket: u8) -> Result<()> {
        if self.peek() != bracket {
            return Err(self.expected(if bracket == b'}' { "`}`" } else { "`]`" }));
        }
        self.at += 1;
        self.depth.left += 1;
        Ok(())
    }

    #[inline(always)]
    fn object<V: Visitor<'de>>(&mut self, fields: Option<&'static [&'static str]>, visitor: V) -> Result<V::Value> {
        self.open()?;
        let value = visitor.visit_map(Object { de: self, key_at: 0, fields })?;
        self.close(b'}').map(|()| value)
    }

    fn list<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        self.open()?;
        let value = visitor.visit_seq(List { de: self, is_first: true })?;
        self.close(b']').map(|()| value)
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.peek() {
                b'-' | b'0'..=b'9' => self.number(visitor, true),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

macro_rules! wide_integers {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.peek() {
                b'-' | b'0'..=b'9' => visitor.$visit(self.number_text()?.0.parse().map_err(Fault::invalid)?),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Deserializer<'de> {
    type Error = Fault;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek() {
            b'"' => self.string(visitor),
            b'{' => self.object(None, visitor),
            b'[' => self.list(visitor),
            b'-' | b'0'..=b'9' => self.number(visitor, false),
            b't' => {
                self.at = scan::word(self.input, self.at, b"true")?;
                visitor.visit_bool(true)
            }
            b'f' => {
                self.at = scan::word(self.input, self.at, b"false")?;
                visitor.visit_bool(false)
            }
            b'n' => {
                self.at = scan::word(self.input, self.at, b"null")?;
                visitor.visit_unit()
            }
            _ => Err(self.expected("a value")),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.peek() != b'n' {
            return visitor.visit_some(self);
        }
        self.at = scan::word(self.input, self.at, b"null")?;
        visitor.visit_none()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        match name {
            visit::RAW_TOKEN => visitor.visit_borrowed_bytes(self.raw()?),
            visit::ANY_KIND_TOKEN => visitor.visit_enum(AnyKind { de: self }),
            // serde_json's `RawValue` asks for its text as the value of a one-entry map.
            "$serde_json::private::RawValue" => {
                let text = from_utf8(self.raw()?).ok_or_else(|| Fault::invalid("the JSON is not UTF-8"))?;
                let entry = (name, BorrowedText(text));
                visitor.visit_map(de::value::MapDeserializer::new(std::iter::once(entry)))
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.peek() == b'{' { self.object(Some(fields), visitor) } else { self.deserialize_any(visitor) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.peek() {
            b'"' => {
                let (variant, end) = scan::string(self.input, self.at + 1)?;
                self.at = end;
                visitor.visit_enum(StrDeserializer::new(&variant))
            }
            b'{' => {
                self.open()?;
                let object = Object { de: self, key_at: 0, fields: None };
                let value = visitor.visit_enum(de::value::MapAccessDeserializer::new(object))?;
                self.close(b'}').map(|()| value)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    /// Bytes are base64, as the serializer writes them.
    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.peek() != b'"' {
            return self.deserialize_any(visitor);
        }
        let (text, end) = scan::string(self.input, self.at + 1)?;
        self.at = end;
        let bytes = ByteString::from_base64(&text).ok_or_else(|| Fault::invalid("expected padded, standard base64"))?;
        visitor.visit_byte_buf(bytes.0)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.raw()?;
        visitor.visit_unit()
    }

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    wide_integers!(deserialize_i128 visit_i128 deserialize_u128 visit_u128);

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string unit unit_struct seq tuple tuple_struct map identifier
    }
}

struct BorrowedText<'de>(&'de str);

impl<'de> de::IntoDeserializer<'de, Fault> for BorrowedText<'de> {
    type Deserializer = BorrowedStrDeserializer<'de, Fault>;

    fn into_deserializer(self) -> Self::Deserializer {
        BorrowedStrDeserializer::new(self.0)
    }
}

struct List<'a, 'de> {
    de: &'a mut Deserializer<'de>,
    is_first: bool,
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

struct Object<'a, 'de> {
    de: &'a mut Deserializer<'de>,
    /// Where the last key starts; 0 before the first.
    key_at: usize,
    /// The fields of a struct that is not ours.
    fields: Option<&'static [&'static str]>,
}

impl Object<'_, '_> {
    #[cold]
    fn note_if_unknown(&mut self) {
        let key = scan::string(self.de.input, self.key_at + 1).map_or(Cow::Borrowed(""), |(key, _)| key);
        let noted = Decoding::with::<Fault, _>(|call| call.unknown_keys.pop_if(|(noted, _)| *noted == *key));
        let suggestion = match (noted.flatten(), self.fields) {
            (Some((_, info)), _) => nearest(&key, info.fields.iter().map(|field| field.json_name)),
            (None, Some(fields)) if !fields.contains(&&*key) => nearest(&key, fields.iter().copied()),
            _ => return,
        };
        self.de.unknown_keys.push((self.key_at, suggestion));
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

/// Presents an object as an enum whose variant is its apiVersion and kind, so that it is decoded once, in place.
struct AnyKind<'a, 'de> {
    de: &'a mut Deserializer<'de>,
}

impl<'de> de::EnumAccess<'de> for AnyKind<'_, 'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let (is_object, start) = (self.de.peek() == b'{', self.de.at);
        let (api_version, kind) = type_meta(self.de.input, start);
        let may_lack_version = || KindInfo::find("", &kind).is_some_and(|info| info.any_version);
        if kind.is_empty() || (api_version.is_empty() && !may_lack_version()) {
            // Bad syntax is the likelier cause, and the better message.
            self.de.raw()?;
            if !is_object {
                return Err(Fault::invalid(crate::any::NOT_AN_OBJECT));
            }
            return Err(why_no_type(self.de.input, start, if kind.is_empty() { "kind" } else { "apiVersion" }));
        }
        let names = de::value::SeqDeserializer::new([&*api_version, &*kind].into_iter());
        Ok((seed.deserialize(names)?, self))
    }
}

/// The fault of the object at `start`, whose `field` has no text.
#[cold]
fn why_no_type(input: &[u8], start: usize, field: &'static str) -> Fault {
    let value_at =
        |key| Members::of_object(input, start).find(|member| member.key == key).map(|member| member.value.start);
    match value_at(field) {
        Some(at) if !matches!(input.get(at), Some(b'"' | b'n')) => Fault::invalid("expected a string").at(at),
        None if value_at("type").and(value_at("object")).is_some() => {
            Fault::invalid("this is a watch event; the object is in its field `object`")
        }
        _ => Fault::new(Cause::MissingKind(field)),
    }
}

impl<'de> de::VariantAccess<'de> for AnyKind<'_, 'de> {
    type Error = Fault;

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.de)
    }

    fn unit_variant(self) -> Result<()> {
        self.de.raw().map(drop)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_any(self.de, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [&'static str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_any(self.de, visitor)
    }
}
