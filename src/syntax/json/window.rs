//! Searching sixteen bytes of JSON text at once.
//!
//! Invariant: the intrinsics are SSE2's, which this code is compiled only with, and each load reads an array of
//! exactly its size. `docs/performance.md` has what they gain over the portable search.
#![allow(unsafe_code)]

pub(crate) const WINDOW: usize = 16;

/// Whether a byte ends a run of plain text in a string.
#[inline(always)]
pub(crate) fn is_string_stop(byte: u8) -> bool {
    byte < 0x20 || byte == b'"' || byte == b'\\'
}

/// Whether a byte may need an escape in Go's output. 0xe2 starts U+2028 and U+2029.
#[inline(always)]
pub(crate) fn may_need_escape(byte: u8) -> bool {
    is_string_stop(byte) || matches!(byte, b'<' | b'>' | b'&' | 0xe2)
}

/// As many bytes as a word has bits.
pub(crate) const BLOCK: usize = 64;

/// A bit for each byte of a block, from a search of its windows.
#[inline(always)]
pub(crate) fn in_block(block: &[u8; BLOCK], search: impl Fn(&[u8; WINDOW]) -> u16) -> u64 {
    let mut marks = 0;
    for (position, window) in block.as_chunks().0.iter().enumerate() {
        marks |= u64::from(search(window)) << (position * WINDOW);
    }
    marks
}

/// The position of the first of the [`stops`], or else `WINDOW`.
#[inline(always)]
pub(crate) fn first_stop<const FOR_WRITING: bool>(window: &[u8; WINDOW]) -> usize {
    stops::<FOR_WRITING>(window).trailing_zeros() as usize
}

/// A bit for each byte that ends plain text or, with `FOR_WRITING`, that may need an escape.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
pub(crate) fn stops<const FOR_WRITING: bool>(window: &[u8; WINDOW]) -> u16 {
    use std::arch::x86_64::{
        _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128, _mm_set1_epi8,
    };
    // SAFETY: the module's invariant.
    let marks = unsafe {
        let bytes = _mm_loadu_si128(window.as_ptr().cast());
        let or_equal = |marks, byte: u8| _mm_or_si128(marks, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8)));
        let controls = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1f)));
        let mut marks = or_equal(or_equal(controls, b'"'), b'\\');
        if FOR_WRITING {
            marks = or_equal(or_equal(or_equal(or_equal(marks, b'<'), b'>'), b'&'), 0xe2);
        }
        _mm_movemask_epi8(marks)
    };
    marks as u16
}

/// A bit for each byte that is `wanted` once the bits of `either` are set in it.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
pub(crate) fn matches(window: &[u8; WINDOW], wanted: u8, either: u8) -> u16 {
    use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_loadu_si128, _mm_movemask_epi8, _mm_or_si128, _mm_set1_epi8};
    // SAFETY: the module's invariant.
    unsafe {
        let bytes = _mm_or_si128(_mm_loadu_si128(window.as_ptr().cast()), _mm_set1_epi8(either as i8));
        _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted as i8))) as u16
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use by_words::{matches, stops};

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod by_words {
    use super::WINDOW;

    const ONES: u128 = u128::MAX / 0xff;

    /// In the top bit of each byte.
    #[inline(always)]
    fn below(bytes: u128, bound: u8) -> u128 {
        !(((bytes & (ONES * 0x7f)) + ONES * u128::from(0x80 - bound)) | bytes)
    }

    #[inline(always)]
    fn equal(bytes: u128, byte: u8) -> u128 {
        below(bytes ^ (ONES * u128::from(byte)), 1)
    }

    #[inline(always)]
    fn top_bits(marks: u128) -> u16 {
        // The product has a bit from each of eight bytes in its top byte.
        let gather = |word: u128| ((((word >> 7) & ONES) as u64).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16;
        gather(marks) | gather(marks >> 64) << 8
    }

    #[inline(always)]
    pub(crate) fn stops<const FOR_WRITING: bool>(window: &[u8; WINDOW]) -> u16 {
        let bytes = u128::from_le_bytes(*window);
        let mut marks = below(bytes, 0x20) | equal(bytes, b'"') | equal(bytes, b'\\');
        if FOR_WRITING {
            marks |= equal(bytes, b'<') | equal(bytes, b'>') | equal(bytes, b'&') | equal(bytes, 0xe2);
        }
        top_bits(marks)
    }

    #[inline(always)]
    pub(crate) fn matches(window: &[u8; WINDOW], wanted: u8, either: u8) -> u16 {
        top_bits(equal(u128::from_le_bytes(*window) | (ONES * u128::from(either)), wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_searches_mark_every_byte_at_every_position() {
        for (byte, at) in (0..=0xff).flat_map(|byte| (0..WINDOW).map(move |at| (byte, at))) {
            for others in [b'!', b'#', 0xff] {
                let mut window = [others; WINDOW];
                window[at] = byte;
                let expected = (u16::from(is_string_stop(byte)) << at, u16::from(may_need_escape(byte)) << at);
                assert_eq!((stops::<false>(&window), stops::<true>(&window)), expected);
                assert_eq!((by_words::stops::<false>(&window), by_words::stops::<true>(&window)), expected);
                let opens = u16::from(b"[{".contains(&byte)) << at;
                assert_eq!([matches(&window, b'{', 0x20), by_words::matches(&window, b'{', 0x20)], [opens; 2]);
            }
        }
    }
}
