//! Holds defaults, neat, drift, validation and the fields' sentences to a real API server.

mod bench;
mod defaults;
mod drift;
mod edits;
mod neat;
mod sentences;
#[cfg(feature = "default")]
mod validate;
mod vectors;

use std::path::PathBuf;

use anyhow::{Result, bail};
use k8s_types_oracle::Server;

const USAGE: &str = "usage: cargo xtask oracle defaults|neat|drift|validate|sentences|edits|bench [--count N] [--seed N] \
    [--write-vectors] [--manifests DIR]... [--answers FILE]";

pub struct Options {
    /// How many cases, if not the suite's usual number.
    count: Option<usize>,
    seed: u64,
    write_vectors: bool,
    /// Folders of real manifests, for `validate` and `edits`.
    manifests: Vec<PathBuf>,
    /// Where `validate` keeps the server's answers. If the file is there, no server is asked.
    answers: Option<PathBuf>,
}

impl Options {
    /// The YAML files under `manifests`, in a fixed order.
    fn real_files(&self) -> Result<Vec<(PathBuf, String)>> {
        let (mut open, mut files) = (self.manifests.clone(), Vec::new());
        while let Some(path) = open.pop() {
            if path.is_dir() {
                path.read_dir()?.try_for_each(|entry| entry.map(|entry| open.push(entry.path())))?;
            } else if path.extension().is_some_and(|it| it == "yaml" || it == "yml") {
                files.extend(std::fs::read_to_string(&path).ok().map(|text| (path, text)));
            }
        }
        files.sort();
        Ok(files)
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let suite = arguments.next().unwrap_or_default();
    let mut options = Options { count: None, seed: 1, write_vectors: false, manifests: Vec::new(), answers: None };
    while let Some(flag) = arguments.next() {
        match &*flag {
            "--count" => options.count = Some(arguments.next().unwrap_or_default().parse()?),
            "--seed" => options.seed = arguments.next().unwrap_or_default().parse()?,
            "--write-vectors" => options.write_vectors = true,
            "--manifests" => options.manifests.extend(arguments.next().map(Into::into)),
            "--answers" => options.answers = arguments.next().map(Into::into),
            _ => bail!("{USAGE}"),
        }
    }
    let suite = match &*suite {
        "defaults" => defaults::run,
        "neat" => neat::run,
        "drift" => drift::run,
        "sentences" => sentences::run,
        "edits" => return edits::run(&options),
        "bench" => bench::run,
        #[cfg(feature = "default")]
        "validate" => return validate::run(&options),
        _ => bail!("{USAGE}"),
    };
    let server = Server::start()?;
    println!("kube-apiserver {}", server.client.version()?);
    suite(&server.client, &options)
}
