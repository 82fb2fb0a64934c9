//! Findings for programs: JSON lines, SARIF and GitHub's annotations.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Finding, Level, note, printable};

const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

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
            Self::Text => findings.iter().for_each(note),
            Self::Json => findings.iter().try_for_each(|finding| writeln!(out, "{}", json_line(finding)))?,
            Self::Github => findings.iter().try_for_each(|finding| writeln!(out, "{}", annotation(finding)))?,
            Self::Sarif => {
                let driver = json!({"name": "k8s-types", "version": env!("CARGO_PKG_VERSION")});
                let results: Value = findings.iter().map(sarif_result).collect();
                let run = json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
                writeln!(out, "{}", json!({"version": "2.1.0", "runs": [run]}))?;
            }
        }
        Ok(())
    }
}

fn level(finding: &Finding) -> &'static str {
    if finding.level == Level::Error { "error" } else { "warning" }
}

fn json_line(finding: &Finding) -> Value {
    let Finding { file, location, message, .. } = finding;
    let mut line = json!({
        "file": file, "line": location.line(), "column": location.column(), "document": location.document(),
        "level": level(finding), "path": location.path(), "message": message,
    });
    if let Some((field, reason)) = &finding.cause {
        (line["field"], line["reason"]) = (json!(field), json!(reason));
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

fn sarif_result(finding: &Finding) -> Value {
    let path = finding.file.replace(std::path::MAIN_SEPARATOR, "/");
    let uri = utf8_percent_encode(path.strip_prefix("./").unwrap_or(&path), NOT_IN_PATHS).to_string();
    let mut place = json!({"artifactLocation": {"uri": uri}});
    if let Some((line, column)) = finding.location.line().zip(finding.location.column()) {
        place["region"] = json!({"startLine": line, "startColumn": column});
    }
    // In SARIF, braces are placeholders and `[text](target)` is a link.
    let text = finding.text().replace('{', "{{").replace('}', "}}").replace("](", r"\](");
    let rule = finding.cause.as_ref().map_or("Check", |(_, reason)| reason);
    json!({"ruleId": rule, "level": level(finding), "message": {"text": text}, "locations": [{"physicalLocation": place}]})
}
