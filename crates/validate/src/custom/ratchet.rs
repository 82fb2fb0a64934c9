//! In an update, a server lets a value stay as it is even if the schema has since ruled it out.

use k8s_types::server::Schema;
use serde_json::Value;

use crate::cursor::At;

/// The items of a list, each with the old one of the same keys. Those of other lists have no old one.
pub(super) fn items<'a>(schema: Schema<'_>, list: At<'a>) -> impl Iterator<Item = At<'a>> + use<'a> {
    let old = list.old.filter(|_| is_keyed(schema));
    let mut partners = old.map(|old| schema.partners(old, list.value)).unwrap_or_default().into_iter();
    list.items().map(move |item| item.once(partners.next().flatten()))
}

pub(super) fn is_kept(schema: Schema<'_>, it: At<'_>) -> bool {
    it.old.is_some_and(|old| is_same(schema, old, it.value))
}

fn is_keyed(schema: Schema<'_>) -> bool {
    schema.list_keys().next().is_some()
}

/// The order of a keyed list does not count, and an object with a member that has no schema is never the same.
fn is_same(schema: Schema<'_>, old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(before), Value::Object(members)) => {
            let is_kept = |(name, member): (&String, &Value)| {
                let inner = schema.field(name).or(schema.values());
                inner.zip(before.get(name)).is_some_and(|(inner, old)| is_same(inner, old, member))
            };
            before.len() == members.len() && members.iter().all(is_kept)
        }
        (Value::Array(before), Value::Array(items)) if is_keyed(schema) => {
            let mut pairs = schema.partners(old, new).into_iter().zip(items);
            before.len() == items.len() && pairs.all(|(old, new)| old.is_some_and(|it| is_same(schema.item(), it, new)))
        }
        _ => schema.is_equivalent(old, new),
    }
}
