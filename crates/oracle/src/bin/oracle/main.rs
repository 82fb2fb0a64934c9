//! Holds defaults, neat and drift to a real API server.

mod bench;
mod defaults;
mod drift;
mod neat;
mod vectors;

use anyhow::{Result, bail};
use k8s_types_oracle::Server;

const USAGE: &str = "usage: cargo xtask oracle defaults|neat|drift|bench [--count N] [--seed N] [--write-vectors]";

pub struct Options {
    /// How many cases, if not the suite's usual number.
    count: Option<usize>,
    seed: u64,
    write_vectors: bool,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let suite = match arguments.next().as_deref() {
        Some("defaults") => defaults::run,
        Some("neat") => neat::run,
        Some("drift") => drift::run,
        Some("bench") => bench::run,
        _ => bail!("{USAGE}"),
    };
    let mut options = Options { count: None, seed: 1, write_vectors: false };
    while let Some(flag) = arguments.next() {
        match &*flag {
            "--count" => options.count = Some(arguments.next().unwrap_or_default().parse()?),
            "--seed" => options.seed = arguments.next().unwrap_or_default().parse()?,
            "--write-vectors" => options.write_vectors = true,
            _ => bail!("{USAGE}"),
        }
    }
    let server = Server::start()?;
    println!("kube-apiserver {}", server.client.version()?);
    suite(&server.client, &options)
}
