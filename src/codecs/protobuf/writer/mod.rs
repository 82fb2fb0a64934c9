//! What the generated protobuf encoders call.
//!
//! Encoding is one pass. A message's length is given the bytes that the last such message needed, and is filled in
//! afterwards; after a wrong guess the message has to move. Long strings would make that costly, so they are put in
//! last.

mod collections;
mod values;

use crate::schema::{Reflect, UnknownFields};
use crate::values::string::{Str, WINDOW};

const SHORTEST_DEFERRED: usize = 1024;

/// A hash of what a message is. Its struct's size is the only part of its type that is free to read.
#[inline(always)]
const fn guess_slot(key: u32, struct_size: usize) -> usize {
    (struct_size / 8 * 37 + key as usize / 8) % GUESSES
}

const GUESSES: usize = 256;

pub struct Writer<'a> {
    out: Vec<u8>,
    /// Long strings, each with the position in `out` where it belongs.
    deferred: Vec<(usize, &'a [u8])>,
    deferred_len: usize,
    /// For each [`guess_slot`], whether the length of the last such message was not of the usual size.
    was_unusual: [bool; GUESSES],
}

/// Where a length-delimited value starts.
#[derive(Clone, Copy)]
pub struct Start {
    at: usize,
    deferred_len: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new() -> Self {
        Self { out: Vec::with_capacity(1024), deferred: Vec::new(), deferred_len: 0, was_unusual: [false; GUESSES] }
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
        if value >> 56 != 0 {
            let (bytes, len) = encode_varint(value);
            return self.push_first(&bytes, len);
        }
        // Each step halves the groups of bits and moves them apart, until each byte has seven.
        let mut word = (value & 0x0fff_ffff) | (value >> 28) << 32;
        word = (word & 0x0000_3fff_0000_3fff) | (word & 0x0fff_c000_0fff_c000) << 2;
        word = (word & 0x007f_007f_007f_007f) | (word & 0x3f80_3f80_3f80_3f80) << 1;
        let last = (word | 1).ilog2() as usize / 8;
        word |= 0x8080_8080_8080_8080 & !(u64::MAX << (last * 8));
        self.push_first(&word.to_le_bytes(), last + 1);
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
        if key < 0x80 && value < 0x4000 {
            return self.out.extend_from_slice(&[key as u8, value as u8 | 0x80, (value >> 7) as u8]);
        }
        self.raw_varint(key.into());
        self.long_varint(value);
    }

    #[inline]
    pub fn string(&mut self, key: u32, text: &'a Str) {
        if text.is_empty() { self.key_and_byte(key, 0) } else { self.filled_string(key, text) }
    }

    #[inline(never)]
    fn filled_string(&mut self, key: u32, text: &'a Str) {
        self.any_string(key, text);
    }

    #[inline(always)]
    fn any_string(&mut self, key: u32, text: &'a Str) {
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
        // Two copies that overlap need no call to `memcpy`.
        match bytes.len() {
            16..=32 => self.both_ends::<16>(bytes),
            33..=64 => self.both_ends::<32>(bytes),
            65..=128 => self.both_ends::<64>(bytes),
            _ => self.raw(bytes),
        }
    }

    /// Appends `N` to twice `N` bytes.
    #[inline(always)]
    fn both_ends<const N: usize>(&mut self, bytes: &[u8]) {
        if let (Some(first), Some(last)) = (bytes.first_chunk::<N>(), bytes.last_chunk::<N>()) {
            self.push_first(first, bytes.len() - N);
            self.out.extend_from_slice(last);
        }
    }

    /// Writes a length-delimited value that is expected to be about `likely_len` bytes long.
    #[inline]
    pub(crate) fn delimited(&mut self, key: u32, likely_len: usize, write: impl FnOnce(&mut Self)) {
        let (mut start, room) = (self.open(key), varint_len(likely_len));
        start.at += room - 1;
        self.push_first(&[0; 9], room - 1);
        write(self);
        self.resize_length(start.at, room, self.len_since(start));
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
        if prefix_len != room {
            self.out.extend_from_slice(&prefix);
            self.out.copy_within(start..end, start - room + prefix_len);
            self.out.truncate(end - room + prefix_len);
            for (at, _) in self.deferred.iter_mut().rev().take_while(|(at, _)| *at >= start) {
                *at = *at - room + prefix_len;
            }
        }
        for (place, byte) in self.out[start - room..].iter_mut().zip(prefix).take(prefix_len) {
            *place = byte;
        }
    }

    #[inline(never)]
    pub fn message(&mut self, key: u32, message: &'a dyn Reflect) {
        self.guessed_message(key, message, false);
    }

    /// For a message whose length mostly takes two bytes.
    #[inline(never)]
    pub fn long_message(&mut self, key: u32, message: &'a dyn Reflect) {
        self.guessed_message(key, message, true);
    }

    #[inline(always)]
    fn guessed_message(&mut self, key: u32, message: &'a dyn Reflect, is_usually_long: bool) {
        let slot = guess_slot(key, size_of_val(message));
        let (mut start, is_long) = (self.open(key), self.was_unusual[slot] != is_usually_long);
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
                self.was_unusual[slot] = (len >= 0x80) != is_usually_long;
                self.resize_length(start.at, 1 + usize::from(is_long), len);
            }
        }
    }

    #[inline]
    pub fn unknown(&mut self, unknown: &UnknownFields, holder: u8) {
        if unknown.extras().is_some() {
            self.unknown_records(unknown, holder);
        }
    }

    #[cold]
    fn unknown_records(&mut self, unknown: &UnknownFields, holder: u8) {
        if let Some(records) = unknown.extras().and_then(|extras| extras.protobuf.get(usize::from(holder))) {
            self.out.extend_from_slice(records);
        }
    }
}

#[inline]
fn varint_len(value: usize) -> usize {
    (value | 1).ilog2() as usize / 7 + 1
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
