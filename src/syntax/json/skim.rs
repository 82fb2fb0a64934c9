//! Searches outside the strings of JSON text, which check nothing and so are several times faster than the scanner.

use super::window::{BLOCK, in_block, matches};

/// `{` and `[` differ in this bit alone, as do `}` and `]`.
const CURLY: u8 = 0x20;

/// A bit for each byte that is `wanted` once the bits of `either` are set in it.
#[inline(always)]
fn find(block: &[u8; BLOCK], wanted: u8, either: u8) -> u64 {
    in_block(block, |window| matches(window, wanted, either))
}

/// Gives `search` each block's position, its bytes and a bit for each that is outside a string, until it has an answer.
#[inline(always)]
fn search_blocks<T>(text: &[u8], mut search: impl FnMut(usize, &[u8; BLOCK], u64) -> Option<T>) -> Option<T> {
    let (mut starts_in_string, mut starts_escaped) = (false, false);
    let mut padded = [0; BLOCK];
    for (number, chunk) in text.chunks(BLOCK).enumerate() {
        let block = match chunk.first_chunk() {
            Some(block) => block,
            None => {
                padded[..chunk.len()].copy_from_slice(chunk);
                &padded
            }
        };
        let mut escaped = u64::from(std::mem::take(&mut starts_escaped));
        let mut backslashes = find(block, b'\\', 0) & !escaped;
        while backslashes != 0 {
            let first = backslashes & backslashes.wrapping_neg();
            (escaped, starts_escaped) = (escaped | first << 1, first << 1 == 0);
            backslashes &= !(first | first << 1);
        }
        // Each bit becomes the parity of the quotes up to it.
        let mut in_string = (find(block, b'"', 0) & !escaped) ^ u64::from(starts_in_string);
        for distance in [1, 2, 4, 8, 16, 32] {
            in_string ^= in_string << distance;
        }
        starts_in_string = in_string >> (BLOCK - 1) == 1;
        if let Some(answer) = search(number * BLOCK, block, !in_string) {
            return Some(answer);
        }
    }
    None
}

/// The position after the bracket that balances the one at `start`. Any bracket outside a string closes any other.
pub(super) fn end_of_container(text: &[u8], start: usize) -> Option<usize> {
    let mut depth = 0_usize;
    search_blocks(&text[start..], |block_start, block, outside| {
        let (opens, mut closes) = (find(block, b'{', CURLY) & outside, find(block, b'}', CURLY) & outside);
        let (close_count, mut closed) = (closes.count_ones() as usize, 0);
        while close_count >= depth && closes != 0 {
            let at = closes.trailing_zeros();
            closed += 1;
            if depth + (opens & !(u64::MAX << at)).count_ones() as usize == closed {
                return Some(start + block_start + at as usize + 1);
            }
            closes &= closes - 1;
        }
        depth = depth + opens.count_ones() as usize - close_count;
        None
    })
}

/// Whether valid JSON has whitespace outside its strings.
pub(super) fn has_whitespace(json: &[u8]) -> bool {
    // Tabs and line breaks are all between 0x08 and 0x0f.
    let spaces = |block: &[u8; BLOCK]| find(block, b' ', 0) | find(block, 0x0f, 0x07);
    search_blocks(json, |_, block, outside| (spaces(block) & outside != 0).then_some(())).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::json::scan::{Depth, skip_any_value};

    fn value(random: &mut fastrand::Rng, depth: usize) -> String {
        let count = random.usize(..5);
        match random.usize(..if depth == 0 { 2 } else { 4 }) {
            0 => "1".into(),
            1 => {
                let pieces = ["\\\\", "\\\"", "}", "[", "a", "é", "                    "];
                format!("\"{}\"", String::from_iter((0..count * 3).map(|_| pieces[random.usize(..pieces.len())])))
            }
            2 => format!("[{}]", Vec::from_iter((0..count).map(|_| value(random, depth - 1))).join(",")),
            _ => {
                let members = Vec::from_iter((0..count).map(|_| format!("\"]\":{}", value(random, depth - 1))));
                format!("{{{}}}", members.join(", "))
            }
        }
    }

    #[test]
    fn a_container_ends_where_the_scanner_says_and_not_if_it_is_cut() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let start = random.usize(..BLOCK);
            let text = format!("{}[{}],[]}}", "\"".repeat(start), value(&mut random, 5));
            let end = skip_any_value(text.as_bytes(), start, Depth::UNLIMITED).ok().unwrap().end;
            assert_eq!(end_of_container(text.as_bytes(), start), Some(end), "{text}");
            assert_eq!(end_of_container(&text.as_bytes()[..end - 1], start), None, "{text}");
        }
    }

    #[test]
    fn whitespace_is_found_where_the_scanner_finds_it() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let comma = [",", ", ", ",\n", "\t,", ",\r"][random.usize(..5)];
            let text = value(&mut random, 4).replace(", ", comma);
            let expected = skip_any_value(text.as_bytes(), 0, Depth::UNLIMITED).ok().unwrap().has_whitespace;
            assert_eq!(has_whitespace(text.as_bytes()), expected, "{text}");
        }
    }
}
