#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod built_in;
mod definition;
mod docs;
mod error;
mod files;
mod module;
mod names;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use error::Error;
use serde_json::Value;

use built_in::Catalog;
use definition::Definition;

/// Every file starts with this, which is how a later run knows its own.
const HEADER: &str = "// Written by k8s-types-generate. Edits will be lost.\n";

/// Writes the code for the definitions in these files and folders into `out`. Other objects are passed over.
///
/// # Errors
/// If a file cannot be read, and as for [`Code::new`] and [`Code::write_to`].
pub fn generate(paths: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Code, Error> {
    let mut found = Vec::new();
    paths.iter().try_for_each(|path| files::read(path.as_ref(), &mut found))?;
    let code = Code::new(found.iter().map(|(_, object)| object)).map_err(|error| match error {
        Error::Definition { index, .. } => Error::File { place: found[index].0.clone(), message: error.to_string() },
        other => other,
    })?;
    code.write_to(out).map(|()| code)
}

/// The files of Rust for some definitions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Code {
    /// The text of each, by its path below the output folder. The first to include is `mod.rs`.
    pub files: BTreeMap<PathBuf, String>,
    /// The features of `k8s-types` that it needs.
    pub features: BTreeSet<String>,
}

impl Code {
    /// The code for the CustomResourceDefinitions among `objects`. Their order does not matter.
    ///
    /// # Errors
    /// If there is none, if two differ for one kind, or if one cannot be expressed.
    pub fn new<'a>(objects: impl IntoIterator<Item = &'a Value>) -> Result<Self, Error> {
        let (mut code, catalog, mut groups) = (Self::default(), Catalog::new(), String::new());
        for (name, definitions) in by_module(objects)? {
            let (mut group, mut versions) = (module::Group::new(&catalog), String::new());
            for version in definition::versions(&definitions) {
                let (text, version_name) = (group.module(&definitions, version)?, names::module(version));
                if code.files.insert([&name, &format!("{version_name}.rs")].iter().collect(), text).is_some() {
                    return Err(
                        definitions[0].refuse("/spec/versions", "two versions of the group would be one module")
                    );
                }
                versions += &format!("\n/// The version {}.\npub mod {version_name};\n", docs::escape(version));
            }
            code.features.extend(group.features());
            code.files.insert([&name, "mod.rs"].iter().collect(), versions);
            let lints = "#[allow(dead_code, clippy::upper_case_acronyms)]";
            groups += &format!("\n/// The group {}.\n{lints}\npub mod {name};\n", docs::escape(definitions[0].group));
        }
        let features = Vec::from_iter(&code.features);
        code.files.insert("mod.rs".into(), format!("// It needs k8s-types with the features {features:?}.\n{groups}"));
        code.files.values_mut().for_each(|text| text.insert_str(0, HEADER));
        Ok(code)
    }

    /// Makes the folder if need be, and removes what an earlier run wrote there and this one does not.
    ///
    /// # Errors
    /// If that would replace a file that was not generated, in which case nothing is written, or if writing fails.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        files::write(&self.files, folder.as_ref())
    }
}

/// The definitions of each group, in the order of their kinds.
fn by_module<'a>(objects: impl IntoIterator<Item = &'a Value>) -> Result<BTreeMap<String, Vec<Definition<'a>>>, Error> {
    let mut groups: BTreeMap<String, Vec<Definition<'a>>> = BTreeMap::new();
    for (index, object) in objects.into_iter().enumerate().filter(|(_, it)| it["kind"] == "CustomResourceDefinition") {
        let new = Definition::new(index, object)?;
        let group = groups.entry(names::module(new.group)).or_default();
        if let Some(other) = group.first().filter(|other| other.group != new.group) {
            return Err(new.refuse("/spec/group", format_args!("its module would be that of {}", other.group)));
        }
        match group.binary_search_by_key(&new.kind, |it| it.kind) {
            Ok(at) if group[at].spec == new.spec => {}
            Ok(_) => return Err(new.refuse("/spec", "another definition of this kind differs from it")),
            Err(at) => group.insert(at, new),
        }
    }
    if groups.is_empty() { Err(Error::NoDefinition) } else { Ok(groups) }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// In the order of their names, whichever features serde_json has.
fn properties(schema: &Value) -> BTreeMap<&str, &Value> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, it)| (name.as_str(), it)).collect()
}
