//! An object as writes see it: its value, and apart from that its owners.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::objects::{Error, json};
use crate::patch::managed_fields::{self, Manager};
use crate::patch::{PatchError, draft, structured::FieldSet};
use crate::schema::DecodeOptions;
use crate::syntax::Tree;

#[derive(Clone)]
pub(super) struct Stored {
    /// It has no managedFields.
    pub(super) value: Value,
    pub(super) owners: Vec<Owner>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Owner {
    pub(super) manager: Manager,
    pub(super) fields: FieldSet,
}

impl Stored {
    /// A `Value` is copied, which is quicker than by way of text.
    pub(super) fn of<T: Serialize + 'static>(object: &T) -> Result<Self, PatchError> {
        let Some(value) = (object as &dyn Any).downcast_ref::<Value>() else {
            return Ok(Self::from_json(&json::to_vec(object)?)?);
        };
        draft::check_depth(value, draft::MAX_DEPTH)?;
        let Some(entries) = value["metadata"].get("managedFields") else {
            return Ok(Self { value: value.clone(), owners: Vec::new() });
        };
        let mut copy = copy_without(value, "metadata");
        copy["metadata"] = copy_without(&value["metadata"], "managedFields");
        Ok(Self::new(copy, managed_fields::read_entries_of(entries)?))
    }

    /// The managedFields are most of the text, and never become a `Value`.
    pub(super) fn from_json(text: &[u8]) -> Result<Self, Error> {
        // The text is not the caller's, so a position in it would mean nothing.
        let tree = Tree::of_checked(text, DecodeOptions::new().max_depth);
        let tree = tree.map_err(|fault| Error::from(fault).without_position())?;
        let Some(entries) = tree.root().first("metadata").and_then(|metadata| metadata.first("managedFields")) else {
            return Ok(Self { value: decode(text)?, owners: Vec::new() });
        };
        let start = entries.text.as_ptr().addr() - text.as_ptr().addr();
        let mut value = decode(&[&text[..start], b"0", &text[start + entries.text.len()..]].concat())?;
        take(&mut value, "metadata.managedFields");
        Ok(Self::new(value, managed_fields::read_entries(entries)?))
    }

    fn new(value: Value, (managers, sets): (Vec<Manager>, Vec<FieldSet>)) -> Self {
        let owners = managers.into_iter().zip(sets).map(|(manager, fields)| Owner { manager, fields });
        Self { value, owners: owners.collect() }
    }

    pub(super) fn into_value(mut self) -> Value {
        self.owners.sort_by(|left, right| order(&left.manager).cmp(&order(&right.manager)));
        if !self.owners.is_empty() {
            put(&mut self.value, "metadata.managedFields", self.owners.iter().map(Owner::to_value).collect());
        }
        self.value
    }

    pub(super) fn into_object<T: DeserializeOwned + 'static>(self) -> Result<T, Error> {
        let (mut value, mut same): (Value, Option<T>) = (self.into_value(), None);
        if let Some(slot) = (&mut same as &mut dyn Any).downcast_mut::<Option<Value>>() {
            *slot = Some(value.take());
        }
        same.map_or_else(|| decode(&json::to_vec(&value)?), Ok)
    }
}

fn copy_without(object: &Value, member: &str) -> Value {
    let kept = object.as_object().into_iter().flatten().filter(|(name, _)| *name != member);
    Value::Object(kept.map(|(name, value)| (name.clone(), value.clone())).collect())
}

fn order(it: &Manager) -> impl Ord {
    (&it.operation, it.time, &it.name, &it.api_version, &it.subresource)
}

impl Owner {
    fn to_value(&self) -> Value {
        let Manager { name, operation, subresource, api_version, time } = &self.manager;
        let mut entry = json!({"manager": name, "operation": operation, "apiVersion": api_version, "time": time,
            "subresource": subresource, "fieldsType": "FieldsV1"});
        entry["fieldsV1"] = self.fields.to_value();
        entry.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null() && *value != ""));
        entry
    }
}

pub(super) fn decode<T: DeserializeOwned>(text: &[u8]) -> Result<T, Error> {
    json::from_slice(text).map_err(Error::without_position)
}

/// The JSON that Go would write.
pub(super) fn go_value<T: Serialize + ?Sized>(object: &T) -> Result<Value, Error> {
    decode(&json::to_vec(object)?)
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The names in a path such as `spec.replicas`. A dot at its start means nothing.
pub(super) fn names(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('.').filter(|name| !name.is_empty())
}

/// `null` if it is not there.
pub(super) fn get<'a>(value: &'a Value, path: &str) -> &'a Value {
    names(path).fold(value, |value, name| &value[name])
}

pub(super) fn take(value: &mut Value, path: &str) -> Option<Value> {
    let mut names = names(path);
    let last = names.next_back()?;
    names.try_fold(value, |value, name| value.get_mut(name))?.as_object_mut()?.remove(last)
}

/// Adds the objects that lead there. `null` removes what is there.
pub(super) fn put(value: &mut Value, path: &str, new: Value) {
    if new.is_null() {
        take(value, path);
    } else {
        *names(path).fold(value, member) = new;
    }
}

/// Whatever is in the way becomes an object.
pub(super) fn member<'a>(value: &'a mut Value, name: &str) -> &'a mut Value {
    if !value.is_object() {
        *value = Map::new().into();
    }
    &mut value[name]
}
