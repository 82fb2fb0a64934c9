//! `Serialize` for every type.

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use super::{transcode, whole_text};
use crate::codecs::json::form::{type_members, with_custom_form};
use crate::codecs::json::writer::Writer;
use crate::codecs::json::{DIRECT_TOKEN, Style, call_state};
use crate::schema::{FieldInfo, Form, NewMessage, Ref, Reflect, Shape, Value, reflect};
use crate::syntax::text::lossy;
use crate::values::IntOrString;

pub(crate) fn value<T: Value, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serialize(value.as_reflected(), serializer)
}

/// For anything but a message.
pub(crate) fn serialize<S: Serializer>(value: Ref<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Ref::Raw(_) => serializer.serialize_newtype_struct(DIRECT_TOKEN, &Root { value }),
        // Their text does not show that they are zero.
        Ref::Quantity(_) | Ref::Duration(_) if matches!(call_state::style_under::<S>(), Style::Partial { .. }) => {
            serializer.serialize_newtype_struct(DIRECT_TOKEN, &Root { value })
        }
        _ => Emit::root(value, Style::Go).serialize(serializer),
    }
}

pub fn message<T: Reflect + Default, S: Serializer>(message: &T, serializer: S) -> Result<S::Ok, S::Error> {
    any_message(message, reflect::new_message::<T>, serializer)
}

/// Under this crate's writer a message takes that one's style. Any other serializer gets what is set.
pub(crate) fn any_message<S: Serializer>(
    message: &dyn Reflect,
    new: NewMessage,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    call_state::tell_observer(&mut |observer| observer.writing(message, new));
    serializer.serialize_newtype_struct(DIRECT_TOKEN, &Root { value: Ref::Message(message) })
}

/// For text that is known to be valid, which this crate's writer then need not check.
pub(crate) fn valid_json<S: Serializer>(json: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(DIRECT_TOKEN, &ValidJson(json))
}

struct ValidJson<'a>(&'a [u8]);

impl Serialize for ValidJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if call_state::with_lent_writer(|writer| writer.valid_raw(self.0)) {
            return serializer.serialize_unit();
        }
        transcode::serialize_text(self.0, serializer)
    }
}

struct Root<'a> {
    value: Ref<'a>,
}

impl Root<'_> {
    fn write_directly(&self, writer: &mut Writer) {
        match (self.value, writer.style) {
            (Ref::Message(message), Style::Go) => writer.message(message, true),
            (Ref::Message(_), Style::Tidy) => {
                if let Err(fault) = Emit::root(self.value, Style::Tidy).serialize(&mut *writer) {
                    writer.fail(fault);
                }
            }
            (Ref::Message(message), _) => {
                writer.note_next(self.value.is_set());
                writer.message(message, true);
            }
            (value, _) => {
                writer.note_next(!value.is_zero());
                writer.value(value);
            }
        }
    }
}

impl Serialize for Root<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if call_state::with_lent_writer(|writer| self.write_directly(writer)) {
            return serializer.serialize_unit();
        }
        if let Ref::Raw(raw) = self.value {
            return transcode::serialize_text(raw.as_json(), serializer);
        }
        if let Ref::Message(message) = self.value
            && let Some(text) = whole_text::under::<S>(message)
        {
            return text.serialize(serializer);
        }
        Emit::root(self.value, call_state::style_under::<S>()).serialize(serializer)
    }
}

#[derive(Clone, Copy)]
struct Emit<'a> {
    value: Ref<'a>,
    style: Style,
    stands_alone: bool,
    /// The root is no kind, so it may be part of a custom resource, whose schema insists on required fields.
    is_embedded: bool,
}

enum Presence {
    Absent,
    Null,
    Present,
}

/// In Go's style and the tidy one.
fn presence(message: &dyn Reflect, field: &FieldInfo, value: Ref<'_>, emit: Emit<'_>) -> Presence {
    let is_array = || field.message().is_some_and(|info| info.form == Form::Array);
    let is_nil_when_zero = || field.shape != Shape::Value || is_array() || matches!(value, Ref::Bytes(_));
    let is_list_items = || field.json_name == "items" && message.message_info().kind.is_some();
    let is_selector =
        || field.message().is_some_and(|info| info.name == "LabelSelector") && field.shape == Shape::Value;
    let points_to_null = || matches!(value, Ref::Pointer(_)) && !value.is_set();
    let is_needed = || {
        let is_scalar = matches!(value, Ref::Bool(_) | Ref::Int32(_) | Ref::Int64(_) | Ref::Str(_));
        emit.is_embedded && (field.required || field.rules.always_sent) && is_scalar
    };
    match emit.style {
        Style::Go if !(field.omit_empty || is_nil_when_zero()) || !value.is_zero() => Presence::Present,
        Style::Go if field.omit_empty => Presence::Absent,
        _ if is_list_items() => Presence::Present,
        Style::Go => Presence::Null,
        _ if is_selector() || is_needed() => Presence::Present,
        _ if value.is_zero() || points_to_null() => Presence::Absent,
        _ => Presence::Present,
    }
}

