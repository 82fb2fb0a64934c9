//! What the generated protobuf decoders call.
//!
//! A failure is stored and moves the position past every end. All loops then stop by themselves, so the generated
//! code has no error handling.

use super::wire::{self, CUT_SHORT, DELIMITED, FIXED64, VARINT, WRONG_WIRE_TYPE};
use crate::fault::Fault;
use crate::raw::RawJson;
use crate::reflect::{List, Mut, Pointer, Reflect, Value};
use crate::string::{INLINE_CAPACITY, Strings, WINDOW, from_utf8, lossy};
use crate::unknown::Kept;
use crate::{
    DecodeOptions, Duration, IntOrString, LAST_APPLIED_ANNOTATION, Limit, Map, MicroTime, Quantity, Str, Time,
};

const FAILED: usize = usize::MAX / 2;

pub struct Reader<'a> {
    input: &'a [u8],
    at: usize,
    /// The end of the message that is being read.
    end: usize,
    /// Where the last key started, which is where an error is reported.
    key_at: usize,
    levels_left: usize,
    /// `levels_left` inside the metadata that the options skip parts of. A template's is deeper, and is part of a spec.
    own_metadata_level: usize,
    bytes_left: usize,
    options: DecodeOptions,
    strings: Strings,
    fault: Option<Fault>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(input: &'a [u8], options: &DecodeOptions) -> Self {
        let (levels_left, bytes_left) = (options.max_depth, options.size_limit(input.len()));
        Self {
            input,
            at: 0,
            end: input.len(),
            key_at: 0,
            levels_left,
            own_metadata_level: 0,
            bytes_left,
            options: *options,
            strings: Strings::default(),
            fault: None,
        }
    }

    /// Reads the whole input as the fields of one message.
    pub(crate) fn read_all(mut self, slot: Mut<'_>) -> Result<(), Fault> {
        self.descend();
        if let Mut::Message(message) = &slot
            && self.options.skips_parts()
        {
            self.own_metadata_level = self.levels_left.saturating_sub(message.message_info().levels_to_own_metadata());
        }
        self.fields(slot);
        self.fault.map_or(Ok(()), Err)
    }

    #[cold]
    fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault.at(self.key_at));
        self.at = FAILED;
    }

    #[cold]
    fn malformed(&mut self, message: &str) {
        self.fail(Fault::syntax(message, self.key_at));
    }

    #[cold]
    fn too_large(&mut self) {
        self.fail(Fault::limit(Limit::DecodedSize, self.options.size_limit(self.input.len())));
    }

    #[inline]
    fn charge(&mut self, bytes: usize) -> bool {
        match self.bytes_left.checked_sub(bytes) {
            Some(left) => self.bytes_left = left,
            None => self.too_large(),
        }
        self.at != FAILED
    }

    /// The next key, or 0 at the end of the message.
    #[inline]
    pub fn key(&mut self) -> u32 {
        if self.at >= self.end {
            return 0;
        }
        self.key_at = self.at;
        let first = self.input.get(self.at).copied().unwrap_or(0);
        if (8..0x80).contains(&first) {
            self.at += 1;
            return first.into();
        }
        match self.input.get(self.at + 1) {
            Some(&second @ 1..0x80) if first >= 0x80 => {
                self.at += 2;
                u32::from(first & 0x7f) | u32::from(second) << 7
            }
            _ => self.long_key(),
        }
    }

    /// Takes the next key if it is this one, which is below 0x80.
    #[inline(always)]
    fn next_key_is(&mut self, key: u8) -> bool {
        let is_next = self.at < self.end && self.input.get(self.at) == Some(&key);
        if is_next {
            (self.key_at, self.at) = (self.at, self.at + 1);
        }
        is_next
    }

    #[cold]
    fn long_key(&mut self) -> u32 {
        let key = self.varint();
        wire::split_key(key).map(|_| key as u32).unwrap_or_else(|message| {
            self.malformed(message);
            0
        })
    }

    #[inline(always)]
    fn varint(&mut self) -> u64 {
        match wire::varint(self.input, &mut self.at) {
            Ok(value) if self.at <= self.end => value,
            other => {
                self.malformed(other.err().unwrap_or(CUT_SHORT));
                0
            }
        }
    }

    /// Reads a length that fits in the message.
    #[inline(always)]
    fn length(&mut self) -> usize {
        let len = self.varint();
        if len > self.end.saturating_sub(self.at) as u64 {
            self.malformed(CUT_SHORT);
            return 0;
        }
        len as usize
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> &'a [u8] {
        let bytes = self.input.get(self.at..self.at + len).unwrap_or_default();
        self.at += len;
        bytes
    }

    #[inline(always)]
    fn delimited(&mut self) -> &'a [u8] {
        let len = self.length();
        self.take(len)
    }

    fn bytes_to_keep(&mut self) -> &'a [u8] {
        let bytes = self.delimited();
        if self.charge(bytes.len()) { bytes } else { &[] }
    }

    #[cold]
    fn too_deep(&mut self) {
        self.fail(Fault::limit(Limit::Depth, self.options.max_depth));
    }

    #[inline]
    fn descend(&mut self) {
        if self.levels_left == 0 {
            self.too_deep();
        }
        self.levels_left = self.levels_left.wrapping_sub(1);
    }

    /// Narrows the reader to a length-delimited value. Returns what [`Self::leave`] needs.
    #[inline]
    pub fn enter(&mut self) -> usize {
        match self.input.get(self.at) {
            Some(&len @ ..0x80) if self.at + usize::from(len) < self.end => {
                self.at += 1;
                std::mem::replace(&mut self.end, self.at + usize::from(len))
            }
            _ => self.enter_long(),
        }
    }

    #[inline(never)]
    fn enter_long(&mut self) -> usize {
        let len = self.length();
        let inner_end = if self.at == FAILED { 0 } else { self.at + len };
        std::mem::replace(&mut self.end, inner_end)
    }

    #[inline]
    pub fn leave(&mut self, outer_end: usize) {
        self.end = outer_end;
    }

    #[inline]
    pub fn bool(&mut self, slot: &mut bool) {
        *slot = self.varint() != 0;
    }

    #[inline]
    pub fn int32(&mut self, slot: &mut i32) {
        *slot = self.varint() as i32;
    }

    #[inline]
    pub fn int64(&mut self, slot: &mut i64) {
        *slot = self.varint() as i64;
    }

    fn double(&mut self, slot: &mut f64) {
        match self.input.get(self.at..self.end).and_then(<[u8]>::first_chunk) {
            Some(bytes) => (*slot, self.at) = (f64::from_le_bytes(*bytes), self.at + 8),
            None => self.malformed(CUT_SHORT),
        }
    }

    /// Go writes every string field, so most are empty.
    #[inline]
    pub fn string(&mut self, slot: &mut Str) {
        if self.input.get(self.at) == Some(&0) && self.at < self.end && slot.is_empty() {
            self.at += 1;
        } else {
            self.short_string(slot);
        }
    }

    #[inline(never)]
    fn short_string(&mut self, slot: &mut Str) {
        let Some(&[len @ ..0x80, ref window @ ..]) =
            self.input.get(self.at..).and_then(<[u8]>::first_chunk::<{ WINDOW + 1 }>)
        else {
            return self.other_string(slot);
        };
        let len = usize::from(len);
        if self.at + len >= self.end || !slot.is_empty() {
            return self.other_string(slot);
        }
        if len > INLINE_CAPACITY {
            return self.medium_string(slot, len);
        }
        let Some(text) = Str::from_ascii_window(window, len) else { return self.other_string(slot) };
        self.at += 1 + len;
        slot.fill_empty(text);
    }

    /// The slot is empty, and the length is one byte that fits in the message.
    #[inline(never)]
    fn medium_string(&mut self, slot: &mut Str, len: usize) {
        let next = self.at + 1 + len;
        match (self.input.get(self.at + 1..next).and_then(from_utf8), self.bytes_left.checked_sub(len)) {
            (Some(text), Some(bytes_left)) => {
                (self.at, self.bytes_left) = (next, bytes_left);
                slot.fill_empty(self.strings.make_outside(text, self.input.len() - next));
            }
            _ => self.other_string(slot),
        }
    }

    #[inline(never)]
    fn other_string(&mut self, slot: &mut Str) {
        let bytes = self.delimited();
        if bytes.len() <= INLINE_CAPACITY || self.charge(bytes.len()) {
            *slot = match from_utf8(bytes) {
                Some(text) => self.strings.make(text, self.input.len().saturating_sub(self.at)),
                None => lossy(bytes).into(),
            };
        }
    }

    #[inline(never)]
    pub fn message(&mut self, message: &mut dyn Reflect) {
        self.inline_message(message);
    }

    #[inline(always)]
    fn inline_message(&mut self, message: &mut dyn Reflect) {
        let outer_end = self.enter();
        self.descend();
        message.read_protobuf_fields(self);
        self.levels_left = self.levels_left.wrapping_add(1);
        self.leave(outer_end);
    }

    #[inline(never)]
    pub fn pointer(&mut self, pointer: &mut dyn Pointer) {
        match pointer.target_or_default() {
            Mut::Message(message) => {
                self.charge(size_of_val(message));
                self.inline_message(message);
            }
            slot => self.value(slot),
        }
    }

    /// Reads one value of any type. The caller has checked its wire type.
    #[inline(never)]
    pub fn value(&mut self, slot: Mut<'_>) {
        match slot {
            Mut::Bool(slot) => self.bool(slot),
            Mut::Int32(slot) => self.int32(slot),
            Mut::Int64(slot) => self.int64(slot),
            Mut::Double(slot) => self.double(slot),
            Mut::Str(slot) => self.string(slot),
            Mut::Bytes(slot) => slot.0 = self.bytes_to_keep().to_vec(),
            Mut::Message(message) => self.message(message),
            Mut::Time(slot) => self.time(slot),
            slot => self.value_type(slot),
        }
    }

    #[inline(never)]
    fn value_type(&mut self, slot: Mut<'_>) {
        let outer_end = self.enter();
        self.fields(slot);
        self.leave(outer_end);
    }

    /// From 1978 to 3058, Go writes a time as five bytes of seconds and a zero for the nanoseconds.
    pub fn time(&mut self, slot: &mut Time) {
        match self.input.get(self.at..self.end) {
            Some(&[8, 8, a, b, c, d, e, 16, 0, ..]) if a & b & c & d & !e >= 0x80 => {
                let seconds = [e, d, c, b, a].into_iter().fold(0, |high, byte| high << 7 | i64::from(byte & 0x7f));
                (*slot, self.at) = (Time::from_unix_seconds(seconds), self.at + 9);
            }
            Some([0, ..]) => (*slot, self.at) = (Time::default(), self.at + 1),
            _ => self.value_type(Mut::Time(slot)),
        }
    }

    /// Reads the fields of a message or of a value type, up to the current end.
    #[inline(always)]
    fn fields(&mut self, slot: Mut<'_>) {
        match slot {
            Mut::Message(message) => message.read_protobuf_fields(self),
            Mut::Time(time) => {
                *time = self.timestamp().map_or_else(Time::default, |time| Time::from_unix_seconds(time.0))
            }
            Mut::MicroTime(time) => {
                *time = self.timestamp().map_or_else(MicroTime::default, |time| MicroTime::from_unix(time.0, time.1));
            }
            Mut::Duration(duration) => {
                self.each_record(1, 8, |reader| *duration = Duration::from_nanos(reader.varint() as i64))
            }
            Mut::Quantity(quantity) => self.each_record(1, 10, |reader| reader.quantity(quantity)),
            Mut::Raw(raw) => self.each_record(1, 10, |reader| *raw = RawJson(reader.bytes_to_keep().into())),
            Mut::IntOrString(value) => self.int_or_string(value),
            _ => {}
        }
    }

    /// Calls `read` for each record with `key`, in a value type that has `field_count` fields.
    #[inline(always)]
    fn each_record(&mut self, field_count: u32, key: u32, mut read: impl FnMut(&mut Self)) {
        loop {
            match self.key() {
                0 => return,
                found if found == key => read(self),
                other => self.skip_unless_known(other, field_count),
            }
        }
    }

    #[cold]
    fn skip_unless_known(&mut self, key: u32, field_count: u32) {
        if key >> 3 <= field_count { self.malformed(WRONG_WIRE_TYPE) } else { self.skip(key) }
    }

    fn skip(&mut self, key: u32) {
        if let Err(message) = wire::value(&self.input[..self.end], &mut self.at, key as u8 & 7) {
            self.malformed(message);
        }
    }

    /// `None` is the zero time, which is an empty message.
    #[inline(always)]
    fn timestamp(&mut self) -> Option<(i64, i32)> {
        let mut time = None;
        loop {
            match self.key() {
                0 => return time,
                8 => self.int64(&mut time.get_or_insert((0, 0)).0),
                16 => self.int32(&mut time.get_or_insert((0, 0)).1),
                other => {
                    time.get_or_insert((0, 0));
                    self.skip_unless_known(other, 2);
                }
            }
        }
    }

    /// Go writes a quantity as one short record.
    fn whole_quantity(&mut self, slot: &mut Quantity) {
        if let Some(&[outer @ 2..0x80, 10, len, ref rest @ ..]) = self.input.get(self.at..self.end)
            && len == outer - 2
            && let Some(quantity) = rest.get(..len.into()).and_then(crate::quantity::parse_plain)
        {
            (*slot, self.at) = (quantity, self.at + 1 + usize::from(outer));
        } else {
            self.value_type(Mut::Quantity(slot));
        }
    }

    #[inline]
    fn quantity(&mut self, slot: &mut Quantity) {
        match Quantity::parse(self.delimited()) {
            Ok(quantity) => *slot = quantity,
            Err(error) => self.fail(Fault::invalid(error)),
        }
    }

    fn int_or_string(&mut self, slot: &mut IntOrString) {
        let (mut arm, mut number, mut text) = match std::mem::take(slot) {
            IntOrString::Int(number) => (0, number, Str::new()),
            IntOrString::String(text) => (1, 0, text),
        };
        loop {
            match self.key() {
                0 => break,
                8 => self.int64(&mut arm),
                16 => self.int32(&mut number),
                26 => self.string(&mut text),
                other => self.skip_unless_known(other, 3),
            }
        }
        match arm {
            0 => *slot = IntOrString::Int(number),
            1 => *slot = IntOrString::String(text),
            _ => self.fail(Fault::invalid("an IntOrString is marked as neither an integer nor a string")),
        }
    }

    /// How many records with `key` stand in a row here; the first key has been read.
    #[inline]
    fn run_length(&self, key: u32) -> usize {
        let (message, mut at, mut count) = (&self.input[..self.end], self.at, 1);
        // Most items have one byte for their key and one for their length.
        if key < 0x80 && key as u8 & 7 == DELIMITED {
            while let Some(&len @ ..0x80) = message.get(at) {
                at += 1 + usize::from(len);
                match message.get(at) {
                    Some(&next) if next == key as u8 => (at, count) = (at + 1, count + 1),
                    _ => return count,
                }
            }
        }
        while wire::value(message, &mut at, key as u8 & 7).is_ok()
            && at < message.len()
            && wire::varint(message, &mut at) == Ok(key.into())
        {
            count += 1;
        }
        count
    }

    /// Reads a run of items into a list of exactly that size.
    #[inline(never)]
    pub fn list(&mut self, key: u32, list: &mut dyn List) {
        let (start, count) = (list.count(), self.run_length(key));
        if !self.charge(count.saturating_mul(list.item_size())) {
            return;
        }
        // Later runs grow the list by doubling, or scattered items would be quadratic.
        if start == 0 {
            list.set_capacity(count);
        }
        for at in start..start + count {
            if at > start && self.key() == 0 {
                return;
            }
            match list.item_or_push(at) {
                Mut::Message(message) => self.inline_message(message),
                Mut::Str(text) => self.string(text),
                slot => self.value(slot),
            }
        }
    }

    /// Reads numbers that share one record. Kubernetes never writes them so, but accepts them.
    #[cold]
    pub fn packed(&mut self, list: &mut dyn List) {
        let outer_end = self.enter();
        while self.at < self.end && self.charge(list.item_size()) {
            self.value(list.item_or_push(list.count()));
        }
        self.leave(outer_end);
    }

    pub fn managed_fields(&mut self, key: u32, list: &mut dyn List) {
        if self.options.skip_managed_fields && self.is_in_own_metadata() {
            self.skip(key)
        } else {
            self.list(key, list)
        }
    }

    pub fn annotations(&mut self, key: u32, map: &mut Map<Str>) {
        self.entries(key, map, self.options.skip_last_applied && self.is_in_own_metadata());
    }

    fn is_in_own_metadata(&self) -> bool {
        self.levels_left >= self.own_metadata_level
    }

    pub fn map<V: Value>(&mut self, key: u32, map: &mut Map<V>) {
        self.entries(key, map, false);
    }

    #[inline(never)]
    fn entries<V: Value>(&mut self, key: u32, map: &mut Map<V>, skip_last_applied: bool) {
        let count = self.run_length(key);
        if !self.charge(count.saturating_mul(size_of::<(Str, V)>())) {
            return;
        }
        let mut entries: Vec<(Str, V)> = Vec::with_capacity(count);
        for at in 0..count {
            if at > 0 && self.key() == 0 {
                return;
            }
            let outer_end = self.enter();
            if skip_last_applied && self.is_last_applied_entry() {
                self.at = self.end;
            } else {
                entries.push(Default::default());
                if let Some((name, value)) = entries.last_mut() {
                    self.entry(name, value);
                }
            }
            self.leave(outer_end);
        }
        if map.is_empty() { *map = Map::from_entries(entries) } else { map.extend(entries) }
    }

    #[inline(always)]
    fn entry<V: Value>(&mut self, name: &mut Str, value: &mut V) {
        let value_key = 16 | u32::from(wire_type_of(&value.as_slot()));
        if self.next_key_is(10) {
            self.string(name);
        }
        let mut has_value = false;
        loop {
            match self.key() {
                0 => return,
                10 => self.string(name),
                key if key == value_key => {
                    // Unlike a field, a map's value is replaced when it recurs.
                    if std::mem::replace(&mut has_value, true) {
                        *value = V::default();
                    }
                    match value.as_slot() {
                        Mut::Str(text) => self.string(text),
                        Mut::Quantity(quantity) => self.whole_quantity(quantity),
                        slot => self.value(slot),
                    }
                }
                other => self.skip_unless_known(other, 2),
            }
        }
    }

    fn is_last_applied_entry(&self) -> bool {
        let entry = self.input.get(self.at..self.end).unwrap_or_default();
        let name = wire::Records::new(entry).flatten().filter(|record| record.number == 1).last();
        name.is_some_and(|name| name.contents == LAST_APPLIED_ANNOTATION.as_bytes())
    }

    /// Keeps a record that the message, or its inline struct `scope`, has no field for.
    #[cold]
    pub fn unknown(&mut self, key: u32, message: &mut dyn Reflect, scope: u8) {
        let info = message.message_info();
        if info.numbered(scope, key >> 3).is_some() || info.inline_scope(scope, key >> 3).is_some() {
            return self.malformed(WRONG_WIRE_TYPE);
        }
        self.skip(key);
        let record = self.input.get(self.key_at..self.at).unwrap_or_default();
        let overhead = if message.kept_fields().kept().is_none() { 2 * size_of::<Kept>() } else { 0 };
        if self.charge(record.len() + overhead) {
            let scopes = &mut message.kept_fields_mut().kept_mut().protobuf;
            scopes.resize_with(scopes.len().max(usize::from(scope) + 1), Vec::new);
            scopes[usize::from(scope)].extend_from_slice(record);
        }
    }
}

#[inline(always)]
fn wire_type_of(slot: &Mut<'_>) -> u8 {
    match slot {
        Mut::Bool(_) | Mut::Int32(_) | Mut::Int64(_) => VARINT,
        Mut::Double(_) => FIXED64,
        _ => DELIMITED,
    }
}
