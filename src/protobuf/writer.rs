//! What the generated protobuf encoders call.
//!
//! Encoding is one pass. A message's length is given one byte, or two if the last such message needed them, and is
//! filled in afterwards; after a wrong guess the message has to move. Long strings would make that costly, so they
//! are put in last.

use super::wire::{DELIMITED, FIXED64, VARINT};
use crate::reflect::{List, Ref, Reflect, Value};
use crate::string::WINDOW;
use crate::{IntOrString, Map, Str, UnknownFields};

const SHORTEST_DEFERRED: usize = 1024;

pub struct Writer<'a> {
    out: Vec<u8>,
    /// Long strings, each with the position in `out` where it belongs.
    deferred: Vec<(usize, &'a [u8])>,
    deferred_len: usize,
    /// A bit for each key and size of struct, hashed: whether the last such message had a length of two bytes.
    was_long: u64,
}

/// Where a length-delimited value starts.
#[derive(Clone, Copy)]
pub struct Start {
    at: usize,
    deferred_len: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new() -> Self {
        Self { out: Vec::with_capacity(1024), deferred: Vec::new(), deferred_len: 0, was_long: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.out.len() + self.deferred_len
    }

    /// Hands over everything that was written, in order.
    pub(crate) fn for_each_piece(&self, mut take: impl FnMut(&[u8])) {
        let mut from = 0;
        for &(at, bytes) in &self.deferred {
            take(&self.out[from..at]);
            take(bytes);
            from = at;
        }
        take(&self.out[from..]);
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        if self.deferred.is_empty() {
            return self.out;
        }
        let mut whole = Vec::with_capacity(self.len());
        self.for_each_piece(|piece| whole.extend_from_slice(piece));
        whole
    }

    /// Appends bytes as they are.
    #[inline]
    pub(crate) fn raw(&mut self, bytes: &'a [u8]) {
        if bytes.len() < SHORTEST_DEFERRED {
            self.out.extend_from_slice(bytes);
        } else {
            self.deferred.push((self.out.len(), bytes));
            self.deferred_len += bytes.len();
        }
    }

    #[inline(always)]
    fn raw_varint(&mut self, value: u64) {
        if value < 0x80 { self.out.push(value as u8) } else { self.long_varint(value) }
    }

    #[inline(never)]
    fn long_varint(&mut self, value: u64) {
        let (bytes, len) = encode_varint(value);
        self.push_first(&bytes, len);
    }

    /// A copy of a fixed size and a cut is quicker than a copy of a variable size.
    #[inline(always)]
    fn push_first<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        let end = self.out.len() + len;
        self.out.extend_from_slice(bytes);
        self.out.truncate(end);
    }

    /// A key and one byte below 0x80.
    #[inline(always)]
    fn key_and_byte(&mut self, key: u32, byte: u8) {
        if key < 0x80 {
            self.out.extend_from_slice(&[key as u8, byte]);
        } else if key < 0x4000 {
            self.out.extend_from_slice(&[key as u8 | 0x80, (key >> 7) as u8, byte]);
        } else {
            self.long_varint(key.into());
            self.out.push(byte);
        }
    }

    #[inline]
    pub fn varint(&mut self, key: u32, value: u64) {
        if value < 0x80 {
            self.key_and_byte(key, value as u8);
        } else {
            self.long_varint_field(key, value);
        }
    }

    #[inline(never)]
    fn long_varint_field(&mut self, key: u32, value: u64) {
        self.raw_varint(key.into());
        self.long_varint(value);
    }

    #[inline]
    pub fn string(&mut self, key: u32, text: &'a Str) {
        if text.is_empty() { self.key_and_byte(key, 0) } else { self.filled_string(key, text) }
    }

    #[inline(never)]
    fn filled_string(&mut self, key: u32, text: &'a Str) {
        match text.as_window() {
            Some((window, len)) if key < 0x80 && self.out.capacity() - self.out.len() >= 2 + WINDOW => {
                let mut record = [key as u8; 2 + WINDOW];
                record[1] = len as u8;
                record[2..].copy_from_slice(window);
                self.push_first(&record, 2 + len);
            }
            _ => self.bytes(key, text.as_bytes()),
        }
    }

