//! Reading any valid protobuf by the tables, and saying what is wrong with the rest.

use super::Reader;
use crate::schema::reflect::{Entries, List, Mut, Reflect};
use crate::schema::unknown::Extras;
use crate::schema::{FieldInfo, MessageInfo, Type};
use crate::syntax::fault::{Cause, Fault};
use crate::syntax::text::{lossy, offset_in};
use crate::syntax::wire::{self, DELIMITED, FIXED64, Malformed, Record, Records, VARINT, WRONG_WIRE_TYPE};
use crate::values::last_applied::LAST_APPLIED_ANNOTATION;
use crate::values::string::{INLINE_CAPACITY, Str};

pub(super) fn malformed(message: Malformed) -> Fault {
    Fault::new(Cause::Syntax(message.into()))
}

pub(super) fn expect_type(record: Record<'_>, wire_type: u8) -> Result<Record<'_>, Fault> {
    if record.wire_type == wire_type { Ok(record) } else { Err(malformed(WRONG_WIRE_TYPE)) }
}

fn wire_type_of(field: &FieldInfo) -> u8 {
    match field.ty {
        Type::Bool | Type::Int32 | Type::Int64 => VARINT,
        Type::Double => FIXED64,
        _ => DELIMITED,
    }
}

pub(super) fn is_last_applied_entry(entry: &[u8]) -> bool {
    let name = Records::new(entry).flatten().filter(|record| record.number == 1).last();
    name.is_some_and(|name| name.contents == LAST_APPLIED_ANNOTATION.as_bytes())
}

/// A record, and the bytes of its message from its key on.
#[derive(Clone, Copy)]
pub(super) struct Located<'a> {
    pub(super) record: Record<'a>,
    len: usize,
    onwards: &'a [u8],
}

impl<'a> Reader<'a> {
    /// A fault that has no offset yet gets that of its record.
    #[inline]
    pub(super) fn each_record(
        &mut self,
        bytes: &'a [u8],
        mut read: impl FnMut(&mut Self, Located<'a>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut records = Records::new(bytes);
        loop {
            let start = records.offset();
            let outcome = match records.next() {
                None => return Ok(()),
                Some(Ok(record)) => {
                    read(self, Located { record, len: records.offset() - start, onwards: &bytes[start..] })
                }
                Some(Err(message)) => Err(malformed(message)),
            };
            if let Err(fault) = outcome {
                return Err(fault.at(offset_in(self.input, bytes) + start));
            }
        }
    }

    /// Reads records of a message, or of its inline struct `holder`.
    #[cold]
    pub(super) fn remaining_fields(&mut self, bytes: &'a [u8], message: &mut dyn Reflect, holder: u8) {
        if self.fault.is_none()
            && let Err(fault) = self.fields(bytes, message, holder)
        {
            self.fail(fault);
        }
    }

    #[cold]
    pub(super) fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
        self.bytes_left = 0;
    }

    fn fields(&mut self, bytes: &'a [u8], message: &mut dyn Reflect, holder: u8) -> Result<(), Fault> {
        let (info, mut charged_items) = (message.message_info(), 0);
        self.each_record(bytes, |reader, found| {
            let number = found.record.number;
            match info.fields.iter().position(|it| it.holder == holder && it.number == number) {
                Some(at) => reader.field(found, info, &info.fields[at], message.slot_at(at), &mut charged_items),
                None => match info.inline_holder(holder, number) {
                    Some(inner) => reader.fields(expect_type(found.record, DELIMITED)?.contents, message, inner),
                    None => reader.keep_unknown(&found.onwards[..found.len], message, holder),
                },
            }
        })
    }

    fn field(
        &mut self,
        found: Located<'a>,
        info: &MessageInfo,
        field: &FieldInfo,
        slot: Mut<'_>,
        charged_items: &mut usize,
    ) -> Result<(), Fault> {
        let (record, wire_type) = (found.record, wire_type_of(field));
        let is_metadata = |json_name| info.name == "ObjectMeta" && field.json_name == json_name;
        match slot {
            Mut::Map(map) => {
                let entry = expect_type(record, DELIMITED)?.contents;
                if self.skips_last_applied() && is_metadata("annotations") && is_last_applied_entry(entry) {
                    return Ok(());
                }
                self.entry(entry, wire_type, map)
            }
            Mut::List(list) if record.wire_type == DELIMITED && wire_type != DELIMITED => {
                self.packed(record.contents, wire_type, list)
            }
            Mut::List(list) => {
                expect_type(record, wire_type)?;
                if self.skips_managed_fields() && is_metadata("managedFields") {
                    return Ok(());
                }
                self.item(found, list, charged_items)
            }
            slot => self.value(expect_type(record, wire_type)?, slot),
        }
    }

