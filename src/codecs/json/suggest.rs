//! The known name nearest to a misspelt one.

/// Longer keys are no slip of the hand, and would make the comparison slow.
const LONGEST_COMPARED: usize = 64;

pub(crate) fn nearest(key: &str, names: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    if key.len() > LONGEST_COMPARED {
        return None;
    }
    let folded = |name: &str| name.to_ascii_lowercase().replace(['_', '-'], "").into_bytes();
    let key = folded(key);
    let (distance, name) = names.map(|name| (edit_distance(&key, &folded(name)), name)).min_by_key(|pair| pair.0)?;
    (distance <= (key.len() / 3).clamp(1, 4)).then_some(name)
}

/// Insertions, deletions, replacements and swaps of neighbours count one each.
fn edit_distance(left: &[u8], right: &[u8]) -> usize {
    let mut rows = [Vec::new(), (0..=right.len()).collect()];
    for (i, &a) in left.iter().enumerate() {
        let [older, last] = rows;
        let mut row = vec![i + 1];
        for (j, &b) in right.iter().enumerate() {
            let mut best = (last[j] + usize::from(a != b)).min(last[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a == right[j - 1] && b == left[i - 1] {
                best = best.min(older[j - 1] + 1);
            }
            row.push(best);
        }
        rows = [last, row];
    }
    rows[1][right.len()]
}
