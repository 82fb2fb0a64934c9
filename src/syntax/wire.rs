//! Protobuf's records, apart from any schema.

pub(crate) const VARINT: u8 = 0;
pub(crate) const FIXED64: u8 = 1;
pub(crate) const DELIMITED: u8 = 2;
pub(crate) const GROUP_START: u8 = 3;
const GROUP_END: u8 = 4;
const FIXED32: u8 = 5;

pub(crate) const CUT_SHORT: &str = "the protobuf message is cut short";
pub(crate) const WRONG_WIRE_TYPE: &str = "the field has the wrong protobuf wire type";
const UNMATCHED_GROUP: &str = "a protobuf group ends that never started";

/// What is wrong with the bytes.
pub(crate) type Malformed = &'static str;

/// Reads the varint at `*at` and moves past it.
#[inline(always)]
pub(crate) fn varint(bytes: &[u8], at: &mut usize) -> Result<u64, Malformed> {
    if let Some(&first) = bytes.get(*at) {
        if first < 0x80 {
            *at += 1;
            return Ok(first.into());
        }
        if let Some(&second @ ..0x80) = bytes.get(*at + 1) {
            *at += 2;
            return Ok(u64::from(first & 0x7f) | u64::from(second) << 7);
        }
    }
    let (value, next) = long_varint(bytes, *at)?;
    *at = next;
    Ok(value)
}

fn long_varint(bytes: &[u8], start: usize) -> Result<(u64, usize), Malformed> {
    let mut value = 0;
    for count in 0..10 {
        let byte = *bytes.get(start + count).ok_or(CUT_SHORT)?;
        value |= u64::from(byte & 0x7f) << (count * 7);
        if byte < 0x80 {
            return Ok((value, start + count + 1));
        }
    }
    Err("a protobuf varint is longer than ten bytes")
}

#[inline(always)]
fn take<'a>(bytes: &'a [u8], at: &mut usize, len: u64) -> Result<&'a [u8], Malformed> {
    let len = usize::try_from(len).map_err(|_| CUT_SHORT)?;
    let taken = bytes.get(*at..).and_then(|rest| rest.get(..len)).ok_or(CUT_SHORT)?;
    *at += len;
    Ok(taken)
}

/// Splits a key into its field number and wire type.
#[inline(always)]
pub(crate) fn split_key(key: u64) -> Result<(u32, u8), Malformed> {
    match u32::try_from(key) {
        Ok(key @ 8..) => Ok((key >> 3, key as u8 & 7)),
        _ => Err("a protobuf field number is out of range"),
    }
}

/// Reads the value at `*at`, which is no group, and moves past it. Returns a varint's value, or else the contents.
#[inline(always)]
pub(crate) fn value<'a>(bytes: &'a [u8], at: &mut usize, wire_type: u8) -> Result<(u64, &'a [u8]), Malformed> {
    if wire_type == DELIMITED {
        let len = varint(bytes, at)?;
        Ok((0, take(bytes, at, len)?))
    } else if wire_type == VARINT {
        Ok((varint(bytes, at)?, &[]))
    } else {
        Ok((0, take(bytes, at, fixed_len(wire_type)?)?))
    }
}

#[cold]
fn fixed_len(wire_type: u8) -> Result<u64, Malformed> {
    match wire_type {
        FIXED64 => Ok(8),
        FIXED32 => Ok(4),
        GROUP_END => Err(UNMATCHED_GROUP),
        _ => Err("a protobuf field has an invalid wire type"),
    }
}

/// The length of the group `number`, whose records begin at `start`, with its end.
#[cold]
fn group_len(bytes: &[u8], start: usize, number: u32) -> Result<usize, Malformed> {
    let (mut at, mut open_groups) = (start, vec![number]);
    while !open_groups.is_empty() {
        match split_key(varint(bytes, &mut at)?)? {
            (number, GROUP_START) => open_groups.push(number),
            (number, GROUP_END) => _ = open_groups.pop_if(|open| *open == number).ok_or(UNMATCHED_GROUP)?,
            (_, wire_type) => _ = value(bytes, &mut at, wire_type)?,
        }
    }
    Ok(at - start)
}

/// One field as it is on the wire.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) number: u32,
    pub(crate) wire_type: u8,
    pub(crate) varint: u64,
    pub(crate) contents: &'a [u8],
}

/// The records of a message. It ends after the first error.
#[derive(Clone)]
pub(crate) struct Records<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Records<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// Where the next record starts.
    #[inline]
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    #[inline(always)]
    fn read(&mut self) -> Result<Record<'a>, Malformed> {
        let (number, wire_type) = split_key(varint(self.bytes, &mut self.at)?)?;
        let (varint, contents) = if wire_type == GROUP_START {
            let len = group_len(self.bytes, self.at, number)?;
            (0, take(self.bytes, &mut self.at, len as u64)?)
        } else {
            value(self.bytes, &mut self.at, wire_type)?
        };
        Ok(Record { number, wire_type, varint, contents })
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Malformed>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.at >= self.bytes.len() {
            return None;
        }
        Some(self.read().inspect_err(|_| self.at = self.bytes.len()))
    }
}
