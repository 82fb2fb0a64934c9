//! The storage behind [`Str`](super::Str).
//!
//! Invariant: `Inline::bytes[..len]` is UTF-8 and the bytes after it are zero. Only this module
//! builds an `Inline`, and it does so from a `&str` or from bytes that it found to be ASCII.
//! `docs/performance.md` has what the unchecked conversions gain.
#![allow(unsafe_code)]

use super::well_known;

pub(crate) const INLINE_CAPACITY: usize = 23;
/// The bytes that one inline string is read or written with: a whole `Inline`.
pub(crate) const WINDOW: usize = INLINE_CAPACITY + 1;

#[derive(Clone)]
pub(super) enum Repr {
    Inline(Inline),
    Static(&'static str),
    Heap(Box<str>),
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C, align(8))]
pub(super) struct Inline {
    bytes: [u8; INLINE_CAPACITY],
    len: Len,
}

/// An enum, so that `Repr` and `Option<Str>` keep their tags in its unused values.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
#[allow(dead_code, reason = "all but the first are made by transmuting")]
#[rustfmt::skip]
enum Len {
    L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11,
    L12, L13, L14, L15, L16, L17, L18, L19, L20, L21, L22, L23,
}

/// For each length, the mask that keeps that many bytes of a window.
static KEEP: [[u64; 3]; WINDOW] = {
    let mut masks = [[0; 3]; WINDOW];
    let mut len = 1;
    while len < WINDOW {
        masks[len] = masks[len - 1];
        masks[len][(len - 1) / 8] |= 0xff << ((len - 1) % 8 * 8);
        len += 1;
    }
    masks
};

impl Repr {
    pub(super) const EMPTY: Self = Self::Inline(Inline { bytes: [0; INLINE_CAPACITY], len: Len::L0 });

    #[inline]
    pub(super) fn new(text: &str) -> Self {
        if text.len() > INLINE_CAPACITY {
            return Self::long(text);
        }
        let words = load_short(text.as_bytes());
        // SAFETY: the words hold all of a `str` that fits, then zeros.
        Self::Inline(unsafe { Inline::from_words(words, text.len()) })
    }

    fn long(text: &str) -> Self {
        match well_known::find(text) {
            Some(shared) => Self::Static(shared),
            None => Self::Heap(text.into()),
        }
    }

    /// The first `len` bytes of `window`, if they fit inline and are ASCII.
    #[inline(always)]
    pub(super) fn from_ascii_window(window: &[u8; WINDOW], len: usize) -> Option<Self> {
        let keep = KEEP.get(len)?;
        let words = [word(window, 0) & keep[0], word(window, 8) & keep[1], word(window, 16) & keep[2]];
        if (words[0] | words[1] | words[2]) & 0x8080_8080_8080_8080 != 0 {
            return None;
        }
        // SAFETY: `KEEP` bounds `len`, the mask zeroed the rest, and ASCII is UTF-8.
        Some(Self::Inline(unsafe { Inline::from_words(words, len) }))
    }

    #[inline]
    pub(super) fn as_str(&self) -> &str {
        match self {
            // SAFETY: the module's invariant.
            Self::Inline(inline) => unsafe { str::from_utf8_unchecked(&inline.bytes[..inline.len as usize]) },
            Self::Static(text) => text,
            Self::Heap(text) => text,
        }
    }

    /// The zero-padded bytes and the length of an inline string, for copies of a fixed size.
    #[inline(always)]
    pub(super) fn as_padded(&self) -> Option<(&[u8; INLINE_CAPACITY], usize)> {
        match self {
            Self::Inline(inline) => Some((&inline.bytes, inline.len as usize)),
            _ => None,
        }
    }
}

impl Inline {
    /// # Safety
    /// `len <= INLINE_CAPACITY`, and the little-endian bytes of `words` are `len` bytes of UTF-8, then zeros.
    #[inline(always)]
    unsafe fn from_words(words: [u64; 3], len: usize) -> Self {
        let words = [words[0].to_le(), words[1].to_le(), (words[2] | (len as u64) << 56).to_le()];
        // SAFETY: `Inline` is 24 bytes in declaration order, and the last one is a valid `Len`.
        unsafe { std::mem::transmute::<[u64; 3], Self>(words) }
    }
}

/// `str::from_utf8` with a quicker way for ASCII, which nearly all Kubernetes text is.
#[inline]
pub(crate) fn from_utf8(bytes: &[u8]) -> Option<&str> {
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    str::from_utf8(bytes).ok()
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u64 {
    let mut word = [0; 8];
    word.copy_from_slice(&bytes[at..at + 8]);
    u64::from_le_bytes(word)
}

/// Up to 23 bytes as zero-padded words. Overlapping loads avoid a call to `memcpy`.
#[inline(always)]
fn load_short(bytes: &[u8]) -> [u64; 3] {
    let len = bytes.len();
    let tail = |from: usize| word(bytes, len - 8) >> 8 >> ((from + 7 - len) * 8);
    match len {
        16.. => [word(bytes, 0), word(bytes, 8), tail(16)],
        8.. => [word(bytes, 0), tail(8), 0],
        4.. => {
            let half =
                |at: usize| u64::from(u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]));
            [half(0) | half(len - 4) << ((len - 4) * 8), 0, 0]
        }
        1.. => {
            let byte = |at: usize| u64::from(bytes[at]) << (at * 8);
            [byte(0) | byte(len / 2) | byte(len - 1), 0, 0]
        }
        0 => [0; 3],
    }
}