impl<'a> Emit<'a> {
    fn root(value: Ref<'a>, style: Style) -> Self {
        let is_embedded = matches!(value, Ref::Message(message) if message.message_info().kind.is_none());
        Self { value, style, stands_alone: true, is_embedded }
    }

    fn inner<'b>(self, value: Ref<'b>) -> Emit<'b> {
        Emit { value, style: self.style, stands_alone: false, is_embedded: self.is_embedded }
    }

    fn object<S: Serializer>(mut self, message: &'a dyn Reflect, serializer: S) -> Result<S::Ok, S::Error> {
        if matches!(self.style, Style::Go | Style::Tidy) && message.message_info().is_custom() {
            self.style = Style::Set;
        }
        let (mut object, unknown) = (serializer.serialize_map(None)?, message.unknown_fields());
        if self.stands_alone || unknown.extras().is_some() {
            type_members(message, self.stands_alone).try_for_each(|(key, text)| object.serialize_entry(key, text))?;
        }
        if matches!(self.style, Style::Go | Style::Tidy) {
            for (field, value) in reflect::fields(message) {
                match presence(message, field, value, self) {
                    Presence::Absent => {}
                    Presence::Null => object.serialize_entry(field.json_name, &None::<()>)?,
                    Presence::Present => object.serialize_entry(field.json_name, &self.inner(value))?,
                }
            }
        } else {
            for (field, value) in reflect::set::sent_fields(message) {
                match value {
                    Ref::Str(text) => object.serialize_entry(field.json_name, text.as_str())?,
                    _ => object.serialize_entry(field.json_name, &self.inner(value))?,
                }
            }
        }
        for (key, raw) in unknown.members() {
            object.serialize_entry(key.as_str(), &self.inner(Ref::Raw(raw)))?;
        }
        object.end()
    }
}

fn text<S: Serializer>(serializer: S, write: impl FnOnce(&mut Vec<u8>)) -> Result<S::Ok, S::Error> {
    let mut text = Vec::with_capacity(32);
    write(&mut text);
    serializer.serialize_str(&lossy(&text))
}

impl Serialize for Emit<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Ref::Bool(value) => serializer.serialize_bool(*value),
            Ref::Int32(value) | Ref::IntOrString(IntOrString::Int(value)) => serializer.serialize_i32(*value),
            Ref::Int64(value) => serializer.serialize_i64(*value),
            Ref::Double(value) if value.is_finite() => serializer.serialize_f64(*value),
            Ref::Double(_) => Err(S::Error::custom("JSON has no form for an infinite number or NaN")),
            Ref::Str(text) | Ref::IntOrString(IntOrString::String(text)) => serializer.serialize_str(text),
            Ref::Bytes(bytes) => serializer.serialize_str(&bytes.to_base64()),
            Ref::Time(time) if !time.is_zero() => serializer.serialize_str(&lossy(time.text().as_bytes())),
            Ref::MicroTime(time) if !time.is_zero() => serializer.serialize_str(&lossy(time.text().as_bytes())),
            Ref::Time(_) | Ref::MicroTime(_) => serializer.serialize_none(),
            Ref::Duration(duration) => text(serializer, |out| duration.write_to(out)),
            Ref::Quantity(quantity) => match quantity.short_text() {
                Some((text, len)) => serializer.serialize_str(&lossy(&text[..len])),
                None => text(serializer, |out| quantity.write_to(out)),
            },
            Ref::Raw(_) => serialize(self.value, serializer),
            Ref::Message(message) if message.message_info().form == Form::Object => self.object(message, serializer),
            Ref::Message(message) => with_custom_form(message, |value| self.optional(value, serializer)),
            Ref::Pointer(pointer) => self.optional(pointer.target(), serializer),
            Ref::List(list) => serializer.collect_seq(reflect::items(list).map(|item| self.inner(item))),
            Ref::Map(map) => {
                serializer.collect_map(map.entries().map(|(key, value)| (key.as_str(), self.inner(value))))
            }
        }
    }
}

impl Emit<'_> {
    fn optional<S: Serializer>(self, value: Option<Ref<'_>>, serializer: S) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) if matches!(self.style, Style::Partial { .. }) => serializer.serialize_some(&self.inner(value)),
            Some(value) => self.inner(value).serialize(serializer),
            None => serializer.serialize_none(),
        }
    }
}
