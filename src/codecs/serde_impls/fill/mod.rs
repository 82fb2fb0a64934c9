//! `Deserialize` for every type: input is decoded over what a slot already holds, with Go's rules.

mod context;
mod object;

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Unexpected, Visitor};

pub(crate) use self::context::Context;
use super::transcode::RawText;
use crate::codecs::json::call_state::{self, Decoding};
use crate::schema::ApiVersion;
use crate::schema::Form;
use crate::schema::reflect::{List, Mut, Pointer, Reflect, Value, clear};
use crate::syntax::fault::mismatch;
use crate::values::{ByteString, Duration, IntOrString, MicroTime, Quantity, RawJson, Time};

pub fn deserialize<'de, T: Value, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut value = T::default();
    Root(value.as_slot()).deserialize(deserializer)?;
    Ok(value)
}

/// A value that stands by itself: a kind is checked against the input's `kind` and `apiVersion`.
pub(crate) struct Root<'a>(pub(crate) Mut<'a>);

impl<'de> DeserializeSeed<'de> for Root<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<(), D::Error> {
        let mut context = Context::current::<D::Error>();
        let Mut::Message(message) = self.0 else {
            return Fill { slot: &mut self.0, context: &mut context }.deserialize(deserializer);
        };
        Decoding::with::<D::Error, _>(|call| call.entered_kind = message.message_info().kind);
        // It may be one of millions in a list of the user's.
        context.charge(size_of_val(message))?;
        Fill { slot: &mut Mut::Message(message), context: &mut context }.deserialize(deserializer)?;
        call_state::tell_observer(&mut |observer| observer.has_read(message));
        Ok(())
    }
}

/// Two words, so that it is passed in registers.
struct Fill<'a, 'slot> {
    slot: &'a mut Mut<'slot>,
    context: &'a mut Context,
}

impl<'de> DeserializeSeed<'de> for Fill<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.slot {
            Mut::Pointer(_) | Mut::Int32(_) | Mut::Int64(_) => deserializer.deserialize_option(self),
            Mut::Raw(_) | Mut::Quantity(_) => self.text_as_written(deserializer),
            Mut::Message(message) if message.message_info().form == Form::RawBody => self.text_as_written(deserializer),
            _ => deserializer.deserialize_any(self),
        }
    }
}

impl Fill<'_, '_> {
    fn text_as_written<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let text = RawText(self.context.depth()).deserialize(deserializer)?;
        self.context.charge_raw(text.len())?;
        if *text == *b"null" {
            self.context.saw_null();
        }
        match self.slot {
            Mut::Quantity(quantity) => {
                **quantity = quantity_from_json(&text)?;
                self.context.read_zero = quantity.is_zero() && *text != *b"null";
            }
            _ if *text == *b"null" => {}
            Mut::Raw(raw) => **raw = RawJson(text.into()),
            Mut::Message(message) => {
                for (name, bytes) in [("raw", &*text), ("contentType", b"application/json")] {
                    match message.message_info().position(name, 0).map(|at| message.slot_at(at)) {
                        Some(Mut::Bytes(slot)) => *slot = bytes.into(),
                        Some(Mut::Str(slot)) => *slot = crate::syntax::text::lossy(bytes).into(),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[cold]
    fn refuse<E: de::Error>(&self, found: Unexpected<'_>) -> E {
        E::custom(mismatch(found, &expectation(self.slot)))
    }

    #[inline]
    fn integer<E: de::Error>(self, value: i128) -> Result<(), E> {
        self.context.saw(1);
        self.context.read_zero = value == 0;
        let out_of_range = |bits| E::custom(format_args!("the number does not fit in a {bits}-bit integer"));
        match self.slot {
            Mut::Int32(slot) => **slot = value.try_into().map_err(|_| out_of_range(32))?,
            Mut::Int64(slot) => **slot = value.try_into().map_err(|_| out_of_range(64))?,
            Mut::IntOrString(slot) => **slot = IntOrString::Int(value.try_into().map_err(|_| out_of_range(32))?),
            Mut::Double(slot) => **slot = value as f64,
            Mut::Message(union) if is_lenient(*union) => reset(*union),
            _ => return Err(self.refuse(Unexpected::Signed(0))),
        }
        Ok(())
    }

    /// How serde_json presents a fraction when some crate has turned on its arbitrary precision.
    #[cold]
    fn spelled_out_number<'de, A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        if members.next_key::<String>()?.as_deref() != Some(super::NUMBER_TOKEN) {
            return Err(self.refuse(Unexpected::Map));
        }
        let number = members.next_value::<String>()?.parse().ok().filter(|number: &f64| number.is_finite());
        self.visit_f64(number.ok_or_else(|| de::Error::custom("the number is too large"))?)
    }

    #[inline(never)]
    fn parse<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.context.saw(text.len());
        self.context.read_zero = text.is_empty();
        match self.slot {
            Mut::Time(slot) => {
                **slot = Time::parse(text.as_bytes()).map_err(E::custom)?;
                if text.len() != "2031-07-09T14:05:33Z".len() || slot.is_zero() {
                    self.context.odd_time = Some(text.into());
                }
            }
            Mut::MicroTime(slot) => **slot = MicroTime::parse(text.as_bytes()).map_err(E::custom)?,
            Mut::Duration(slot) => {
                **slot = Duration::parse(text.as_bytes()).map_err(E::custom)?;
                self.context.read_zero = slot.as_nanos() == 0;
            }
            Mut::IntOrString(slot) => **slot = IntOrString::String(text.into()),
            Mut::Bytes(slot) => {
                self.context.charge(text.len() / 4 * 3)?;
                **slot = ByteString::from_base64(text).ok_or_else(|| E::custom(NOT_BASE64))?;
            }
            Mut::Message(union) if is_lenient(*union) => reset(*union),
            Mut::Message(message) if message.message_info().form == Form::GroupVersion => {
                let ApiVersion { group, version } = ApiVersion::new(text);
                if version.contains('/') {
                    return Err(E::custom("a group and version has at most one `/`"));
                }
                Fill { slot: &mut message.slot_at(0), context: self.context }.visit_str::<E>(group)?;
                Fill { slot: &mut message.slot_at(1), context: self.context }.visit_str::<E>(version)?;
            }
            _ => return Err(self.refuse(Unexpected::Str(""))),
        }
        Ok(())
    }
}

#[inline]
fn target<'a, E: de::Error>(pointer: &'a mut dyn Pointer, context: &mut Context) -> Result<Mut<'a>, E> {
    let slot = pointer.target_or_default();
    if let Mut::Message(message) = &slot {
        context.charge(size_of_val(*message))?;
    }
    Ok(slot)
}

