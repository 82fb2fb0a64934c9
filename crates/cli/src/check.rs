//! `k8s-types check`.

use std::io;
use std::path::{Path, PathBuf};

use k8s_types::Error;

use crate::input::{self, Item};
use crate::report::Report;
use crate::{lifecycle, strict};

const MANIFEST_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, and folders to search for .yaml, .yml and .json files
    #[arg(value_name = "FILE", default_value = "-")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, report: &mut Report) {
    for path in &arguments.paths {
        if input::is_stdin(path) || !path.is_dir() {
            check_file(path, report);
        } else if check_folder(path, report) == 0 {
            report.error(&input::name(path), None, "the folder has no .yaml, .yml or .json file");
        }
    }
}

/// Returns how many files it checked. Hidden entries, such as `.git`, and links to folders are passed over.
fn check_folder(folder: &Path, report: &mut Report) -> usize {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = report.check(&input::name(folder), entries.map_err(Error::from)).unwrap_or_default();
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let mut count = 0;
    for entry in entries {
        let path = entry.path();
        let has_extension = |wanted: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        if entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
            count += check_folder(&path, report);
        } else if MANIFEST_EXTENSIONS.into_iter().any(has_extension) {
            check_file(&path, report);
            count += 1;
        }
    }
    count
}

fn check_file(path: &Path, report: &mut Report) {
    let file = input::name(path);
    let Some(items) = report.check(&file, input::open(path)) else { return };
    let mut items = items.peekable();
    if items.peek().is_none() {
        report.warning(&file, None, input::NO_DOCUMENT);
    }
    for item in items {
        match report.check(&file, item) {
            Some(Item::Text(document)) => strict::check(&document, &file, report, &|object, report| {
                let (name, location) = (object.type_name(), object.location_of("apiVersion"));
                lifecycle::warn_if_outdated(name.api_version(), name.kind(), &file, location.as_ref(), report);
            }),
            Some(body) => {
                if let Some(object) = report.check(&file, body.decode(true)) {
                    lifecycle::warn_if_outdated(object.api_version(), object.kind(), &file, None, report);
                }
            }
            None => {}
        }
    }
}
