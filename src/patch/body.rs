//! A patch, as it is sent.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::draft;
use super::error::PatchError;
use crate::codecs::{json::Style, json::writer::Writer};

/// The ways to patch an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PatchType {
    /// Strategic merge patch: built-in kinds only.
    Strategic,
    /// JSON merge patch, RFC 7386.
    Merge,
    /// JSON patch, RFC 6902.
    Json,
    /// Server-side apply.
    Apply,
}

impl PatchType {
    /// The value for `Content-Type`.
    pub const fn content_type(self) -> &'static str {
        match self {
            Self::Strategic => "application/strategic-merge-patch+json",
            Self::Merge => "application/merge-patch+json",
            Self::Json => "application/json-patch+json",
            Self::Apply => "application/apply-patch+yaml",
        }
    }
}

/// A patch that knows its type. It serializes as its body, which `Debug` hides: it may hold a Secret's data.
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::patch::{Patch, PatchType};
/// use serde_json::json;
///
/// let patch = Patch::new(PatchType::Merge, json!({"data": {"mode": "fast"}}));
/// let mut map = ConfigMap::default();
/// assert!(patch.apply_to(&mut map)?);
/// assert_eq!(map.data["mode"], "fast");
/// assert!(!patch.apply_to(&mut map)?);
/// # Ok::<(), k8s_types::patch::PatchError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Patch {
    patch_type: PatchType,
    body: Value,
    pub(super) is_strict: bool,
}

impl Patch {
    /// Wraps a patch that you wrote. It is checked when it is applied.
    pub fn new(patch_type: PatchType, body: Value) -> Self {
        Self { patch_type, body, is_strict: false }
    }

    /// Holds a JSON patch to RFC 6902 when it is applied here. A server forgives two mistakes, and so do we without
    /// this: a negative position counts from the end of its list, and `replace` adds a member that is absent.
    ///
    /// ```
    /// use k8s_types::patch::{Patch, PatchType};
    /// use serde_json::json;
    ///
    /// let operations = json!([{"op": "remove", "path": "/a/-1"}, {"op": "replace", "path": "/b", "value": 3}]);
    /// let (patch, mut document) = (Patch::new(PatchType::Json, operations), json!({"a": [1, 2]}));
    /// assert!(patch.clone().strict().apply_to_value(&mut document).is_err());
    /// patch.apply_to_value(&mut document)?;
    /// assert_eq!(document, json!({"a": [1], "b": 3}));
    /// # Ok::<(), k8s_types::patch::PatchError>(())
    /// ```
    #[must_use]
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// The type of the patch.
    pub fn patch_type(&self) -> PatchType {
        self.patch_type
    }

    /// The value for `Content-Type`.
    pub fn content_type(&self) -> &'static str {
        self.patch_type.content_type()
    }

    /// The patch itself.
    pub fn as_value(&self) -> &Value {
        &self.body
    }

    /// Takes the patch itself out.
    pub fn into_value(self) -> Value {
        self.body
    }

    /// The body of the request, as compact JSON.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut writer = Writer::new(Vec::with_capacity(256), Style::Go);
        draft::write_value(&self.body, &mut writer);
        writer.into_text()
    }

    /// Whether the patch asks for nothing, so that the request can be skipped. A precondition counts as something.
    pub fn is_empty(&self) -> bool {
        match self.patch_type {
            PatchType::Json => self.body.as_array().is_some_and(Vec::is_empty),
            _ => self.body.as_object().is_some_and(Map::is_empty),
        }
    }

    /// Makes a server answer 409 Conflict unless the object is still at this resource version.
    ///
    /// The patch sets `metadata.resourceVersion`. A JSON patch does so too, because a failed `test` is not a 409.
    /// To a server, an empty version is no precondition.
    ///
    /// ```
    /// use k8s_types::patch::{Patch, PatchType};
    /// use serde_json::json;
    ///
    /// let patch = Patch::new(PatchType::Merge, json!({})).with_resource_version("42");
    /// assert_eq!(patch.to_vec(), br#"{"metadata":{"resourceVersion":"42"}}"#);
    /// ```
    #[must_use]
    pub fn with_resource_version(mut self, resource_version: &str) -> Self {
        let is_strategic = self.patch_type == PatchType::Strategic;
        let retain = |object: &mut Value, name: &str| match object.get_mut("$retainKeys") {
            Some(Value::Array(names)) if is_strategic && !names.contains(&name.into()) => names.push(name.into()),
            _ => {}
        };
        match (self.patch_type, &mut self.body) {
            // It goes last, so that no other operation undoes it.
            (PatchType::Json, Value::Array(operations)) => {
                operations.push(json!({"op": "add", "path": "/metadata/resourceVersion", "value": resource_version}));
            }
            (PatchType::Strategic | PatchType::Merge | PatchType::Apply, body @ Value::Object(_)) => {
                retain(body, "metadata");
                let metadata = &mut body["metadata"];
                if metadata.is_object() || metadata.is_null() {
                    retain(metadata, "resourceVersion");
                    metadata["resourceVersion"] = resource_version.into();
                }
            }
            // A server refuses such a body with or without a precondition.
            _ => {}
        }
        self
    }

    pub(super) fn check_depth(&self) -> Result<(), PatchError> {
        // A JSON patch's values are two levels down, and may be as deep as a document.
        draft::check_depth(&self.body, draft::MAX_DEPTH + if self.patch_type == PatchType::Json { 2 } else { 0 })
    }
}

impl fmt::Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Patch").field("patch_type", &self.patch_type).finish_non_exhaustive()
    }
}

impl Serialize for Patch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.check_depth().map_err(serde::ser::Error::custom)?;
        self.body.serialize(serializer)
    }
}
