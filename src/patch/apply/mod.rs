//! Server-side apply: a request that claims only what you set.
//!
//! # Paths
//!
//! [`ApplyConfiguration::claim`] and [`ManagedFields::owners`](super::managed_fields::ManagedFields::owners) take
//! paths made of JSON names.
//!
//! | Step | Picks |
//! |---|---|
//! | `spec.replicas` | a field or a map's key |
//! | `labels["app.kubernetes.io/name"]` | the same, written as a JSON string |
//! | `containers[0]` | an item by position |
//! | `ports[port=53,protocol=UDP]` | the one item with these values; quote those that hold `=`, `,`, `"` or a bracket |
//! | `finalizers[=example.com/keep]` | the item that is this value |

pub(super) mod path;

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

pub use self::path::{FieldPathError, FieldPathProblem};
use self::path::{GivenPath, find_item};
use super::body::{Patch, PatchType};
use super::structured::{Schema, View, zero};
use crate::codecs::json::Style;
use crate::objects::{Error, json};
use crate::syntax::{Location, Step};

/// Metadata that the server only compares.
const PRECONDITIONS: [&str; 2] = ["resourceVersion", "uid"];
const SERVER_OWNED: [&str; 6] =
    ["generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink", "managedFields"];
const IDENTITY: [&str; 2] = ["name", "namespace"];

/// The body of a server-side apply. `Debug` shows only its kind.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::patch::apply::ApplyConfiguration;
/// use serde_json::json;
///
/// let mut pod = Pod::default();
/// pod.metadata.name = "web".into();
/// pod.metadata.resource_version = "41".into();
/// pod.spec.priority = Some(0);
///
/// let patch = ApplyConfiguration::new(&pod)?.claim("spec.hostNetwork")?.into_patch();
/// assert_eq!(
///     *patch.as_value(),
///     json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "resourceVersion": "41"},
///            "spec": {"priority": 0, "hostNetwork": false}})
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ApplyConfiguration {
    body: Value,
    /// The object with its zeros, where `claim` looks values up. Its lists line up with those of `body`.
    source: Value,
    is_status: bool,
}

impl ApplyConfiguration {
    /// Claims what is set in an object, less its status and the metadata that the server owns.
    ///
    /// In this crate's types, a plain field at zero is left out unless it [was written](crate::new), and a `Some` is
    /// kept, whatever it holds. Any other type claims what it serializes, except `None`.
    ///
    /// A `resourceVersion` or a `uid` is sent too, so the apply fails if the object has changed or been replaced since.
    ///
    /// # Errors
    /// If the object cannot be encoded, or has no `apiVersion` or `kind`.
    pub fn new<T: Serialize + ?Sized>(object: &T) -> Result<Self, Error> {
        Self::from_json(&json::append(object, Style::Apply, Vec::new())?, &json::to_vec(object)?, false)
    }

