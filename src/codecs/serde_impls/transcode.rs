//! Raw JSON under codecs other than ours, which keep its value but not its exact bytes.

use std::cell::RefCell;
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
    NextValue(RefCell::new(Tokens::new(json))).serialize(serializer)
}

/// Each time it is serialized, it gives the next key or value of valid text.
struct NextValue<'a>(RefCell<Tokens<'a>>);

impl NextValue<'_> {
    /// The first byte of the next token that is no comma or colon.
    fn peek(&self) -> Option<u8> {
        let mut tokens = self.0.borrow_mut();
        if let b',' | b':' = tokens.peek()? {
            tokens.next();
        }
        tokens.peek()
    }

    fn has_more(&self) -> bool {
        let is_end = matches!(self.peek(), None | Some(b'}' | b']'));
        if is_end {
            self.0.borrow_mut().next();
        }
        !is_end
    }
}

impl Serialize for NextValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.peek() == Some(b'"') {
            return serializer.serialize_str(&self.0.borrow_mut().string().unwrap_or_default());
        }
        let token = self.0.borrow_mut().next().unwrap_or_default();
        match token {
            b"{" => {
                let mut members = serializer.serialize_map(None)?;
                while self.has_more() {
                    members.serialize_entry(self, self)?;
                }
                members.end()
            }
            b"[" => {
                let mut items = serializer.serialize_seq(None)?;
                while self.has_more() {
                    items.serialize_element(self)?;
                }
                items.end()
            }
            _ => bare(&lossy(token), serializer),
        }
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
