//! The objects of a file or a folder, for the commands that need them all at once. Each is kept as its JSON alone.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use k8s_types::yaml::Document;
use k8s_types::{AnyObject, EncodeOptions, Error, Location, json};
use serde_json::Value;

use crate::cores;
use crate::folders::{self, Role, strays};
use crate::input::{self, Item, body};
use crate::objects::{Identity, NOT_AN_EVENT, as_text, flattened, is_within_limit, too_large};
use crate::report::Report;

pub struct Kept {
    pub file: String,
    /// `None` unless the file is text.
    pub location: Option<Location>,
    pub identity: Identity,
    pub json: Box<[u8]>,
    /// Only for a CustomResourceDefinition, since an error in one is placed later, and for a list that is kept whole.
    pub document: Option<Document>,
}

impl Kept {
    fn new(file: &str, is_text: bool, document: Document) -> Self {
        let (location, identity) = (is_text.then(|| document.location()), Identity::of(&document));
        let json = document.as_json().into();
        let document = Some(document).filter(|it| identity.kind == "CustomResourceDefinition" || it.items().is_some());
        Self { file: file.into(), location, identity, json, document }
    }

    /// It is as it was written, since a zero that is sent is claimed.
    pub fn to_value(&self) -> Value {
        // It was read as one before it was kept.
        json::from_slice(&self.json).unwrap_or_default()
    }

    /// The object itself, or the items of a list that was kept whole.
    pub fn into_items(self) -> Vec<Self> {
        let Some(document) = &self.document else { return vec![self] };
        flattened(document).into_iter().map(|item| Self::new(&self.file, self.location.is_some(), item)).collect()
    }
}

/// What a file or a folder holds.
#[derive(Default)]
pub struct Contents {
    pub objects: Vec<Kept>,
    pub document_count: usize,
    pub has_long_list: bool,
}

/// The objects that fit their kinds, with the items of each list in its place. Protobuf cannot tell a zero from no
/// value, so it gives none.
pub fn decodable(path: &Path, report: &mut Report) -> Vec<Kept> {
    read(path, true, report).objects
}

/// The documents, whether or not they fit their kinds. Only a long list gives its items instead.
pub fn as_given(path: &Path, report: &mut Report) -> Contents {
    read(path, false, report)
}

/// For a command that needs every object as a tree at once. `None` after any error.
pub fn as_trees(paths: &[PathBuf], report: &mut Report) -> Option<(Vec<Kept>, Vec<Value>)> {
    let objects = Vec::from_iter(paths.iter().flat_map(|path| decodable(path, report)));
    if !is_within_limit(objects.iter().map(|object| &*object.json), input::bytes_read()) {
        report.error(&input::name(paths.first()?), None, too_large(input::bytes_read()));
    }
    let values = (report.error_count() == 0).then(|| objects.iter().map(Kept::to_value).collect())?;
    Some((objects, values))
}

fn read(path: &Path, checks_types: bool, report: &mut Report) -> Contents {
    let is_folder = folders::is_folder(path);
    let read_file = |path: &Path, report: &mut Report| {
        Reader { checks_types, is_folder, file: input::name(path), len: Arc::default() }.file(path, report)
    };
    if !is_folder {
        return read_file(path, report);
    }
    let mut inputs = folders::find(&[path.into()], &[], report);
    inputs.retain(|input| input.role == Role::Found);
    let read_at = |at: usize| {
        let mut found = Report::holding();
        (read_file(&inputs[at].path, &mut found), found)
    };
    let mut all = Contents::default();
    cores::in_order("files", inputs.len(), read_at, |(contents, found)| {
        all.objects.extend(contents.objects);
        all.document_count += contents.document_count;
        report.absorb(found);
        ControlFlow::Continue(())
    });
    all
}

struct Reader {
    checks_types: bool,
    is_folder: bool,
    file: String,
    /// How much of the file has been read, which sets the limit on an object's tree.
    len: Arc<AtomicUsize>,
}

