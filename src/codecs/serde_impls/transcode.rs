//! Raw JSON under codecs other than ours, which keep its value but not its exact bytes.

use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::codecs::{json::RAW_TOKEN, json::form::not_json, json::writer::Writer};
use crate::schema::DecodeOptions;
use crate::syntax::{Limit, json::scan, json::scan::Depth, json::tokens::Tokens, text::lossy};

pub(super) fn serialize_text<S: Serializer>(json: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    // Serializing recurses, and bytes from protobuf have not been looked at yet.
    let checked = scan::skip_value(json, 0, Depth::up_to(DecodeOptions::new().max_depth));
    checked.and_then(|value| scan::end(json, value.end)).map_err(|fault| ser::Error::custom(not_json(json, &fault)))?;
    NextValue { text: &lossy(json), at: Cell::new(0), unescaped: RefCell::default() }.serialize(serializer)
}

/// Each time it is serialized, it gives the next key or value of valid text.
struct NextValue<'a> {
    text: &'a str,
    at: Cell<usize>,
    unescaped: RefCell<Vec<u8>>,
}

impl NextValue<'_> {
    /// The first byte of the next token that is no comma or colon, and where it is.
    #[inline(always)]
    fn peek(&self) -> (u8, usize) {
        let (bytes, mut at) = (self.text.as_bytes(), self.at.get());
        while let Some(b',' | b':' | ..=b' ') = bytes.get(at) {
            at += 1;
        }
        (bytes.get(at).copied().unwrap_or(b'}'), at)
    }

    #[inline(always)]
    fn has_more(&self) -> bool {
        let (next, at) = self.peek();
        let is_end = matches!(next, b'}' | b']');
        self.at.set(at + usize::from(is_end));
        !is_end
    }

    /// Hands over the string whose opening quote has just been passed.
    #[inline(always)]
    fn string<R>(&self, start: usize, take: impl FnOnce(&str) -> R) -> R {
        let bytes = self.text.as_bytes();
        let stop = scan::plain_run(bytes, start);
        if bytes.get(stop) == Some(&b'"') {
            self.at.set(stop + 1);
            return take(self.text.get(start..stop).unwrap_or_default());
        }
        let mut unescaped = self.unescaped.borrow_mut();
        unescaped.clear();
        self.at.set(scan::unescape(bytes, start, &mut unescaped).unwrap_or(bytes.len()));
        take(&lossy(&unescaped))
    }
}

impl Serialize for NextValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (first, at) = self.peek();
        self.at.set(at + 1);
        match first {
            b'"' => self.string(at + 1, |text| serializer.serialize_str(text)),
            b'{' => {
                let mut members = serializer.serialize_map(None)?;
                while self.has_more() {
                    self.string(self.at.get() + 1, |key| members.serialize_key(key))?;
                    // managedFields consist of little else.
                    if self.text.as_bytes().get(self.at.get()..self.at.get() + 3) == Some(b":{}") {
                        self.at.set(self.at.get() + 3);
                        members.serialize_value(&EmptyObject)?;
                    } else {
                        members.serialize_value(self)?;
                    }
                }
                members.end()
            }
            b'[' => {
                let mut items = serializer.serialize_seq(None)?;
                while self.has_more() {
                    items.serialize_element(self)?;
                }
                items.end()
            }
            _ => {
                let token = Tokens::new(self.text.as_bytes().get(at..).unwrap_or_default()).next().unwrap_or_default();
                self.at.set(at + token.len());
                bare(&lossy(token), serializer)
            }
        }
    }
}

struct EmptyObject;

impl Serialize for EmptyObject {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_map(Some(0))?.end()
    }
}

fn bare<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    match (text, text.parse(), text.parse()) {
        ("null", ..) => serializer.serialize_unit(),
        ("true" | "false", ..) => serializer.serialize_bool(text == "true"),
        (_, Ok(signed), _) if text != "-0" => serializer.serialize_i64(signed),
        (.., Ok(unsigned)) => serializer.serialize_u64(unsigned),
        _ => match text.parse::<f64>() {
            Ok(float) if float.is_finite() => serializer.serialize_f64(float),
            _ => Err(ser::Error::custom("a number in the raw JSON is too large")),
        },
    }
}

