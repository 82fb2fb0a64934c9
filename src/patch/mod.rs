#![doc = include_str!("../../docs/patches.md")]

pub mod apply;
pub mod edit;
pub mod managed_fields;
pub mod strategic;

mod carry;
mod embedded;
mod error;
mod json_patch;
mod merge;
mod partial;
mod tree;
mod typed;

use std::fmt;

pub use error::PatchError;
pub use partial::Partial;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use tree::{Change, Node, Trail};

use crate::json::writer::Writer;
use crate::visit::Style;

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
}

impl Patch {
    /// Wraps a patch that you wrote. It is checked when it is applied.
    ///
    /// **A struct's plain `Serialize`, as in `json!(role)`, is never a patch.** It has Go's `null`s and zeros for all
    /// that is unset, and in a patch those delete data. Use [`Self::merge`], [`Self::strategic`] or [`Partial`].
    pub fn new(patch_type: PatchType, body: Value) -> Self {
        Self { patch_type, body }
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
        tree::write_value(&self.body, &mut writer);
        writer.out.pop();
        writer.out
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

    /// Patches one of this crate's kinds, an [`AnyObject`](crate::AnyObject), or any other serde type, and says
    /// whether it changed.
    ///
    /// This crate's structs keep the unknown fields that they have from protobuf, also inside your own type.
    ///
    /// # Errors
    /// If the patch is malformed, its result is not a `T`, or unknown fields would be lost. The target is then as
    /// it was.
    pub fn apply_to<T: Serialize + DeserializeOwned + 'static>(&self, target: &mut T) -> Result<bool, PatchError> {
        typed::apply(self, target)
    }

    /// Patches a document as it is, adding no zero fields, and says whether it changed.
    ///
    /// # Errors
    /// If the patch is malformed. The target is then as it was.
    pub fn apply_to_value(&self, target: &mut Value) -> Result<bool, PatchError> {
        let change = Change::between(target, &self.apply_to_tree(Node::from_value(target)?)?)?;
        Ok(Change::commit(change, target))
    }

    /// [`Self::apply_to_value`] from JSON text to JSON text, which is the fastest way.
    ///
    /// Objects that the patch enters come out compact, with sorted keys. All other text is copied as it is.
    pub fn apply_to_slice(&self, target: &[u8]) -> Result<Vec<u8>, PatchError> {
        Ok(self.apply_to_tree(Node::from_text(target)?)?.to_text(target.len() + 256))
    }

    fn check_depth(&self) -> Result<(), PatchError> {
        // A JSON patch's values are two levels down, and may be as deep as a document.
        tree::check_depth(&self.body, tree::MAX_DEPTH + if self.patch_type == PatchType::Json { 2 } else { 0 })
    }

    fn apply_to_tree<'a>(&'a self, target: Node<'a>) -> Result<Node<'a>, PatchError> {
        self.check_depth()?;
        match self.patch_type {
            PatchType::Strategic => {
                strategic::apply_to_tree(strategic::kind_of(std::slice::from_ref(&target))?, target, &self.body)
            }
            PatchType::Merge => Ok(merge::apply(Some(target), &self.body)),
            PatchType::Json => json_patch::apply(target, &self.body),
            PatchType::Apply => Err(PatchError::ServerSideOnly),
        }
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

/// The smallest patch that turns `original` into `modified`. What it adds has no zero fields.
///
/// `T` is one of this crate's kinds, an [`AnyObject`](crate::AnyObject), or any other serde type. Strategic merge finds
/// its schema by the `apiVersion` and `kind` in the JSON.
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::patch::{self, PatchType};
///
/// let original = ConfigMap { data: [("mode", "slow")].into(), ..Default::default() };
/// let patch = patch::diff(PatchType::Merge, &original, &ConfigMap::default())?;
/// assert_eq!(patch.to_vec(), br#"{"data":null}"#);
/// # Ok::<(), k8s_types::patch::PatchError>(())
/// ```
///
/// # Errors
/// [`PatchError::Inexpressible`] if no patch of this type makes the change, and [`PatchError::CustomResource`] for
/// strategic merge on a kind that is not built in.
pub fn diff<T: Serialize + DeserializeOwned + 'static>(
    patch_type: PatchType,
    original: &T,
    modified: &T,
) -> Result<Patch, PatchError> {
    typed::diff(patch_type, original, modified)
}

/// [`diff`] for documents as they are. A strategic patch has the directives that Go would write.
pub fn diff_values(patch_type: PatchType, original: &Value, modified: &Value) -> Result<Patch, PatchError> {
    diff_trees(patch_type, &Node::from_value(original)?, &Node::from_value(modified)?, Trail::default())
}

/// [`diff_values`] for JSON text, which is the fastest way: text that is the same on both sides is not decoded.
pub fn diff_slices(patch_type: PatchType, original: &[u8], modified: &[u8]) -> Result<Patch, PatchError> {
    diff_trees(patch_type, &Node::from_text(original)?, &Node::from_text(modified)?, Trail::default())
}

fn diff_trees<'a>(
    patch_type: PatchType,
    old: &Node<'a>,
    new: &Node<'a>,
    trail: Trail<'a>,
) -> Result<Patch, PatchError> {
    match patch_type {
        PatchType::Strategic => {
            strategic::diff_trees(strategic::kind_of(&[old.clone(), new.clone()])?, old, new, trail)
        }
        PatchType::Merge => {
            let merge::Diff { patch, lost_null } = merge::diff(old, new, trail)?;
            lost_null.map_or(Ok(Patch::new(patch_type, patch)), Err)
        }
        PatchType::Json => Ok(Patch::new(patch_type, json_patch::diff(old, new, trail)?)),
        PatchType::Apply => Err(PatchError::ServerSideOnly),
    }
}
