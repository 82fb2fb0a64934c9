//! Prints each public item that was written by hand, one to a line. Usage: `surface RUSTDOC_JSON`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Deserialize)]
struct Crate {
    index: HashMap<u32, Item>,
}

#[derive(Deserialize)]
struct Item {
    span: Option<Span>,
}

#[derive(Deserialize)]
struct Span {
    filename: PathBuf,
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: surface RUSTDOC_JSON")?;
    let Crate { index } = serde_json::from_slice(&std::fs::read(&path)?)?;
    let is_generated = |id: u32| {
        let span = index.get(&id).and_then(|item| item.span.as_ref());
        span.is_some_and(|span| span.filename.parent().is_some_and(|folder| folder.ends_with("out")))
    };
    let api = public_api::Builder::from_rustdoc_json(&path).omit_blanket_impls(true).build()?;
    let mut printed = std::collections::HashSet::new();
    for item in api.items().filter(|item| !is_generated(item.id().0)) {
        // Auto traits have no place in the source, so they go by their type.
        let has_place = index.get(&item.id().0).is_some_and(|item| item.span.is_some());
        let line = item.to_string();
        let is_noise = line.contains("Freeze for") || line.contains("UnsafeUnpin for");
        // A generated impl also lists its trait's provided methods, which have their place in the trait.
        let is_own = has_place && line.starts_with("impl");
        if (is_own || item.parent_id().is_none_or(|parent| !is_generated(parent.0))) && !is_noise {
            printed.insert(line.clone()).then(|| println!("{line}"));
        }
    }
    Ok(())
}
