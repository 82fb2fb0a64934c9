//! A custom resource, or any other kind that is not compiled in.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::de::{self, DeserializeSeed};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::codecs::json::writer::Writer;
use crate::codecs::json::{NOT_AN_OBJECT, type_meta};
use crate::codecs::serde_impls::emit;
use crate::codecs::serde_impls::fill::Context;
use crate::codecs::serde_impls::transcode::RawText;
use crate::messages::{meta::v1::ObjectMeta, traits::HasMetadata};
use crate::objects::{Error, json};
use crate::schema::DecodeOptions;
use crate::syntax::{Location, Node, text::offset_in};
use crate::values::{RawJson, Str};

/// An object with no Rust type. It keeps its JSON as it came, and has typed metadata.
///
/// ```
/// use k8s_types::{DynamicObject, HasMetadata, json};
///
/// let mut gadget: DynamicObject =
///     json::from_str(r#"{"apiVersion":"example.com/v1","kind":"Gadget","spec":{"size":9007199254740993}}"#)?;
/// let spec: serde_json::Value = gadget.get("spec")?.unwrap();
/// assert_eq!(spec["size"], 9007199254740993_u64);
///
/// gadget.metadata_mut().name = "g1".into();
/// gadget.set("status", &serde_json::json!({"ready": true}))?;
/// assert!(json::to_string(&gadget)?.ends_with(r#""status":{"ready":true},"metadata":{"name":"g1"}}"#));
/// # Ok::<(), k8s_types::Error>(())
/// ```
#[derive(Clone)]
pub struct DynamicObject {
    /// A valid JSON object.
    json: RawJson,
    api_version: Str,
    kind: Str,
    metadata: ObjectMeta,
    /// `metadata` may differ from its member in `json`.
    metadata_was_lent: bool,
}

impl DynamicObject {
    /// An object that has only its apiVersion and kind.
    pub fn new(api_version: &str, kind: &str) -> Self {
        let text = serde_json::json!({"apiVersion": api_version, "kind": kind}).to_string();
        let (api_version, kind, metadata) = (api_version.into(), kind.into(), ObjectMeta::default());
        Self { json: RawJson::new(text.into_bytes()), api_version, kind, metadata, metadata_was_lent: false }
    }

    fn from_json(text: Cow<'_, [u8]>, options: &DecodeOptions) -> Result<Self, Error> {
        if !text.starts_with(b"{") {
            return Err(Error::InvalidValue { message: NOT_AN_OBJECT.into(), location: Location::default() });
        }
        let (api_version, kind) = type_meta(&text);
        for (field, value) in [("kind", &kind), ("apiVersion", &api_version)] {
            if value.is_empty() {
                return Err(Error::MissingKind { field, location: Location::default() });
            }
        }
        let (api_version, kind) = (api_version.into(), kind.into());
        let metadata: Option<ObjectMeta> = member(&text, "metadata", &options.strict(false))?;
        let json = match &metadata {
            Some(metadata) if options.skips_parts() => with_member(&text, "metadata", Some(&json::to_vec(metadata)?)),
            _ => RawJson::new(text),
        };
        Ok(Self { json, api_version, kind, metadata: metadata.unwrap_or_default(), metadata_was_lent: false })
    }

    /// The group and version, such as `example.com/v1`.
    pub fn api_version(&self) -> &str {
        &self.api_version
    }

    /// The name of the kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Decodes one top-level field, such as `spec`.
    pub fn get<T: de::DeserializeOwned>(&self, field: &str) -> Result<Option<T>, Error> {
        member(&self.current()?.0, field, &DecodeOptions::new())
    }

    /// Sets one top-level field, and leaves the text of the others as it is.
    pub fn set<T: Serialize + ?Sized>(&mut self, field: &str, value: &T) -> Result<(), Error> {
        self.edit(field, Some(&json::to_vec(value)?))
    }

    /// Removes one top-level field.
    ///
    /// # Errors
    /// For `apiVersion` and `kind`, which an object cannot do without.
    pub fn remove(&mut self, field: &str) -> Result<(), Error> {
        self.edit(field, None)
    }

    /// Decodes the whole object as your own type.
    pub fn decode<T: de::DeserializeOwned>(&self) -> Result<T, Error> {
        json::from_slice(&self.current()?.0)
    }