    /// Claims what is set in an object's status, for the `status` subresource.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn status<T: Serialize + ?Sized>(object: &T) -> Result<Self, Error> {
        Self::from_json(&json::append(object, Style::Apply, Vec::new())?, &json::to_vec(object)?, true)
    }

    /// A manifest exactly as it is written, which is how kubectl sends one: with its zeros, its `null`s and its status.
    /// Only the metadata that a server owns is left out, and that includes an exported `resourceVersion` and `uid`.
    ///
    /// ```
    /// use k8s_types::patch::apply::ApplyConfiguration;
    /// use serde_json::json;
    ///
    /// let manifest = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"uid": "1"}, "spec": {"ports": null}});
    /// let configuration = ApplyConfiguration::from_manifest(manifest)?;
    /// assert_eq!(configuration.as_value()["metadata"], json!({}));
    /// assert_eq!(configuration.as_value()["spec"], json!({"ports": null}));
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it has no `apiVersion` or `kind`.
    pub fn from_manifest(mut manifest: Value) -> Result<Self, Error> {
        check_type(&manifest)?;
        if let Some(metadata) = manifest.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.retain(|key, _| is_metadata_in_scope(key, false) && !is_precondition(key));
        }
        Ok(Self::extracted(manifest, false))
    }

    fn from_json(sparse: &[u8], full: &[u8], is_status: bool) -> Result<Self, Error> {
        let mut body: Value = json::from_slice(sparse)?;
        check_type(&body)?;
        if let Some(members) = body.as_object_mut() {
            members.retain(|key, _| is_in_scope(key, is_status));
        }
        if let Some(metadata) = body.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata
                .retain(|key, value| is_metadata_in_scope(key, is_status) && !(is_precondition(key) && *value == ""));
        }
        let schema = Schema::of_object(&body);
        tidy(&mut body, schema);
        Ok(Self { body, source: json::from_slice(full)?, is_status })
    }

    pub(super) fn extracted(body: Value, is_status: bool) -> Self {
        Self { source: body.clone(), body, is_status }
    }

    /// Also claims the field at a [path](self#paths), although it is zero.
    ///
    /// # Errors
    /// For a field that the type does not have, an item or a map key that the object does not have, and a path to or
    /// through a `None`.
    pub fn claim(self, path: &str) -> Result<Self, FieldPathError> {
        self.claim_with(path, None)
    }

    /// Claims the field at a [path](self#paths) with this value, and adds the objects that lead to it.
    ///
    /// It is for fields that your own type does not write. Only the names of built-in kinds and of metadata can be
    /// checked.
    ///
    /// ```
    /// use k8s_types::DynamicObject;
    /// use k8s_types::patch::apply::ApplyConfiguration;
    ///
    /// let gadget = DynamicObject::new("example.com/v1", "Gadget");
    /// let configuration = ApplyConfiguration::new(&gadget)?.claim_as("spec.paused", false)?;
    /// assert_eq!(configuration.as_value()["spec"]["paused"], false);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn claim_as(self, path: &str, value: impl Into<Value>) -> Result<Self, FieldPathError> {
        self.claim_with(path, Some(value.into()))
    }

    fn claim_with(mut self, path: &str, given: Option<Value>) -> Result<Self, FieldPathError> {
        let path = GivenPath::parse(path)?;
        self.check_scope(&path)?;
        let mut schema = Schema::of_object(&self.body);
        let (mut target, mut source) = (&mut self.body, Some(&self.source));
        for (at, step) in path.steps().iter().enumerate() {
            let fail = |problem| path.error(at, problem);
            match step {
                Step::Key(key) => {
                    let key = &**key;
                    source = source.and_then(|source| source.get(key));
                    if target.is_null() && !matches!(schema.0, View::Scalar(_)) {
                        *target = Value::Object(Map::new());
                    }
                    let members = target.as_object_mut().ok_or_else(|| fail(FieldPathProblem::UnknownField))?;
                    if !members.contains_key(key) {
                        let is_last = at + 1 == path.steps().len();
                        let value = match missing_member(schema, key, source) {
                            Ok(Value::Null) if !is_last && given.is_none() => Err(FieldPathProblem::Unset),
                            Err(FieldPathProblem::Unset) if given.is_some() => Ok(Value::Null),
                            other => other,
                        };
                        members.insert(key.into(), value.map_err(fail)?);
                    }
                    (target, schema) = (&mut members[key], schema.member(key));
                }
                item => {
                    let items = target.as_array_mut().ok_or_else(|| fail(FieldPathProblem::NotAList))?;
                    let index = find_item(item, items, schema.item()).map_err(fail)?;
                    source = source.and_then(|source| source.get(index));
                    (target, schema) = (&mut items[index], schema.item());
                }
            }
        }
        if let Some(value) = given {
            *target = value;
        } else if path.member(0) == Some("metadata") && path.member(1).is_some_and(is_precondition) && *target == "" {
            // The server would skip the check that the caller asked for.
            return Err(path.error(1, FieldPathProblem::Unset));
        }
        Ok(self)
    }

    fn check_scope(&self, path: &GivenPath<'_>) -> Result<(), FieldPathError> {
        match (path.member(0), path.member(1)) {
            (Some(key), _) if !is_in_scope(key, self.is_status) => Err(path.error(0, FieldPathProblem::OutOfScope)),
            (Some("metadata"), Some(key)) if !is_metadata_in_scope(key, self.is_status) => {
                Err(path.error(1, FieldPathProblem::OutOfScope))
            }
            _ => Ok(()),
        }
    }

    /// Whether it is for the `status` subresource.
    pub fn is_status(&self) -> bool {
        self.is_status
    }

    /// The body as it stands.
    pub fn as_value(&self) -> &Value {
        &self.body
    }

    /// The patch to send, of type [`PatchType::Apply`].
    pub fn into_patch(self) -> Patch {
        Patch::new(PatchType::Apply, self.body)
    }
}