const NOT_BASE64: &str = "the value is not padded, standard base64; encode it, or put plain text under `stringData`";

/// Go reads the token itself: a bare number keeps its spelling, and escapes are not decoded.
#[inline]
fn quantity_from_json<E: de::Error>(json: &[u8]) -> Result<Quantity, E> {
    let found = match json {
        b"null" => return Ok(Quantity::default()),
        [b'"', text @ .., b'"'] => {
            let trimmed = |_| Quantity::parse(crate::syntax::text::lossy(text).trim().as_bytes());
            return Quantity::parse(text).or_else(trimmed).map_err(E::custom);
        }
        [b'{', ..] => Unexpected::Map,
        [b'[', ..] => Unexpected::Seq,
        [b't' | b'f', ..] => Unexpected::Bool(true),
        number => return Quantity::parse(number).map_err(E::custom),
    };
    Err(E::custom(mismatch(found, &"a quantity such as 500m or 2Gi")))
}

/// Go reads any scalar as an empty schema-or-list.
fn is_lenient(message: &dyn Reflect) -> bool {
    message.message_info().form == Form::SchemaOrList
}

/// Empties a union or an array wrapper, which input replaces whole.
fn reset(message: &mut dyn Reflect) {
    (0..message.message_info().fields.len()).for_each(|at| clear(message.slot_at(at)));
}

fn expectation(slot: &Mut<'_>) -> &'static str {
    match slot {
        Mut::Bool(_) => "true or false",
        Mut::Int32(_) | Mut::Int64(_) => "an integer",
        Mut::Double(_) => "a number",
        Mut::Str(_) => "a string",
        Mut::Bytes(_) => "a string of base64",
        Mut::Time(_) | Mut::MicroTime(_) => "an RFC 3339 time",
        Mut::Duration(_) => "a duration such as 1h30m",
        Mut::IntOrString(_) => "an integer or a string",
        Mut::List(_) => "a list",
        Mut::Message(message) => match message.message_info().form {
            Form::Array => "a list",
            Form::SchemaOrBool => "a schema, true or false",
            Form::GroupVersion => "a string",
            _ => "an object",
        },
        Mut::Map(_) => "an object",
        Mut::Quantity(_) | Mut::Raw(_) | Mut::Pointer(_) => "a value",
    }
}

/// As in Go, a repeated key's list is decoded over the items of the earlier one.
fn fill_list<'de, A: SeqAccess<'de>>(list: &mut dyn List, context: &mut Context, mut items: A) -> Result<(), A::Error> {
    context.descend()?;
    let item_size = list.item_size();
    let mut item = Item { list, at: 0, size: item_size, likely_count: context.likely_count(item_size), context };
    while items.next_element_seed(&mut item)?.is_some() {
        item.at += 1;
    }
    let Item { list, at: count, context, .. } = item;
    list.set_capacity(count);
    context.note_count(item_size, count);
    context.read_zero = count == 0;
    context.ascend();
    Ok(())
}

/// Makes its item only once the input turns out to have one.
struct Item<'a> {
    list: &'a mut dyn List,
    at: usize,
    size: usize,
    likely_count: usize,
    context: &'a mut Context,
}

