//! What a server drops from a custom resource, and adds to it.

use serde_json::Value;

use super::defaults;
use super::stored::{decode, go_value, items};
use crate::messages::meta::v1::ObjectMeta;
use crate::objects::{Error, json};
use crate::patch::structured::Structural;
use crate::syntax::{Limit, Location};

/// A server takes no request over 3 MiB.
const MOST_DEFAULT_BYTES: usize = 4 << 20;

/// Prunes unknown fields and fills in defaults. A `null` that the schema does not allow goes too, unless it was
/// applied: then it stays for validation to refuse.
pub(super) fn normalize(value: &mut Value, schema: &Structural, keeps_nulls: bool) -> Result<(), Error> {
    Walk { room: MOST_DEFAULT_BYTES, keeps_nulls }.value(value, schema, false)
}

/// As for a built-in kind, an owner that is named twice in the same way is stored once.
pub(super) fn drop_repeated_owners(object: &mut Value) {
    if items(&object["metadata"]["ownerReferences"]).len() > 1 {
        edit_metadata(&mut object["metadata"], |it| _ = defaults::drop_repeated_owners(it));
    }
}

struct Walk {
    room: usize,
    keeps_nulls: bool,
}

impl Walk {
    /// `is_open` holds for the items of a list that keeps unknown fields.
    fn value(&mut self, value: &mut Value, schema: &Structural, is_open: bool) -> Result<(), Error> {
        let is_open = is_open || schema.keeps_unknown;
        if value.is_null() && !schema.is_nullable && schema.default_bytes > 0 {
            *value = self.default(schema)?;
        }
        match value {
            Value::Array(items) => {
                let untyped = Structural::default();
                let inner = schema.items.as_deref().unwrap_or(&untyped);
                items.iter_mut().try_for_each(|item| self.value(item, inner, is_open))
            }
            Value::Object(members) => {
                let described = |name: &str| schema.properties.get(name).or(schema.values.as_deref());
                members.retain(|name, member| match described(name) {
                    _ if schema.view().is_standard(name) => true,
                    Some(it) => !member.is_null() || it.is_nullable || it.default_bytes > 0 || self.keeps_nulls,
                    None => is_open,
                });
                for name in &schema.defaulted {
                    if !members.contains_key(&**name) {
                        members.insert(name.to_string(), self.default(&schema.properties[&**name])?);
                    }
                }
                for (name, member) in members {
                    match described(name) {
                        _ if name == "metadata" && schema.is_resource => edit_metadata(member, |_| ()),
                        Some(inner) => self.value(member, inner, false)?,
                        None => {}
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn default(&mut self, schema: &Structural) -> Result<Value, Error> {
        let too_large =
            || Error::Limit { limit: Limit::DecodedSize, max: MOST_DEFAULT_BYTES, location: Location::default() };
        self.room = self.room.checked_sub(schema.default_bytes + size_of::<Value>()).ok_or_else(too_large)?;
        Ok(schema.view().keyword("default").clone())
    }
}

/// Metadata passes through its struct. What does not fit that stays for validation to refuse.
fn edit_metadata(value: &mut Value, edit: fn(&mut ObjectMeta)) {
    let Ok(mut metadata) = json::to_vec(value).and_then(|text| decode::<ObjectMeta>(&text)) else { return };
    edit(&mut metadata);
    if let Ok(known) = go_value(&metadata) {
        *value = known;
    }
}
