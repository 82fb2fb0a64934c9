//! Single values, as servers write them.
//!
//! Each function takes the bytes after a key, and returns those after the value. `None` declines the record, which
//! `any_order` then reads.

use super::Reader;
use crate::schema::Mut;
use crate::syntax::{text::from_utf8, wire};
use crate::values::string::{INLINE_CAPACITY, Str, WINDOW};
use crate::values::{IntOrString, MicroTime, Quantity, Time};

/// The bytes after `key`, if they start with it. The generated decoders have no key of more than two bytes.
#[inline]
pub(super) fn after_key(bytes: &[u8], key: u16) -> Option<&[u8]> {
    match bytes {
        [first, rest @ ..] if key < 0x80 && *first == key as u8 => Some(rest),
        [first, second, rest @ ..] if key >= 0x80 && [*first, *second] == [key as u8 | 0x80, (key >> 7) as u8] => {
            Some(rest)
        }
        _ => None,
    }
}

#[inline]
pub(super) fn varint(bytes: &[u8]) -> Option<(u64, &[u8])> {
    match *bytes {
        [first @ ..0x80, ref rest @ ..] => Some((first.into(), rest)),
        [first, second @ ..0x80, ref rest @ ..] => Some((u64::from(first & 0x7f) | u64::from(second) << 7, rest)),
        _ => {
            let (value, len) = long_varint(bytes);
            Some((value, bytes.get(len..)?))
        }
    }
}

/// The length is past the end if it is malformed. A pair comes back in registers, as an `Option` of one would not.
#[inline(never)]
fn long_varint(bytes: &[u8]) -> (u64, usize) {
    let mut len = 0;
    wire::varint(bytes, &mut len).map_or((0, usize::MAX), |value| (value, len))
}

/// The contents of a length-delimited value, and what follows.
#[inline]
pub(super) fn delimited(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (len, rest) = varint(bytes)?;
    rest.split_at_checked(len.try_into().ok()?)
}

/// From 1978 to 3058, Go writes a time as five bytes of seconds and a zero for the nanoseconds.
/// The slot is empty if it declines.
#[inline(never)]
pub(super) fn time<'a>(bytes: &'a [u8], slot: &mut Time) -> Option<&'a [u8]> {
    *slot = Time::default();
    match *bytes {
        [0, ref rest @ ..] => Some(rest),
        [8, 8, a, b, c, d, e, 16, 0, ref rest @ ..] if a & b & c & d & !e >= 0x80 => {
            let seconds = [e, d, c, b, a].into_iter().fold(0, |high, byte| high << 7 | i64::from(byte & 0x7f));
            *slot = Time::from_unix_seconds(seconds);
            Some(rest)
        }
        _ => None,
    }
}

/// Go writes a quantity as one short record.
#[inline(always)]
pub(super) fn quantity(body: &[u8]) -> Option<Quantity> {
    match *body {
        [10, len @ ..0x80, ref text @ ..] if usize::from(len) == text.len() => Quantity::parse(text).ok(),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    /// Replaces a message or a value type, given the contents of its record.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn usual_value(&mut self, contents: &'a [u8], slot: Mut<'_>) -> Option<()> {
        match slot {
            Mut::Message(message) if self.levels_left > 0 => self.descend_into(contents, message),
            Mut::Quantity(slot) => *slot = quantity(contents)?,
            Mut::Bytes(slot) => {
                self.reserve(contents.len())?;
                slot.clear();
                slot.reserve_exact(contents.len());
                slot.extend_from_slice(contents);
            }
            Mut::Raw(slot) => {
                let (json, []) = delimited(after_key(contents, 10)?)? else { return None };
                self.reserve(json.len())?;
                if slot.0.len() == json.len() { slot.0.copy_from_slice(json) } else { slot.0 = json.into() }
            }
            Mut::MicroTime(slot) => {
                let (seconds, rest) = varint(after_key(contents, 8)?)?;
                let (nanos, []) = varint(after_key(rest, 16)?)? else { return None };
                *slot = MicroTime::from_unix(seconds as i64, nanos as i32);
            }
            Mut::IntOrString(slot) => {
                let (number, [26, 0]) = varint(contents.strip_prefix(&[8, 0, 16])?)? else { return None };
                *slot = IntOrString::Int(number as i32);
            }
            _ => return None,
        }
        Some(())
    }

    /// The slot is empty if it declines.
    ///
    /// Reads a whole window, even past the end of the message, so that every length takes the same steps.
    #[inline(never)]
    pub(super) fn string(&mut self, bytes: &'a [u8], slot: &mut Str) -> Option<&'a [u8]> {
        if slot.is_allocated() {
            return self.string_over_allocated(bytes, slot);
        }
        let start = bytes.as_ptr().addr().wrapping_sub(self.input.as_ptr().addr());
        if let Some([len, window @ ..]) = self.input.get(start..).and_then(<[u8]>::first_chunk::<{ WINDOW + 1 }>)
            && usize::from(*len) <= INLINE_CAPACITY
            && let Some(rest) = bytes.get(1 + usize::from(*len)..)
            && slot.fill_with_ascii(window, usize::from(*len)).is_some()
        {
            return Some(rest);
        }
        self.medium_string(bytes, slot)
    }

    /// The objects of one list have much text in common, which stays where it is.
    #[inline(never)]
    fn string_over_allocated(&mut self, bytes: &'a [u8], slot: &mut Str) -> Option<&'a [u8]> {
        if let Some((text, rest)) = delimited(bytes)
            && text == slot.as_bytes()
            && self.reserve(text.len()).is_some()
        {
            return Some(rest);
        }
        slot.clear();
        self.string(bytes, slot)
    }

    #[inline(never)]
    fn medium_string(&mut self, bytes: &'a [u8], slot: &mut Str) -> Option<&'a [u8]> {
        if let [len @ 16..=64, ref rest @ ..] = *bytes
            && let Some((text, rest)) = rest.split_at_checked(len.into())
            && text.len() <= self.bytes_left
            && self.strings.fill_medium(text, slot).is_some()
        {
            self.bytes_left -= text.len();
            return Some(rest);
        }
        self.any_string(bytes, slot)
    }

    #[inline(never)]
    fn any_string(&mut self, bytes: &'a [u8], slot: &mut Str) -> Option<&'a [u8]> {
        slot.clear();
        let (text, rest) = delimited(bytes)?;
        let text = from_utf8(text)?;
        if text.len() > INLINE_CAPACITY {
            self.reserve(text.len())?;
        }
        slot.fill_empty(self.strings.make(text, self.bytes_from(rest)));
        Some(rest)
    }
}