impl<'de> DeserializeSeed<'de> for &mut Item<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.context.saw(2);
        self.context.charge(self.size)?;
        if self.at == 0 && self.list.count() == 0 {
            self.list.set_capacity(self.likely_count);
        }
        Fill { slot: &mut self.list.item_or_push(self.at), context: self.context }.deserialize(deserializer)
    }
}

impl<'de> Visitor<'de> for Fill<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(expectation(self.slot))
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.context.read_zero = !value;
        match self.slot {
            Mut::Bool(slot) => **slot = value,
            Mut::Message(union) if is_lenient(*union) => reset(*union),
            Mut::Message(union) if union.message_info().form == Form::SchemaOrBool => {
                reset(*union);
                return Fill { slot: &mut union.slot_at(0), context: self.context }.visit_bool(value);
            }
            _ => return Err(self.refuse(Unexpected::Bool(value))),
        }
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.integer(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.integer(value.into())
    }

    /// Serde's default would quote the number, here and below.
    fn visit_i128<E: de::Error>(self, value: i128) -> Result<(), E> {
        self.integer(value)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<(), E> {
        self.integer(value.try_into().unwrap_or(i128::MAX))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.context.read_zero = value == 0.0;
        match self.slot {
            Mut::Double(slot) => **slot = value,
            _ if self.context.options.takes_whole_floats && crate::syntax::float::is_whole(value) => {
                return self.integer(value as i128);
            }
            Mut::Message(union) if is_lenient(*union) => reset(*union),
            _ => return Err(self.refuse(Unexpected::Float(value))),
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let Mut::Str(slot) = self.slot else { return self.parse(text) };
        self.context.read_zero = text.is_empty();
        self.context.fill_string(text, slot)
    }

    #[inline(always)]
    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<(), E> {
        self.visit_str(text)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        match self.slot {
            Mut::Bytes(slot) => **slot = bytes.into(),
            _ => return self.visit_str(&crate::syntax::text::lossy(bytes)),
        }
        Ok(())
    }

    /// `null` clears what can be absent, and leaves the rest alone.
    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.context.saw_null();
        match self.slot {
            Mut::Pointer(pointer) => pointer.unset(),
            Mut::List(list) => list.set_capacity(0),
            Mut::Map(map) => map.remove_all(),
            Mut::Bytes(bytes) => **bytes = ByteString::default(),
            Mut::Time(time) => **time = Time::default(),
            Mut::MicroTime(time) => **time = MicroTime::default(),
            Mut::IntOrString(value) => **value = IntOrString::default(),
            Mut::Message(message) if message.message_info().form == Form::SchemaOrBool => {
                return Err(E::custom("expected a schema, true or false, found null"));
            }
            Mut::Message(message) if message.message_info().form != Form::Object => reset(*message),
            Mut::Duration(_) => return Err(self.refuse(Unexpected::Unit)),
            _ => {}
        }
        Ok(())
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.slot {
            Mut::Pointer(pointer) => {
                Fill { slot: &mut target(*pointer, self.context)?, context: self.context }.deserialize(deserializer)
            }
            Mut::Int32(_) | Mut::Int64(_) => deserializer.deserialize_i64(self),
            _ => deserializer.deserialize_any(self),
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let list = match self.slot {
            Mut::List(list) => Mut::List(*list),
            Mut::Message(array) if array.message_info().form == Form::Array => array.slot_at(0),
            Mut::Message(union) if is_lenient(*union) => {
                reset(*union);
                union.slot_at(1)
            }
            Mut::Bytes(bytes) => {
                bytes.clear();
                let not_a_byte = |_| de::Error::custom("expected base64, or a list of numbers from 0 to 255");
                while let Some(byte) = items.next_element::<Option<u8>>().map_err(not_a_byte)? {
                    bytes.push(byte.unwrap_or(0));
                }
                return Ok(());
            }
            _ => return Err(self.refuse(Unexpected::Seq)),
        };
        match list {
            Mut::List(list) => fill_list(list, self.context, items),
            _ => Ok(()),
        }
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        let (union, schema_at) = match self.slot {
            Mut::Map(map) => return object::fill_map(*map, None, self.context, members),
            Mut::Message(message) if message.message_info().form == Form::Object => {
                return object::fill_message(*message, self.context, members);
            }
            Mut::Message(union) if is_lenient(*union) => (union, 0),
            Mut::Message(union) if union.message_info().form == Form::SchemaOrBool => (union, 1),
            Mut::Double(_) => return self.spelled_out_number(members),
            _ => return Err(self.refuse(Unexpected::Map)),
        };
        reset(*union);
        if let Mut::Bool(allows) = union.slot_at(0) {
            *allows = true;
        }
        match union.slot_at(schema_at) {
            Mut::Pointer(schema) => {
                Fill { slot: &mut target(schema, self.context)?, context: self.context }.visit_map(members)
            }
            _ => Ok(()),
        }
    }
}
