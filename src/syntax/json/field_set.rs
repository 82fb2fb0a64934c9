//! Checking the JSON of managedFields 63 bytes at a time: compact objects that hold nothing but objects.
//!
//! Invariant: the vector code runs only on a processor that was asked for its features, and each load reads an array of
//! exactly its size. `docs/performance.md` has what this gains over [`super::scan::skip_value`], which reads whatever
//! is declined here.
#![allow(unsafe_code)]

/// The length of the value that `input` starts with, if it is a valid field set that nests at most `max_depth` deep and
/// needs no escapes for HTML. `None` says nothing about the value.
#[inline]
pub(crate) fn checked_len(input: &[u8], max_depth: usize) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if input.starts_with(b"{\"f:") && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has both features.
        return unsafe { avx2::checked_len(input, max_depth) };
    }
    _ = (input, max_depth);
    None
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm256_cmpeq_epi8, _mm256_cmpgt_epi8, _mm256_movemask_epi8, _mm256_or_si256, _mm256_set1_epi8,
    };

    const BLOCK: usize = 64;
    /// A block's last byte is only looked at as the one that follows; the next block starts with it.
    const STRIDE: usize = BLOCK - 1;
    const OWN_BYTES: u64 = u64::MAX >> 1;

    /// A bit for each byte of a block.
    struct Marks {
        quotes: u64,
        backslashes: u64,
        opens: u64,
        closes: u64,
        colons: u64,
        commas: u64,
        /// Control characters, HTML's, and all that is not ASCII.
        declined: u64,
    }

    #[target_feature(enable = "avx2")]
    fn marks(block: &[u8; BLOCK]) -> Marks {
        // SAFETY: two vectors are 64 bytes, and any bytes are valid for them.
        let halves = unsafe { block.as_ptr().cast::<[__m256i; 2]>().read_unaligned() };
        let bits = |half| u64::from(_mm256_movemask_epi8(half) as u32);
        let splat = |byte: u8| _mm256_set1_epi8(byte as i8);
        let equal = |byte| {
            bits(_mm256_cmpeq_epi8(halves[0], splat(byte))) | bits(_mm256_cmpeq_epi8(halves[1], splat(byte))) << 32
        };
        let declined = |half| {
            let angles = _mm256_cmpeq_epi8(_mm256_or_si256(half, splat(2)), splat(b'>'));
            let html = _mm256_or_si256(angles, _mm256_cmpeq_epi8(half, splat(b'&')));
            // The comparison is signed, so it takes in the bytes from 0x80.
            bits(_mm256_or_si256(html, _mm256_cmpgt_epi8(splat(b' '), half)))
        };
        Marks {
            quotes: equal(b'"'),
            backslashes: equal(b'\\'),
            opens: equal(b'{'),
            closes: equal(b'}'),
            colons: equal(b':'),
            commas: equal(b','),
            declined: declined(halves[0]) | declined(halves[1]) << 32,
        }
    }

    /// The input starts with `{`. In this subset of JSON each token alone says what may follow it.
    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn checked_len(input: &[u8], max_depth: usize) -> Option<usize> {
        let (mut at, mut depth, mut starts_in_key, mut starts_escaped) = (0, 0, 0, 0);
        let mut padded = [0; BLOCK];
        loop {
            let rest = input.get(at..)?;
            let block = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                padded[rest.len()..].fill(0);
                &padded
            });
            let Marks { quotes, backslashes, opens, closes, colons, commas, declined } = marks(block);
            let key_ends = quotes & !(backslashes << 1 | starts_escaped);
            // From an opening quote up to, but without, its closing one.
            let in_keys = running_parity(key_ends) ^ starts_in_key;
            let not_before = |tokens: u64, allowed: u64| tokens & !(allowed >> 1);
            let misplaced = not_before(key_ends, colons)
                | not_before(colons, opens)
                | not_before(opens, quotes | closes)
                | not_before(closes, closes | commas)
                | not_before(commas, quotes);
            let faults = (misplaced & !in_keys | not_before(backslashes, quotes) | declined) & OWN_BYTES;

            let (opens, closes) = (opens & !in_keys & OWN_BYTES, closes & !in_keys & OWN_BYTES);
            let deepest = depth + opens.count_ones() as usize;
            if deepest > max_depth {
                return None;
            }
            // An empty object ends nothing but itself, and the first one is not empty.
            let empty = opens & closes >> 1;
            if let Some(end) = outermost_close(depth, opens & !empty, closes & !(empty << 1)) {
                return (faults.trailing_zeros() >= end).then_some(at + end as usize + 1);
            }
            if faults != 0 {
                return None;
            }
            (at, depth) = (at + STRIDE, deepest - closes.count_ones() as usize);
            starts_in_key = (in_keys >> (STRIDE - 1) & 1).wrapping_neg();
            starts_escaped = backslashes >> (STRIDE - 1) & 1;
        }
    }

    /// Each bit becomes the parity of those up to it.
    #[inline(always)]
    fn running_parity(bits: u64) -> u64 {
        [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
    }

    /// The first closing bracket that leaves nothing open, with `depth` objects open before the block.
    #[inline(always)]
    fn outermost_close(depth: usize, opens: u64, mut closes: u64) -> Option<u32> {
        if (closes.count_ones() as usize) < depth {
            return None;
        }
        let mut closed = 0;
        while closes != 0 {
            let at = closes.trailing_zeros();
            closed += 1;
            if closed == depth + (opens & !(u64::MAX << at)).count_ones() as usize {
                return Some(at);
            }
            closes &= closes - 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::super::scan::{Depth, skip_any_value};
    use super::*;

    fn field_set(random: &mut fastrand::Rng, depth: usize) -> String {
        let member = |random: &mut fastrand::Rng| {
            let key = random.choice([".", "f:name", r#"k:{\"a\":\"}\",\"b\":1}"#, ""]).unwrap();
            format!("\"{key}{}\":{}", "x".repeat(random.usize(..4)), field_set(random, depth - 1))
        };
        let count = if depth == 0 { 0 } else { random.usize(..4) };
        format!("{{{}}}", (0..count).map(|_| member(random)).collect::<Vec<_>>().join(","))
    }

    fn samples() -> impl Iterator<Item = Vec<u8>> {
        let mut random = fastrand::Rng::with_seed(7);
        (0..130).map(move |shift| format!("{{\"f:{}\":{}}}", "x".repeat(shift), field_set(&mut random, 4)).into())
    }

    #[test]
    fn takes_valid_sets_where_the_processor_can() {
        #[cfg(target_arch = "x86_64")]
        let is_able = is_x86_feature_detected!("avx2");
        #[cfg(not(target_arch = "x86_64"))]
        let is_able = false;
        for set in samples() {
            for follower in ["", "}", ",\"subresource\":\"status\"}]}", &"\n<\\{".repeat(20)] {
                let input = [&set, follower.as_bytes()].concat();
                assert_eq!(checked_len(&input, 100), is_able.then_some(set.len()));
            }
        }
    }

    #[test]
    fn takes_nothing_that_the_scanner_reads_otherwise() {
        let check = |input: &[u8], max| {
            let Some(len) = checked_len(input, max) else { return };
            let text = String::from_utf8_lossy(input);
            let skipped = skip_any_value(input, 0, Depth { left: max, max }).ok();
            assert_eq!(skipped.map(|value| (value.end, value.has_whitespace)), Some((len, false)), "{text}");
            assert!(!input[..len].iter().any(|byte| b"<>&\xe2".contains(byte)), "{text}");
        };
        for set in samples() {
            (0..7).for_each(|max| check(&set, max));
            for at in 0..set.len() {
                check(&set[..at], 100);
                check(&[&set[..at], &set[at + 1..]].concat(), 100);
                for &byte in b"{}:,\"\\ x\n<>&\xe2" {
                    check(&[&set[..at], &[byte], &set[at..]].concat(), 100);
                    check(&[&set[..at], &[byte], &set[at + 1..]].concat(), 100);
                }
            }
        }
    }
}
