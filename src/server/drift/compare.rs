//! The differences between an object as it is stored and as it would be.

use serde_json::Value;

use super::change::{Action, Found};
use crate::patch::structured::{Id, Pair, Schema, View, is_same};

pub(super) struct Differences<'v> {
    path: Vec<Id<'v>>,
    pub(super) found: Vec<Found>,
    /// A Secret shows its keys in place of its values.
    is_secret: bool,
}

impl<'v> Differences<'v> {
    pub(super) fn new(before: &'v Value, after: &'v Value, schema: Schema<'_>, is_secret: bool) -> Self {
        let mut it = Self { path: Vec::new(), found: Vec::new(), is_secret };
        it.value(Some(before), Some(after), schema);
        it
    }

    fn value(&mut self, before: Option<&'v Value>, after: Option<&'v Value>, schema: Schema<'_>) {
        // To a built-in kind, `null` is no value.
        let is_value = |value: &&Value| !value.is_null() || matches!(schema.0, View::Custom(_) | View::Untyped);
        let (before, after) = (before.filter(is_value), after.filter(is_value));
        let Some(sample) = after.or(before) else { return };
        let is_opened = match before.zip(after) {
            Some((before, after)) if is_same(before, after) => return,
            Some((Value::Object(_), Value::Object(_))) => true,
            Some((Value::Array(old), Value::Array(new))) if !schema.merges_items() && old.len() == new.len() => {
                let pairs = old.iter().zip(new).enumerate();
                return pairs.for_each(|(at, (old, new))| self.part(Id::index(at), Some(old), Some(new), schema));
            }
            Some((old, new)) => old.is_array() && new.is_array() && schema.merges_items(),
            // A built-in map or list that is missing is an empty one.
            None if matches!(schema.0, View::List(_)) && sample.as_array().is_some_and(Vec::is_empty) => return,
            None if sample.is_array() => schema.splits(sample),
            None => matches!(schema.0, View::Map(_)) || (self.is_secret && schema.splits(sample)),
        };
        if !is_opened {
            let action = if before.is_none() { Action::Add } else { after.map_or(Action::Remove, |_| Action::Change) };
            return self.note(action, before.cloned(), after.cloned());
        }
        let pairs = schema.pairs(before, after);
        if sample.is_array() {
            self.order(&pairs);
        }
        for pair in pairs {
            let (old, new) = pair.values();
            self.part(pair.id, old, new, schema);
        }
    }

    fn part(&mut self, id: Id<'v>, before: Option<&'v Value>, after: Option<&'v Value>, outer: Schema<'_>) {
        let schema = outer.part(&id);
        self.path.push(id);
        self.value(before, after, schema);
        self.path.pop();
    }

    fn order(&mut self, pairs: &[Pair<'_>]) {
        let mut shared: Vec<_> = pairs.iter().filter_map(|it| Some((it.old?.0, it.new?.0, &it.id))).collect();
        shared.sort();
        if !shared.is_sorted_by_key(|(_, rank, _)| *rank) {
            let ids = |items: &[(usize, usize, &Id<'_>)]| Some(items.iter().map(|(.., id)| id.to_value()).collect());
            let before = ids(&shared);
            shared.sort_by_key(|(_, rank, _)| *rank);
            self.note(Action::Reorder, before, ids(&shared));
        }
    }

    fn note(&mut self, action: Action, live: Option<Value>, wanted: Option<Value>) {
        let mut found = Found::new(&self.path, action, self.is_secret);
        if !self.is_secret {
            (found.change.live, found.change.wanted) = (live, wanted);
        }
        self.found.push(found);
    }
}
