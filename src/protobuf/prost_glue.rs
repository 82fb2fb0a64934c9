//! `prost::Message` on top of our codecs. Every use of prost's hidden items is here.

use prost::DecodeError;
use prost::bytes::{Buf, BufMut};
pub(crate) use prost::encoding::{DecodeContext, WireType};
use prost::encoding::{decode_key, decode_varint, encode_key, encode_varint};

use super::reader::Reader;
use super::writer::Writer;
use crate::reflect::{Mut, Ref};
use crate::{DecodeOptions, Duration, IntOrString, MicroTime, Quantity, Time};

pub(crate) fn encode(value: Ref<'_>) -> Writer<'_> {
    let mut writer = Writer::new();
    writer.fields(value);
    writer
}

pub(crate) fn encode_raw(value: Ref<'_>, buffer: &mut dyn BufMut) {
    encode(value).for_each_piece(|piece| buffer.put_slice(piece));
}

#[allow(deprecated, reason = "prost has no other way to make an error")]
fn error(message: impl ToString) -> DecodeError {
    DecodeError::new(message.to_string())
}

fn merge_bytes(slot: Mut<'_>, bytes: &[u8]) -> Result<(), DecodeError> {
    let info = if let Mut::Message(message) = &slot { Some(message.message_info()) } else { None };
    let outcome = Reader::new(bytes, &DecodeOptions::new()).read_all(slot);
    outcome.map_err(|fault| error(super::locate::locate(fault, bytes, info)))
}

pub(crate) fn merge(slot: Mut<'_>, buffer: &mut dyn Buf) -> Result<(), DecodeError> {
    let len = buffer.remaining();
    if buffer.chunk().len() < len {
        return merge_bytes(slot, &buffer.copy_to_bytes(len));
    }
    let outcome = merge_bytes(slot, buffer.chunk());
    buffer.advance(len);
    outcome
}

/// prost's own would hand over one field at a time, each under a limit of its own.
pub(crate) fn merge_length_delimited(slot: Mut<'_>, mut buffer: &mut dyn Buf) -> Result<(), DecodeError> {
    let len = checked_len(decode_varint(&mut buffer)?, buffer)?;
    merge_bytes(slot, &buffer.copy_to_bytes(len))
}

fn checked_len(len: u64, buffer: &dyn Buf) -> Result<usize, DecodeError> {
    usize::try_from(len).ok().filter(|len| *len <= buffer.remaining()).ok_or_else(|| error(super::wire::CUT_SHORT))
}

/// Inside a user's message, prost hands over one field at a time.
pub(crate) fn merge_field(
    slot: Mut<'_>,
    number: u32,
    wire_type: WireType,
    buffer: &mut dyn Buf,
) -> Result<(), DecodeError> {
    let mut record = Vec::new();
    copy_record(number, wire_type, buffer, &mut record)?;
    let varint = || super::wire::Records::new(&record).flatten().next().map_or(0, |record| record.varint);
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
        (slot, ..) => merge_bytes(slot, &record)?,
    }
    Ok(())
}

fn copy_record(
    mut number: u32,
    mut wire_type: WireType,
    mut buffer: &mut dyn Buf,
    record: &mut Vec<u8>,
) -> Result<(), DecodeError> {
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

/// Implements `prost::Message` and `prost::Name` for a type that is a `Value`.
macro_rules! prost_impls {
    ($name:ident, $package:literal) => {
        const _: () = {
            use prost::DecodeError;
            use prost::bytes::{Buf, BufMut};
            use $crate::protobuf::prost_glue::{self as glue, DecodeContext, WireType};
            use $crate::reflect::Value;

            impl prost::Message for $name {
                fn encode_raw(&self, buffer: &mut impl BufMut) {
                    glue::encode_raw(Value::as_reflected(self), buffer)
                }

                fn merge_field(
                    &mut self,
                    number: u32,
                    wire_type: WireType,
                    buffer: &mut impl Buf,
                    _: DecodeContext,
                ) -> Result<(), DecodeError> {
                    glue::merge_field(Value::as_slot(self), number, wire_type, buffer)
                }

                #[inline]
                fn encoded_len(&self) -> usize {
                    glue::encode(Value::as_reflected(self)).len()
                }

                #[inline]
                fn encode_to_vec(&self) -> Vec<u8> {
                    glue::encode(Value::as_reflected(self)).finish()
                }

                fn merge(&mut self, mut buffer: impl Buf) -> Result<(), DecodeError> {
                    glue::merge(Value::as_slot(self), &mut buffer)
                }

                fn merge_length_delimited(&mut self, mut buffer: impl Buf) -> Result<(), DecodeError> {
                    glue::merge_length_delimited(Value::as_slot(self), &mut buffer)
                }

                #[inline]
                fn clear(&mut self) {
                    *self = Self::default();
                }
            }

            impl prost::Name for $name {
                const NAME: &'static str = stringify!($name);
                const PACKAGE: &'static str = $package;
            }
        };
    };
}
pub(crate) use prost_impls;

prost_impls!(Time, "k8s.io.apimachinery.pkg.apis.meta.v1");
prost_impls!(MicroTime, "k8s.io.apimachinery.pkg.apis.meta.v1");
prost_impls!(Duration, "k8s.io.apimachinery.pkg.apis.meta.v1");
prost_impls!(Quantity, "k8s.io.apimachinery.pkg.api.resource");
prost_impls!(IntOrString, "k8s.io.apimachinery.pkg.util.intstr");
