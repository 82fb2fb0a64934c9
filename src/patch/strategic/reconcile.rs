//! The three-way patch: what the live object lacks, plus what the configuration no longer has.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::apply::Members;
use super::diff::{Mode, diff};
use super::lookup::{Field, PATCH, SET_ORDER, Schema, is_directive};
use crate::patch::{draft::Draft, draft::Object, draft::Scalar, draft::Shape, draft::Trail, error::PatchError};
use crate::schema::tables::{KindInfo, NO_RULES};
use crate::syntax::{FieldPath, Step};

pub(super) fn three_way<'a>(
    kind: &KindInfo,
    [original, modified, current]: [Draft<'a>; 3],
    overwrite: bool,
) -> Result<Members, PatchError> {
    let original = if original.shape() == Shape::Null { Draft::Object(Object::new()) } else { original };
    let schema = Schema::of_message(kind.message);
    let mut patch = diff(kind, &current, &modified, Mode::Changes, Trail::default())?;
    add_deletions(&mut patch, diff(kind, &original, &modified, Mode::Deletions, Trail::default())?, schema);
    if !overwrite {
        let mut conflicts = Conflicts::default();
        conflicts.object(&patch, &diff(kind, &original, &current, Mode::Drift, Trail::default())?, schema);
        if !conflicts.paths.is_empty() {
            conflicts.paths.sort();
            conflicts.paths.dedup();
            return Err(PatchError::Conflict { paths: conflicts.paths });
        }
    }
    Ok(patch)
}

fn key_of<'v>(item: &'v Value, merge_key: &str) -> Option<Scalar<'v>> {
    Scalar::from_value(item.get(merge_key)?)
}

/// The first position of each key, by the key's JSON.
fn positions(items: &[Value], merge_key: &str) -> HashMap<String, usize> {
    items.iter().enumerate().rev().map(|(at, item)| (item[merge_key].to_string(), at)).collect()
}

/// Both halves describe the modified object, so they agree wherever they overlap.
fn add_deletions(patch: &mut Members, deletions: Members, schema: Schema) {
    let mut joined_lists = Vec::new();
    for (key, deletion) in deletions {
        match (patch.get_mut(&key), deletion) {
            (None, deletion) => _ = patch.insert(key, deletion),
            (Some(Value::Object(patch)), Value::Object(deletions)) => {
                add_deletions(patch, deletions, schema.object(&key).map_or(Schema::default(), |field| field.schema));
            }
            (Some(Value::Array(items)), Value::Array(deletions)) => {
                let Some(field) = schema.list(&key) else { continue };
                let Some(merge_key) = field.rules.merge_key else { continue };
                let known = positions(items, merge_key);
                for deletion in deletions {
                    match (known.get(&deletion[merge_key].to_string()).map(|&at| &mut items[at]), deletion) {
                        (Some(Value::Object(item)), Value::Object(more)) => add_deletions(item, more, field.schema),
                        (_, deletion) => items.push(deletion),
                    }
                }
                joined_lists.push((key, merge_key));
            }
            _ => {}
        }
    }
    // A server wants the items in the sequence of the order directive. Deleted ones are not in it, and go last.
    for (name, merge_key) in joined_lists {
        let Some(Value::Array(order)) = patch.get(&format!("{SET_ORDER}/{name}")) else { continue };
        let order = positions(order, merge_key);
        if let Some(Value::Array(items)) = patch.get_mut(&name) {
            items.sort_by_cached_key(|item| order.get(&item[merge_key].to_string()).copied().unwrap_or(usize::MAX));
        }
    }
}

/// Finds the places that both the patch and someone else changed, and changed differently.
#[derive(Default)]
struct Conflicts {
    here: FieldPath<'static>,
    paths: Vec<String>,
}

impl Conflicts {
    fn report(&mut self) {
        self.paths.push(self.here.to_string());
    }

    fn object(&mut self, ours: &Members, theirs: &Members, schema: Schema) {
        if ours.get(PATCH) != theirs.get(PATCH) {
            return self.report();
        }
        for (key, our) in ours.iter().filter(|(key, _)| !is_directive(key)) {
            let Some(their) = theirs.get(key) else { continue };
            let field = if our.is_array() { schema.list(key) } else { schema.object(key) };
            self.here.enter_key(key.clone());
            self.value(our, their, field.unwrap_or(Field { schema: Schema::default(), rules: &NO_RULES }));
            self.here.leave();
        }
    }

    fn value(&mut self, ours: &Value, theirs: &Value, field: Field) {
        match (ours, theirs) {
            // kubectl never sees a conflict in a field that is replaced whole.
            (Value::Object(_), Value::Object(_)) if field.rules.replace => {}
            (Value::Object(ours), Value::Object(theirs)) => self.object(ours, theirs, field.schema),
            (Value::Array(ours), Value::Array(theirs)) => match field.rules.merge_key {
                Some(merge_key) if field.rules.merge => self.merged_items(ours, theirs, merge_key, field.schema),
                _ if field.rules.merge => {}
                _ => self.whole_list(ours, theirs, field.schema),
            },
            _ if Draft::Value(ours).equals(&Draft::Value(theirs)) => {}
            _ => self.report(),
        }
    }

    fn merged_items(&mut self, ours: &[Value], theirs: &[Value], merge_key: &str, schema: Schema) {
        let theirs: HashMap<_, _> =
            theirs.iter().rev().filter_map(|item| Some((key_of(item, merge_key)?, item))).collect();
        for our in ours {
            let their = key_of(our, merge_key).and_then(|key| theirs.get(&key).copied());
            if let (Value::Object(members), Some(Value::Object(their))) = (our, their) {
                self.here.enter(Step::ItemWith(vec![(merge_key.into(), our[merge_key].clone())]));
                self.object(members, their, schema);
                self.here.leave();
            }
        }
    }

    /// Like kubectl, this overlooks the order of scalars, and fields that only one side's item has.
    fn whole_list(&mut self, ours: &[Value], theirs: &[Value], schema: Schema) {
        fn as_set(items: &[Value]) -> Option<HashSet<Scalar<'_>>> {
            items.iter().map(Scalar::from_value).collect()
        }
        match as_set(ours).zip(as_set(theirs)) {
            _ if ours.len() != theirs.len() => self.report(),
            Some((ours, theirs)) if ours == theirs => {}
            Some(_) => self.report(),
            None => {
                for (at, (our, their)) in ours.iter().zip(theirs).enumerate() {
                    self.here.enter_index(at);
                    self.value(our, their, Field { schema, rules: &NO_RULES });
                    self.here.leave();
                }
            }
        }
    }
}
