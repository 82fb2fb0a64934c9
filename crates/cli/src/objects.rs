//! The objects of a file that is to be patched, what names an object, and the limits on trees.

use std::io::{Cursor, Read};
use std::path::Path;

use k8s_types::yaml::{Document, Documents};
use k8s_types::{AnyObject, EncodeOptions, Error, Location, json};
use serde_json::Value;

use crate::input::{self, Item};
use crate::lifecycle;
use crate::report::Report;

const LEAST_LIMIT: usize = 64 << 20;
/// About what a `Value` takes for an object that has members.
const OBJECT_BYTES: usize = 640;
pub const NOT_AN_EVENT: &str = "expected an object, found a watch event";

/// A whole file. Protobuf has become JSON.
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    pub documents: Vec<Document>,
    /// Whether it is text and nothing else, so that the documents' lines are the file's.
    pub is_text: bool,
}

impl File {
    pub fn bytes(path: &Path, report: &mut Report) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let outcome = input::reader(path).and_then(|mut reader| reader.read_to_end(&mut bytes));
        report.check(&input::name(path), outcome.map_err(Error::from)).map(|_| bytes)
    }

    /// It has the documents that can be read, and reports the others.
    fn new(name: String, bytes: Vec<u8>, report: &mut Report) -> Self {
        let (mut documents, mut is_text) = (Vec::new(), true);
        for (part, item) in input::read(name.clone(), Cursor::new(bytes.clone())) {
            is_text &= part == name && !matches!(item, Ok(Item::Protobuf(_) | Item::Event(..)));
            match report.check(&part, item) {
                Some(Item::Text(text)) => documents.push(text.into_document()),
                Some(Item::Protobuf(body)) => {
                    documents.extend(as_text(&body, &EncodeOptions::new(), &part, report).map(Ok))
                }
                Some(Item::Event(..)) => report.error(&part, None, NOT_AN_EVENT),
                None => {}
            }
        }
        let documents: Vec<Document> = documents.into_iter().filter_map(|it| report.check(&name, it)).collect();
        documents.iter().for_each(|document| input::warn_of_encoding(document, &name, report));
        Self { name, bytes, documents, is_text }
    }

    /// For `patch`, which needs every document, at least one, and each as a tree.
    pub fn whole(name: String, bytes: Vec<u8>, report: &mut Report) -> Option<Self> {
        let errors_before = report.error_count();
        let file = Self::new(name, bytes, report);
        if report.error_count() == errors_before && file.documents.is_empty() {
            report.error(&file.name, None, input::NO_DOCUMENT);
        }
        (file.fits_as_trees(report) && report.error_count() == errors_before).then_some(file)
    }

    /// Reports it if they do not.
    fn fits_as_trees(&self, report: &mut Report) -> bool {
        let fits = is_within_limit(self.documents.iter().map(Document::as_json), self.bytes.len());
        if !fits {
            report.error(&self.name, None, too_large(self.bytes.len()));
        }
        fits
    }

    /// With the items of each list in the list's place.
    pub fn objects(&self) -> Vec<Object> {
        let of_document =
            |(position, document)| flattened(document).into_iter().map(move |it| self.object(position, it));
        self.documents.iter().enumerate().flat_map(of_document).collect()
    }

    pub fn object(&self, position: usize, document: Document) -> Object {
        let (location, identity) = (self.is_text.then(|| document.location()), Identity::of(&document));
        Object { location, document, position, identity }
    }
}

/// A protobuf body as a document of JSON, in some style.
pub fn as_text(body: &[u8], style: &EncodeOptions, file: &str, report: &mut Report) -> Option<Document> {
    let object = report.check(file, input::decode_body(body, false))?;
    input::warn_of_unknown_numbers(&object, "", file, report);
    let text = report.check(file, json::to_vec_with(&object, style))?;
    report.check(file, Documents::new(&text[..]).next()?)
}

/// The document, or the items of a list at any depth.
pub fn flattened(document: &Document) -> Vec<Document> {
    match document.items() {
        Some(items) => items.iter().flat_map(flattened).collect(),
        None => vec![document.clone()],
    }
}

