//! The places where two values differ, as owners see them.

use serde_json::Value;

use super::field_set::FieldSet;
use super::pairs::{Pair, is_same};
use super::schema::Schema;

#[derive(Default)]
pub(crate) struct Comparison {
    /// What was added or has another value.
    pub(crate) written: FieldSet,
    pub(crate) removed: FieldSet,
}

impl Comparison {
    pub(crate) fn new(old: Option<&Value>, new: Option<&Value>, schema: Schema<'_>) -> Self {
        let mut it = Self::default();
        if old.zip(new).is_some_and(|(old, new)| is_same(old, new)) {
            return it;
        }
        let (old_parts, new_parts) = (old.filter(|it| schema.splits(it)), new.filter(|it| schema.splits(it)));
        for same in schema.pairs(old_parts, new_parts).chunk_by(|left, right| left.id == right.id) {
            let id = &same[0].id;
            let inner = match same {
                [pair] => Self::new(pair.values().0, pair.values().1, schema.part(id)),
                _ => Self::of_repeated(same, schema.part(id)),
            };
            it.written.push(id, inner.written);
            it.removed.push(id, inner.removed);
        }
        // A container that only gains or loses parts is itself as it was.
        let holds_parts =
            |value: &Value| value.is_null() || old_parts.or(new_parts).is_some_and(|it| is_same_sort(it, value));
        let stays = old_parts.or(new_parts).is_some() && old.is_some_and(holds_parts) && new.is_some_and(holds_parts);
        it.written.is_member = new.is_some() && !stays;
        it.removed.is_member = new.is_none();
        it
    }

    /// Items that share an id are one value, which is not looked into.
    fn of_repeated(pairs: &[Pair<'_>], schema: Schema<'_>) -> Self {
        let (old, new) = pairs[0].values();
        match pairs[1].values() {
            (Some(_), Some(_)) => {
                let is_kept = |pair: &Pair<'_>| pair.old.zip(pair.new).is_some_and(|(old, new)| is_same(old.1, new.1));
                let written = if pairs.iter().all(is_kept) { FieldSet::default() } else { FieldSet::MEMBER };
                Self { written, removed: FieldSet::default() }
            }
            (Some(_), None) => Self { removed: FieldSet::MEMBER, ..Self::new(None, new, schema) },
            (None, _) => Self { written: FieldSet::MEMBER, ..Self::new(old, None, schema) },
        }
    }
}

fn is_same_sort(left: &Value, right: &Value) -> bool {
    std::mem::discriminant(left) == std::mem::discriminant(right)
}
