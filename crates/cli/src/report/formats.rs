//! Findings for programs: JSON lines and GitHub's annotations.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Finding, Level, counted, note, printable, sarif};

/// How many warnings with one reason and one message are printed as text.
const MOST_REPEATS: usize = 3;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Output {
    Text,
    Json,
    Sarif,
    Github,
}

impl Output {
    pub fn write(self, findings: &[Finding], out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Text => summed_up(findings, |finding| note(finding)),
            Self::Json => findings.iter().try_for_each(|finding| writeln!(out, "{}", json_line(finding)))?,
            Self::Github => findings.iter().try_for_each(|finding| writeln!(out, "{}", annotation(finding)))?,
            Self::Sarif => writeln!(out, "{}", sarif::log(findings))?,
        }
        Ok(())
    }
}

/// Shows the findings, less the repeats of a warning, and then says how many of those there were.
pub fn summed_up(findings: &[Finding], show: impl Fn(&Finding)) {
    let (mut counts, mut repeated) = (HashMap::new(), Vec::new());
    for finding in findings {
        let count: &mut usize = counts.entry((finding.reason, &finding.message)).or_default();
        *count += usize::from(finding.level == Level::Warning);
        if *count <= MOST_REPEATS || finding.level == Level::Error {
            show(finding);
        } else if *count == MOST_REPEATS + 1 {
            repeated.push((finding.reason, &finding.message));
        }
    }
    for cause @ (reason, message) in repeated {
        let more = counted(counts[&cause] - MOST_REPEATS, "more warning");
        note(format_args!("{more}: {message} (--allow {})", reason.name()));
    }
}

pub(super) fn level(finding: &Finding) -> &'static str {
    if finding.level == Level::Error { "error" } else { "warning" }
}

fn json_line(finding: &Finding) -> Value {
    let Finding { file, location, message, .. } = finding;
    let mut line = json!({
        "file": file, "line": location.line(), "column": location.column(), "document": location.document(),
        "level": level(finding), "path": finding.path, "message": message, "reason": finding.reason.name(),
    });
    if let Some(field) = &finding.field {
        line["field"] = json!(field);
    }
    line
}

fn annotation(finding: &Finding) -> String {
    let escaped = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let file = escaped(&finding.file).replace(':', "%3A").replace(',', "%2C");
    let point = finding
        .location
        .line()
        .zip(finding.location.column())
        .map(|(line, column)| format!(",line={line},col={column}"));
    format!("::{} file={file}{}::{}", level(finding), point.unwrap_or_default(), escaped(&finding.text()))
}
