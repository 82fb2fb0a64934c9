//! Editing a document through its type, so that only what was edited changes.

#[cfg(feature = "yaml")]
mod bundle;
mod compare;
mod merge;
mod moves;
mod pairing;
#[cfg(feature = "yaml")]
mod source;

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::Value;

#[cfg(feature = "yaml")]
pub use self::bundle::Bundle;
use self::compare::{Leniency, difference};
use self::merge::{Detail, Merger, Operations, Versions};
use super::body::{Patch, PatchType};
use super::encoding::encode;
use super::error::prefix;
use super::structured::Schema;
use crate::codecs::json::{Style, type_meta};
use crate::messages::runtime::RawExtension;
use crate::objects::{Error, json};
use crate::schema::DecodeOptions;
use crate::syntax::{Tree, json::locate, json::without_bom};

/// A JSON or YAML document with its decoded object, to which it dereferences.
///
/// Edit the object, then ask for the document or for a JSON patch. Whatever was not edited stays as it was given:
/// unknown fields, explicit zeros, and the spelling of numbers and quantities. Serializing an editor writes the edited
/// document, and `Debug` shows nothing of it.
///
/// ```
/// use k8s_types::api::core::v1::Service;
/// use k8s_types::patch::edit::Editor;
/// use serde_json::json;
///
/// let text = br#"{"spec": {"publishNotReadyAddresses": false, "ports": [{"port": 80}]}}"#;
/// let mut service = Editor::<Service>::from_slice(text)?;
/// service.spec.ports[0].port = 8080;
///
/// assert_eq!(service.to_json()?, br#"{"spec": {"publishNotReadyAddresses": false, "ports": [{"port": 8080}]}}"#);
/// assert_eq!(*service.to_patch()?.as_value(), json!([{"op": "replace", "path": "/spec/ports/0/port", "value": 8080}]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Editor<T> {
    object: T,
    original: Vec<u8>,
    /// The object's encoding before any edit.
    before: Vec<u8>,
    options: DecodeOptions,
    #[cfg(feature = "yaml")]
    document: Option<crate::objects::yaml::Document>,
}

/// Why an edit could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The edited document would not decode to the edited object.
    #[error("{}the edit would be lost, because the type does not read back what it writes", prefix(path))]
    #[non_exhaustive]
    Lost {
        /// The first field that would differ.
        path: String,
    },
    /// The YAML is written in a way that the edit cannot be worked into. To write it anew, give the editor to
    /// `yaml::to_string`.
    #[error("{}the edit cannot be made without rewriting the whole document", prefix(path))]
    #[non_exhaustive]
    Unwritable {
        /// The first field that would be wrong, if the text would be YAML at all.
        path: String,
    },
    /// A [`Bundle`] was given a document that is not one of its own, or one that lies inside another edited one.
    #[error("the document is not from this bundle, or overlaps one that was edited")]
    StrayDocument,
    /// The edited object could not be encoded, or the edited document decoded.
    #[error(transparent)]
    Codec(#[from] Error),
}

