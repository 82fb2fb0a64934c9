//! The part of applying that merges, orders and deletes list items.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use serde_json::Value;

use super::apply::{Directive, Members, Merger, without_directives};
use super::lookup::{Field, PATCH, Schema};
use super::order::{Keyed, Ranks, arrange, ranks};
use crate::patch::{draft::Draft, draft::Object, draft::Scalar, draft::Shape, error::PatchError};

struct Merged<'a> {
    items: Vec<Keyed<'a>>,
    /// The live list as an order directive sees it, or `None` if an item of it has no merge key.
    live: Option<Ranks<'a>>,
}

/// The items of a patch's list, sorted by what they ask for.
#[derive(Default)]
struct Requests<'a> {
    /// Each with its position and its key.
    merges: Vec<(usize, Scalar<'a>, &'a Value)>,
    deletions: Vec<Scalar<'a>>,
    replace: bool,
}

fn key_of<'a>(item: &Draft<'a>, merge_key: Option<&str>) -> Option<Scalar<'a>> {
    match merge_key {
        Some(merge_key) => item.member(merge_key)?.scalar(),
        None => item.scalar(),
    }
}

fn to_list(items: Vec<Keyed<'_>>) -> Draft<'_> {
    Draft::List(items.into_iter().map(|(_, item)| item).collect::<Vec<_>>().into())
}

impl<'a> Merger<'a> {
    pub(super) fn list(
        &mut self,
        live: Vec<Draft<'a>>,
        patch: &'a [Value],
        field: Field,
    ) -> Result<Draft<'a>, PatchError> {
        self.check_items(&live, patch, field.rules.merge_key.is_some())?;
        Ok(to_list(self.merge(live, patch, field)?.items))
    }

    /// Merges the list `name`, if the patch has one, and carries out the order directive for it.
    pub(super) fn ordered_list(
        &mut self,
        parent: &mut Object<'a>,
        name: &'a str,
        patch: Option<&'a Value>,
        (directive, order): (&'a str, &'a Value),
        schema: Schema,
    ) -> Result<(), PatchError> {
        let Value::Array(order) = order else { return Err(self.invalid_at(directive, "expected a list")) };
        let live = parent.remove(name);
        self.trail.enter_key(name);
        let field = schema.list(name).ok_or_else(|| self.no_rules())?;
        if live.as_ref().is_some_and(|live| live.shape() != Shape::List) || patch.is_some_and(|it| !it.is_array()) {
            return Err(self.trail.invalid("only a list can have an order directive"));
        }
        self.trail.leave();
        if live.is_none() && patch.is_none() {
            return Ok(());
        }

        let merge_key = field.rules.merge_key;
        self.trail.enter_key(directive);
        let order = self.keys_in_patch(order, merge_key)?;
        self.trail.leave();

        self.trail.enter_key(name);
        let (was_live, live) = (live.is_some(), live.map(Draft::into_items).unwrap_or_default());
        let patch_items = patch.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        if live.is_empty() && patch_items.is_empty() {
            return Err(self.trail.invalid("a server refuses an order directive for an empty list"));
        }
        self.check_items(&live, patch_items, merge_key.is_some())?;
        self.check_order(patch_items, &order, merge_key)?;
        let merged = match patch {
            Some(_) if was_live && field.rules.merge => self.merge(live, patch_items, field)?,
            _ => {
                let live = self.with_keys(live, merge_key)?;
                let live_ranks = Some(ranks(live.iter().map(|(key, _)| key)));
                let items = match patch.and_then(|patch| without_directives(patch, false)) {
                    Some(replacement) => self.with_keys(replacement.into_items(), merge_key)?,
                    None => live,
                };
                Merged { items, live: live_ranks }
            }
        };
        let live = merged.live.ok_or_else(|| self.live_item_lacks(merge_key))?;
        parent.insert(name.into(), to_list(arrange(merged.items, &ranks(&order), &live)));
        self.trail.leave();
        Ok(())
    }

    pub(super) fn delete_scalars(
        &mut self,
        live: Option<&mut Draft<'a>>,
        name: &str,
        values: &'a Value,
        schema: Schema,
    ) -> Result<(), PatchError> {
        let values = values.as_array().ok_or_else(|| self.trail.invalid("expected a list of the values to delete"))?;
        let doomed: HashSet<_> = self.keys_in_patch(values, None)?.into_iter().collect();
        let Some(live) = live.filter(|live| live.shape() == Shape::List) else { return Ok(()) };
        schema.list(name).ok_or_else(|| self.no_rules())?;
        let mut items = live.items();
        self.check_items(&items, values, false)?;
        items.retain(|item| item.scalar().is_none_or(|value| !doomed.contains(&value)));
        *live = Draft::List(items.into());
        Ok(())
    }

    fn merge(&mut self, live: Vec<Draft<'a>>, patch: &'a [Value], field: Field) -> Result<Merged<'a>, PatchError> {
        match field.rules.merge_key {
            Some(merge_key) => self.merge_objects(live, patch, merge_key, field.schema),
            None => self.unite_scalars(live, patch),
        }
    }

    fn unite_scalars(&mut self, live: Vec<Draft<'a>>, patch: &'a [Value]) -> Result<Merged<'a>, PatchError> {
        let named = self.keys_in_patch(patch, None)?;
        let mut items = self.with_keys(live, None)?;
        let live = ranks(items.iter().map(|(key, _)| key));
        items.extend(named.iter().cloned().zip(patch.iter().map(Draft::Value)));
        let mut seen = HashSet::new();
        items.retain(|(key, _)| seen.insert(key.clone()));
        Ok(Merged { items: arrange(items, &ranks(&named), &live), live: Some(live) })
    }

    fn merge_objects(
        &mut self,
        live: Vec<Draft<'a>>,
        patch: &'a [Value],
        merge_key: &'static str,
        schema: Schema,
    ) -> Result<Merged<'a>, PatchError> {
        let requests = self.requests(patch, merge_key)?;
        let keys: Vec<_> = live.iter().map(|item| key_of(item, Some(merge_key))).collect();
        let (is_deleted, leftovers) = delete(&keys, &requests.deletions);
        let kept = keys.into_iter().zip(live).zip(is_deleted).filter(|(_, is_deleted)| !is_deleted);
        let kept: Option<Vec<Keyed<'a>>> = kept.map(|((key, item), _)| Some((key?, item))).collect();

        if requests.replace {
            let items: Vec<_> = requests.merges.into_iter().map(|(_, key, item)| (key, Draft::Value(item))).collect();
            let own_order = ranks(items.iter().map(|(key, _)| key));
            let live = kept.and_then(|kept| {
                let keys = kept.into_iter().map(|(key, _)| Some(key)).chain(leftovers);
                Some(ranks(&keys.collect::<Option<Vec<_>>>()?))
            });
            return Ok(Merged { items: arrange(items, &Ranks::new(), &own_order), live });
        }

        let mut items = kept.ok_or_else(|| self.live_item_lacks(Some(merge_key)))?;
        let live = ranks(items.iter().map(|(key, _)| key));
        let (mut positions, live_len) = (live.clone(), items.len() + leftovers.len());
        for &(at, ref key, item) in &requests.merges {
            match (positions.get(key), item) {
                (Some(&position), Value::Object(patch)) => self.merge_item(&mut items[position], at, patch, schema)?,
                _ => {
                    positions.insert(key.clone(), items.len());
                    items.push((key.clone(), Draft::Value(item)));
                }
            }
        }
        // Go edits the list in place, so new items fill the slots of deleted ones and then pass for live.
        positions.retain(|_, position| *position < live_len);
        let named = ranks(requests.merges.iter().map(|(_, key, _)| key));
        Ok(Merged { items: arrange(items, &named, &live), live: Some(positions) })
    }

    fn merge_item(
        &mut self,
        (key, item): &mut Keyed<'a>,
        at: usize,
        patch: &'a Members,
        schema: Schema,
    ) -> Result<(), PatchError> {
        self.trail.enter_index(at);
        if *key == Scalar::Null {
            return Err(self.trail.invalid("a merge key of null would delete itself"));
        }
        *item = self.object(std::mem::replace(item, Draft::Value(&Value::Null)), patch, schema)?;
        self.trail.leave();
        Ok(())
    }

    fn requests(&mut self, patch: &'a [Value], merge_key: &'static str) -> Result<Requests<'a>, PatchError> {
        let mut requests = Requests::default();
        for (at, item) in patch.iter().enumerate() {
            self.trail.enter_index(at);
            match item.get(PATCH).map(|directive| self.directive(directive)).transpose()? {
                Some(Directive::Replace) => requests.replace = true,
                Some(Directive::Delete) => requests.deletions.push(self.key_in_patch(item, Some(merge_key))?),
                None => requests.merges.push((at, self.key_in_patch(item, Some(merge_key))?, item)),
            }
            self.trail.leave();
        }
        Ok(requests)
    }

    /// The items that the patch merges must stand in the order directive in the same sequence.
    fn check_order(&mut self, patch: &'a [Value], order: &[Scalar<'a>], key: Option<&str>) -> Result<(), PatchError> {
        let mut rest = order.iter();
        for (at, item) in patch.iter().enumerate().filter(|_| !order.is_empty()) {
            self.trail.enter_index(at);
            let fits = match item.get(PATCH) {
                Some(directive) => directive == "delete" || rest.len() > 0,
                None => {
                    let key = self.key_in_patch(item, key)?;
                    rest.any(|next| *next == key)
                }
            };
            if !fits {
                return Err(self.trail.invalid("the order directive lacks this item, or has it earlier"));
            }
            self.trail.leave();
        }
        Ok(())
    }

    /// Both lists must hold only objects, or only scalars of one type.
    fn check_items(&mut self, live: &[Draft<'a>], patch: &'a [Value], of_objects: bool) -> Result<(), PatchError> {
        let mut scalar_type = None;
        let mut fits = |item: &Draft<'a>| match item.shape() {
            Shape::Object => of_objects,
            Shape::Scalar if !of_objects => {
                let found = item.scalar().map(|scalar| discriminant(&scalar));
                *scalar_type.get_or_insert(found) == found
            }
            _ => false,
        };
        let wanted = if of_objects { "objects" } else { "scalars of one type, since it has no merge key" };
        if let Some(at) = live.iter().position(|item| !fits(item)) {
            return Err(self.trail.invalid(format!("item {at} of the object's list does not fit; it needs {wanted}")));
        }
        if let Some(at) = patch.iter().position(|item| !fits(&Draft::Value(item))) {
            self.trail.enter_index(at);
            return Err(self.trail.invalid(format!("this list needs {wanted}")));
        }
        Ok(())
    }

    fn with_keys(&self, items: Vec<Draft<'a>>, merge_key: Option<&str>) -> Result<Vec<Keyed<'a>>, PatchError> {
        let keyed: Option<_> = items.into_iter().map(|item| Some((key_of(&item, merge_key)?, item))).collect();
        keyed.ok_or_else(|| self.live_item_lacks(merge_key))
    }

    fn keys_in_patch(&mut self, items: &'a [Value], merge_key: Option<&str>) -> Result<Vec<Scalar<'a>>, PatchError> {
        let mut keys = Vec::with_capacity(items.len());
        for (at, item) in items.iter().enumerate() {
            self.trail.enter_index(at);
            keys.push(self.key_in_patch(item, merge_key)?);
            self.trail.leave();
        }
        Ok(keys)
    }

    fn key_in_patch(&self, item: &'a Value, merge_key: Option<&str>) -> Result<Scalar<'a>, PatchError> {
        key_of(&Draft::Value(item), merge_key).ok_or_else(|| match merge_key {
            Some(name) if item.get(name).is_some() => {
                self.trail.invalid(format!("the merge key `{name}` is no scalar"))
            }
            Some(name) => self.trail.invalid(format!("the item needs its merge key, `{name}`")),
            None => self.trail.invalid("expected a scalar"),
        })
    }

    #[cold]
    fn live_item_lacks(&self, merge_key: Option<&str>) -> PatchError {
        let name = merge_key.unwrap_or_default();
        self.trail.invalid(format!("an item of this list has no scalar for its merge key, `{name}`"))
    }
}

/// Marks the deleted items. Also gives the keys that Go's shifting leaves in the freed slots at the end of the list.
fn delete<'a>(keys: &[Option<Scalar<'a>>], deletions: &[Scalar<'a>]) -> (Vec<bool>, Vec<Option<Scalar<'a>>>) {
    let (mut is_deleted, mut leftovers) = (vec![false; keys.len()], Vec::new());
    let mut positions: HashMap<_, Vec<usize>> = deletions.iter().map(|key| (key, Vec::new())).collect();
    for (at, key) in keys.iter().enumerate() {
        key.as_ref().and_then(|key| positions.get_mut(key)).into_iter().for_each(|found| found.push(at));
    }
    let mut end = keys.len();
    for at in deletions.iter().filter_map(|key| positions.remove(key)).flatten() {
        leftovers.push(keys[end - 1].clone());
        is_deleted[at] = true;
        end = is_deleted[..end].iter().rposition(|is_deleted| !is_deleted).map_or(0, |last| last + 1);
    }
    leftovers.reverse();
    (is_deleted, leftovers)
}
