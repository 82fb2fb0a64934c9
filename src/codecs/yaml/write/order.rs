//! The order of keys: go-yaml's, which reads runs of digits as numbers.

use std::borrow::Cow;

/// Sorts the entries and keeps the last of each key.
///
/// Go's comparison has cycles (`10` < `1a` < `2` < `10`), which the standard sorts may panic on. A merge sort that
/// starts from byte order gives Go's result whenever there is one, and otherwise depends only on the set of keys.
pub(super) fn sort<V>(entries: &mut Vec<(Cow<'_, str>, V)>) {
    if entries.is_sorted_by(|a, b| a.0.bytes().lt(b.0.bytes()) && precedes(&a.0, &b.0)) {
        return;
    }
    entries.reverse();
    entries.sort_by(|a, b| a.0.bytes().cmp(b.0.bytes()));
    entries.dedup_by(|a, b| a.0 == b.0);
    merge_sort(entries);
}

fn merge_sort<V>(entries: &mut Vec<(Cow<'_, str>, V)>) {
    if entries.is_sorted_by(|a, b| precedes(&a.0, &b.0)) {
        return;
    }
    let mut right = entries.split_off(entries.len() / 2);
    let mut left = std::mem::replace(entries, Vec::with_capacity(2 * right.len()));
    merge_sort(&mut left);
    merge_sort(&mut right);
    let mut right = right.into_iter().peekable();
    for entry in left {
        entries.extend(std::iter::from_fn(|| right.next_if(|other| precedes(&other.0, &entry.0))));
        entries.push(entry);
    }
    entries.extend(right);
}

#[inline]
fn precedes(a: &str, b: &str) -> bool {
    match a.bytes().zip(b.bytes()).find(|(x, y)| x != y) {
        Some((x, y)) if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => x < y,
        _ => precedes_by_class(a, b),
    }
}

fn precedes_by_class(a: &str, b: &str) -> bool {
    let Some(((offset, x), y)) = a.char_indices().zip(b.chars()).find(|&((_, x), y)| x != y) else {
        return a.len() < b.len();
    };
    // Close to Go's classes: only non-ASCII digits and some combining marks sort differently.
    let is_letter = |c: char| c.is_alphabetic() && !c.is_numeric();
    if is_letter(x) || is_letter(y) {
        return (is_letter(x), x) < (is_letter(y), y);
    }
    // A zero is not a leading zero if the shared part of the number has another digit.
    let mut shared_digits = a[..offset].bytes().rev().take_while(u8::is_ascii_digit);
    let lead = i64::from((x == '0' || y == '0') && shared_digits.any(|digit| digit != b'0'));
    // Go's sum wraps on long runs. Any order reads back the same, so its order is kept.
    let number = |key: &str| {
        let digits = key[offset..].bytes().take_while(u8::is_ascii_digit);
        digits.fold((lead, 0), |(sum, count), digit| {
            (sum.wrapping_mul(10).wrapping_add((digit - b'0').into()), count + 1)
        })
    };
    (number(a), x) < (number(b), y)
}
