//! Protobuf's records, apart from any schema.

pub(crate) const VARINT: u8 = 0;
pub(crate) const FIXED64: u8 = 1;
pub(crate) const DELIMITED: u8 = 2;
pub(crate) const GROUP_START: u8 = 3;
const GROUP_END: u8 = 4;
const FIXED32: u8 = 5;

pub(crate) const CUT_SHORT: &str = "the protobuf message is cut short";
pub(crate) const WRONG_WIRE_TYPE: &str = "the field has the wrong protobuf wire type";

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

/// Reads the value at `*at` and moves past it. Returns a varint's value, or else the contents.
#[inline(always)]
pub(crate) fn value<'a>(bytes: &'a [u8], at: &mut usize, wire_type: u8) -> Result<(u64, &'a [u8]), Malformed> {
    if wire_type == DELIMITED {
        let len = varint(bytes, at)?;
        Ok((0, take(bytes, at, len)?))
    } else if wire_type == VARINT {
        Ok((varint(bytes, at)?, &[]))
    } else {
        let len = rare_value_len(bytes, *at, wire_type)?;
        Ok((0, take(bytes, at, len as u64)?))
    }
}

#[cold]
fn rare_value_len(bytes: &[u8], start: usize, wire_type: u8) -> Result<usize, Malformed> {
    match wire_type {
        FIXED64 => return Ok(8),
        FIXED32 => return Ok(4),
        GROUP_START => {}
        GROUP_END => return Err("a protobuf group ends that never started"),
        _ => return Err("a protobuf field has an invalid wire type"),
    }
    let (mut at, mut open_groups) = (start, 1_usize);
    while open_groups > 0 {
        match varint(bytes, &mut at)? as u8 & 7 {
            GROUP_START => open_groups += 1,
            GROUP_END => open_groups -= 1,
            inner => _ = value(bytes, &mut at, inner)?,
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
        let (varint, contents) = value(self.bytes, &mut self.at, wire_type)?;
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

/// Where `part`, a subslice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len())
}
