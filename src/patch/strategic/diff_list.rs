//! The part of diffing that deals with lists that merge.

use std::collections::HashMap;

use serde_json::Value;

use super::apply::Members;
use super::diff::{Differ, Mode};
use super::lookup::{DELETE_FROM, Field, PATCH, SET_ORDER};
use crate::patch::{draft::Draft, draft::Scalar, draft::Shape, error::PatchError};

const REGROUPED: &str = "a server would move the items that share a merge key next to each other";

/// A list whose items all have a key; a scalar is its own.
struct Side<'n, 'a> {
    items: &'n [Draft<'a>],
    keys: Vec<Scalar<'a>>,
    positions: HashMap<Scalar<'a>, Vec<usize>>,
}

impl<'n, 'a> Side<'n, 'a> {
    fn new(items: &'n [Draft<'a>], merge_key: Option<&str>) -> Option<Self> {
        let key = |item: &Draft<'a>| merge_key.map_or_else(|| item.scalar(), |name| item.member(name)?.scalar());
        let keys: Vec<_> =
            items.iter().map(|item| key(item).filter(|key| *key != Scalar::Null)).collect::<Option<_>>()?;
        let mut positions: HashMap<_, Vec<usize>> = HashMap::with_capacity(keys.len());
        keys.iter().enumerate().for_each(|(at, key)| positions.entry(key.clone()).or_default().push(at));
        Some(Self { items, keys, positions })
    }

    fn find(&self, key: &Scalar<'a>) -> &[usize] {
        self.positions.get(key).map_or(&[], Vec::as_slice)
    }

    /// Each key once, with its positions, in the order of the list.
    fn groups(&self) -> impl Iterator<Item = (&Scalar<'a>, &[usize])> {
        let groups = self.keys.iter().map(|key| (key, self.find(key))).enumerate();
        groups.filter(|(at, (_, positions))| positions[0] == *at).map(|(_, group)| group)
    }

    fn keeps_equal_keys_together(&self) -> bool {
        self.positions.values().all(|positions| positions.windows(2).all(|pair| pair[0] + 1 == pair[1]))
    }

    /// The first position of each key that `other` lacks, sorted by the key's text.
    fn missing_from(&self, other: &Self) -> Vec<usize> {
        let missing = self.groups().filter(|(key, _)| other.find(key).is_empty());
        let mut missing: Vec<_> = missing.map(|(_, positions)| positions[0]).collect();
        missing.sort_by_cached_key(|&at| self.keys[at].to_string());
        missing
    }

    /// Whether deleting is all that it takes to get the keys of `new`.
    fn shrinks_to(&self, new: &Self) -> bool {
        self.keys.iter().filter(|key| !new.find(key).is_empty()).eq(&new.keys)
    }
}

