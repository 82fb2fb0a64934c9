//! Whole objects against Go. Usage: `objects [--write-vectors] [--shared DIR]`.

mod fillings;
mod fixtures;
mod subject;

use std::path::PathBuf;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let (mut write_vectors, mut shared) = (false, None);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--write-vectors" => write_vectors = true,
            "--shared" => shared = arguments.next().map(PathBuf::from),
            other => bail!("unknown argument {other}"),
        }
    }
    let outcome = fillings::run(write_vectors);
    match shared {
        Some(folder) => fixtures::run(&folder.join("fixtures")).and(fixtures::corpus(&folder.join("corpus")))?,
        None => println!("upstream fixtures and corpus: NOT RUN, since no --shared folder was given"),
    }
    outcome
}
