//! Sorting off the hot paths. The standard sort is compiled anew for each use, which shows in the crate's build time.

use std::cmp::Ordering;

/// A stable sort.
pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_positions(items.len(), &|left, right| compare(&items[left], &items[right]));
    for_each_swap(&mut sources, &mut |left, right| items.swap(left, right));
}

/// A stable sort that makes each key once.
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let mut keys = Vec::with_capacity(items.len());
    for item in &*items {
        keys.push(key(item));
    }
    let mut sources = sorted_positions(keys.len(), &|left, right| keys[left].cmp(&keys[right]));
    for_each_swap(&mut sources, &mut |left, right| items.swap(left, right));
}

/// `collect` for a map that keeps its keys in order, which would sort them first.
pub(crate) fn insert_all<M: Default + Extend<T>, T>(entries: impl IntoIterator<Item = T>) -> M {
    let mut map = M::default();
    map.extend(entries);
    map
}

fn sorted_positions(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..len).collect();
    positions.sort_by(|left, right| compare(*left, *right));
    positions
}

/// The swaps that bring the item at `sources[at]` to each `at`, one cycle after another.
pub(crate) fn for_each_swap(sources: &mut [usize], swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_sorts_agree_with_the_standard_stable_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..200 {
            let items: Vec<(u8, usize)> = (0..len).map(|at| (random.u8(..20), at)).collect();
            let (mut expected, mut by, mut by_key) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.0);
            super::by(&mut by, |left, right| left.0.cmp(&right.0));
            super::by_key(&mut by_key, |item| item.0);
            assert_eq!((&by, &by_key), (&expected, &expected));
        }
    }
}
