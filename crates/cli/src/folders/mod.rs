//! Which files to read, and what their folders say of them.

mod kustomize;
pub mod strays;

use std::path::{Path, PathBuf};

use glob::Pattern;
use ignore::{DirEntry, WalkBuilder};
pub use kustomize::Additions;
use kustomize::{KUSTOMIZATIONS, Kustomizations};

use crate::input;
use crate::report::{Reason, Report};

const MANIFEST_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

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

pub struct Input {
    pub path: PathBuf,
    pub role: Role,
    /// What the kustomizations that have it as a resource add to it.
    pub additions: Additions,
}

pub fn is_folder(path: &Path) -> bool {
    !input::is_stdin(path) && path.is_dir()
}

pub fn find(paths: &[PathBuf], excluded: &[Pattern], report: &mut Report) -> Vec<Input> {
    let (mut files, mut kustomizations) = (Vec::new(), Kustomizations::default());
    for path in paths {
        let real = (!input::is_stdin(path)).then(|| path.canonicalize().ok()).flatten();
        real.iter().flat_map(|real| real.ancestors().skip(1)).for_each(|folder| kustomizations.read(folder));
        if is_folder(path) {
            files.extend(search(path, excluded, &mut kustomizations, report));
        } else {
            files.push((path.clone(), Role::Named));
        }
    }
    let uses = kustomizations.into_uses();
    let input = |(path, role): (PathBuf, Role)| {
        let real = if uses.is_empty() { None } else { path.canonicalize().ok() };
        let (role, additions) = real.map_or((role, Additions::default()), |real| uses.of(&real, role));
        Input { path, role, additions }
    };
    files.into_iter().map(input).collect()
}

/// It passes over hidden entries, what a `.gitignore` names, and links to folders.
fn search(
    root: &Path,
    excluded: &[Pattern],
    kustomizations: &mut Kustomizations,
    report: &mut Report,
) -> Vec<(PathBuf, Role)> {
    let (top, patterns) = (root.to_owned(), excluded.to_vec());
    let is_wanted = move |entry: &DirEntry| {
        let spellings = [entry.path(), entry.path().strip_prefix(&top).unwrap_or(&top), entry.file_name().as_ref()];
        !patterns.iter().any(|pattern| spellings.iter().any(|path| pattern.matches_path(path)))
    };
    let mut walk = WalkBuilder::new(root);
    // Only what is in the tree counts, so that every machine checks the same files.
    walk.require_git(false).git_global(false).git_exclude(false).ignore(false).parents(is_in_repository(root));
    let (mut files, mut charts, mut skipped_folder) = (Vec::new(), Vec::new(), None::<PathBuf>);
    for entry in walk.sort_by_file_name(Ord::cmp).filter_entry(is_wanted).build() {
        let Ok(entry) = entry.map_err(|error| report.refuse(Reason::UNREADABLE, &input::name(root), None, error))
        else {
            continue;
        };
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
        let is_in_chart = path.parent().is_some_and(|folder| charts.iter().any(|chart| chart == folder));
        let is_charts_own = matches!(&*name, "Chart.yaml" | "templates" | "ci" | "files") || name.contains("values");
        let is_below_skipped = skipped_folder.as_ref().is_some_and(|folder| path.starts_with(folder));
        let is_skipped = is_below_skipped || (is_in_chart && is_charts_own) || KUSTOMIZATIONS.contains(&&*name);
        let has_extension = |wanted: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        if entry.depth() == 0 || entry.file_type().is_some_and(|it| it.is_dir()) {
            kustomizations.read(path);
            charts.retain(|chart| path.starts_with(chart));
            charts.extend(path.join("Chart.yaml").exists().then(|| path.to_owned()));
            if is_skipped && !is_below_skipped {
                skipped_folder = Some(path.into());
            }
        } else if MANIFEST_EXTENSIONS.into_iter().any(has_extension) {
            // A link that leads nowhere gets its error when it is read.
            let is_special = path.metadata().is_ok_and(|target| !target.is_file());
            files.push((path.into(), if is_skipped || is_special { Role::Skipped } else { Role::Found }));
        }
    }
    if files.is_empty() && excluded.is_empty() {
        let problem = "the folder has no .yaml, .yml or .json file";
        report.refuse(Reason::NO_OBJECT, &input::name(root), None, problem);
    }
    files
}

/// Outside one, a `.gitignore` above the folder is somebody else's.
fn is_in_repository(folder: &Path) -> bool {
    let Ok(real) = folder.canonicalize() else { return false };
    !real.join(".git").exists() && real.ancestors().any(|above| above.join(".git").exists())
}
