//! Comparing with Go on seeded inputs.

use anyhow::Result;

use crate::shell::{built_like_the_tests, execute, go};

const SUITES: [&str; 5] = ["objects", "quantities", "helpers", "manifests", "patches"];
/// These take long to build, so they run only when named, and `cargo test` replays their answers.
const NAMED_SUITES: [&str; 1] = ["rollouts"];

pub fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        [suite, options @ ..] if SUITES.contains(suite) || NAMED_SUITES.contains(suite) => run_suite(suite, options),
        options => {
            let for_all: Vec<_> = options.iter().copied().filter(|&option| option == "--pin").collect();
            SUITES.iter().try_for_each(|&suite| run_suite(suite, if suite == "objects" { options } else { &for_all }))
        }
    }
}

fn run_suite(suite: &str, options: &[&str]) -> Result<()> {
    go()?;
    execute(built_like_the_tests(suite)?.args(options))
}
