//! Writing a patched file.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use k8s_types::api::runtime::RawExtension;
use k8s_types::patch::edit::Bundle;
use k8s_types::{AnyObject, DecodeOptions, json, yaml};
use serde_json::Value;

use super::replace::replace_file;
use crate::folders::strays;
use crate::input;
use crate::objects::{File, Object};
use crate::report::{Report, counted};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    Json,
    Yaml,
}

pub struct Edited {
    pub file: File,
    /// Whether `objects` has the items of lists, and not the one document.
    pub is_bundle: bool,
    pub objects: Vec<Object>,
    /// The new JSON of some of the objects.
    pub changes: BTreeMap<usize, Vec<u8>>,
}

impl Edited {
    pub fn encode(&self, target: Target, report: &mut Report) -> Option<Vec<u8>> {
        let is_yaml = self.file.is_text && self.file.documents.iter().any(|document| !document.is_json());
        let bytes = match target {
            Target::Yaml if is_yaml => self.as_written(report),
            Target::Yaml => self.values().and_then(|values| Ok(yaml::stream_to_string(values)?.into())),
            Target::Json => self.values().and_then(|values| {
                Ok(values.iter().map(|value| Ok(json::to_string(value)? + "\n")).collect::<Outcome<String>>()?.into())
            }),
        };
        bytes.map_err(|error| report.error(&self.file.name, None, error)).ok()
    }

    pub fn replace(&self, path: &Path, report: &mut Report) {
        let bytes = if self.file.documents.iter().any(strays::is_encrypted) {
            Err("SOPS has encrypted it, and would refuse it after an edit".into())
        } else if self.file.is_text {
            self.as_written(report)
        } else {
            self.as_protobuf()
        };
        if let Err(error) =
            bytes.and_then(|bytes| if bytes == self.file.bytes { Ok(()) } else { Ok(replace_file(path, &bytes)?) })
        {
            report.error(&self.file.name, None, format_args!("{error}; the file is as it was"));
        }
    }

    fn values(&self) -> Outcome<Vec<Value>> {
        let mut values: Vec<Value> =
            self.file.documents.iter().map(yaml::Document::decode).collect::<Result<_, _>>()?;
        for (at, text) in &self.changes {
            let Object { document, position, .. } = &self.objects[*at];
            // An item's path is such as `items[2].items[0]`.
            let pointer = document.location().path().replace("items[", "/items/").replace([']', '.'], "");
            values[*position]
                .pointer_mut(&pointer)
                .into_iter()
                .try_for_each(|slot| json::from_slice(text).map(|new| *slot = new))?;
        }
        Ok(values)
    }

    fn as_written(&self, report: &mut Report) -> Outcome<Vec<u8>> {
        let mut bundle = Bundle::new(&self.file.bytes)?;
        let documents = if self.is_bundle { bundle.objects() } else { bundle.documents().to_vec() };
        for (document, text) in self.changes.iter().filter_map(|(at, text)| Some((documents.get(*at)?, text))) {
            bundle.set(document, &RawExtension::from_bytes(&text[..]))?;
        }
        if let lost @ 1.. = bundle.lost_aliases()? {
            let places = counted(lost, "place");
            report.warning(&self.file.name, None, format_args!("the edit writes out or removes an alias, in {places}"));
        }
        Ok(bundle.to_vec()?)
    }

    fn as_protobuf(&self) -> Outcome<Vec<u8>> {
        let old = input::decode_body(&self.file.bytes, false)
            .map_err(|_| "only text or one protobuf body can be edited in place")?;
        if !old.list_unknown_fields().is_empty() {
            return Err("its unknown fields would be lost".into());
        }
        let text = json::to_vec(&self.values()?[0])?;
        let new: AnyObject = json::from_slice_with(&text, &DecodeOptions::new().strict(true))
            .map_err(k8s_types::Error::without_position)?;
        Ok(if new == old { self.file.bytes.clone() } else { new.to_protobuf()? })
    }
}
