//! Warnings and errors.

mod formats;
mod terminal;

use std::fmt::{self, Display};
use std::io::Write;
use std::process::ExitCode;

pub use formats::Output;
use k8s_types::{Error, Location};
pub use terminal::{Excerpt, print_with_source};

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Error,
    Warning,
}

pub struct Finding {
    pub level: Level,
    pub file: String,
    pub location: Location,
    pub message: String,
    /// The field and the reason of a server's cause.
    pub cause: Option<(String, &'static str)>,
    pub excerpt: Option<Excerpt>,
}

/// The default one writes each finding to standard error at once.
#[derive(Default)]
pub struct Report {
    is_held: bool,
    pub held: Vec<Finding>,
    error_count: usize,
    pub has_drift: bool,
}

impl Report {
    /// A report that keeps its findings.
    pub fn holding() -> Self {
        Self { is_held: true, ..Self::default() }
    }

    pub fn add(&mut self, finding: Finding) {
        self.error_count += usize::from(finding.level == Level::Error);
        if self.is_held { self.held.push(finding) } else { note(finding) }
    }

    pub fn error(&mut self, file: &str, location: Option<&Location>, message: impl Display) {
        self.add(Finding::new(Level::Error, file, location, message));
    }

    pub fn warning(&mut self, file: &str, location: Option<&Location>, message: impl Display) {
        self.add(Finding::new(Level::Warning, file, location, message));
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

    /// Makes the run fail for what has been printed by other means.
    pub fn fail(&mut self) {
        self.error_count += 1;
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

impl Finding {
    pub fn new(level: Level, file: &str, location: Option<&Location>, message: impl Display) -> Self {
        let location = location.cloned().unwrap_or_default();
        Self { level, file: file.into(), location, message: message.to_string(), cause: None, excerpt: None }
    }

    /// `path: message`
    fn text(&self) -> String {
        let path = self.location.path();
        format!("{path}{}{}", if path.is_empty() { "" } else { ": " }, self.message)
    }
}

/// `file:line:column: path: message`
impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, location, message, .. } = self;
        let point = match (location.line().zip(location.column()), location.offset()) {
            (Some((line, column)), _) => format!(":{line}:{column}"),
            (None, Some(offset)) => format!(": byte {offset}"),
            (None, None) => String::new(),
        };
        let path = if location.path().is_empty() { String::new() } else { format!(" {}:", location.path()) };
        let level = if self.level == Level::Warning { "warning: " } else { "" };
        let document = location.document().filter(|number| *number > 1).map(|number| format!(" (document {number})"));
        write!(f, "{file}{point}:{path} {level}{message}{}", document.unwrap_or_default())
    }
}

/// Writes one line to standard error.
pub fn note(line: impl Display) {
    // There is nowhere left to report a closed standard error.
    let _ = std::io::stderr().write_all((printable(&line.to_string()) + "\n").as_bytes());
}

/// A raw line break or escape would forge a line of the report, or drive the terminal.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|it| if it.is_control() { shown.extend(it.escape_default()) } else { shown.push(it) });
    shown
}