pub struct Object {
    pub document: Document,
    /// Of the document that it is, or is an item of.
    pub position: usize,
    /// `None` in protobuf.
    pub location: Option<Location>,
    pub identity: Identity,
}

/// It displays as `Deployment shop/web`.
#[derive(Clone, Default)]
pub struct Identity {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Identity {
    pub fn of(document: &Document) -> Self {
        let (type_name, metadata) = (document.type_name(), document.field("metadata"));
        let text = |key: &str| metadata.as_ref().and_then(|it| it.field(key)?.decode().ok()).unwrap_or_default();
        let (api_version, kind) = (type_name.api_version().into(), type_name.kind().into());
        Self { api_version, kind, namespace: text("namespace"), name: text("name") }
    }

    pub fn of_object(object: &AnyObject) -> Self {
        let names = object.metadata().map(|metadata| (metadata.namespace.to_string(), metadata.name.to_string()));
        let (namespace, name) = names.unwrap_or_default();
        Self { api_version: object.api_version().into(), kind: object.kind().into(), namespace, name }
    }

    pub fn group_kind_and_name(&self) -> [&str; 3] {
        [lifecycle::group(&self.api_version), &self.kind, &self.name]
    }

    /// Each part with its JSON pointer.
    pub fn parts(&mut self) -> [(&'static str, &mut String); 4] {
        let Self { api_version, kind, namespace, name } = self;
        [("/apiVersion", api_version), ("/kind", kind), ("/metadata/name", name), ("/metadata/namespace", namespace)]
    }

    /// What a patch says of its object: in its own fields, or for a JSON patch in its tests.
    pub fn of_patch(patch: &Value) -> Self {
        let mut identity = Self::default();
        for (pointer, part) in identity.parts() {
            let mut tests = patch.as_array().into_iter().flatten().take_while(|operation| operation["op"] == "test");
            let value =
                tests.find(|test| test["path"] == pointer).map(|test| &test["value"]).or(patch.pointer(pointer));
            *part = value.and_then(Value::as_str).unwrap_or_default().into();
        }
        identity
    }
}

impl std::fmt::Display for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{}", format!("{} {}{slash}{}", self.kind, self.namespace, self.name).escape_debug())
    }
}

/// Whether the JSON of an input of this length may become `Value`s. The limit is 64 times the input, and its floor is
/// shared by both inputs, the result and its text.
pub fn is_within_limit<'a>(texts: impl IntoIterator<Item = &'a [u8]>, input_len: usize) -> bool {
    texts.into_iter().map(tree_size).sum::<usize>() <= input_len.saturating_mul(64).max(LEAST_LIMIT / 4)
}

/// Whether one object may become a `Value`. A server stores none that comes near.
pub fn fits_as_tree(object: &Document) -> bool {
    object.as_json().len() <= LEAST_LIMIT / OBJECT_BYTES || tree_size(object.as_json()) <= LEAST_LIMIT
}

pub fn too_large(input_len: usize) -> String {
    format!("the decoded size is over the limit of {} bytes", input_len.saturating_mul(64).max(LEAST_LIMIT))
}

/// About what JSON text takes as a `Value`, which the library's limit does not count.
fn tree_size(json: &[u8]) -> usize {
    let cost = |pair: &[u8]| match pair {
        b"{}" => 1,
        [b'{', _] => OBJECT_BYTES,
        [b'[' | b',', _] => 64,
        _ => 1,
    };
    json.windows(2).map(cost).sum()
}

pub fn check_usage(first: &Path, second: &Path) {
    // kubectl takes a patch's text as an argument. It may hold a Secret's data, so it is not repeated as a file name.
    let is_text = |path: &Path| matches!(path.as_os_str().as_encoded_bytes(), [b'{' | b'[', ..]) && !path.exists();
    if input::is_stdin(first) && input::is_stdin(second) {
        crate::bad_usage("only one file can be standard input");
    } else if is_text(first) || is_text(second) {
        crate::bad_usage("expected the name of a file, found JSON; pass `-` and send the text to standard input");
    }
}
