//! A serde deserializer with Go's rules for JSON text, whose errors never quote a value.

mod any_kind;
mod containers;

use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Visitor};

use self::any_kind::AnyKind;
use self::containers::{List, Object};
use super::call_state::Decoding;
use super::{ANY_KIND_TOKEN, RAW_TOKEN};
use crate::schema::{DecodeOptions, KindInfo};
use crate::syntax::{Fault, Problem, json::scan, json::scan::Depth, json::without_bom, text::from_utf8, text::lossy};
use crate::values::ByteString;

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
    /// In strict mode, the offset of each unknown key.
    pub(super) unknown_keys: Vec<(usize, Problem)>,
    /// The kind that the whole input is being read as, if it is one of ours.
    pub(super) root_kind: Option<&'static KindInfo>,
}

impl<'de> Deserializer<'de> {
    pub(super) fn new(input: &'de [u8], options: &DecodeOptions) -> Self {
        Self {
            input,
            text: from_utf8(input).unwrap_or_default(),
            at: input.len() - without_bom(input).len(),
            depth: Depth::up_to(options.max_depth),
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

    #[inline(always)]
    fn word(&mut self, word: &[u8]) -> Result<()> {
        scan::word(self.input, self.at, word).map(|end| self.at = end)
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
            Ok(float) if wants_integer && self.takes_whole_floats && crate::syntax::float::is_whole(float) => {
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
        let value = visitor.visit_map(Object::new(self, fields))?;
        self.close(b'}').map(|()| value)
    }

    fn list<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        self.open()?;
        let value = visitor.visit_seq(List::new(self))?;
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
            b't' => self.word(b"true").and_then(|()| visitor.visit_bool(true)),
            b'f' => self.word(b"false").and_then(|()| visitor.visit_bool(false)),
            b'n' => self.word(b"null").and_then(|()| visitor.visit_unit()),
            _ => Err(self.expected("a value")),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.peek() != b'n' {
            return visitor.visit_some(self);
        }
        self.word(b"null").and_then(|()| visitor.visit_none())
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        match name {
            RAW_TOKEN => visitor.visit_borrowed_bytes(self.raw()?),
            ANY_KIND_TOKEN => visitor.visit_enum(AnyKind::new(self)),
            // serde_json's `RawValue` asks for its text as the value of a one-entry map.
            "$serde_json::private::RawValue" => {
                let text = from_utf8(self.raw()?).ok_or_else(|| Fault::invalid("the JSON is not UTF-8"))?;
                let entry = (name, BorrowedStrDeserializer::new(text));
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
                let object = Object::new(self, None);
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
