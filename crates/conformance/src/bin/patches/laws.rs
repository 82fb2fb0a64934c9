//! What a result must be where Go's is no guide.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::rules::{Rules, items};

/// One place in the documents of a three-way diff. Null stands for an absent value.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub rules: &'a Rules,
    pub original: &'a Value,
    pub modified: &'a Value,
    pub current: &'a Value,
    pub overwrite: bool,
}

impl Versions<'_> {
    /// Whether `result` has all that is in `modified`, none of what only `original` had, and all that others added.
    pub fn are_reconciled_in(self, result: &Value) -> bool {
        match (self.modified, self.current) {
            (Value::Object(_), Value::Object(_)) if !self.rules.has("replace") => self.object(result),
            (Value::Array(_), Value::Array(_)) if self.rules.has("merge") => self.list(result),
            (modified, current) => {
                // kubectl overlooks some conflicts inside a value that is sent whole, but none in a scalar.
                let is_scalar = !modified.is_object() && !modified.is_array();
                let undoes_a_change = is_scalar && current != self.original && current != modified;
                plain(result) == plain(modified) && (self.overwrite || !undoes_a_change)
            }
        }
    }

    fn object(self, result: &Value) -> bool {
        let objects = [self.modified, self.current, result].into_iter().filter_map(Value::as_object);
        let keys: BTreeSet<_> = objects.flat_map(|object| object.keys()).filter(|key| !is_directive(key)).collect();
        let is_right = |key: &String| {
            let [original, modified, current] = [self.original, self.modified, self.current].map(|it| &it[key]);
            if self.modified.get(key).or(self.original.get(key)).is_some() {
                return Versions { rules: self.rules.of(key), original, modified, current, ..self }
                    .are_reconciled_in(&result[key]);
            }
            result[key] == *current || self.rules.has("retainKeys") && result[key].is_null()
        };
        result.is_object() && keys.into_iter().all(is_right)
    }

    fn list(self, result: &Value) -> bool {
        let rules = self.rules;
        let [original, modified, current, found] =
            [self.original, self.modified, self.current, result].map(|list| rules.keys(list));
        let is_right = |key: &&Value| {
            let [original, modified, current, found] =
                [self.original, self.modified, self.current, result].map(|list| rules.with_key(list, key));
            if modified.is_empty() {
                let others = if original.is_empty() { &current[..] } else { &[] };
                return found == others || rules.is_set() && found == others[..others.len().min(1)];
            }
            let is_reconciled = |(nth, (modified, found)): (usize, (&&Value, &&Value))| {
                let [original, current] = [&original, &current].map(|twins| *twins.get(nth).unwrap_or(&&Value::Null));
                let overwrite = self.overwrite || rules.is_set();
                Versions { original, modified, current, overwrite, ..self }.are_reconciled_in(found)
            };
            let count = if rules.is_set() { modified.len() } else { modified.len().max(current.len()) };
            found.len() == count
                && modified.iter().zip(&found).enumerate().all(is_reconciled)
                && found[modified.len()..] == *current.get(modified.len()..count).unwrap_or_default()
        };
        let others: Vec<_> =
            current.iter().copied().filter(|key| !modified.contains(key) && !original.contains(key)).collect();
        result.is_array()
            && [&modified, &current, &found].into_iter().flatten().all(is_right)
            && keeps_order(&found, &modified)
            && keeps_order(&found, &others)
    }
}

/// Whether the keys that both lists have first appear in the same sequence.
fn keeps_order(found: &[&Value], model: &[&Value]) -> bool {
    let firsts = found.iter().enumerate().filter(|(at, key)| !found[..*at].contains(key));
    firsts.filter_map(|(_, key)| model.iter().position(|other| other == key)).is_sorted()
}

/// One place in a patch, and in the object that it is applied to.
#[derive(Clone, Copy)]
pub struct Merge<'a> {
    pub rules: &'a Rules,
    pub live: &'a Value,
    pub patch: &'a Value,
    /// The order directive beside the patch.
    pub order: &'a Value,
}

impl Merge<'_> {
    /// Whether the results differ only in the order of lists where Go's is an accident, and ours is the plain one there.
    pub fn differs_by_accident(self, ours: &Value, go: &Value) -> bool {
        match (ours, go) {
            _ if ours == go => true,
            (Value::Object(members), Value::Object(theirs)) => {
                let agrees = |(key, ours): (&String, &Value)| {
                    let (live, patch) = (&self.live[key], &self.patch[key]);
                    let order = &self.patch[format!("$setElementOrder/{key}")];
                    Merge { rules: self.rules.of(key), live, patch, order }.differs_by_accident(ours, &go[key])
                };
                members.len() == theirs.len() && members.iter().all(agrees)
            }
            (Value::Array(_), Value::Array(_)) => self.list(ours, go),
            _ => false,
        }
    }

    fn list(self, ours: &Value, go: &Value) -> bool {
        let rules = self.rules;
        let [live, patch, order, found] = [self.live, self.patch, self.order, ours].map(|list| rules.keys(list));
        let agrees = |key: &&Value| {
            let [live, patches, ours, go] = [self.live, self.patch, ours, go].map(|list| rules.with_key(list, key));
            let live = live.first().copied().unwrap_or(&Value::Null);
            let by_accident = |(ours, go): (&&Value, &&Value)| {
                ours == go || patches.iter().any(|patch| Merge { live, patch, ..self }.differs_by_accident(ours, go))
            };
            ours.len() == go.len() && ours.iter().zip(&go).all(by_accident)
        };
        let has_empty_order = self.order.is_array() && order.is_empty();
        let has_repeats = rules.is_set() && (rules.repeats_a_key(self.live) || rules.repeats_a_key(self.patch));
        let named = if order.is_empty() { &patch } else { &order };
        let unnamed: Vec<_> = live.iter().copied().filter(|key| !named.contains(key)).collect();
        let new: Vec<_> = named.iter().copied().filter(|key| !live.contains(key)).collect();
        let is_plain = keeps_order(&found, &unnamed) && keeps_order(&found, if has_empty_order { &new } else { named });
        found.len() == items(go).len()
            && found.iter().all(agrees)
            && (found == rules.keys(go) || (has_empty_order || has_repeats) && is_plain)
    }
}

fn is_directive(key: &str) -> bool {
    key == "$retainKeys" || key.starts_with("$setElementOrder/") || key.starts_with("$deleteFromPrimitiveList/")
}

/// The value as a server decodes it: without nulls, and without directives that had nothing to act on.
pub fn plain(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, member)| !member.is_null() && !is_directive(key));
            kept.map(|(key, member)| (key.clone(), plain(member))).collect()
        }
        Value::Array(items) => items.iter().filter(|item| item["$patch"] != "delete").map(plain).collect(),
        scalar => scalar.clone(),
    }
}
