//! Holds defaults, neat, drift, validation and the fields' sentences to a real API server.

mod bench;
mod defaults;
mod drift;
mod edits;
mod neat;
mod problems;
mod requests;
mod sentences;
mod server_bench;
mod validate;
mod vectors;
mod writes;

use std::path::PathBuf;

use anyhow::{Result, bail};
use k8s_types_oracle::{Client, Server, read, real, text};
use serde_json::Value;

const USAGE: &str = "usage: cargo xtask oracle SUITE [--count N] [--seed N] [--write-vectors] [--manifests DIR]... [--answers FILE]
The suites: defaults neat writes drift validate updates definitions rules real-rules requests generate sentences edits bench server-bench";

pub struct Options {
    /// How many cases, if not the suite's usual number.
    count: Option<usize>,
    seed: u64,
    write_vectors: bool,
    /// Folders of real manifests for `validate` and `edits`, or for the other suites, of real definitions.
    manifests: Vec<PathBuf>,
    /// Where `writes` and the suites of validation keep the server's answers. If the file is there, no server is asked.
    answers: Option<PathBuf>,
}

/// What asks a server, and gives the cases with its answers.
type Ask = fn(&Client, &Options) -> Result<Vec<Value>>;

impl Options {
    fn answers(&self, ask: Ask) -> Result<Vec<Value>> {
        if let Some(file) = self.answers.as_ref().filter(|file| file.exists()) {
            return std::fs::read_to_string(file)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect();
        }
        let server = Server::start()?;
        println!("kube-apiserver {}", server.client.version()?);
        let lines = ask(&server.client, self)?;
        let text = || String::from_iter(lines.iter().map(|line| format!("{line}\n")));
        self.answers.iter().try_for_each(|file| std::fs::write(file, text()))?;
        Ok(lines)
    }

    fn real_definitions(&self) -> Result<Vec<Value>> {
        Ok(self.described_definitions()?.into_iter().map(real::without_descriptions).collect())
    }

    fn described_definitions(&self) -> Result<Vec<Value>> {
        let files = self.real_files()?;
        let is_wanted = |path: &PathBuf| !path.iter().any(|step| step == "vendor" || step == "testdata");
        Ok(real::definitions(files.iter().filter(|(path, _)| is_wanted(path)).map(|(_, text)| &**text)))
    }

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

/// For `crates/generate-test` and the benchmark of the generator, with every object that may be a sample of one.
fn write_real_definitions(options: &Options) -> Result<()> {
    std::fs::create_dir_all("target/real-crds")?;
    for definition in options.described_definitions()? {
        std::fs::write(
            format!("target/real-crds/{}.json", text(&definition["metadata"]["name"])),
            definition.to_string(),
        )?;
    }
    let objects = options.real_files()?.into_iter().filter_map(|(_, text)| read(&text).ok()).flatten();
    let samples = objects.filter(|it| it["kind"] != "CustomResourceDefinition").map(|it| format!("{it}\n"));
    Ok(std::fs::write("target/real-crds/samples.jsonl", String::from_iter(samples))?)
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
    if let Some(found) = validate::SUITES.into_iter().find(|(name, ..)| *name == suite) {
        return validate::run(found, &options);
    }
    let suite = match &*suite {
        "defaults" => defaults::run,
        "neat" => neat::run,
        "drift" => drift::run,
        "sentences" => sentences::run,
        "edits" => return edits::run(&options),
        "generate" => return write_real_definitions(&options),
        "bench" => bench::run,
        "requests" => return requests::run(&options),
        "server-bench" => return server_bench::run(&options),
        "writes" => return writes::run(&options),
        _ => bail!("{USAGE}"),
    };
    let server = Server::start()?;
    println!("kube-apiserver {}", server.client.version()?);
    suite(&server.client, &options)
}
