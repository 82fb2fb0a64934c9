//! Warnings and errors.

mod formats;
mod reason;
mod sarif;
mod terminal;

use std::fmt::{self, Display};
use std::io::Write;
use std::process::ExitCode;

pub use formats::{Output, summed_up};
use k8s_types::{Error, Location};
pub use reason::Reason;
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
    pub reason: Reason,
    /// That of the location, unless it would show a Secret's data.
    pub path: String,
    /// The field of a server's cause.
    pub field: Option<String>,
    /// Past the word at the location.
    pub end_column: Option<usize>,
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

    /// Takes over what another one holds.
    pub fn absorb(&mut self, other: Self) {
        other.held.into_iter().for_each(|finding| self.add(finding));
    }

    /// For the commands that print no reasons, as is [`Self::warning`].
    pub fn error(&mut self, file: &str, location: Option<&Location>, message: impl Display) {
        self.add(Finding::new(Level::Error, file, location, message));
    }

    pub fn warning(&mut self, file: &str, location: Option<&Location>, message: impl Display) {
        self.add(Finding::new(Level::Warning, file, location, message));
    }

    pub fn refuse(&mut self, reason: Reason, file: &str, location: Option<&Location>, message: impl Display) {
        self.add(Finding { reason, ..Finding::new(Level::Error, file, location, message) });
    }

    pub fn warn(&mut self, reason: Reason, file: &str, location: Option<&Location>, message: impl Display) {
        self.add(Finding { reason, ..Finding::new(Level::Warning, file, location, message) });
    }

    /// Passes a value on, or reports why there is none.
    pub fn check<T>(&mut self, file: &str, outcome: Result<T, Error>) -> Option<T> {
        outcome.map_err(|error| self.failure(file, error)).ok()
    }

    pub fn failure(&mut self, file: &str, error: Error) {
        match error {
            Error::Strict(findings) => {
                for k8s_types::Finding { problem, location, .. } in &findings {
                    self.refuse(Reason::of_problem(problem), file, Some(location), problem);
                }
            }
            error => self.refuse(Reason::of_error(&error), file, error.location(), error.message()),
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
        let (file, path, message) = (file.into(), location.path().into(), message.to_string());
        Self {
            level,
            file,
            location,
            message,
            reason: Reason::UNREADABLE,
            path,
            field: None,
            end_column: None,
            excerpt: None,
        }
    }

    /// `path: message`
    fn text(&self) -> String {
        let path = &self.path;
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
        let path = if self.path.is_empty() { String::new() } else { format!(" {}:", self.path) };
        let level = if self.level == Level::Warning { "warning: " } else { "" };
        let document = location.document().filter(|number| *number > 1).map(|number| format!(" (document {number})"));
        write!(f, "{file}{point}:{path} {level}{message}{}", document.unwrap_or_default())
    }
}

/// Writes one line to standard error.
pub fn note(line: impl Display) {
    crate::progress::clear();
    // There is nowhere left to report a closed standard error.
    let _ = std::io::stderr().write_all((printable(&line.to_string()) + "\n").as_bytes());
}

/// A raw line break or escape would forge a line of the report or drive the terminal, and a mark of direction reorder it.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_directing = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || is_directing {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
