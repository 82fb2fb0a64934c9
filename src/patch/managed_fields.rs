//! Reading `metadata.managedFields`: who owns a field, and what one manager has applied.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::apply::path::{GivenPath, find_item};
use super::apply::{ApplyConfiguration, FieldPathError, FieldPathProblem};
use super::structured::{FieldSet, Id, Schema, Structural, View, invalid};
use crate::messages::meta::v1::ManagedFieldsEntry;
use crate::objects::{Error, json};
use crate::schema::DecodeOptions;
use crate::syntax::{Node, Tree, path::FieldPath, path::Step, path::join};
use crate::values::{Str, Time};

/// The owners of an object's fields. It holds a copy of the object, which `Debug` does not show.
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::json;
/// use k8s_types::patch::managed_fields::ManagedFields;
///
/// let map: ConfigMap = json::from_str(
///     r#"{"data": {"mode": "fast", "size": "3"},
///         "metadata": {"name": "app", "managedFields": [
///           {"manager": "tuner", "operation": "Apply", "fieldsV1": {"f:data": {"f:mode": {}}}}]}}"#,
/// )?;
/// let managed = ManagedFields::new(&map)?;
/// assert_eq!(managed.owners("data.mode")?[0].name, "tuner");
/// assert!(managed.owners("data.size")?.is_empty());
/// assert_eq!(managed.extract("tuner").as_value()["data"], serde_json::json!({"mode": "fast"}));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ManagedFields {
    object: Value,
    managers: Vec<Manager>,
    /// The fields of each manager.
    sets: Vec<FieldSet>,
    /// What they show of a kind that is not built in.
    inferred: Option<Structural>,
}

/// One entry of `managedFields`, less its fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Manager {
    /// The name that it gave as its field manager.
    pub name: Str,
    /// `Apply` or `Update`.
    pub operation: Str,
    /// Such as `status` or `scale`; empty for the object itself.
    pub subresource: Str,
    /// The version in which its fields are named. They are not converted to the object's.
    pub api_version: Str,
    /// When it last changed a field.
    pub time: Option<Time>,
}

/// A place in the object, with the parts of the sets that reach it.
struct Cursor<'a> {
    value: Option<&'a Value>,
    schema: Schema<'a>,
    /// Each with the position of its manager.
    sets: Vec<(usize, &'a FieldSet)>,
}

impl<'a> Cursor<'a> {
    fn member(&self, key: &str) -> Self {
        Self {
            value: self.value.and_then(|value| value.get(key)),
            schema: self.schema.member(key),
            sets: self.sets.iter().filter_map(|(at, set)| Some((*at, set.field(key)?))).collect(),
        }
    }

    fn item(&self, index: usize, item: &'a Value) -> Self {
        let ids = [self.schema.id_of(item), Schema::default().id_of(item), Id::index(index)];
        let sets = self.sets.iter().filter_map(|(at, set)| Some((*at, ids.iter().find_map(|id| set.get(id))?)));
        Self { value: Some(item), schema: self.schema.item(), sets: sets.collect() }
    }

    fn step(&self, step: &Step<'_>) -> Result<Self, FieldPathProblem> {
        match step {
            Step::Key(key) => {
                let next = self.member(key);
                let is_typo = self.schema.lacks_member(key) && next.value.is_none() && next.sets.is_empty();
                if is_typo { Err(FieldPathProblem::UnknownField) } else { Ok(next) }
            }
            item => {
                let items = match self.value {
                    Some(Value::Array(items)) => items.as_slice(),
                    None | Some(Value::Null) if !self.schema.lacks_items() => &[],
                    _ => return Err(FieldPathProblem::NotAList),
                };
                find_item(item, items, self.schema.item()).map(|index| self.item(index, &items[index]))
            }
        }
    }

