//! `reference/cmd/timer`, which times Go between the other contestants' turns.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::measure::Contestant;

/// The process ends when its input closes.
pub struct Timer(RefCell<(ChildStdin, BufReader<ChildStdout>)>);

impl Timer {
    pub fn start(program: &Path) -> Result<Self> {
        let child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.zip(child.stdout).context("the Go timer has no pipes")?;
        Ok(Self(RefCell::new((input, BufReader::new(output)))))
    }

    pub fn ask(&self, request: &Value, answer: &str) -> Result<f64> {
        let (input, output) = &mut *self.0.borrow_mut();
        writeln!(input, "{request}")?;
        let mut line = String::new();
        output.read_line(&mut line)?;
        serde_json::from_str::<Value>(&line)?[answer].as_f64().with_context(|| format!("the Go timer says {line}"))
    }

    pub fn contestant(&self, task: &str, file: &Path, other: Option<&Path>) -> Contestant<'_> {
        let mut request = json!({"task": task, "file": file, "other": other});
        Contestant::external("Go", move |iterations| {
            request["iterations"] = iterations.into();
            self.ask(&request, "nanos")
        })
    }
}
