//! Finding one field in a message as servers write it.

use crate::syntax::wire::{self, DELIMITED, VARINT};

pub(super) enum Lookup {
    Absent,
    /// Where the value of the field's only record starts.
    At(usize),
    /// The field recurs, has another wire type, or stands beside a record that is malformed or has a long key.
    Unusual,
}

/// Scans to the end, since a later record would override an earlier one. `wanted` is a key, with its wire type.
#[inline(never)]
pub(super) fn only_record(bytes: &[u8], wanted: u32) -> Lookup {
    warm(bytes);
    scan(bytes, wanted).unwrap_or(Lookup::Unusual)
}

#[inline(always)]
fn scan(bytes: &[u8], wanted: u32) -> Option<Lookup> {
    let (mut rest, mut found) = (bytes, 0);
    loop {
        rest = match *rest {
            [key @ ..0x80, first, ref after @ ..] => {
                note(key.into(), wanted, after, &mut found)?;
                after_value(key, first, after, rest)?
            }
            [low, high @ ..0x80, first, ref after @ ..] => {
                note(u32::from(low & 0x7f) | u32::from(high) << 7, wanted, after, &mut found)?;
                after_value(low, first, after, &rest[1..])?
            }
            [] => return Some(if found == 0 { Lookup::Absent } else { Lookup::At(bytes.len() - found) }),
            _ => return None,
        };
    }
}

/// Each step of a scan waits for the one before, so its cache misses would come one by one. These loads overlap.
#[inline(always)]
fn warm(bytes: &[u8]) {
    // A longer message is mostly values that the scan jumps over.
    const LONGEST: usize = 2048;
    /// Processors fetch cache lines in pairs.
    const STRIDE: usize = 128;
    if bytes.len() <= LONGEST {
        std::hint::black_box(bytes.chunks_exact(STRIDE).fold(0, |seen, lines| seen | lines[STRIDE - 1]));
    }
}

/// Notes how far from the end the value of the wanted field starts.
#[inline(always)]
fn note(key: u32, wanted: u32, after: &[u8], found: &mut usize) -> Option<()> {
    if key ^ wanted < 8 {
        *found = (key == wanted && *found == 0).then_some(after.len() + 1)?;
    }
    Some(())
}

/// `first` is the first byte of a value, and `record` starts one byte before that.
#[inline(always)]
fn after_value<'a>(key: u8, first: u8, after: &'a [u8], record: &'a [u8]) -> Option<&'a [u8]> {
    match (key & 7, first, after) {
        (DELIMITED, ..0x80, _) => after.get(first.into()..),
        (DELIMITED, _, [second @ ..0x80, after @ ..]) => {
            after.get(usize::from(first & 0x7f) | usize::from(*second) << 7..)
        }
        (VARINT, ..0x80, _) => Some(after),
        _ => after_any_value(key & 7, &record[1..]),
    }
}

#[cold]
fn after_any_value(wire_type: u8, value: &[u8]) -> Option<&[u8]> {
    let mut len = 0;
    wire::value(value, &mut len, wire_type).ok()?;
    value.get(len..)
}