impl Serialize for ApplyConfiguration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.body.serialize(serializer)
    }
}

impl fmt::Debug for ApplyConfiguration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.body["kind"].as_str().unwrap_or("");
        f.debug_struct("ApplyConfiguration").field("kind", &kind).finish_non_exhaustive()
    }
}

fn check_type(body: &Value) -> Result<(), Error> {
    match ["kind", "apiVersion"].into_iter().find(|field| body[field].as_str().is_none_or(str::is_empty)) {
        Some(field) => Err(Error::MissingKind { field, location: Location::default() }),
        None => Ok(()),
    }
}

fn is_in_scope(key: &str, is_status: bool) -> bool {
    ["apiVersion", "kind", "metadata"].contains(&key) || (key == "status") == is_status
}

fn is_precondition(key: &str) -> bool {
    PRECONDITIONS.contains(&key)
}

fn is_metadata_in_scope(key: &str, is_status: bool) -> bool {
    if is_status { IDENTITY.contains(&key) || is_precondition(key) } else { !SERVER_OWNED.contains(&key) }
}

/// What to claim for a member that was left out. `source` is its value in the object.
fn missing_member(parent: Schema<'_>, key: &str, source: Option<&Value>) -> Result<Value, FieldPathProblem> {
    match (source, parent.field_info(key)) {
        (Some(Value::Object(_)), _) => Ok(Value::Object(Map::new())),
        (None | Some(Value::Null), Some(field)) => zero(field).ok_or(FieldPathProblem::Unset),
        (Some(value), _) => Ok(value.clone()),
        (None, None) if parent.lacks_member(key) => Err(FieldPathProblem::UnknownField),
        (None, None) => Err(FieldPathProblem::Unset),
    }
}

/// Drops the `null`s of built-in fields, and puts back the list keys that are zero: the server refuses an item without
/// its key. In a custom resource `null` may be a value.
fn tidy(value: &mut Value, schema: Schema<'_>) {
    match value {
        _ if matches!(schema.0, View::Raw | View::Unknown) => {}
        Value::Object(members) => {
            // In a map of a built-in kind, `null` is a value that the caller put there.
            members.retain(|_, member| !member.is_null() || matches!(schema.0, View::Map(_)));
            members.iter_mut().for_each(|(key, member)| tidy(member, schema.member(key)));
        }
        Value::Array(items) => {
            let is_keyed = schema.merges_items();
            let keys = schema.list_keys().filter_map(|key| schema.item().field_info(key));
            let keys = keys.filter(|field| is_keyed && field.rules.default_json.is_none());
            let zeros: Vec<_> = keys.filter_map(|field| Some((field.json_name, zero(field)?))).collect();
            for item in items {
                tidy(item, schema.item());
                let Some(members) = item.as_object_mut() else { continue };
                for (key, zero) in &zeros {
                    members.entry(*key).or_insert_with(|| zero.clone());
                }
            }
        }
        _ => {}
    }
}
