//! Finding the operations that turn one value into another.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value};

use crate::patch::PatchError;
use crate::patch::tree::{Node, Scalar, Shape, Step, Trail};
use crate::sort;

pub(in crate::patch) fn diff<'a>(old: &Node<'a>, new: &Node<'a>, trail: Trail<'a>) -> Result<Value, PatchError> {
    let mut differ = Differ { trail, operations: Vec::new() };
    differ.value(old, new)?;
    Ok(differ.operations.into())
}

/// Lists are edited from the front, so a position in the modified list is also the one to operate on.
struct Differ<'a> {
    trail: Trail<'a>,
    operations: Vec<Value>,
}

impl<'a> Differ<'a> {
    fn value(&mut self, old: &Node<'a>, new: &Node<'a>) -> Result<(), PatchError> {
        match (old.shape(), new.shape()) {
            _ if old.is_identical(new) => Ok(()),
            (Shape::Object, Shape::Object) => self.object(old, new),
            (Shape::List, Shape::List) => self.list(&old.items(), &new.items()),
            _ if old.equals(new) => Ok(()),
            _ => self.emit("replace", Some(new)),
        }
    }

    fn object(&mut self, old: &Node<'a>, new: &Node<'a>) -> Result<(), PatchError> {
        let (old, new) = (old.members(), new.members());
        for key in old.keys().filter(|key| !new.contains_key(*key)) {
            self.trail.enter_key(key.clone());
            self.emit("remove", None)?;
            self.trail.leave();
        }
        for (key, after) in new.iter() {
            self.trail.enter_key(key.clone());
            match old.get(key) {
                // A server may leave out what a struct writes as null, and `add` works either way.
                Some(before) if before.shape() == Shape::Null && after.shape() != Shape::Null => {
                    self.emit("add", Some(after))?;
                }
                Some(before) => self.value(before, after)?,
                None => self.emit("add", Some(after))?,
            }
            self.trail.leave();
        }
        Ok(())
    }

    fn list(&mut self, old: &[Node<'a>], new: &[Node<'a>]) -> Result<(), PatchError> {
        let (mut old_at, mut new_at) = (0, 0);
        for (old_anchor, new_anchor) in anchors(old, new).into_iter().chain([(old.len(), new.len())]) {
            while old_at <= old_anchor && new_at <= new_anchor && (old_at, new_at) != (old.len(), new.len()) {
                self.trail.enter_index(new_at);
                match (old_at < old_anchor, new_at < new_anchor) {
                    (true, false) => {
                        self.emit("remove", None)?;
                        old_at += 1;
                    }
                    (false, true) => {
                        self.emit("add", Some(&new[new_at]))?;
                        new_at += 1;
                    }
                    _ => {
                        self.item(&old[old_at], &new[new_at])?;
                        (old_at, new_at) = (old_at + 1, new_at + 1);
                    }
                }
                self.trail.leave();
            }
        }
        Ok(())
    }

    /// Turning one container into another field by field would hand it the fields that only the server knows.
    fn item(&mut self, old: &Node<'a>, new: &Node<'a>) -> Result<(), PatchError> {
        match name(old).zip(name(new)) {
            Some((before, after)) if before != after => self.emit("replace", Some(new)),
            _ => self.value(old, new),
        }
    }

    fn emit(&mut self, name: &str, value: Option<&Node<'a>>) -> Result<(), PatchError> {
        let mut pointer = String::new();
        for step in &self.trail.steps {
            pointer.push('/');
            pointer += &match step {
                Step::Key(key) => key.replace('~', "~0").replace('/', "~1"),
                Step::Index(at) => at.to_string(),
            };
        }
        let mut operation: Map<_, _> = sort::insert_all([("op".into(), name.into()), ("path".into(), pointer.into())]);
        if let Some(value) = value {
            operation.insert("value".into(), self.trail.copy(value)?);
        }
        self.operations.push(operation.into());
        Ok(())
    }
}

fn name<'a>(item: &Node<'a>) -> Option<Scalar<'a>> {
    item.member("name")?.scalar()
}

/// Items with the same name, or else the same content, are taken for one item. A collision only costs brevity.
fn identity(item: &Node<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    match name(item).or_else(|| item.scalar()) {
        Some(scalar) => scalar.hash(&mut hasher),
        None => item.to_text(0).hash(&mut hasher),
    }
    hasher.finish()
}

/// Pairs of positions that hold the same item, rising on both sides.
fn anchors(old: &[Node<'_>], new: &[Node<'_>]) -> Vec<(usize, usize)> {
    let is_identical = |(old, new): &(&Node<'_>, &Node<'_>)| old.is_identical(new);
    let head = old.iter().zip(new).take_while(is_identical).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_identical).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);

    let mut positions: HashMap<u64, VecDeque<usize>> = HashMap::new();
    (head..old_end).for_each(|at| positions.entry(identity(&old[at])).or_default().push_back(at));
    let pairs: Vec<_> =
        (head..new_end).filter_map(|at| Some((positions.get_mut(&identity(&new[at]))?.pop_front()?, at))).collect();

    let (head, tail) = ((0..head).map(|at| (at, at)), (0..tail).map(|at| (old_end + at, new_end + at)));
    head.chain(longest_rising(&pairs)).chain(tail).collect()
}

/// The longest choice of pairs whose first halves rise, in n log n.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let (mut ends, mut previous): (Vec<usize>, Vec<Option<usize>>) = (Vec::new(), Vec::new());
    for (at, pair) in pairs.iter().enumerate() {
        let len = ends.partition_point(|&end| pairs[end].0 < pair.0);
        previous.push(len.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(len) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let mut chosen: Vec<_> =
        std::iter::successors(ends.last().copied(), |&at| previous[at]).map(|at| pairs[at]).collect();
    chosen.reverse();
    chosen
}
