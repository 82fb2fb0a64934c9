//! A file of manifests that is edited in place.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{EditError, source};
use crate::objects::yaml::{Document, Documents, Whole};
use crate::objects::{Error, json};
use crate::syntax::json::without_bom;

/// A file of YAML or JSON documents. Whatever is not edited stays byte for byte.
///
/// ```
/// use k8s_types::patch::edit::{Bundle, Editor};
/// use k8s_types::AnyObject;
///
/// let mut bundle = Bundle::new("# shop\n---\napiVersion: v1\nkind: Service\nmetadata:\n    name: web\n")?;
/// for document in bundle.objects() {
///     let mut object = Editor::<AnyObject>::from_document(&document)?;
///     object.metadata_mut().unwrap().labels.set("team", "shop");
///     bundle.set(&document, &object)?;
/// }
/// assert!(bundle.to_vec()?.ends_with(b"    name: web\n    labels:\n        team: shop\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Bundle {
    text: String,
    /// The byte order mark, which also says whether the file is UTF-16.
    mark: Vec<u8>,
    documents: Vec<Document>,
    /// By the position of the document, and then of the edited part in it.
    edits: BTreeMap<usize, BTreeMap<usize, (Document, Vec<u8>)>>,
}

impl Bundle {
    /// Reads the file as [`Documents`] does.
    ///
    /// # Errors
    /// For the first bad document, and for text that is not valid Unicode, which could not be written back.
    pub fn new(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        let file = file.as_ref();
        let documents = Documents::new(file).collect::<Result<Vec<_>, _>>()?;
        documents.iter().try_for_each(Document::check_encoding)?;
        let (mark, rest) = match file {
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => file.split_at(2),
            _ => file.split_at(file.len() - without_bom(file).len()),
        };
        let text = match (mark, rest.as_chunks()) {
            ([0xFF, 0xFE], (units, [])) => {
                String::from_utf16(&Vec::from_iter(units.iter().map(|it| u16::from_le_bytes(*it)))).ok()
            }
            ([0xFE, 0xFF], (units, [])) => {
                String::from_utf16(&Vec::from_iter(units.iter().map(|it| u16::from_be_bytes(*it)))).ok()
            }
            ([_, _], _) => None,
            _ => String::from_utf8(rest.into()).ok(),
        };
        let unreadable = || Error::syntax("a comment is not valid UTF-8; save the file as UTF-8", 0).without_position();
        Ok(Self { text: text.ok_or_else(unreadable)?, mark: mark.into(), documents, edits: BTreeMap::new() })
    }

    /// The documents, as they were read.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The documents as they were read, with the items of each list in the list's place.
    pub fn objects(&self) -> Vec<Document> {
        let (mut objects, mut open) = (Vec::new(), Vec::from_iter(self.documents.iter().rev().cloned()));
        while let Some(document) = open.pop() {
            match document.items() {
                Some(items) => open.extend(items.into_iter().rev()),
                None => objects.push(document),
            }
        }
        objects
    }

    /// Gives one of the documents, or a part of one, a new value: an [`Editor`](super::Editor) or a JSON value.
    /// A plain struct would also bring in its zero fields.
    pub fn set<T: Serialize + ?Sized>(&mut self, document: &Document, value: &T) -> Result<(), EditError> {
        let start = document.whole.source.span.start;
        let at = self.documents.partition_point(|own| own.whole.source.span.start < start);
        self.documents
            .get(at)
            .filter(|own| Arc::ptr_eq(&own.whole, &document.whole))
            .ok_or(EditError::StrayDocument)?;
        self.edits.entry(at).or_default().insert(document.range.start, (document.clone(), json::to_vec(value)?));
        Ok(())
    }

    /// The edited file, in the encoding that it had. Each edited document has been read back and compared.
    pub fn to_vec(&self) -> Result<Vec<u8>, EditError> {
        let (mut text, mut copied) = (String::with_capacity(self.text.len()), 0);
        for edited in self.edited_documents() {
            let (whole, edited) = edited?;
            text.push_str(&self.text[copied..whole.source.span.start]);
            text.push_str(&edited);
            copied = whole.source.span.end;
        }
        text.push_str(&self.text[copied..]);
        let mut file = self.mark.clone();
        match self.mark[..] {
            [0xFF, 0xFE] => file.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            [0xFE, 0xFF] => file.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => file.extend(text.into_bytes()),
        }
        Ok(file)
    }

    /// How many aliases the edits write out or remove. An edit never reaches another place through an anchor.
    ///
    /// ```
    /// let mut bundle = k8s_types::patch::edit::Bundle::new("a: &one 1\nb: *one\n")?;
    /// bundle.set(&bundle.documents()[0].clone(), &serde_json::json!({"a": 2, "b": 1}))?;
    /// assert_eq!(bundle.lost_aliases()?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lost_aliases(&self) -> Result<usize, EditError> {
        let mut lost = 0;
        if !self.text.contains('*') {
            return Ok(lost);
        }
        for edited in self.edited_documents() {
            let (whole, edited) = edited?;
            let before = source::alias_count(whole.source.as_written(), whole);
            lost += before.saturating_sub(source::alias_count(&edited, whole));
        }
        Ok(lost)
    }

    fn edited_documents(&self) -> impl Iterator<Item = Result<(&Whole, String), EditError>> {
        self.edits.iter().map(|(at, edits)| {
            let (whole, edits) = (&self.documents[*at].whole, edits.values().map(|(part, json)| (part, &json[..])));
            Ok((&**whole, source::rewrite(whole, &Vec::from_iter(edits))?))
        })
    }
}

impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bundle({} documents, {} bytes)", self.documents.len(), self.text.len())
    }
}
