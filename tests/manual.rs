//! The manual names only files and tests that exist.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { files(&path, extension) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('`').skip(1).step_by(2))
}

#[test]
fn every_difference_from_go_has_its_test() {
    let sources = ["src", "tests"].into_iter().flat_map(|folder| files(&root().join(folder), "rs"));
    let sources: String = sources.map(|path| fs::read_to_string(path).unwrap()).collect();
    let rows = include_str!("../docs/differences.md").lines().filter(|line| line.starts_with("| "));
    for row in rows.filter(|row| !row.ends_with("| Test |")) {
        let tests: Vec<_> = code_spans(row.rsplit('|').nth(1).unwrap()).collect();
        assert!(!tests.is_empty() && tests.iter().all(|name| sources.contains(&format!("fn {name}()"))), "{row}");
    }
}

#[test]
fn the_map_has_every_crate_and_folder_and_no_other() {
    let map = include_str!("../docs/architecture.md");
    let named: Vec<_> = code_spans(map).filter(|span| span.contains('/')).collect();
    for path in &named {
        assert!(root().join(path).exists(), "{path} is gone");
    }
    for parent in ["crates", "src"] {
        for entry in fs::read_dir(root().join(parent)).unwrap().map(Result::unwrap) {
            let folder = format!("{parent}/{}/", entry.file_name().display());
            assert!(!entry.path().is_dir() || named.contains(&&*folder), "{folder} is not on the map");
        }
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let pages = ["README.md", "CONTRIBUTING.md"].map(|name| root().join(name));
    for page in files(&root().join("docs"), "md").into_iter().chain(pages) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let is_file = [".md", ".svg", ".rs"].iter().any(|extension| name.ends_with(extension));
            assert!(!is_file || target.exists(), "{}: {link}", page.display());
            let has_heading = || fs::read_to_string(&target).unwrap().lines().any(|line| anchor_of(line) == anchor);
            assert!(anchor.is_empty() || has_heading(), "{}: {link}", page.display());
        }
    }
}

fn anchor_of(line: &str) -> String {
    let heading = line.strip_prefix('#').unwrap_or_default().trim_start_matches(['#', ' ']).to_lowercase();
    heading.replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}