    /// A list's metadata is no `ObjectMeta`, so its `continue` only looks unknown.
    pub(super) fn is_list(&self) -> bool {
        self.kind.ends_with("List") && Node::of(&self.json.0).first("items").is_some()
    }

    fn edit(&mut self, field: &str, value: Option<&[u8]>) -> Result<(), Error> {
        if ["metadata", "kind", "apiVersion"].contains(&field) {
            let text = with_member(&self.current()?.0, field, value).0.into_vec();
            *self = Self::from_json(text.into(), &DecodeOptions::new())?;
        } else {
            self.json = with_member(&self.json.0, field, value);
        }
        Ok(())
    }

    /// The JSON, with the metadata written anew only if it was changed.
    fn current(&self) -> Result<Cow<'_, RawJson>, Error> {
        let stored =
            || member::<ObjectMeta>(&self.json.0, "metadata", &DecodeOptions::new()).map(Option::unwrap_or_default);
        if !self.metadata_was_lent || stored()? == self.metadata {
            return Ok(Cow::Borrowed(&self.json));
        }
        Ok(Cow::Owned(with_member(&self.json.0, "metadata", Some(&json::to_vec(&self.metadata)?))))
    }

    /// Everything but the metadata, as a tree, so that key order does not count.
    fn content(&self) -> Result<serde_json::Value, RawJson> {
        let rest = with_member(&self.json.0, "metadata", None);
        json::from_slice(&rest.0).ok().ok_or(rest)
    }
}

fn member<T: de::DeserializeOwned>(object: &[u8], key: &str, options: &DecodeOptions) -> Result<Option<T>, Error> {
    let Some(Node { text, .. }) = Node::of(object).get(key) else { return Ok(None) };
    json::from_slice_with(text, options).map(Some).map_err(|error| error.within(key, offset_in(object, text)))
}

/// Replaces, adds or removes one member.
fn with_member(object: &[u8], key: &str, mut value: Option<&[u8]>) -> RawJson {
    let mut writer = Writer::default();
    writer.literal("{");
    let mut write = |key: &str, value: Option<&[u8]>| {
        if let Some(value) = value {
            writer.key(key);
            writer.verbatim(value);
        }
    };
    for member in Node::of(object).members() {
        write(&member.key, if member.key == key { value.take() } else { Some(member.value.text) });
    }
    write(key, value);
    writer.close(b'}');
    RawJson::new(writer.into_text())
}

impl HasMetadata for DynamicObject {
    fn metadata(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn metadata_mut(&mut self) -> &mut ObjectMeta {
        self.metadata_was_lent = true;
        &mut self.metadata
    }
}

impl PartialEq for DynamicObject {
    fn eq(&self, other: &Self) -> bool {
        (&self.api_version, &self.kind, &self.metadata) == (&other.api_version, &other.kind, &other.metadata)
            && (self.json == other.json || self.content() == other.content())
    }
}

impl Eq for DynamicObject {}

impl Hash for DynamicObject {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.api_version, &self.kind, &self.metadata).hash(state);
    }
}

/// Shows no content: a Secret is a dynamic object in a build without the feature `core`.
impl fmt::Debug for DynamicObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicObject")
            .field("api_version", &self.api_version)
            .field("kind", &self.kind)
            .field("namespace", &self.metadata.namespace)
            .field("name", &self.metadata.name)
            .finish_non_exhaustive()
    }
}

impl Serialize for DynamicObject {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        emit::valid_json(&self.current().map_err(serde::ser::Error::custom)?.0, serializer)
    }
}

impl<'de> Deserialize<'de> for DynamicObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut context = Context::current::<D::Error>();
        let text = RawText(context.depth()).deserialize(deserializer)?;
        let (options, is_verbatim) = (context.options(), matches!(text, Cow::Borrowed(_)));
        if !options.skips_parts() {
            context.charge_raw(text.len() + size_of::<Self>())?;
        }
        let object = Self::from_json(text, &options).map_err(|error| json::explain::pass_on(error, is_verbatim))?;
        // What is skipped does not count, and only now is its size known.
        if options.skips_parts() {
            context.charge_raw(object.json.0.len() + size_of::<Self>())?;
        }
        Ok(object)
    }
}
