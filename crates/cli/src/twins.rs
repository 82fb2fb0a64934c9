//! The objects that others are compared with: the live ones of `drift`, and those of `validate --old`.

use std::collections::HashMap;
use std::path::Path;

use k8s_types::{AnyObject, EncodeOptions};
use serde_json::Value;

use crate::input;
use crate::objects::{File, Identity, Object};
use crate::report::Report;

#[derive(Default)]
pub struct Twins {
    pub all: Vec<(Object, Value)>,
    /// The positions by group, kind and name, and then by namespace.
    index: HashMap<String, HashMap<String, Vec<usize>>>,
}

impl Twins {
    pub fn new(all: Vec<(Object, Value)>) -> Self {
        let mut index: HashMap<String, HashMap<String, Vec<usize>>> = HashMap::new();
        for (at, (Object { identity, .. }, _)) in all.iter().enumerate() {
            let namesakes = index.entry(identity.group_kind_and_name().join("/")).or_default();
            namesakes.entry(identity.namespace.clone()).or_default().push(at);
        }
        Self { all, index }
    }

    /// Its position. One without a namespace may be of a kind that has none, whatever the wanted one says.
    pub fn find(&self, wanted: &Identity) -> Result<Option<usize>, &'static str> {
        let Some(namesakes) = self.index.get(&wanted.group_kind_and_name().join("/")) else { return Ok(None) };
        let found = match namesakes.get(&wanted.namespace) {
            Some(same) => Some(same),
            None if !wanted.namespace.is_empty() => namesakes.get(""),
            None if namesakes.len() > 1 => return Err("several namespaces have an object of this name; give it one"),
            None => namesakes.values().next(),
        };
        match found.map_or(&[][..], Vec::as_slice) {
            [_, _, ..] => Err("the object to compare it with is there more than once"),
            found => Ok(found.first().copied()),
        }
    }
}

/// The objects that decode. Protobuf cannot tell a zero from no value, so it gives none.
pub fn read(path: &Path, report: &mut Report) -> Vec<(Object, Value)> {
    let read_file = |path: &Path, report: &mut Report| {
        let file = File::new(input::name(path), File::bytes(path, report)?, &EncodeOptions::new().tidy(true), report);
        file.fits_as_trees(report).then_some(file)
    };
    let files = File::all(path, report, read_file);
    // The value is as it is written, since a zero that is sent is claimed.
    let with_value = |object: Object| {
        let value = object.document.decode::<AnyObject>().and_then(|_| object.document.decode());
        let value = report.check(&object.file, value)?;
        Some((object, value))
    };
    files.iter().flat_map(File::objects).filter_map(with_value).collect()
}
