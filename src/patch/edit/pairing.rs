//! Which item of a list before an edit each item after it came from.
//!
//! A poor pair never changes what the result decodes to. It only decides whose spelling and unknown fields it has.

use std::collections::{HashMap, VecDeque};

use super::compare::{fingerprint, hash, member_hash, members};
use crate::syntax::json::tree::{Child, Node};

/// For each item of `after`, its position in `before`. `keys` are the list's, if it has any.
pub(super) fn pair(before: &[Node<'_>], after: &[Node<'_>], keys: &[&str]) -> Vec<Option<usize>> {
    let keys = if keys.is_empty() { &["name"] } else { keys };
    let mut pairing =
        Pairing { before, after, keys, origins: vec![None; after.len()], is_taken: vec![false; before.len()] };
    pairing.by_equal_ends();
    pairing.by(|item| Some(fingerprint(item)));
    pairing.by(|item| identity(item, keys));
    pairing.by_distinctive_members();
    pairing.by_position();
    pairing.origins
}

struct Pairing<'a> {
    before: &'a [Node<'a>],
    after: &'a [Node<'a>],
    keys: &'a [&'a str],
    origins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    fn link(&mut self, old: usize, new: usize) {
        self.origins[new] = Some(old);
        self.is_taken[old] = true;
    }

    fn open_before(&self) -> Vec<usize> {
        (0..self.before.len()).filter(|old| !self.is_taken[*old]).collect()
    }

    fn open_after(&self) -> Vec<usize> {
        (0..self.after.len()).filter(|new| self.origins[*new].is_none()).collect()
    }

    /// Comes first so that items that look alike stay where they are.
    fn by_equal_ends(&mut self) {
        let (before, after) = (self.before, self.after);
        let is_equal = |(old, new): &(usize, usize)| before[*old].text == after[*new].text;
        (0..before.len()).zip(0..after.len()).take_while(is_equal).for_each(|(old, new)| self.link(old, new));
        let from_end = self.open_before().into_iter().rev().zip(self.open_after().into_iter().rev());
        from_end.take_while(is_equal).for_each(|(old, new)| self.link(old, new));
        if before.len() == after.len() {
            self.open_after().into_iter().map(|at| (at, at)).filter(is_equal).for_each(|(at, _)| self.link(at, at));
        }
    }

    /// Pairs items with the same label, in order.
    fn by(&mut self, label: impl Fn(Node<'_>) -> Option<u64>) {
        let mut waiting: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for old in self.open_before() {
            if let Some(label) = label(self.before[old]) {
                waiting.entry(label).or_default().push_back(old);
            }
        }
        for new in self.open_after() {
            if let Some(old) = label(self.after[new]).and_then(|label| waiting.get_mut(&label)?.pop_front()) {
                self.link(old, new);
            }
        }
    }

    /// Pairs items by the members that no other open item has, those with the most first.
    fn by_distinctive_members(&mut self) {
        let holders = |items: &[Node<'_>], open: Vec<usize>| {
            let mut holders: HashMap<u64, Option<usize>> = HashMap::new();
            for at in open {
                for member in items[at].children() {
                    holders.entry(member_hash(&member)).and_modify(|holder| *holder = None).or_insert(Some(at));
                }
            }
            holders
        };
        let old_holders = holders(self.before, self.open_before());
        let mut votes: HashMap<(usize, usize), usize> = HashMap::new();
        for (member, new) in holders(self.after, self.open_after()) {
            if let (Some(&Some(old)), Some(new)) = (old_holders.get(&member), new) {
                *votes.entry((old, new)).or_default() += 1;
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|(pair, count)| (std::cmp::Reverse(*count), *pair));
        // One try for each item keeps the work linear.
        let (mut old_tried, mut new_tried) = (vec![false; self.before.len()], vec![false; self.after.len()]);
        for ((old, new), _) in votes {
            if !old_tried[old] && !new_tried[new] {
                (old_tried[old], new_tried[new]) = (true, true);
                self.link_if_plausible(old, new);
            }
        }
    }

    /// Pairs items that follow the same neighbour.
    fn by_position(&mut self) {
        let mut old = 0;
        for new in 0..self.after.len() {
            if self.origins[new].is_none() && self.is_taken.get(old) == Some(&false) {
                self.link_if_plausible(old, new);
            }
            old = self.origins[new].unwrap_or(old) + 1;
        }
    }

    /// An item with other keys is another item, unless most of the rest is the same: then it was renamed.
    fn link_if_plausible(&mut self, old: usize, new: usize) {
        let (left, right) = (self.before[old], self.after[new]);
        if identity(left, self.keys) != identity(right, self.keys) {
            // Any two items share the zeros that their type always writes.
            let is_zero = |text: &[u8]| matches!(text, b"{}" | b"[]" | b"null" | b"0" | b"false" | b"\"\"");
            let is_other = |member: &Child<'_>| !self.keys.contains(&&*member.key) && !is_zero(member.value.text);
            let members = members(right);
            let is_shared = |member: &Child<'_>| {
                members.get(&*member.key).is_some_and(|value| fingerprint(*value) == fingerprint(member.value))
            };
            let count = left.children().filter(is_other).count().max(right.children().filter(is_other).count());
            if count > 0 && left.children().filter(is_other).filter(is_shared).count() * 2 <= count {
                return;
            }
        }
        self.link(old, new);
    }
}

fn identity(item: Node<'_>, keys: &[&str]) -> Option<u64> {
    let values: Vec<_> = keys.iter().map(|key| item.get(key).map(fingerprint)).collect();
    values.iter().any(Option::is_some).then(|| hash(values))
}
