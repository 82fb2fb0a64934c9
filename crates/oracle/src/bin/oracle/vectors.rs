//! The few answers that `cargo test` replays.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

/// Writes, shortest first, each case that has a trait that no shorter one has.
pub fn write(file: &str, cases: Vec<(Value, Vec<String>)>) -> Result<()> {
    let mut lines: Vec<_> = cases.into_iter().map(|(case, traits)| (format!("{case}\n"), traits)).collect();
    lines.sort_by(|left, right| (left.0.len(), &left.0).cmp(&(right.0.len(), &right.0)));
    let mut seen = HashSet::new();
    lines.retain(|(_, traits)| traits.iter().filter(|it| seen.insert((*it).clone())).count() > 0);
    println!("{} cases go to {file}", lines.len());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    Ok(std::fs::write(path, lines.into_iter().map(|(line, _)| line).collect::<String>())?)
}
