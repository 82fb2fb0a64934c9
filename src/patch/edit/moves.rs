//! The fewest removals, moves and additions that turn one list into another.

use crate::patch::ascending::longest_ascending_run;

/// Each index is the one at the time of the step, as in a JSON patch.
pub(super) enum Move {
    Remove(usize),
    Shift {
        from: usize,
        to: usize,
    },
    /// `item` is the position in the finished list.
    Add {
        item: usize,
        to: usize,
    },
}

/// `origins` has, for each item of the new list, its position in the old one.
pub(super) fn plan(old_len: usize, origins: &[Option<usize>]) -> Vec<Move> {
    let stays = longest_ascending_run(origins);
    // Old and new positions are laid out on one line of slots; an item's index is the count of full slots before it.
    let (mut old_slots, mut new_slots, mut slots) = (Vec::new(), Vec::new(), 0..);
    for (new, origin) in origins.iter().enumerate() {
        match origin.filter(|_| stays[new]) {
            Some(old) => {
                old_slots.extend(slots.by_ref().take(old + 1 - old_slots.len()));
                new_slots.push(old_slots[old]);
            }
            None => new_slots.extend(slots.next()),
        }
    }
    old_slots.extend(slots.by_ref().take(old_len - old_slots.len()));

    let mut line = Line(vec![0; slots.start + 1]);
    let mut survives = vec![false; old_len];
    for &old in origins.iter().flatten() {
        survives[old] = true;
        line.add(old_slots[old], 1);
    }
    let mut moves: Vec<_> = (0..old_len).rev().filter(|old| !survives[*old]).map(Move::Remove).collect();
    for (item, origin) in origins.iter().enumerate().filter(|(new, _)| !stays[*new]) {
        let from = origin.map(|old| {
            line.add(old_slots[old], -1);
            line.count_before(old_slots[old])
        });
        let to = line.count_before(new_slots[item]);
        line.add(new_slots[item], 1);
        moves.push(from.map_or(Move::Add { item, to }, |from| Move::Shift { from, to }));
    }
    moves
}

/// A Fenwick tree that counts full slots.
struct Line(Vec<usize>);

impl Line {
    fn add(&mut self, slot: usize, change: isize) {
        let mut at = slot + 1;
        while let Some(count) = self.0.get_mut(at) {
            *count = count.wrapping_add_signed(change);
            at += 1 << at.trailing_zeros();
        }
    }

    fn count_before(&self, mut slot: usize) -> usize {
        let mut count = 0;
        while slot > 0 {
            count += self.0[slot];
            slot &= slot - 1;
        }
        count
    }
}
