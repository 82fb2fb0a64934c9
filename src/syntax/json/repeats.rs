//! Finds the keys that an object has twice, in checked text.

use std::ops::Range;

use super::scan::{self, Depth};
use crate::syntax::{Fault, text::from_utf8, text::lossy};

/// In a larger object, comparing each key with all before it would be slower than sorting.
const MOST_COMPARED: usize = 48;

/// A key that its object has already had.
pub(crate) struct Repeat {
    pub(crate) offset: usize,
    /// The member that last had the key, with its comma.
    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    pub(crate) earlier: Range<usize>,
}

struct Key {
    fingerprint: u64,
    offset: usize,
}

#[derive(Default)]
struct Object {
    /// Where its keys start among those of all open objects.
    first_key: usize,
    /// A bit for the top of each fingerprint.
    seen: u64,
    may_repeat: bool,
}

/// They are in the order of the text. Checking the depth here spares the caller a pass.
pub(crate) fn repeated_keys(input: &[u8], mut depth: Depth) -> Result<Vec<Repeat>, Fault> {
    let is_utf8 = from_utf8(input).is_some();
    let (mut keys, mut outer) = (Vec::<Key>::with_capacity(64), Vec::with_capacity(16));
    let (mut object, mut repeats, mut decoded, mut at) = (Object::default(), Vec::new(), Vec::new(), 0);
    while let Some(&byte) = input.get(at) {
        at += 1;
        if byte == b'"' {
            let (start, stop) = (at, scan::plain_run(input, at));
            let end = if input.get(stop) == Some(&b'"') { stop + 1 } else { scan::skip_string(input, stop)? };
            at = scan::whitespace(input, end);
            if input.get(at) != Some(&b':') {
                continue;
            }
            at += 1;
            let fingerprint = if is_utf8 && end == stop + 1 {
                fingerprint(&input[start..stop])
            } else {
                decoded.clear();
                _ = scan::unescape(input, start, &mut decoded);
                fingerprint(lossy(&decoded).as_bytes())
            };
            let bit = 1 << (fingerprint >> 58);
            if object.seen & bit != 0 && !object.may_repeat {
                let earlier = &keys[object.first_key..];
                object.may_repeat =
                    earlier.len() > MOST_COMPARED || earlier.iter().any(|key| key.fingerprint == fingerprint);
            }
            object.seen |= bit;
            keys.push(Key { fingerprint, offset: start - 1 });
        } else if let b'{' | b'[' = byte {
            depth.left = depth.left.checked_sub(1).ok_or_else(|| depth.exceeded(at - 1))?;
            if byte == b'{' {
                outer.push(std::mem::replace(&mut object, Object { first_key: keys.len(), ..Object::default() }));
            }
        } else if byte == b']' {
            depth.left += 1;
        } else if byte == b'}' {
            depth.left += 1;
            if object.may_repeat {
                add_repeats(input, &keys[object.first_key..], &mut repeats);
            }
            keys.truncate(object.first_key);
            object = outer.pop().unwrap_or_default();
        }
    }
    repeats.sort_unstable_by_key(|repeat| repeat.offset);
    Ok(repeats)
}

/// Of the length and both ends. Keys that share it are only suspects.
#[inline(always)]
fn fingerprint(key: &[u8]) -> u64 {
    let ends = match (key.first_chunk(), key.last_chunk()) {
        (Some(first), Some(last)) => u64::from_le_bytes(*first).rotate_left(29) ^ u64::from_le_bytes(*last),
        _ => key.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    (ends ^ key.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[cold]
fn add_repeats(input: &[u8], keys: &[Key], repeats: &mut Vec<Repeat>) {
    let mut members = Vec::with_capacity(keys.len());
    for (position, key) in keys.iter().enumerate() {
        let text = scan::string(input, key.offset + 1).unwrap_or_default().0;
        members.push((text, key.offset, keys.get(position + 1).unwrap_or(key).offset));
    }
    members.sort_unstable();
    let pairs = members.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    repeats.extend(pairs.map(|pair| Repeat { offset: pair[1].1, earlier: pair[0].1..pair[0].2 }));
}
