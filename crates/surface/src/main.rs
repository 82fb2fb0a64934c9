//! Compares the public API with the listings in `api/`. Run it in the workspace's root.

mod facts;
mod features;
mod impls;
mod listing;
mod paths;
mod signature;

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use features::Features;
use listing::Listing;
use paths::Api;
use rustdoc_types::{Crate, FORMAT_VERSION};

const USAGE: &str = "usage: surface --check|--write RUSTDOC_FOLDER PACKAGE..., each package after those that it uses";

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, folder, packages @ ..] = &arguments[..] else { bail!(USAGE) };
    ensure!(["--check", "--write"].contains(&mode.as_str()) && !packages.is_empty(), USAGE);

    let (mut dependencies, mut is_current) = (HashMap::new(), true);
    for package in packages {
        let path = format!("api/{package}.txt");
        let listed = Listing::parse(&if Path::new(&path).exists() { read(&path)? } else { String::new() });
        let json = format!("{folder}/{}.json", package.replace('-', "_"));
        let another_rust = || format!("{json} is not in format {FORMAT_VERSION}; use the Rust that .ci/tools names");
        let krate: Crate = serde_json::from_str(&read(&json)?).with_context(another_rust)?;
        ensure!(krate.format_version == FORMAT_VERSION, another_rust());

        let features = Features::read(package)?;
        let api = Api::new(&krate, &features, &listed, &dependencies)?;
        let actual = facts::list(&api)?;
        dependencies.extend(api.names_by_definition());

        let is_intact = report(&path, "gone or changed, which breaks users", '-', listed.beyond(&actual));
        if mode == "--write" {
            std::fs::write(&path, actual.to_string()).with_context(|| format!("cannot write {path}"))?;
        } else {
            is_current &= is_intact & report(&path, "added; run `.ci/api --write`", '+', actual.beyond(&listed));
        }
    }
    Ok(if is_current { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read(path: &str) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))
}

/// Returns whether there was nothing to report.
fn report(path: &str, what: &str, sign: char, facts: Vec<String>) -> bool {
    if !facts.is_empty() {
        println!("{path}: {} {what}:", facts.len());
        facts.iter().for_each(|fact| println!("{sign} {fact}"));
    }
    facts.is_empty()
}
