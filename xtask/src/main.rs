//! `cargo xtask`: the commands that need more than Rust.

mod bench;
mod build_times;
mod conformance;
mod generate_bench;
mod live;
mod oracle;
mod schema;
mod shell;
mod upgrade;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask schema [--check]                 write proto/ from the pinned Go modules
       cargo xtask schema --sentences FILE...       also take in rows of a key, a tab and a sentence
       cargo xtask upgrade VERSION                  move to another Kubernetes release, such as 1.38.0
       cargo xtask conformance [SUITE] [OPTIONS]    compare with Go; --pin rewrites the counts of exempt cases,
                                                    and the objects suite takes --shared DIR and --write-vectors
       cargo xtask live [FILTER]                    test against a real API server
       cargo xtask oracle SUITE [--count N] [--seed N] [--write-vectors]
                                                    ask a current API server; without SUITE, it lists them
       cargo xtask bench [--corpus DIR] [--chart FILE] [--seed N] [--mimalloc] [PART...]
                                                    measure against the peers
       cargo xtask bench-command [--corpus DIR]     measure the command: beside kubeconform, and on long lists
       cargo xtask bench-generate                   measure generated code beside kopium's
       cargo xtask build-times [ROUNDS]             time clean builds against k8s-openapi";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["schema"] => schema::run(&[], &[]),
        ["schema", "--check"] => schema::run(&["-check"], &[]),
        ["schema", "--sentences", ref files @ ..] if !files.is_empty() => schema::run(&[], files),
        ["upgrade", version] => upgrade::run(version),
        ["conformance", ref options @ ..] => conformance::run(options),
        ["live", ref options @ ..] => live::run(options),
        ["oracle", ref options @ ..] => oracle::run(options),
        ["bench", ref options @ ..] => bench::run(options),
        ["bench-command"] => bench::command(None),
        ["bench-command", "--corpus", corpus] => bench::command(Some(corpus)),
        ["bench-generate"] => generate_bench::run(),
        ["build-times"] => build_times::run(3),
        ["build-times", rounds] => build_times::run(rounds.parse::<std::num::NonZero<usize>>()?.get()),
        _ => bail!("{USAGE}"),
    }
}
