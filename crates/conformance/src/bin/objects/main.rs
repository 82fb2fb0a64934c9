//! Whole objects against Go. Usage: `objects [--pin] [--write-vectors] [--shared DIR]`.

mod fillings;
mod fixtures;
mod subject;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use k8s_types_conformance::PIN;

fn main() -> Result<()> {
    let (mut write_vectors, mut shared) = (false, None);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--write-vectors" => write_vectors = true,
            "--shared" => shared = Some(PathBuf::from(arguments.next().context("--shared takes a folder")?)),
            PIN => {}
            other => bail!("unknown argument {other}"),
        }
    }
    let outcome = fixtures::of_the_modules().and(fixtures::of_removed_kinds()).and(fillings::run(write_vectors));
    match shared {
        Some(folder) => fixtures::corpus(&folder.join("corpus"))?,
        None => println!("corpus: NOT RUN, since no --shared folder was given"),
    }
    outcome
}
