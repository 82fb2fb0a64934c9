//! `prost::Message` on top of our codecs. Every use of prost's hidden items is here.

use bytes::{Buf, BufMut};
use prost::DecodeError;
pub(crate) use prost::encoding::{DecodeContext, WireType};
use prost::encoding::{decode_key, decode_varint, encode_key, encode_varint};

use super::prost_glue;
use super::reader::{OldFields, Reader};
use super::writer::Writer;
use crate::schema::{DecodeOptions, Mut, Ref, Value};
use crate::syntax::{Location, wire};
use crate::values::{Duration, IntOrString, MicroTime, Quantity, Time};

pub(crate) type Outcome = Result<(), DecodeError>;

fn encode(value: Ref<'_>) -> Writer<'_> {
    let mut writer = Writer::new();
    writer.fields(value);
    writer
}

pub(crate) fn encode_raw(value: &impl Value, buffer: &mut impl BufMut) {
    encode(value.as_reflected()).for_each_piece(|piece| buffer.put_slice(piece));
}

pub(crate) fn encoded_len(value: &impl Value) -> usize {
    encode(value.as_reflected()).len()
}

pub(crate) fn encode_to_vec(value: &impl Value) -> Vec<u8> {
    encode(value.as_reflected()).finish()
}

pub(crate) fn clear<T: Default>(value: &mut T) {
    *value = T::default();
}

#[allow(deprecated, reason = "prost has no other way to make an error")]
fn error(message: impl ToString) -> DecodeError {
    DecodeError::new(message.to_string())
}

fn read_bytes(slot: Mut<'_>, bytes: &[u8], old_fields: OldFields) -> Outcome {
    let info = if let Mut::Message(message) = &slot { Some(message.message_info()) } else { None };
    let outcome = Reader::new(bytes, &DecodeOptions::new()).read_all(slot, old_fields);
    outcome.map_err(|fault| {
        let fault = match info {
            Some(info) => super::locate::place(fault, bytes, info),
            None => fault.at(0),
        };
        error(format!("{}{fault}", Location::from(fault.place.clone()).prefix()))
    })
}

pub(crate) fn decode<T: Value>(mut buffer: impl Buf) -> Result<T, DecodeError> {
    let mut value = T::default();
    read_buffer(value.as_slot(), &mut buffer, OldFields::Replaced).map(|()| value)
}

pub(crate) fn merge(value: &mut impl Value, mut buffer: impl Buf) -> Outcome {
    read_buffer(value.as_slot(), &mut buffer, OldFields::Merged)
}

fn read_buffer(slot: Mut<'_>, buffer: &mut dyn Buf, old_fields: OldFields) -> Outcome {
    let len = buffer.remaining();
    if buffer.chunk().len() < len {
        return read_bytes(slot, &buffer.copy_to_bytes(len), old_fields);
    }
    let outcome = read_bytes(slot, buffer.chunk(), old_fields);
    buffer.advance(len);
    outcome
}

/// prost's own would hand over one field at a time, each under a limit of its own.
pub(crate) fn merge_length_delimited(value: &mut impl Value, mut buffer: impl Buf) -> Outcome {
    let len = checked_len(decode_varint(&mut buffer)?, &buffer)?;
    read_bytes(value.as_slot(), &buffer.copy_to_bytes(len), OldFields::Merged)
}

fn checked_len(len: u64, buffer: &dyn Buf) -> Result<usize, DecodeError> {
    usize::try_from(len).ok().filter(|len| *len <= buffer.remaining()).ok_or_else(|| error(wire::CUT_SHORT))
}

/// Inside a user's message, prost hands over one field at a time.
pub(crate) fn merge_field(value: &mut impl Value, number: u32, wire_type: WireType, buffer: &mut impl Buf) -> Outcome {
    merge_record(value.as_slot(), number, wire_type, buffer)
}

fn merge_record(slot: Mut<'_>, number: u32, wire_type: WireType, buffer: &mut dyn Buf) -> Outcome {
    let mut record = Vec::new();
    copy_record(number, wire_type, buffer, &mut record)?;
    let varint = || wire::Records::new(&record).flatten().next().map_or(0, |record| record.varint);
    // A time is replaced whole by each message, so its two fields have to be joined here.
    match (slot, number, wire_type) {
        (Mut::Time(time), 2, WireType::Varint) if time.is_zero() => *time = Time::from_unix_seconds(0),
        (Mut::MicroTime(time), 1, WireType::Varint) => {
            *time = MicroTime::from_unix(varint() as i64, time.subsec_micros() as i32 * 1000);
        }
        (Mut::MicroTime(time), 2, WireType::Varint) => {
            *time = MicroTime::from_unix(if time.is_zero() { 0 } else { time.unix_seconds() }, varint() as i32);
        }
        (Mut::Time(_), 2, WireType::Varint) | (Mut::Time(_) | Mut::MicroTime(_), 3.., _) => {}
        (slot, ..) => read_bytes(slot, &record, OldFields::Merged)?,
    }
    Ok(())
}

fn copy_record(mut number: u32, mut wire_type: WireType, mut buffer: &mut dyn Buf, record: &mut Vec<u8>) -> Outcome {
    let mut open_groups = 0_usize;
    loop {
        encode_key(number, wire_type, record);
        let mut len = 0;
        match wire_type {
            WireType::Varint => encode_varint(decode_varint(&mut buffer)?, record),
            WireType::SixtyFourBit => len = 8,
            WireType::ThirtyTwoBit => len = 4,
            WireType::LengthDelimited => {
                len = decode_varint(&mut buffer)?;
                encode_varint(len, record);
            }
            WireType::StartGroup => open_groups += 1,
            WireType::EndGroup => open_groups = open_groups.saturating_sub(1),
        }
        let len = checked_len(len, buffer)?;
        record.put(Buf::take(&mut buffer, len));
        if open_groups == 0 {
            return Ok(());
        }
        (number, wire_type) = decode_key(&mut buffer)?;
    }
}

/// Implements `prost::Message` and `prost::Name` for a type that is a `Value`, where `prost_glue` is in scope.
///
/// The compiler checks these bodies for every message, so each is one plain call.
macro_rules! prost_impls {
    ($name:ident, $package:literal) => {
        impl prost::Message for $name {
            fn encode_raw(&self, buffer: &mut impl bytes::BufMut) {
                prost_glue::encode_raw(self, buffer)
            }

            fn merge_field(
                &mut self,
                number: u32,
                wire_type: prost_glue::WireType,
                buffer: &mut impl bytes::Buf,
                _: prost_glue::DecodeContext,
            ) -> prost_glue::Outcome {
                prost_glue::merge_field(self, number, wire_type, buffer)
            }

            #[inline]
            fn encoded_len(&self) -> usize {
                prost_glue::encoded_len(self)
            }

            #[inline]
            fn encode_to_vec(&self) -> Vec<u8> {
                prost_glue::encode_to_vec(self)
            }

            fn decode(buffer: impl bytes::Buf) -> Result<Self, prost::DecodeError> {
                prost_glue::decode(buffer)
            }

            fn merge(&mut self, buffer: impl bytes::Buf) -> prost_glue::Outcome {
                prost_glue::merge(self, buffer)
            }

            fn merge_length_delimited(&mut self, buffer: impl bytes::Buf) -> prost_glue::Outcome {
                prost_glue::merge_length_delimited(self, buffer)
            }

            #[inline]
            fn clear(&mut self) {
                prost_glue::clear(self)
            }
        }

        impl prost::Name for $name {
            const NAME: &'static str = stringify!($name);
            const PACKAGE: &'static str = $package;
        }
    };
}
pub(crate) use prost_impls;

prost_impls!(Time, "k8s.io.apimachinery.pkg.apis.meta.v1");
prost_impls!(MicroTime, "k8s.io.apimachinery.pkg.apis.meta.v1");
prost_impls!(Duration, "k8s.io.apimachinery.pkg.apis.meta.v1");
prost_impls!(Quantity, "k8s.io.apimachinery.pkg.api.resource");
prost_impls!(IntOrString, "k8s.io.apimachinery.pkg.util.intstr");