    /// FieldsV1 writes an atomic value like an empty one. Without a schema, it is atomic if nobody owns a part of it.
    fn is_atomic(&self) -> bool {
        let is_whole = !self.schema.merges_members() && !self.schema.merges_items();
        self.sets.iter().all(|(_, set)| set.is_leaf()) && (is_whole || matches!(self.schema.0, View::Unknown))
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        self.sets.iter().filter(|(_, set)| set.is_member).map(|(at, _)| *at)
    }

    /// The part of the value that one manager owns.
    fn extract(&self, manager: usize, is_item: bool) -> Option<Value> {
        let (value, (_, set)) = (self.value?, self.sets.iter().find(|(at, _)| *at == manager)?);
        match value {
            Value::Null => None,
            _ if set.is_leaf() => {
                let has_parts = value.as_object().is_some_and(|members| !members.is_empty())
                    || value.as_array().is_some_and(|items| !items.is_empty());
                (set.is_member && (is_item || !has_parts || self.is_atomic())).then(|| value.clone())
            }
            Value::Object(members) => {
                let owned = members.keys().filter(|key| set.field(key).is_some());
                let owned = Map::from_iter(
                    owned.filter_map(|key| Some((key.clone(), self.member(key).extract(manager, false)?))),
                );
                (!owned.is_empty() || members.is_empty()).then(|| owned.into())
            }
            Value::Array(items) => {
                let owned =
                    items.iter().enumerate().filter_map(|(at, item)| self.item(at, item).extract(manager, true));
                let owned: Vec<_> = owned.collect();
                (!owned.is_empty() || items.is_empty()).then(|| owned.into())
            }
            _ => Some(value.clone()),
        }
    }
}

impl ManagedFields {
    /// Reads the `managedFields` of an object of any type. An object without them has no owners.
    ///
    /// # Errors
    /// If the object cannot be encoded, or an entry is malformed or nested over 128 levels deep in the object.
    pub fn new<T: Serialize + ?Sized>(object: &T) -> Result<Self, Error> {
        Self::from_json(&json::to_vec(object)?)
    }

    fn from_json(text: &[u8]) -> Result<Self, Error> {
        let mut object: Value = json::from_slice(text).map_err(|error| locate(error, ""))?;
        let entries = object.pointer_mut("/metadata/managedFields").map(Value::take).unwrap_or_default();
        let (managers, sets) = read_entries_of(&entries)?;
        let inferred = Schema::of_object(&object).message().is_none().then(|| infer(managers.iter().zip(&sets)));
        Ok(Self { object, managers, sets, inferred })
    }

    fn root(&self) -> Cursor<'_> {
        let schema = self.inferred.as_ref().map_or_else(|| Schema::of_object(&self.object), Structural::view);
        Cursor { value: Some(&self.object), schema, sets: self.sets.iter().enumerate().collect() }
    }

    /// Every entry, in the object's order.
    pub fn managers(&self) -> &[Manager] {
        &self.managers
    }

    /// The managers that own the field at a [path](super::apply#paths), or an atomic value that holds it.
    ///
    /// Owning a list's item or an object that is not atomic says nothing about the fields in it, or the reverse.
    ///
    /// # Errors
    /// For a field that a built-in kind does not have, and for an item that the object does not have.
    pub fn owners(&self, path: &str) -> Result<Vec<&Manager>, FieldPathError> {
        let path = GivenPath::parse(path)?;
        let (mut cursor, mut owners) = (self.root(), Vec::new());
        for (at, step) in path.steps().iter().enumerate() {
            if cursor.is_atomic() {
                owners.extend(cursor.members());
            }
            cursor = cursor.step(step).map_err(|problem| path.error(at, problem))?;
        }
        owners.extend(cursor.members());
        Ok(owners.into_iter().map(|at| &self.managers[at]).collect())
    }

    /// The fields that a manager owns through server-side apply, with their current values.
    ///
    /// The kind, name and namespace are always there, and are all there is if the manager has applied nothing. What
    /// it owns through updates is left out, as client-go does. So is a claimed zero that the object omits.
    pub fn extract(&self, manager: &str) -> ApplyConfiguration {
        self.extract_subresource(manager, "")
    }

    /// [`Self::extract`] for what was applied to a subresource that has the object's shape, such as `status`.
    pub fn extract_subresource(&self, manager: &str, subresource: &str) -> ApplyConfiguration {
        let is_wanted = |it: &Manager| it.is_apply_of(manager, subresource);
        let mut body = match self.managers.iter().position(is_wanted).and_then(|at| self.root().extract(at, false)) {
            Some(Value::Object(members)) => members,
            _ => Map::new(),
        };
        let copy = |from: &Value, keys: [&str; 2], to: &mut Map<String, Value>| {
            to.extend(keys.into_iter().filter_map(|key| Some((key.into(), from.get(key)?.clone()))));
        };
        copy(&self.object, ["apiVersion", "kind"], &mut body);
        if let Value::Object(metadata) = body.entry("metadata").or_insert_with(|| Map::new().into()) {
            copy(&self.object["metadata"], ["name", "namespace"], metadata);
        }
        ApplyConfiguration::extracted(body.into(), subresource == "status")
    }
}