/// Writes whatever a deserializer has as JSON.
pub(crate) struct ToJson<'a> {
    writer: &'a mut Writer,
    depth: Depth,
}

/// Runs `feed` on a visitor, and returns the JSON of what it was fed.
pub(crate) fn to_json<E: de::Error>(
    depth: Depth,
    feed: impl FnOnce(ToJson<'_>) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let mut writer = Writer::default();
    feed(ToJson { writer: &mut writer, depth })?;
    writer.finish(0).map_err(E::custom)
}

impl ToJson<'_> {
    fn inner(&mut self) -> ToJson<'_> {
        ToJson { writer: self.writer, depth: self.depth }
    }

    fn open<E: de::Error>(&mut self, bracket: &str) -> Result<(), E> {
        let left = self.depth.left.checked_sub(1);
        self.depth.left = left.ok_or_else(|| E::custom(Limit::Depth.describe(self.depth.max)))?;
        self.writer.literal(bracket);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for ToJson<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($ty:ty))*) => {$(
        fn $method<E: de::Error>(self, value: $ty) -> Result<(), E> {
            value.serialize(self.writer).map_err(E::custom)
        }
    )*};
}

impl<'de> Visitor<'de> for ToJson<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    scalars!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128) visit_str(&str));

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        // Unlike Go's spelling, this one keeps `1.0` a float.
        let number = serde_json::Number::from_f64(value).ok_or_else(|| E::custom("JSON has no infinity or NaN"))?;
        self.writer.raw(number.to_string().as_bytes());
        Ok(())
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        self.writer.serialize_bytes(bytes).map_err(E::custom)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.writer.serialize_unit().map_err(E::custom)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.open("[")?;
        while items.next_element_seed(self.inner())?.is_some() {}
        self.writer.close(b']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<(), A::Error> {
        let mut next = members.next_key::<String>()?;
        if next.as_deref() == Some(super::NUMBER_TOKEN) {
            self.writer.raw(members.next_value::<String>()?.as_bytes());
            return Ok(());
        }
        self.open("{")?;
        while let Some(key) = next {
            self.writer.key(&key);
            members.next_value_seed(self.inner())?;
            next = members.next_key()?;
        }
        self.writer.close(b'}');
        Ok(())
    }
}

/// Reads a value as JSON text: its exact bytes from our deserializer, and an equal value from any other.
pub(crate) struct RawText(pub(crate) Depth);

impl<'de> DeserializeSeed<'de> for RawText {
    type Value = std::borrow::Cow<'de, [u8]>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_newtype_struct(RAW_TOKEN, self)
    }
}

/// Serde's own small deserializers skip the newtype and present the value at once.
macro_rules! transcoded {
    ($($method:ident<$param:ident: $bound:path>($($value:ident: $ty:ty)?) -> $error:ty;)*) => {$(
        fn $method<$param: $bound>(self $(, $value: $ty)?) -> Result<Self::Value, $error> {
            to_json(self.0, |visitor| visitor.$method($($value)?)).map(Into::into)
        }
    )*};
}

impl<'de> Visitor<'de> for RawText {
    type Value = std::borrow::Cow<'de, [u8]>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    #[inline]
    fn visit_borrowed_bytes<E>(self, json: &'de [u8]) -> Result<Self::Value, E> {
        Ok(json.into())
    }

    transcoded! {
        visit_newtype_struct<D: Deserializer<'de>>(inner: D) -> D::Error;
        visit_map<A: MapAccess<'de>>(members: A) -> A::Error;
        visit_seq<A: SeqAccess<'de>>(items: A) -> A::Error;
        visit_str<E: de::Error>(text: &str) -> E;
        visit_bool<E: de::Error>(value: bool) -> E;
        visit_i64<E: de::Error>(value: i64) -> E;
        visit_u64<E: de::Error>(value: u64) -> E;
        visit_f64<E: de::Error>(value: f64) -> E;
        visit_unit<E: de::Error>() -> E;
    }
}