    #[inline(never)]
    pub(crate) fn bytes(&mut self, key: u32, bytes: &'a [u8]) {
        self.varint(key, bytes.len() as u64);
        self.raw(bytes);
    }

    /// Starts a length-delimited value. Returns what [`Self::close`] needs.
    #[inline]
    pub fn open(&mut self, key: u32) -> Start {
        self.key_and_byte(key, 0);
        Start { at: self.out.len(), deferred_len: self.deferred_len }
    }

    #[inline]
    pub fn close(&mut self, start: Start) {
        match self.len_since(start) {
            len @ ..0x80 => self.out[start.at - 1] = len as u8,
            len => self.resize_length(start.at, 1, len),
        }
    }

    #[inline]
    fn len_since(&self, start: Start) -> usize {
        self.out.len() - start.at + self.deferred_len - start.deferred_len
    }

    /// Puts `len` in place of the `room` bytes before `start`.
    #[inline(never)]
    fn resize_length(&mut self, start: usize, room: usize, len: usize) {
        let (end, (prefix, prefix_len)) = (self.out.len(), encode_varint(len as u64));
        self.out.extend_from_slice(&prefix);
        self.out.copy_within(start..end, start - room + prefix_len);
        self.out.truncate(end - room + prefix_len);
        for (at, _) in self.deferred.iter_mut().rev().take_while(|(at, _)| *at >= start) {
            *at = *at - room + prefix_len;
        }
        for (place, byte) in self.out[start - room..].iter_mut().zip(prefix).take(prefix_len) {
            *place = byte;
        }
    }

    #[inline(never)]
    pub fn message(&mut self, key: u32, message: &'a dyn Reflect) {
        let bit = 1 << ((size_of_val(message) / 8 * 5 + key as usize / 8) % 64);
        let (mut start, is_long) = (self.open(key), self.was_long & bit != 0);
        if is_long {
            self.out.push(0);
            start.at += 1;
        }
        message.write_protobuf_fields(self);
        match self.len_since(start) {
            len @ ..0x80 if !is_long => self.out[start.at - 1] = len as u8,
            len @ 0x80..0x4000 if is_long => {
                self.out[start.at - 2..start.at].copy_from_slice(&[len as u8 | 0x80, (len >> 7) as u8]);
            }
            len => {
                self.was_long = if len < 0x80 { self.was_long & !bit } else { self.was_long | bit };
                self.resize_length(start.at, 1 + usize::from(is_long), len);
            }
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

    #[inline(never)]
    pub fn list(&mut self, key: u32, list: &'a dyn List) {
        for at in 0..list.count() {
            match list.item(at) {
                Ref::Message(message) => self.message(key, message),
                value => self.value(key, value),
            }
        }
    }

    #[inline(never)]
    pub fn map<V: Value>(&mut self, key: u32, map: &'a Map<V>) {
        for (name, value) in map {
            let start = self.open(key);
            self.string(10, name);
            match value.as_reflected() {
                Ref::Str(text) => self.string(18, text),
                value @ (Ref::Bool(_) | Ref::Int32(_) | Ref::Int64(_)) => self.value(16 | u32::from(VARINT), value),
                value @ Ref::Double(_) => self.value(16 | u32::from(FIXED64), value),
                value => self.value(16 | u32::from(DELIMITED), value),
            }
            self.close(start);
        }
    }

    #[inline]
    pub fn unknown(&mut self, unknown: &UnknownFields, scope: u8) {
        if unknown.kept().is_some() {
            self.kept_records(unknown, scope);
        }
    }

    #[cold]
    fn kept_records(&mut self, unknown: &UnknownFields, scope: u8) {
        if let Some(records) = unknown.kept().and_then(|kept| kept.protobuf.get(usize::from(scope))) {
            self.out.extend_from_slice(records);
        }
    }
}

#[inline(always)]
fn encode_varint(mut value: u64) -> ([u8; 10], usize) {
    let (mut bytes, mut len) = ([0; 10], 0);
    while value >= 0x80 && len < 9 {
        bytes[len] = value as u8 | 0x80;
        value >>= 7;
        len += 1;
    }
    bytes[len] = value as u8;
    (bytes, len + 1)
}