impl<'a> Differ<'a> {
    /// Writes the list `name` and its directives into the patch of the object that holds it.
    pub(super) fn list(
        &mut self,
        name: &str,
        old: &[Draft<'a>],
        new: &[Draft<'a>],
        field: Field,
        patch: &mut Members,
    ) -> Result<(), PatchError> {
        if old.is_empty() && !self.takes_changes() {
            return Ok(());
        }
        let merge_key = field.rules.merge_key;
        let outcome = match (Side::new(old, merge_key), Side::new(new, merge_key), merge_key) {
            (Some(old), Some(new), Some(merge_key)) => self.objects(&old, &new, merge_key, field)?,
            (Some(old), Some(new), None) => self.scalars(&old, &new)?,
            _ if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.equals(new)) => return Ok(()),
            (None, Some(new), Some(merge_key)) if old.iter().all(|item| item.shape() == Shape::Object) => {
                self.replacement(&new, merge_key, "an item has no merge key")?
            }
            _ => {
                self.refuse(&match merge_key {
                    Some(name) => format!("an item has no scalar for its merge key, `{name}`"),
                    None => "this list merges as a set, but an item is no scalar".into(),
                })?;
                ListPatch::default()
            }
        };
        for (directive, values) in [(SET_ORDER, outcome.order), (DELETE_FROM, outcome.deletions), ("", outcome.items)] {
            if !values.is_empty() {
                let key = if directive.is_empty() { name.into() } else { format!("{directive}/{name}") };
                patch.insert(key, values.into());
            }
        }
        Ok(())
    }

    fn objects(
        &mut self,
        old: &Side<'_, 'a>,
        new: &Side<'_, 'a>,
        merge_key: &'static str,
        field: Field,
    ) -> Result<ListPatch, PatchError> {
        let mut patch = ListPatch::default();
        for (key, positions) in new.groups() {
            let before = old.find(key);
            // A server merges into the first item with a key and deletes all of them; it cannot reach the others.
            let gains = positions.len() > before.len().max(1) && self.takes_changes();
            let loses = positions.len() < before.len() && self.takes_deletions();
            let mut is_reachable = !gains && !loses;
            for (nth, (&from, &to)) in before.iter().zip(positions).enumerate() {
                let changes = self.item(&old.items[from], &new.items[to], to, merge_key, field)?;
                is_reachable &= nth == 0 || changes.is_none();
                patch.items.extend(changes);
            }
            if !is_reachable && self.mode != Mode::Drift {
                return self.replacement(new, merge_key, "a change is to one of several items that share a merge key");
            }
            if before.is_empty() && self.takes_changes() {
                patch.items.push(self.whole_item(new, positions[0], merge_key)?);
            }
        }
        if self.takes_deletions() {
            for at in old.missing_from(new) {
                let mut deletion = key_alone(&old.items[at], merge_key)?;
                deletion.insert(PATCH.into(), "delete".into());
                patch.items.push(deletion.into());
            }
        }
        if patch.items.is_empty() && (old.keys == new.keys || !self.takes_changes()) {
            return Ok(patch);
        }
        if !new.keeps_equal_keys_together() {
            self.refuse(REGROUPED)?;
        }
        if self.writes_order(old, new) {
            let order = new.items.iter().map(|item| key_alone(item, merge_key).map(Value::Object));
            patch.order = order.collect::<Result<_, _>>()?;
        }
        Ok(patch)
    }

    fn item(
        &mut self,
        old: &Draft<'a>,
        new: &Draft<'a>,
        at: usize,
        merge_key: &str,
        field: Field,
    ) -> Result<Option<Value>, PatchError> {
        if old.is_identical(new) {
            return Ok(None);
        }
        self.trail.enter_index(at);
        let mut changes = self.object(old, new, field.schema, field.rules.retain_keys)?;
        self.trail.leave();
        if changes.is_empty() {
            return Ok(None);
        }
        changes.extend(key_alone(new, merge_key)?);
        Ok(Some(changes.into()))
    }

    /// A server copies a new item as it is, nulls included.
    fn whole_item(&mut self, new: &Side<'_, 'a>, at: usize, merge_key: &str) -> Result<Value, PatchError> {
        self.trail.enter_index(at);
        let mut item = self.trail.copy(&new.items[at])?;
        if item.get(PATCH).is_some() {
            self.refuse("a server would take this item's `$patch` for a directive")?;
        }
        self.trail.leave();
        // The tidy form has no key that is zero.
        if let (None, Value::Object(members)) = (item.get(merge_key).map(drop), &mut item) {
            members.extend(key_alone(&new.items[at], merge_key)?);
        }
        Ok(item)
    }

    /// Only a two-way patch may replace a list: a three-way one must keep what others put there.
    fn replacement(&mut self, new: &Side<'_, 'a>, merge_key: &str, reason: &str) -> Result<ListPatch, PatchError> {
        if self.mode != Mode::TwoWay {
            self.refuse(reason)?;
        } else if !new.keeps_equal_keys_together() {
            self.refuse(REGROUPED)?;
        }
        let items = (0..new.items.len()).map(|at| self.whole_item(new, at, merge_key));
        let mut items = items.collect::<Result<Vec<_>, _>>()?;
        items.push(Value::Object(Members::from_iter([(PATCH.into(), "replace".into())])));
        Ok(ListPatch { items, ..ListPatch::default() })
    }

    fn scalars(&mut self, old: &Side<'_, 'a>, new: &Side<'_, 'a>) -> Result<ListPatch, PatchError> {
        let mut patch = ListPatch::default();
        if old.keys == new.keys {
            return Ok(patch);
        }
        let types = || old.keys.iter().chain(&new.keys).map(std::mem::discriminant);
        if !types().zip(types().skip(1)).all(|(left, right)| left == right) {
            self.refuse("this list merges as a set, but its items are of several types")?;
        }
        if self.takes_deletions() {
            patch.deletions = values_at(old.items, old.missing_from(new))?;
        }
        if self.takes_changes() {
            // Adding any value makes a server drop every repeat, so one that is no longer repeated is added again.
            let is_added = |(key, after): &(&Scalar<'a>, &[usize])| old.find(key).len() != after.len();
            patch.items = values_at(new.items, new.groups().filter(is_added).map(|(_, positions)| positions[0]))?;
        } else if patch.deletions.is_empty() {
            return Ok(patch);
        }
        if new.positions.len() < new.keys.len() && !(patch.items.is_empty() && new.keeps_equal_keys_together()) {
            self.refuse("this list merges as a set, so a server would drop or move the repeated values")?;
        }
        if self.writes_order(old, new) {
            patch.order = values_at(new.items, 0..new.items.len())?;
        }
        Ok(patch)
    }

    /// Go gives the order of every list that changes. A typed patch gives it only where the result depends on it.
    fn writes_order(&self, old: &Side<'_, 'a>, new: &Side<'_, 'a>) -> bool {
        self.mode != Mode::Drift && !old.items.is_empty() && !(self.trail.is_typed() && old.shrinks_to(new))
    }
}

#[derive(Default)]
struct ListPatch {
    items: Vec<Value>,
    deletions: Vec<Value>,
    order: Vec<Value>,
}

fn key_alone(item: &Draft<'_>, merge_key: &str) -> Result<Members, PatchError> {
    let key = item.member(merge_key).map(|key| key.to_value()).transpose().map_err(PatchError::without_position)?;
    Ok(Members::from_iter(key.map(|key| (merge_key.to_owned(), key))))
}

fn values_at(items: &[Draft<'_>], positions: impl IntoIterator<Item = usize>) -> Result<Vec<Value>, PatchError> {
    positions.into_iter().map(|at| items[at].to_value().map_err(PatchError::without_position)).collect()
}