    /// [`Self::value`] for an empty slot. With nothing to merge, a message takes its generated decoder.
    pub(super) fn first_value(&mut self, record: Record<'a>, slot: Mut<'_>) -> Result<(), Fault> {
        match slot {
            Mut::Message(message) if self.levels_left > 0 => self.descend_into(record.contents, message),
            slot => self.value(record, slot)?,
        }
        Ok(())
    }

    /// Merges one value of any type into its slot. The caller has checked its wire type.
    fn value(&mut self, record: Record<'a>, slot: Mut<'_>) -> Result<(), Fault> {
        match slot {
            Mut::Bool(slot) => *slot = record.varint != 0,
            Mut::Int32(slot) => *slot = record.varint as i32,
            Mut::Int64(slot) => *slot = record.varint as i64,
            Mut::Double(slot) => *slot = record.contents.try_into().map_or(0.0, f64::from_le_bytes),
            Mut::Str(slot) => *slot = self.text(record.contents)?,
            Mut::Bytes(slot) => slot.0 = self.charge(record.contents.len()).map(|()| record.contents.to_vec())?,
            Mut::Message(_) if self.levels_left == 0 => return Err(self.too_deep()),
            Mut::Message(message) => {
                self.levels_left -= 1;
                let outcome = self.fields(record.contents, message, 0);
                self.levels_left += 1;
                outcome?;
            }
            Mut::Pointer(pointer) => {
                let (is_new, slot) = (pointer.target().is_none(), pointer.target_or_default());
                if let Mut::Message(message) = &slot {
                    self.charge(size_of_val(*message))?;
                }
                if is_new { self.first_value(record, slot)? } else { self.value(record, slot)? }
            }
            slot => self.value_type(record.contents, slot)?,
        }
        Ok(())
    }

    pub(super) fn text(&mut self, bytes: &'a [u8]) -> Result<Str, Fault> {
        if bytes.len() > INLINE_CAPACITY {
            self.charge(bytes.len())?;
        }
        Ok(self.strings.make(&lossy(bytes), self.bytes_from(bytes) - bytes.len()))
    }

    /// A run of items is charged as a whole, before any is made; `charged_items` is how many of it are still to come.
    fn item(&mut self, found: Located<'a>, list: &mut dyn List, charged_items: &mut usize) -> Result<(), Fault> {
        if *charged_items == 0 {
            let key = |record: &Record<'_>| (record.number, record.wire_type);
            let run = Records::new(found.onwards).flatten().take_while(|next| key(next) == key(&found.record));
            *charged_items = run.count();
            self.charge(charged_items.saturating_mul(list.item_size()))?;
            // Only the first run gets exact room, or scattered items would be quadratic.
            if list.count() == 0 {
                list.set_capacity(*charged_items);
            }
        }
        *charged_items -= 1;
        self.first_value(found.record, list.item_or_push(list.count()))
    }

    /// Reads numbers that share one record. Kubernetes never writes them so, but accepts them.
    fn packed(&mut self, bytes: &'a [u8], wire_type: u8, list: &mut dyn List) -> Result<(), Fault> {
        let mut at = 0;
        while at < bytes.len() {
            let (varint, contents) = wire::value(bytes, &mut at, wire_type).map_err(malformed)?;
            self.charge(list.item_size())?;
            self.value(Record { number: 0, wire_type, varint, contents }, list.item_or_push(list.count()))?;
        }
        Ok(())
    }

    fn entry(&mut self, entry: &'a [u8], wire_type: u8, map: &mut dyn Entries) -> Result<(), Fault> {
        self.charge(map.entry_size())?;
        let mut name = Str::new();
        self.each_record(entry, |reader, Located { record, .. }| {
            if record.number == 1 {
                name = reader.text(expect_type(record, DELIMITED)?.contents)?;
            }
            Ok(())
        })?;
        let place = map.place(name);
        place.emptied();
        // Unlike a field, a map's value is replaced when it recurs.
        self.each_record(entry, |reader, Located { record, .. }| match record.number {
            2 => reader.first_value(expect_type(record, wire_type)?, place.emptied()),
            _ => Ok(()),
        })
    }

    fn keep_unknown(&mut self, record: &[u8], message: &mut dyn Reflect, holder: u8) -> Result<(), Fault> {
        let overhead = if message.unknown_fields().extras().is_none() { 2 * size_of::<Extras>() } else { 0 };
        self.charge(record.len() + overhead)?;
        self.has_unknown_fields = true;
        let by_holder = &mut message.unknown_fields_slot().extras_mut().protobuf;
        by_holder.resize_with(by_holder.len().max(usize::from(holder) + 1), Vec::new);
        by_holder[usize::from(holder)].extend_from_slice(record);
        Ok(())
    }
}
