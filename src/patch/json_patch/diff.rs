//! Finding the operations that turn one value into another.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value};

use crate::patch::ascending::longest_ascending_run;
use crate::patch::draft::{Draft, Scalar, Shape, Trail};
use crate::patch::error::PatchError;

pub(in crate::patch) fn diff<'a>(old: &Draft<'a>, new: &Draft<'a>, trail: Trail<'a>) -> Result<Value, PatchError> {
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
    fn value(&mut self, old: &Draft<'a>, new: &Draft<'a>) -> Result<(), PatchError> {
        match (old.shape(), new.shape()) {
            _ if old.is_identical(new) => Ok(()),
            (Shape::Object, Shape::Object) => self.object(old, new),
            (Shape::List, Shape::List) => self.list(&old.items(), &new.items()),
            _ if old.equals(new) => Ok(()),
            _ => self.emit("replace", Some(new)),
        }
    }

    fn object(&mut self, old: &Draft<'a>, new: &Draft<'a>) -> Result<(), PatchError> {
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

    fn list(&mut self, old: &[Draft<'a>], new: &[Draft<'a>]) -> Result<(), PatchError> {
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
    fn item(&mut self, old: &Draft<'a>, new: &Draft<'a>) -> Result<(), PatchError> {
        match name(old).zip(name(new)) {
            Some((before, after)) if before != after => self.emit("replace", Some(new)),
            _ => self.value(old, new),
        }
    }

    fn emit(&mut self, name: &str, value: Option<&Draft<'a>>) -> Result<(), PatchError> {
        let pointer = self.trail.to_pointer();
        let mut operation = Map::from_iter([("op".into(), name.into()), ("path".into(), pointer.into())]);
        if let Some(value) = value {
            operation.insert("value".into(), self.trail.copy(value)?);
        }
        self.operations.push(operation.into());
        Ok(())
    }
}

fn name<'a>(item: &Draft<'a>) -> Option<Scalar<'a>> {
    item.member("name")?.scalar()
}

/// Items with the same name, or else the same content, are taken for one item. A collision only costs brevity.
fn identity(item: &Draft<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    match name(item).or_else(|| item.scalar()) {
        Some(scalar) => scalar.hash(&mut hasher),
        None => item.to_text(0).hash(&mut hasher),
    }
    hasher.finish()
}

/// Pairs of positions that hold the same item, rising on both sides.
fn anchors(old: &[Draft<'_>], new: &[Draft<'_>]) -> Vec<(usize, usize)> {
    let is_identical = |(old, new): &(&Draft<'_>, &Draft<'_>)| old.is_identical(new);
    let head = old.iter().zip(new).take_while(is_identical).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_identical).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);

    let mut positions: HashMap<u64, VecDeque<usize>> = HashMap::new();
    (head..old_end).for_each(|at| positions.entry(identity(&old[at])).or_default().push_back(at));
    let origins: Vec<_> = (head..new_end).map(|at| positions.get_mut(&identity(&new[at]))?.pop_front()).collect();
    let stays = longest_ascending_run(&origins);
    let middle = (head..).zip(origins).filter_map(|(at, origin)| Some((origin.filter(|_| stays[at - head])?, at)));

    let (head, tail) = ((0..head).map(|at| (at, at)), (0..tail).map(|at| (old_end + at, new_end + at)));
    head.chain(middle).chain(tail).collect()
}
