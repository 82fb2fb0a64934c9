//! Which items of a reordered list need not move.

/// `origins` has, for each item of the new list, its position in the old one. Marks as many as can stay, in n log n.
pub(super) fn longest_ascending_run(origins: &[Option<usize>]) -> Vec<bool> {
    // For each length, the last item of the run of that length that ends lowest.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; origins.len()];
    for (new, origin) in origins.iter().enumerate().filter(|(_, origin)| origin.is_some()) {
        let length = ends.partition_point(|end| origins[*end] < *origin);
        previous[new] = ends[..length].last().copied();
        match ends.get_mut(length) {
            Some(end) => *end = new,
            None => ends.push(new),
        }
    }
    let mut stays = vec![false; origins.len()];
    std::iter::successors(ends.last().copied(), |new| previous[*new]).for_each(|new| stays[new] = true);
    stays
}
