//! What a server drops from a custom resource and adds to it, before it checks it.

use serde_json::Value;

use super::schema::Schema;
use crate::cel::{Budget, weight};
use crate::cursor::At;
use crate::finding::Reason;

/// A default costs memory, so it counts for more than a step of work.
const COST_OF_A_BYTE: f64 = 25.0;

/// `is_open` holds for the items of a list that keeps unknown fields.
pub(super) fn unknown_fields(schema: &Schema, it: At<'_>, is_open: bool) {
    let is_open = is_open || schema.keywords["x-kubernetes-preserve-unknown-fields"] == true;
    let is_standard = |name: &str| schema.is_resource && matches!(name, "apiVersion" | "kind" | "metadata");
    for (name, _) in it.entries().filter(|(name, _)| !is_standard(name)) {
        match schema.member(name) {
            Some(inner) => unknown_fields(inner, it.member(name), false),
            None => _ = it.member(name).fails(!is_open, Reason::UnknownField, "unknown field"),
        }
    }
    it.each(|item| unknown_fields(schema.items.as_deref().unwrap_or(&Schema::default()), item, is_open));
}

/// Also drops each `null` that the schema does not allow. Returns false if the defaults are too large.
pub(super) fn set_defaults(schema: &Schema, value: &mut Value, budget: &Budget) -> bool {
    let is_unset = |schema: &Schema, value: &Value| value.is_null() && schema.keywords["nullable"] != true;
    if let Some(default) = schema.keywords.get("default").filter(|_| is_unset(schema, value)) {
        if !budget.pays(weight(default) * COST_OF_A_BYTE) {
            return false;
        }
        *value = default.clone();
    }
    match (value, &schema.items) {
        (Value::Array(items), Some(inner)) => items.iter_mut().all(|item| set_defaults(inner, item, budget)),
        (Value::Object(members), _) if budget.pays(schema.properties.len() as f64) => {
            for (name, default) in
                schema.properties.iter().filter_map(|(name, it)| Some((name, it.keywords.get("default")?)))
            {
                if !members.contains_key(name) {
                    if !budget.pays(weight(default) * COST_OF_A_BYTE) {
                        return false;
                    }
                    members.insert(name.clone(), default.clone());
                }
            }
            let is_whole = members
                .iter_mut()
                .all(|(name, value)| schema.member(name).is_none_or(|it| set_defaults(it, value, budget)));
            members.retain(|name, value| {
                !schema.member(name).is_some_and(|it| it.keywords.is_object() && is_unset(it, value))
            });
            is_whole
        }
        (other, _) => !other.is_object(),
    }
}
