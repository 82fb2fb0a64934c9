//! Searching sixteen bytes of JSON text at once.
//!
//! Invariant: the intrinsics are SSE2's, which this code is compiled only with, and the one load reads an array of
//! exactly its size. `docs/performance.md` has what they gain over the portable search.
#![allow(unsafe_code)]

pub(crate) const WINDOW: usize = 16;

/// Whether a byte ends a run of plain text in a string.
#[inline(always)]
pub(crate) fn is_string_stop(byte: u8) -> bool {
    byte < 0x20 || byte == b'"' || byte == b'\\'
}

/// The position of the first byte that ends plain text or, with `FOR_WRITING`, that may need an escape; else `WINDOW`.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
pub(crate) fn first_stop<const FOR_WRITING: bool>(window: &[u8; WINDOW]) -> usize {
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
    (marks | 1 << WINDOW).trailing_zeros() as usize
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use first_stop_by_words as first_stop;

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
pub(crate) fn first_stop_by_words<const FOR_WRITING: bool>(window: &[u8; WINDOW]) -> usize {
    const ONES: u128 = u128::MAX / 0xff;
    // A borrow can mark a byte wrongly, but only above one that is marked rightly.
    let below = |bytes: u128, bound: u8| bytes.wrapping_sub(ONES * u128::from(bound)) & !bytes & ONES << 7;
    let bytes = u128::from_le_bytes(*window);
    let equal = |byte: u8| below(bytes ^ (ONES * u128::from(byte)), 1);
    let mut marks = below(bytes, 0x20) | equal(b'"') | equal(b'\\');
    if FOR_WRITING {
        marks |= equal(b'<') | equal(b'>') | equal(b'&') | equal(0xe2);
    }
    marks.trailing_zeros() as usize / 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_searches_find_every_byte_at_every_position() {
        for (byte, at) in (0..=0xff).flat_map(|byte| (0..WINDOW).map(move |at| (byte, at))) {
            let mut window = [b'!'; WINDOW];
            window[at] = byte;
            let position = |is_found| if is_found { at } else { WINDOW };
            let expected =
                (position(is_string_stop(byte)), position(is_string_stop(byte) || b"<>&\xe2".contains(&byte)));
            assert_eq!((first_stop::<false>(&window), first_stop::<true>(&window)), expected);
            assert_eq!((first_stop_by_words::<false>(&window), first_stop_by_words::<true>(&window)), expected);
        }
    }
}
