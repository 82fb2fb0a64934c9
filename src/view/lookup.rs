//! Finding one field in a message as servers write it.

use crate::protobuf::wire;

pub(super) enum Lookup {
    Absent,
    /// Where the value of the field's only record starts.
    At(usize),
    /// The field recurs, or some record is malformed or of a rare kind.
    Unusual,
}

/// Scans to the end, since a later record would override an earlier one. `wanted` is a key, with its wire type.
#[inline(never)]
pub(super) fn only_record(bytes: &[u8], wanted: u32) -> Lookup {
    const CONTINUES: u32 = 0x80;
    const DELIMITED: u32 = wire::DELIMITED as u32;
    const OTHER_WIRE_TYPES: u32 = 7 & !DELIMITED;
    let (mut at, mut found) = (0, 0);
    let (firsts, seconds) = (&bytes[..bytes.len().saturating_sub(1)], bytes.get(1..).unwrap_or_default());
    while let (Some(&first), Some(&second)) = (firsts.get(at), seconds.get(at)) {
        let (mut key, mut value) = (u32::from(first), usize::from(second));
        at += 2;
        if key & (CONTINUES | OTHER_WIRE_TYPES) != 0 {
            let Some(&next) = bytes.get(at).filter(|_| key & OTHER_WIRE_TYPES == 0 && value < 0x80) else {
                return Lookup::Unusual;
            };
            (key, value, at) = (key & !CONTINUES | (value as u32) << 7, next.into(), at + 1);
        }
        if key | DELIMITED == wanted | DELIMITED {
            if key != wanted || found != 0 {
                return Lookup::Unusual;
            }
            found = at - 1;
        }
        // Many records are a zero or an empty string. On this branch, the next one need not wait for a load.
        if value == 0 {
            continue;
        }
        if value >= 0x80 {
            (value, at) = match bytes.get(at) {
                Some(&second @ ..0x80) => (value & 0x7f | usize::from(second) << 7, at + 1),
                _ => long_varint(bytes, at - 1),
            };
        }
        if key & DELIMITED != 0 {
            at += value;
        }
    }
    match found {
        _ if at != bytes.len() => Lookup::Unusual,
        0 => Lookup::Absent,
        found => Lookup::At(found),
    }
}

/// The value, at most the length of `bytes`, and its end. That is past the end of `bytes` if it is malformed.
#[cold]
fn long_varint(bytes: &[u8], mut at: usize) -> (usize, usize) {
    match wire::varint(bytes, &mut at) {
        Ok(value) => (value.min(bytes.len() as u64) as usize, at),
        Err(_) => (0, bytes.len() + 1),
    }
}
