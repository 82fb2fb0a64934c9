//! Merging a strategic patch into an object, with the result that a server would get.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::lookup::{DELETE_FROM, PATCH, RETAIN_KEYS, SET_ORDER, Schema};
use crate::patch::{draft::Absent, draft::Draft, draft::Object, draft::Shape, draft::Trail, error::PatchError};
use crate::schema::MessageInfo;

pub(super) type Members = Map<String, Value>;

pub(in crate::patch) fn apply_to_message<'a>(
    message: &'static MessageInfo,
    live: Draft<'a>,
    patch: &'a Value,
    absent: Absent,
) -> Result<Draft<'a>, PatchError> {
    let mut merger = Merger { trail: Trail::default(), absent };
    match (live.shape(), patch) {
        (Shape::Object, Value::Object(patch)) => merger.object(live, patch, Schema::of_message(message)),
        (Shape::Object, _) => Err(merger.trail.invalid("a strategic merge patch is an object")),
        _ => Err(merger.trail.invalid("only an object can take a strategic merge patch")),
    }
}

/// The trail follows the patch.
pub(super) struct Merger<'a> {
    pub(super) trail: Trail<'a>,
    absent: Absent,
}

impl<'a> Merger<'a> {
    pub(super) fn object(
        &mut self,
        live: Draft<'a>,
        patch: &'a Members,
        schema: Schema,
    ) -> Result<Draft<'a>, PatchError> {
        if let Some(directive) = patch.get(PATCH) {
            let rest = patch.iter().filter(|(key, _)| *key != PATCH);
            return Ok(Draft::Object(match self.directive(directive)? {
                Directive::Replace => Object::from_iter(rest.map(|(key, value)| (key.into(), Draft::Value(value)))),
                Directive::Delete => Object::new(),
            }));
        }
        let mut live = live.into_members();
        self.retain_keys(&mut live, patch)?;

        let mut ordered = HashSet::new();
        for (key, order) in patch.iter().filter(|(key, _)| key.starts_with(SET_ORDER)) {
            let name = self.directed_field(key, SET_ORDER)?;
            self.ordered_list(&mut live, name, patch.get(name), (key, order), schema)?;
            ordered.insert(name);
        }
        for (key, value) in patch {
            if key != RETAIN_KEYS && !is_list_directive(key) && !ordered.contains(key.as_str()) {
                self.trail.enter_key(key);
                if let Some(merged) = self.member(live.remove(key.as_str()), key, value, schema)? {
                    live.insert(key.into(), merged);
                }
                self.trail.leave();
            }
        }
        // Go takes these in any turn, unless the list has an order directive; then it too deletes last.
        for (key, values) in patch.iter().filter(|(key, _)| key.starts_with(DELETE_FROM)) {
            let name = self.directed_field(key, DELETE_FROM)?;
            self.trail.enter_key(key);
            self.delete_scalars(live.get_mut(name), name, values, schema)?;
            self.trail.leave();
        }
        Ok(Draft::Object(live))
    }

    /// `None` removes the member.
    fn member(
        &mut self,
        live: Option<Draft<'a>>,
        key: &str,
        value: &'a Value,
        schema: Schema,
    ) -> Result<Option<Draft<'a>>, PatchError> {
        // Here a struct's JSON differs from a server's: that has empty structs, and no empty lists.
        let live = match live {
            _ if self.absent == Absent::Missing => live,
            None if schema.holds_struct(key) => Some(Draft::Object(Object::new())),
            Some(Draft::Text(b"[]")) if schema.list(key).is_some() => None,
            _ => live,
        };
        match (live, value) {
            (_, Value::Null) => Ok(None),
            (Some(live), Value::Object(patch)) if live.shape() == Shape::Object => {
                let field = schema.object(key).ok_or_else(|| self.no_rules())?;
                if field.rules.replace {
                    return Ok(Some(Draft::Value(value)));
                }
                self.object(live, patch, field.schema).map(Some)
            }
            (Some(live), Value::Array(patch)) if live.shape() == Shape::List => {
                let field = schema.list(key).ok_or_else(|| self.no_rules())?;
                if !field.rules.merge {
                    return Ok(Some(Draft::Value(value)));
                }
                self.list(live.into_items(), patch, field).map(Some)
            }
            _ => Ok(without_directives(value, true)),
        }
    }

    fn retain_keys(&mut self, live: &mut Object<'a>, patch: &'a Members) -> Result<(), PatchError> {
        let Some(names) = patch.get(RETAIN_KEYS) else { return Ok(()) };
        let names = names.as_array().filter(|names| !names.iter().any(|name| name.is_object() || name.is_array()));
        let Some(names) = names else { return Err(self.invalid_at(RETAIN_KEYS, "expected a list of field names")) };
        let names: HashSet<&str> = names.iter().filter_map(Value::as_str).collect();
        for (key, value) in patch {
            if !value.is_null() && key != RETAIN_KEYS && !is_list_directive(key) && !names.contains(key.as_str()) {
                return Err(self.invalid_at(key, "the patch sets this field, but its `$retainKeys` does not name it"));
            }
        }
        live.retain(|key, _| names.contains(&**key));
        Ok(())
    }

    pub(super) fn directive(&mut self, value: &Value) -> Result<Directive, PatchError> {
        match value.as_str() {
            Some("replace") => Ok(Directive::Replace),
            Some("delete") => Ok(Directive::Delete),
            _ => Err(self.invalid_at(PATCH, "expected `replace` or `delete`")),
        }
    }

    fn directed_field(&mut self, key: &'a str, directive: &str) -> Result<&'a str, PatchError> {
        let name = key.strip_prefix(directive).and_then(|rest| rest.strip_prefix('/'));
        name.ok_or_else(|| self.invalid_at(key, &format!("expected `{directive}/` and the name of a list")))
    }

    #[cold]
    pub(super) fn invalid_at(&mut self, key: &'a str, message: &str) -> PatchError {
        self.trail.enter_key(key);
        self.trail.invalid(message)
    }

    #[cold]
    pub(super) fn no_rules(&self) -> PatchError {
        self.trail.invalid("the schema has no object or list here, so the patch cannot merge into it")
    }
}

pub(super) enum Directive {
    Replace,
    Delete,
}

fn is_list_directive(key: &str) -> bool {
    key.starts_with(SET_ORDER) || key.starts_with(DELETE_FROM)
}

/// What is left of a value that has nothing to merge into: an object with a `$patch` goes, whatever that says.
pub(super) fn without_directives(value: &Value, drop_nulls: bool) -> Option<Draft<'_>> {
    let is_kept = |value: &Value| !(drop_nulls && value.is_null());
    match value {
        Value::Object(members) if members.get(PATCH).is_some_and(is_kept) => None,
        Value::Object(members) => {
            let mut kept = Object::new();
            for (key, member) in members.iter().filter(|(_, member)| is_kept(member)) {
                kept.extend(without_directives(member, drop_nulls).map(|member| (key.into(), member)));
            }
            Some(Draft::Object(kept))
        }
        Value::Array(items) => {
            let kept: Vec<_> = items.iter().filter_map(|item| without_directives(item, drop_nulls)).collect();
            Some(Draft::List(kept.into()))
        }
        scalar => Some(Draft::Value(scalar)),
    }
}
