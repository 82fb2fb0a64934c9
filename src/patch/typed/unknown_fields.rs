//! Unknown fields from protobuf are not in an object's JSON, so they are copied over to its patched copy.

use std::collections::HashMap;

use crate::codecs::{json::Style, json::writer::Writer};
use crate::patch::{body::PatchType, error::PatchError};
use crate::schema::reflect::{self, List, Mut, Ref, Reflect};
use crate::syntax::FieldPath;

pub(super) fn copy_over(from: &dyn Reflect, to: &mut dyn Reflect, patch_type: PatchType) -> Result<(), PatchError> {
    let mut copier = Copier { here: FieldPath::default(), keys_can_change: patch_type != PatchType::Strategic };
    copier.value(Ref::Message(from), Mut::Message(to), None)
}

pub(super) fn holds_any(value: Ref<'_>) -> bool {
    match value {
        Ref::Message(message) => {
            message.unknown_fields().extras().is_some_and(|extras| !extras.protobuf.is_empty())
                || reflect::fields(message).any(|(_, value)| holds_any(value))
        }
        Ref::Pointer(pointer) => pointer.target().is_some_and(holds_any),
        Ref::List(list) => reflect::items(list).any(holds_any),
        Ref::Map(map) => map.entries().any(|(_, value)| holds_any(value)),
        _ => false,
    }
}

struct Copier<'a> {
    here: FieldPath<'a>,
    /// If not, an item whose merge key is gone was deleted, not renamed.
    keys_can_change: bool,
}

impl<'a> Copier<'a> {
    /// What the patch removed takes its unknown fields along.
    fn value(&mut self, from: Ref<'a>, to: Mut<'_>, merge_key: Option<&str>) -> Result<(), PatchError> {
        match (from, to) {
            _ if !holds_any(from) => {}
            (Ref::Message(from), Mut::Message(to)) => {
                if let Some(extras) = from.unknown_fields().extras() {
                    to.unknown_fields_slot().extras_mut().protobuf.clone_from(&extras.protobuf);
                }
                for (at, (field, value)) in reflect::fields(from).enumerate() {
                    self.here.enter_key(field.json_name);
                    self.value(value, to.slot_at(at), field.rules.merge_key)?;
                    self.here.leave();
                }
            }
            (Ref::Pointer(from), Mut::Pointer(to)) => {
                if let Some(from) = from.target().filter(|_| to.target().is_some()) {
                    self.value(from, to.target_or_default(), None)?;
                }
            }
            (Ref::Map(from), Mut::Map(to)) => {
                let from: HashMap<_, _> = from.entries().map(|entry| (entry.0.as_str(), entry)).collect();
                let sources: Vec<_> = to.entries().map(|(key, _)| from.get(key.as_str()).copied()).collect();
                for (source, slot) in sources.into_iter().zip(to.slots()) {
                    let Some((key, value)) = source else { continue };
                    self.here.enter_key(key.as_str());
                    self.value(value, slot, None)?;
                    self.here.leave();
                }
            }
            (Ref::List(from), Mut::List(to)) => {
                for (at, fate) in self.fates(from, to, merge_key).into_iter().enumerate() {
                    self.here.enter_index(at);
                    match fate {
                        Fate::At(position) => self.value(from.item(at), to.item_or_push(position), None)?,
                        Fate::Unclear if holds_any(from.item(at)) => return Err(self.lost()),
                        Fate::Unclear | Fate::Removed => {}
                    }
                    self.here.leave();
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Finds the old items in the new list: by merge key, then by content, then by position.
    fn fates(&self, old: &dyn List, new: &dyn List, merge_key: Option<&str>) -> Vec<Fate> {
        let mut matching = Matching { fates: vec![None; old.count()], is_taken: vec![false; new.count()] };
        let key = |item: Ref<'_>| match (item, merge_key) {
            (Ref::Message(item), Some(name)) => item.message_info().position(name, 0).map(|at| text(item.field_at(at))),
            _ => None,
        };
        if merge_key.is_some() {
            for (before, after) in matching.groups(old, new, &key) {
                match (&before[..], &after[..]) {
                    ([_], [_]) => matching.pair(&before, &after),
                    (_, []) if !self.keys_can_change => matching.settle(&before, Fate::Removed),
                    _ => {}
                }
            }
        }
        for (before, after) in matching.groups(old, new, &|item| Some(text(item))) {
            // Of items that look the same, there is no telling which one went.
            if (1..before.len()).contains(&after.len()) {
                matching.settle(&before, Fate::Unclear);
            } else {
                matching.pair(&before, &after);
            }
        }
        let (before, after) = matching.rest();
        if after.is_empty() {
            matching.settle(&before, Fate::Removed);
        } else if before == after && before.iter().all(|&at| key(old.item(at)) == key(new.item(at))) {
            matching.pair(&before, &after);
        }
        matching.fates.into_iter().map(|fate| fate.unwrap_or(Fate::Unclear)).collect()
    }

    fn lost(&self) -> PatchError {
        PatchError::UnknownFieldsLost { path: self.here.to_string() }
    }
}

pub(super) fn text(value: Ref<'_>) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), Style::Go);
    writer.value(value);
    writer.into_text()
}

#[derive(Clone, Copy)]
enum Fate {
    At(usize),
    Removed,
    Unclear,
}

/// Positions in the old list, and in the new one.
type Group = (Vec<usize>, Vec<usize>);

struct Matching {
    fates: Vec<Option<Fate>>,
    is_taken: Vec<bool>,
}

impl Matching {
    fn rest(&self) -> Group {
        let before = (0..self.fates.len()).filter(|&at| self.fates[at].is_none());
        (before.collect(), (0..self.is_taken.len()).filter(|&at| !self.is_taken[at]).collect())
    }

    /// The items that are not yet matched, by some mark.
    fn groups(&self, old: &dyn List, new: &dyn List, mark: &dyn Fn(Ref<'_>) -> Option<Vec<u8>>) -> Vec<Group> {
        let (mut groups, (before, after)) = (HashMap::<_, Group>::new(), self.rest());
        before.into_iter().for_each(|at| groups.entry(mark(old.item(at))).or_default().0.push(at));
        after.into_iter().for_each(|at| groups.entry(mark(new.item(at))).or_default().1.push(at));
        groups.into_values().collect()
    }

    fn pair(&mut self, before: &[usize], after: &[usize]) {
        for (&from, &to) in before.iter().zip(after) {
            (self.fates[from], self.is_taken[to]) = (Some(Fate::At(to)), true);
        }
    }

    fn settle(&mut self, before: &[usize], fate: Fate) {
        before.iter().for_each(|&at| self.fates[at] = Some(fate));
    }
}
