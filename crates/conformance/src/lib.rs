//! What the suites in `src/bin` share: asking the Go oracle, and counting the outcomes.

mod exemptions;
mod tally;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use exemptions::{PIN, variation};
pub use tally::{Tally, Verdict};

/// The root of the checkout.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Runs `reference/cmd/<program>` with one JSON request a line, and hands each JSON answer to `each`.
///
/// `servers/NAME` is a command of the module in `reference/servers`.
pub fn oracle<Answer: DeserializeOwned>(
    program: &str,
    arguments: &[&str],
    requests: &[impl Serialize + Sync],
    mut each: impl FnMut(Answer) -> Result<()>,
) -> Result<()> {
    let (module, command) = program.split_once('/').unwrap_or((".", program));
    let mut child = Command::new("go")
        .args(["run", &format!("./cmd/{command}")])
        .args(arguments)
        .current_dir(root().join("reference").join(module))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run `go`; install it from https://go.dev/dl")?;
    let mut input = BufWriter::new(child.stdin.take().context("the oracle has no input")?);
    let output = std::io::BufReader::new(child.stdout.take().context("the oracle has no output")?);
    std::thread::scope(|scope| {
        let feeder = scope.spawn(move || -> Result<()> {
            for request in requests {
                serde_json::to_writer(&mut input, request)?;
                input.write_all(b"\n")?;
            }
            Ok(input.flush()?)
        });
        for line in std::io::BufRead::lines(output) {
            each(serde_json::from_str(&line?)?)?;
        }
        feeder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    ensure!(child.wait()?.success(), "the oracle `{program}` failed");
    Ok(())
}

/// Asks [`oracle`] for exactly one answer to each request.
pub fn ask<Answer: DeserializeOwned>(
    program: &str,
    arguments: &[&str],
    requests: &[impl Serialize + Sync],
) -> Result<Vec<Answer>> {
    let mut answers = Vec::with_capacity(requests.len());
    oracle(program, arguments, requests, |answer| {
        answers.push(answer);
        Ok(())
    })?;
    ensure!(answers.len() == requests.len(), "{} answers to {} requests", answers.len(), requests.len());
    Ok(answers)
}
