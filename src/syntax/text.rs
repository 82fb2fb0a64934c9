//! Bytes as text.
//!
//! Invariant: each load lies inside the bytes, and only ASCII is taken for UTF-8 unchecked. The gain is counted with
//! that of `Str` in `docs/performance.md`.
#![allow(unsafe_code)]

use std::borrow::Cow;

const WINDOW: usize = size_of::<u128>();

/// Where four windows start that cover a text of 16 to 64 bytes and stay inside it: no loop, and no call to `memcpy`.
#[inline(always)]
pub(crate) fn covering_windows(len: usize) -> Option<[usize; 4]> {
    let last = len.checked_sub(WINDOW).filter(|&last| last <= 3 * WINDOW)?;
    Some([0, last.min(WINDOW), last.min(2 * WINDOW), last])
}

#[inline(always)]
pub(crate) fn is_ascii(bytes: &[u8]) -> bool {
    let seen = if let Some(windows) = covering_windows(bytes.len()) {
        // SAFETY: each window is inside the bytes.
        let load = |at: usize| unsafe { bytes.as_ptr().add(at).cast::<u128>().read_unaligned() };
        windows.into_iter().fold(0, |seen, at| seen | load(at))
    } else if let Some(last) = bytes.last_chunk() {
        // The last window overlaps the others, where the standard library would go byte by byte.
        bytes.as_chunks().0.iter().fold(u128::from_le_bytes(*last), |seen, window| seen | u128::from_le_bytes(*window))
    } else {
        return bytes.is_ascii();
    };
    seen & u128::from_le_bytes([0x80; WINDOW]) == 0
}

/// `str::from_utf8` with a quicker way for short ASCII, which nearly all Kubernetes text is.
#[inline(always)]
pub(crate) fn from_utf8(bytes: &[u8]) -> Option<&str> {
    if bytes.len() <= 16 * WINDOW && is_ascii(bytes) {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    simdutf8::basic::from_utf8(bytes).ok()
}

/// Reads bytes as text. Each invalid byte becomes one U+FFFD, as in Go's JSON.
#[inline]
pub(crate) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    #[cold]
    fn replace_invalid(bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
        }
        text
    }
    from_utf8(bytes).map_or_else(|| Cow::Owned(replace_invalid(bytes)), Cow::Borrowed)
}

/// Where `part`, a subslice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len())
}

/// The line and column reached by reading the UTF-8 `text` from `start`.
pub(crate) fn advance(start: (usize, usize), text: &[u8]) -> (usize, usize) {
    // A sum that fits in a byte is vectorised best.
    let in_chunk =
        |chunk: &[u8]| usize::from(chunk.iter().fold(0, |sum: u8, &byte| sum + u8::from(byte & 0xC0 != 0x80)));
    let characters = |text: &[u8]| text.chunks(128).map(in_chunk).sum::<usize>();
    match memchr::memrchr(b'\n', text) {
        Some(last) => (start.0 + memchr::memchr_iter(b'\n', text).count(), 1 + characters(&text[last + 1..])),
        None => (start.0, start.1 + characters(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_byte_is_seen_at_every_position_of_every_length() {
        for len in 0..=17 * WINDOW {
            let mut bytes = vec![b'a'; len];
            assert_eq!(from_utf8(&bytes).map(str::len), Some(len));
            for at in 0..len {
                bytes[at] = 0x80;
                assert_eq!(from_utf8(&bytes), None, "{at} of {len}");
                bytes[at] = b'a';
            }
        }
    }
}
