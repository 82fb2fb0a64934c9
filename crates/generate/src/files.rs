//! Reading definitions, and writing code.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use k8s_types::yaml;
use serde_json::Value;
use walkdir::WalkDir;

use crate::{Error, HEADER};

fn failure(path: &Path, message: impl Display) -> Error {
    Error::File { place: path.display().to_string(), message: message.to_string() }
}

/// Each object comes with its file and line.
pub(crate) fn read(root: &Path, found: &mut Vec<(String, Value)>) -> Result<(), Error> {
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| failure(root, error))?;
        let path = entry.path();
        let is_manifest = path.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json");
        if !entry.file_type().is_file() || !(is_manifest || entry.depth() == 0) {
            continue;
        }
        let bytes = fs::read(path).map_err(|error| failure(path, error))?;
        for object in yaml::Documents::new(&bytes[..]).flatten_lists() {
            let object = object.map_err(|error| failure(path, error))?;
            let place = format!("{}:{}", path.display(), object.location().line().unwrap_or(1));
            found.push((place, object.decode().map_err(|error| failure(path, error))?));
        }
    }
    Ok(())
}

pub(crate) fn write(files: &BTreeMap<PathBuf, String>, folder: &Path) -> Result<(), Error> {
    // Git may have changed the ends of its lines.
    let is_ours = |path: &Path| fs::read_to_string(path).is_ok_and(|text| text.starts_with(HEADER.trim_end()));
    if let Some(path) = files.keys().map(|name| folder.join(name)).find(|it| it.exists() && !is_ours(it)) {
        return Err(failure(&path, "this file was not generated, so it is not replaced; choose another folder"));
    }
    for entry in WalkDir::new(folder).min_depth(2).max_depth(2).into_iter().flatten() {
        let (path, name) = (entry.path(), entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        // A `mod.rs` that names features is the root of another output.
        let is_other_root = || fs::read_to_string(path).is_ok_and(|text| text.contains("\n// It needs"));
        if path.extension().is_some_and(|it| it == "rs")
            && !files.contains_key(name)
            && is_ours(path)
            && !is_other_root()
        {
            fs::remove_file(path).map_err(|error| failure(path, error))?;
            // It stays if it has other files.
            _ = path.parent().map(fs::remove_dir);
        }
    }
    for (name, text) in files {
        let path = folder.join(name);
        // Cargo would build again for a file that was written again.
        if fs::read_to_string(&path).ok().as_ref() != Some(text) {
            let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text));
            written.map_err(|error| failure(&path, error))?;
        }
    }
    Ok(())
}
