//! Which files to check, and what their folders say of them.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use glob::Pattern;
use k8s_types::{Error, yaml};
use serde_json::Value;

use crate::input;
use crate::report::Report;

const MANIFEST_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It is on the command line, so nothing in it is skipped.
    Named,
    /// It is in a folder, and may be no manifest.
    Found,
    /// A kustomization names it as a patch.
    Patch,
    /// Its name and place say that it is no manifest.
    Skipped,
}

pub fn find(paths: &[PathBuf], excluded: &[Pattern], report: &mut Report) -> Vec<(PathBuf, Role)> {
    let mut search =
        Search { excluded, report, files: Vec::new(), seen: 0, kustomized: HashSet::new(), patches: HashSet::new() };
    for path in paths {
        let real = (!input::is_stdin(path)).then(|| path.canonicalize().ok()).flatten();
        real.iter().flat_map(|real| real.ancestors().skip(1)).for_each(|folder| search.read_kustomization(folder));
        let seen_before = search.seen;
        if input::is_stdin(path) || !path.is_dir() {
            search.files.push((path.clone(), Role::Named));
            continue;
        }
        search.folder(path, path, false);
        if search.seen == seen_before {
            search.report.error(&input::name(path), None, "the folder has no .yaml, .yml or .json file");
        }
    }
    let Search { mut files, patches, .. } = search;
    for (path, role) in files.iter_mut().filter(|(_, role)| *role != Role::Skipped && !patches.is_empty()) {
        *role = if path.canonicalize().is_ok_and(|real| patches.contains(&real)) { Role::Patch } else { *role };
    }
    files
}

struct Search<'a> {
    excluded: &'a [Pattern],
    report: &'a mut Report,
    files: Vec<(PathBuf, Role)>,
    /// Files with a manifest's extension, and whatever is excluded.
    seen: usize,
    /// The folders whose kustomization has been looked for.
    kustomized: HashSet<PathBuf>,
    patches: HashSet<PathBuf>,
}

impl Search<'_> {
    /// Hidden entries, such as `.git`, and links to folders are passed over.
    fn folder(&mut self, root: &Path, folder: &Path, is_skipped: bool) {
        let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = self.report.check(&input::name(folder), entries.map_err(Error::from)).unwrap_or_default();
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(std::fs::DirEntry::file_name);
        self.read_kustomization(folder);
        let is_chart = entries.iter().any(|entry| entry.file_name() == "Chart.yaml");
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let spellings = [&path, path.strip_prefix(root).unwrap_or(&path), Path::new(&name)];
            let is_charts_own =
                is_chart && (matches!(&*name, "Chart.yaml" | "templates" | "ci") || name.contains("values"));
            let is_skipped = is_skipped || is_charts_own || KUSTOMIZATIONS.contains(&&*name);
            let has_extension = |wanted: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
            if self.excluded.iter().any(|pattern| spellings.iter().any(|path| pattern.matches_path(path))) {
                self.seen += 1;
            } else if entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
                self.folder(root, &path, is_skipped);
            } else if MANIFEST_EXTENSIONS.into_iter().any(has_extension) {
                self.seen += 1;
                self.files.push((path, if is_skipped { Role::Skipped } else { Role::Found }));
            }
        }
    }

    /// One that cannot be read names no patch, and its patches then get errors of their own.
    fn read_kustomization(&mut self, folder: &Path) {
        let is_new = self.kustomized.insert(folder.into());
        let text = KUSTOMIZATIONS.iter().filter(|_| is_new).find_map(|name| std::fs::read(folder.join(name)).ok());
        let Some(Ok(kustomization)) = text.map(|text| yaml::from_slice::<Value>(&text)) else { return };
        let lists = ["patches", "patchesStrategicMerge", "patchesJson6902"].map(|key| kustomization[key].as_array());
        let names = lists.into_iter().flatten().flatten().filter_map(|patch| patch["path"].as_str().or(patch.as_str()));
        self.patches.extend(names.filter_map(|name| folder.join(name).canonicalize().ok()));
    }
}
