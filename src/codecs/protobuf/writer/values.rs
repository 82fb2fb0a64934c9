//! Values of any type, and the hand-written types that are messages on the wire.

use super::{Writer, varint_len};
use crate::schema::reflect::{Pointer, Ref, Value};
use crate::values::IntOrString;

impl<'a> Writer<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn boxed(&mut self, key: u32, pointer: &'a dyn Pointer) {
        if let Some(Ref::Message(message)) = pointer.target() {
            self.message(key, message);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn optional<T: Value>(&mut self, key: u32, value: &'a Option<T>) {
        match value.as_ref().map(T::as_reflected) {
            None => {}
            Some(Ref::Bool(value)) => self.varint(key, u64::from(*value)),
            Some(Ref::Int32(value)) => self.varint(key, *value as u64),
            Some(Ref::Str(text)) => self.string(key, text),
            Some(value) => self.value(key, value),
        }
    }

    /// Writes one value of any type.
    #[inline(never)]
    pub fn value(&mut self, key: u32, value: Ref<'a>) {
        match value {
            Ref::Bool(value) => self.varint(key, u64::from(*value)),
            Ref::Int32(value) => self.varint(key, *value as u64),
            Ref::Int64(value) => self.varint(key, *value as u64),
            Ref::Double(value) => {
                self.raw_varint(key.into());
                self.out.extend_from_slice(&value.to_le_bytes());
            }
            Ref::Str(text) => self.string(key, text),
            Ref::Bytes(bytes) => self.bytes(key, bytes),
            // From 1978 to 3058, the seconds take five bytes.
            Ref::Time(time) if time.unix_seconds() >> 35 == 0 && time.unix_seconds() >> 28 != 0 => {
                let part = |at: u32| (time.unix_seconds() >> (7 * at)) as u8 | 0x80;
                self.key_and_byte(key, 8);
                self.out.extend_from_slice(&[8, part(0), part(1), part(2), part(3), part(4) & 0x7f, 16, 0]);
            }
            Ref::Time(time) if time.is_zero() => self.key_and_byte(key, 0),
            Ref::Raw(raw) if !raw.0.is_empty() => {
                self.varint(key, (1 + varint_len(raw.0.len()) + raw.0.len()) as u64);
                self.bytes(10, &raw.0);
            }
            value => {
                let start = self.open(key);
                self.fields(value);
                self.close(start);
            }
        }
    }

    /// Writes the fields of a message or of a value type.
    #[inline(always)]
    pub(crate) fn fields(&mut self, value: Ref<'a>) {
        match value {
            Ref::Message(message) => message.write_protobuf_fields(self),
            Ref::Time(time) if !time.is_zero() => self.timestamp(time.unix_seconds(), 0),
            Ref::MicroTime(time) if !time.is_zero() => self.timestamp(time.unix_seconds(), time.subsec_micros() * 1000),
            Ref::Duration(duration) => self.varint(8, duration.as_nanos() as u64),
            Ref::Quantity(quantity) => {
                let start = self.open(10);
                quantity.write_to(&mut self.out);
                self.close(start);
            }
            Ref::IntOrString(IntOrString::Int(number)) => self.int_or_string(0, *number, b""),
            Ref::IntOrString(IntOrString::String(text)) => self.int_or_string(1, 0, text.as_bytes()),
            Ref::Raw(raw) if !raw.0.is_empty() => self.bytes(10, &raw.0),
            _ => {}
        }
    }

    fn timestamp(&mut self, seconds: i64, nanos: u32) {
        self.varint(8, seconds as u64);
        self.varint(16, nanos.into());
    }

    fn int_or_string(&mut self, arm: u64, number: i32, text: &'a [u8]) {
        self.varint(8, arm);
        self.varint(16, number as u64);
        self.bytes(26, text);
    }
}
