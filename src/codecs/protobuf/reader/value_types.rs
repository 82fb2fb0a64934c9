//! The hand-written types that are messages on the wire.

use super::Reader;
use super::any_order::{Located, expect_type};
use crate::schema::Mut;
use crate::syntax::{Fault, wire::DELIMITED, wire::VARINT};
use crate::values::{Duration, IntOrString, MicroTime, Quantity, RawJson, Str, Time};

impl<'a> Reader<'a> {
    pub(super) fn value_type(&mut self, body: &'a [u8], slot: Mut<'_>) -> Result<(), Fault> {
        match slot {
            Mut::Time(slot) => {
                *slot = self.timestamp(body)?.map_or_else(Time::default, |time| Time::from_unix_seconds(time.0));
            }
            Mut::MicroTime(slot) => {
                *slot =
                    self.timestamp(body)?.map_or_else(MicroTime::default, |time| MicroTime::from_unix(time.0, time.1));
            }
            Mut::IntOrString(slot) => self.int_or_string(body, slot)?,
            slot => self.wrapper(body, slot)?,
        }
        Ok(())
    }

    /// `None` is the zero time, which is an empty message.
    fn timestamp(&mut self, body: &'a [u8]) -> Result<Option<(i64, i32)>, Fault> {
        let (mut seconds, mut nanos) = (0, 0);
        self.each_record(body, |_, Located { record, .. }| {
            match record.number {
                1 => seconds = expect_type(record, VARINT)?.varint as i64,
                2 => nanos = expect_type(record, VARINT)?.varint as i32,
                _ => {}
            }
            Ok(())
        })?;
        Ok((!body.is_empty()).then_some((seconds, nanos)))
    }

    /// The types that have one field.
    fn wrapper(&mut self, body: &'a [u8], mut slot: Mut<'_>) -> Result<(), Fault> {
        self.each_record(body, |reader, Located { record, .. }| {
            match &mut slot {
                _ if record.number != 1 => {}
                Mut::Duration(slot) => **slot = Duration::from_nanos(expect_type(record, VARINT)?.varint as i64),
                Mut::Quantity(slot) => {
                    **slot = Quantity::parse(expect_type(record, DELIMITED)?.contents).map_err(Fault::invalid)?;
                }
                Mut::Raw(slot) => {
                    reader.charge(expect_type(record, DELIMITED)?.contents.len())?;
                    **slot = RawJson(record.contents.into());
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn int_or_string(&mut self, body: &'a [u8], slot: &mut IntOrString) -> Result<(), Fault> {
        let (mut arm, mut number, mut text) = match std::mem::take(slot) {
            IntOrString::Int(number) => (0, number, Str::new()),
            IntOrString::String(text) => (1, 0, text),
        };
        self.each_record(body, |reader, Located { record, .. }| {
            match record.number {
                1 => arm = expect_type(record, VARINT)?.varint,
                2 => number = expect_type(record, VARINT)?.varint as i32,
                3 => text = reader.text(expect_type(record, DELIMITED)?.contents)?,
                _ => {}
            }
            Ok(())
        })?;
        *slot = match arm {
            0 => IntOrString::Int(number),
            1 => IntOrString::String(text),
            _ => return Err(Fault::invalid("an IntOrString is marked as neither an integer nor a string")),
        };
        Ok(())
    }
}