struct Counted(Box<dyn Read>, Arc<AtomicUsize>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|len| _ = self.1.fetch_add(*len, Relaxed))
    }
}

/// The objects of one document or part, and what is wrong with the others.
type Objects = (Vec<Kept>, Report);

impl Reader {
    fn file(&self, path: &Path, report: &mut Report) -> Contents {
        let (mut contents, mut has_manifest) = (Contents::default(), !self.is_folder);
        let Some(reader) = report.check(&self.file, input::reader(path).map_err(Error::from)) else { return contents };
        // What is wrong with the objects counts only if the file turns out to be a manifest.
        let mut of_objects = Report::holding();
        let mut add = |(objects, found): Objects| {
            contents.objects.extend(objects);
            of_objects.absorb(found);
            ControlFlow::Continue(())
        };
        for (part, item) in input::read(self.file.clone(), Counted(reader, self.len.clone())) {
            match report.check(&part, item) {
                Some(Item::Text(text)) if self.is_folder && strays::is_another_tools(text.head()) => continue,
                Some(Item::Text(text)) => {
                    let (is_text, is_long) = (part == self.file, text.is_long_list());
                    has_manifest |= strays::looks_like_manifest(text.head());
                    contents.has_long_list |= is_long;
                    let keep = |piece| self.objects(is_text, is_long, |report| report.check(&self.file, piece));
                    _ = add(keep(Ok(text.head().clone())));
                    cores::over_parts(&text, keep, &mut add);
                }
                Some(Item::Protobuf(bytes)) => {
                    has_manifest = true;
                    match body::List::long(&bytes) {
                        Some(list) => {
                            contents.has_long_list = true;
                            self.long_list(&bytes, &list, &part, &mut add);
                        }
                        None => {
                            _ = add(self.objects(false, false, |report| as_text(&bytes, &self.style(), &part, report)))
                        }
                    }
                }
                Some(Item::Event(..)) => report.error(&part, None, NOT_AN_EVENT),
                None => continue,
            }
            contents.document_count += 1;
        }
        if !has_manifest {
            return Contents::default();
        }
        report.absorb(of_objects);
        contents
    }

    /// That of protobuf's JSON.
    fn style(&self) -> EncodeOptions {
        EncodeOptions::new().tidy(self.checks_types || self.is_folder)
    }

    fn long_list(
        &self,
        bytes: &[u8],
        list: &body::List<'_>,
        part: &str,
        mut add: impl FnMut(Objects) -> ControlFlow<()>,
    ) {
        let mut found = Report::holding();
        body::report_on_items(bytes, false, true, part, &mut found);
        let parts = if found.error_count() == 0 { list.parts() } else { Vec::new() };
        _ = add((Vec::new(), found));
        let keep = |at: usize| {
            self.objects(false, true, |report| {
                let mut found = Report::holding();
                let document = as_text(&list.with_items(parts[at].1), &self.style(), part, &mut found);
                found.held.retain(|_| document.is_none());
                report.absorb(found);
                document
            })
        };
        cores::in_order("parts", parts.len(), keep, add);
    }

    fn objects(&self, is_text: bool, is_long: bool, read: impl FnOnce(&mut Report) -> Option<Document>) -> Objects {
        let (mut objects, mut report, len) = (Vec::new(), Report::holding(), self.len.load(Relaxed));
        let Some(whole) = read(&mut report) else { return (objects, report) };
        input::warn_of_encoding(&whole, &self.file, &mut report);
        for document in if self.checks_types || is_long { flattened(&whole) } else { vec![whole] } {
            if !is_within_limit([document.as_json()], len) {
                report.error(&self.file, None, too_large(len));
                continue;
            }
            let typed = if self.checks_types { document.decode::<AnyObject>().map(drop) } else { Ok(()) };
            if report.check(&self.file, typed.and_then(|()| document.decode::<Value>())).is_some() {
                objects.push(Kept::new(&self.file, is_text, document));
            }
        }
        (objects, report)
    }
}