impl<T: Serialize + DeserializeOwned + 'static> Editor<T> {
    /// Decodes JSON text.
    ///
    /// # Errors
    /// Those of [`json::from_slice`].
    pub fn from_slice(input: &[u8]) -> Result<Self, Error> {
        Self::read(input, DecodeOptions::new())
    }

    fn read(input: &[u8], options: DecodeOptions) -> Result<Self, Error> {
        let object = json::from_slice_with(input, &options)?;
        Ok(Self {
            before: encode(&object, Style::Go)?,
            object,
            original: input.to_vec(),
            options,
            #[cfg(feature = "yaml")]
            document: None,
        })
    }

    /// Decodes a JSON value.
    ///
    /// # Errors
    /// Those of [`json::from_slice`].
    pub fn from_value(value: &Value) -> Result<Self, Error> {
        // Unlike Go's writer, serde_json's keeps `1.0` a float.
        Self::from_slice(value.to_string().as_bytes()).map_err(Error::without_position)
    }

    /// Decodes one document of a YAML stream. The stream's options to skip fields do not apply.
    ///
    /// # Errors
    /// Those of [`Document::decode`](crate::yaml::Document::decode).
    #[cfg(feature = "yaml")]
    pub fn from_document(document: &crate::objects::yaml::Document) -> Result<Self, Error> {
        // This one is for strict mode, and for errors with lines in the YAML.
        document.decode::<T>()?;
        let options = DecodeOptions { takes_whole_floats: true, ..DecodeOptions::new() };
        Ok(Self {
            document: Some(document.clone()),
            ..Self::read(document.as_json(), options).map_err(Error::without_position)?
        })
    }

    /// The edited document as JSON. Text that was not edited keeps its order and indentation.
    pub fn to_json(&self) -> Result<Vec<u8>, EditError> {
        Ok(self.merge()?.0)
    }

    /// The edited document as a JSON value.
    pub fn to_value(&self) -> Result<Value, EditError> {
        Ok(json::from_slice(&self.to_json()?)?)
    }

    /// The edited document as YAML.
    ///
    /// If it was read from YAML, this is [`Self::to_source`], which keeps comments, key order and quoting. JSON comes
    /// out as [`yaml::to_string`](crate::yaml::to_string) writes it, and so does one item of a list.
    #[cfg(feature = "yaml")]
    pub fn to_yaml(&self) -> Result<String, EditError> {
        match &self.document {
            Some(document) if document.is_whole_yaml() => self.to_source(),
            _ => Ok(crate::objects::yaml::to_string(&self.to_raw()?)?),
        }
    }

    /// The document as it was written, with only the lines of the edits changed.
    ///
    /// For an item of a list, that is the text of the whole list. To write several documents or items, use a [`Bundle`].
    ///
    /// ```
    /// use k8s_types::{api::core::v1::ConfigMap, patch::edit::Editor, yaml};
    ///
    /// let text = "data:\n  mode: 'slow'  # for now\n";
    /// let mut map = Editor::<ConfigMap>::from_document(&yaml::Documents::new(text.as_bytes()).next().unwrap()?)?;
    /// map.data.set("mode", "fast");
    /// map.data.set("debug", "on");
    /// assert_eq!(map.to_source()?, "data:\n  mode: 'fast'  # for now\n  debug: \"on\"\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Also if the document had text that is not valid Unicode, which could not be written back.
    #[cfg(feature = "yaml")]
    pub fn to_source(&self) -> Result<String, EditError> {
        let edited = self.to_json()?;
        match &self.document {
            Some(document) => source::rewrite(&document.whole, &[(document, &edited)]),
            None => Ok(crate::syntax::text::lossy(&edited).into()),
        }
    }

    /// The JSON patch that turns the original document into the edited one. It is `[]` if nothing was edited.
    pub fn to_patch(&self) -> Result<Patch, EditError> {
        Ok(Patch::new(PatchType::Json, self.merge()?.1.into_value()?))
    }

    /// Whether the edited document differs from the original.
    pub fn is_changed(&self) -> Result<bool, EditError> {
        Ok(!self.merge()?.1.is_empty())
    }

    fn to_raw(&self) -> Result<RawExtension, EditError> {
        Ok(RawExtension::from_bytes(without_bom(&self.to_json()?)))
    }

    fn merge(&self) -> Result<(Vec<u8>, Operations), EditError> {
        let after = encode(&self.object, Style::Go)?;
        if after == self.before {
            return Ok((self.original.clone(), Operations::default()));
        }
        let reread = |text: &[u8]| encode(&json::from_slice_with::<T>(text, &self.options)?, Style::Go);
        merge(&self.original, [&self.before, &after, &encode(&self.object, Style::Set)?], &reread)
    }
}

impl<T> Editor<T> {
    /// The JSON of the document as it was given.
    pub fn original_json(&self) -> &[u8] {
        &self.original
    }

    /// The edited object.
    pub fn into_inner(self) -> T {
        self.object
    }
}

/// Decodes a document as the editor's type and encodes it again.
type Reread<'a> = &'a dyn Fn(&[u8]) -> Result<Vec<u8>, Error>;

fn merge(document: &[u8], encodings: [&[u8]; 3], reread: Reread<'_>) -> Result<(Vec<u8>, Operations), EditError> {
    let body = without_bom(document).trim_ascii_start();
    let tree = parse(body)?;
    let original = tree.root();
    let (head, tail) = (&document[..document.len() - body.len()], &body[original.text.len()..]);
    let (api_version, kind) = type_meta(encodings[1]);
    let [before, after, sparse] = encodings.map(|text| parse(text).map_err(Error::without_position));
    let (before, after, sparse) = (before?, after?, sparse?);
    let schema = Schema::of_kind(&api_version, &kind);
    let versions = Versions { before: Some(before.root()), after: after.root(), sparse: Some(sparse.root()), schema };

    // Only the type knows what it can do without, so each result is checked by decoding it.
    let attempt = |detail, leniency| {
        let mut merger = Merger::new(detail);
        let text = [head, &merger.value(original, versions), tail].concat();
        let decoded = reread(&text).map_err(Error::without_position)?;
        match difference(versions.after, parse(&decoded)?.root(), leniency) {
            None => Ok((text, merger.operations)),
            Some(path) => Err(EditError::Lost { path: path.to_string() }),
        }
    };
    attempt(Detail::OnlyEdited, Leniency::None).or_else(|_| attempt(Detail::Whole, Leniency::NullsAndOrder))
}

fn parse(text: &[u8]) -> Result<Tree<'_>, Error> {
    Tree::parse(text, DecodeOptions::new().max_depth).map_err(|fault| locate::place(fault, text).into())
}

impl<T> Deref for Editor<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> DerefMut for Editor<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.object
    }
}

impl<T: Serialize + DeserializeOwned + 'static> Serialize for Editor<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_raw().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<T> fmt::Debug for Editor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Editor<{}>({} bytes)", std::any::type_name::<T>(), self.original.len())
    }
}