impl fmt::Debug for ManagedFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ManagedFields").field("managers", &self.managers).finish_non_exhaustive()
    }
}

impl Manager {
    pub(crate) fn is_apply_of(&self, manager: &str, subresource: &str) -> bool {
        self.name == manager && self.operation == "Apply" && self.subresource == subresource
    }
}

/// The schema of a custom resource, as far as its owners show it.
pub(crate) fn infer<'a>(owners: impl Iterator<Item = (&'a Manager, &'a FieldSet)>) -> Structural {
    Structural::of_owners(&Vec::from_iter(owners.map(|(manager, set)| (set, manager.operation == "Apply"))))
}

pub(crate) fn read_entries_of(list: &Value) -> Result<(Vec<Manager>, Vec<FieldSet>), Error> {
    read_entries(Tree::of_checked(&json::to_vec(list)?, DecodeOptions::new().max_depth)?.root())
}

/// Each manager with its fields, from the JSON of `metadata.managedFields`.
pub(crate) fn read_entries(list: Node<'_>) -> Result<(Vec<Manager>, Vec<FieldSet>), Error> {
    let entries: Option<Vec<ManagedFieldsEntry>> =
        json::from_slice(list.text).map_err(|error| locate(error, "metadata.managedFields"))?;
    let (mut managers, mut sets) = (Vec::new(), Vec::new());
    for (index, (entry, node)) in entries.into_iter().flatten().zip(list.items()).enumerate() {
        let at = |field: &'static str| FieldPath {
            steps: vec![
                Step::Key("metadata".into()),
                Step::Key("managedFields".into()),
                Step::Index(index),
                Step::Key(field.into()),
            ],
        };
        if !["", "FieldsV1"].contains(&entry.fields_type.as_str()) {
            return Err(invalid(&at("fieldsType"), "expected `FieldsV1`"));
        }
        let mut set = match entry.fields_v1.as_ref().and(node.get("fieldsV1")) {
            Some(fields) => FieldSet::read(fields, &mut at("fieldsV1"))?,
            None => FieldSet::default(),
        };
        // `{}` at the top is the empty set, not the whole object.
        set.is_member = false;
        sets.push(set);
        let ManagedFieldsEntry { manager: name, operation, subresource, api_version, time, .. } = entry;
        managers.push(Manager { name, operation, subresource, api_version, time });
    }
    Ok((managers, sets))
}

/// The text is not the caller's, so only a path means anything. FieldsV1 has values in its keys.
fn locate(error: Error, outer: &str) -> Error {
    error.relocate(|place| {
        let end = place.path.find(".fieldsV1[").map_or(place.path.len(), |at| at + ".fieldsV1".len());
        place.path = join(outer, &place.path[..end]);
        (place.offset, place.line_and_column) = (None, None);
    })
}
