//! Warnings and errors, as `file:line:column: path: message`.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use k8s_types::{Error, Location};

#[derive(Default)]
pub struct Report {
    error_count: usize,
    pub has_drift: bool,
}

impl Report {
    pub fn error(&mut self, file: &str, location: Option<&Location>, message: impl Display) {
        self.error_count += 1;
        print(file, location, message);
    }

    pub fn warning(&mut self, file: &str, location: Option<&Location>, message: impl Display) {
        print(file, location, format_args!("warning: {message}"));
    }

    /// Passes a value on, or reports why there is none.
    pub fn check<T>(&mut self, file: &str, outcome: Result<T, Error>) -> Option<T> {
        outcome.map_err(|error| self.failure(file, error)).ok()
    }

    pub fn failure(&mut self, file: &str, error: Error) {
        match error {
            Error::Strict(findings) => {
                findings.iter().for_each(|finding| self.error(file, Some(&finding.location), &finding.problem));
            }
            error => self.error(file, error.location(), error.message()),
        }
    }

    pub fn error_count(&self) -> usize {
        self.error_count
    }

    pub fn exit_code(&self) -> ExitCode {
        match (self.error_count, self.has_drift) {
            (0, false) => ExitCode::SUCCESS,
            (0, true) => ExitCode::from(3),
            _ => ExitCode::FAILURE,
        }
    }
}

fn print(file: &str, location: Option<&Location>, message: impl Display) {
    let nowhere = Location::default();
    let location = location.unwrap_or(&nowhere);
    let point = match (location.line().zip(location.column()), location.offset()) {
        (Some((line, column)), _) => format!(":{line}:{column}"),
        (None, Some(offset)) => format!(": byte {offset}"),
        (None, None) => String::new(),
    };
    let path = if location.path().is_empty() { String::new() } else { format!(" {}:", location.path()) };
    let document = location.document().filter(|number| *number > 1).map(|number| format!(" (document {number})"));
    let line = format!("{file}{point}:{path} {message}{}\n", document.unwrap_or_default());
    // There is nowhere left to report a closed standard error.
    let _ = std::io::stderr().write_all(line.as_bytes());
}
