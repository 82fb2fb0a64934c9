//! SARIF 2.1.0, with what GitHub's code scanning asks for.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::formats::level;
use super::{Finding, Reason};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn log(findings: &[Finding]) -> Value {
    let rules: Value = Reason::all().map(rule).collect();
    let driver = json!({"name": "k8s-types", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let mut seen = HashMap::new();
    let results: Value = findings.iter().map(|finding| result(finding, &mut seen)).collect();
    let run = json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})
}

fn rule(reason: Reason) -> Value {
    let (name, meaning) = (reason.name(), json!({"text": reason.meaning()}));
    let help = json!({"text": format!("{}. To pass over it, give `--allow {name}`.", reason.meaning())});
    json!({"id": name, "name": name, "shortDescription": meaning, "fullDescription": meaning, "help": help})
}

/// `seen` counts the findings of each hash.
fn result(finding: &Finding, seen: &mut HashMap<u64, usize>) -> Value {
    let path = finding.file.replace(std::path::MAIN_SEPARATOR, "/");
    let uri = utf8_percent_encode(path.strip_prefix("./").unwrap_or(&path), NOT_IN_PATHS).to_string();
    // What has no line is put at the start of its file, since a region is required.
    let (line, column) = finding.location.line().zip(finding.location.column()).unwrap_or((1, 1));
    let end = finding.end_column.unwrap_or(0).max(column + 1);
    let region = json!({"startLine": line, "startColumn": column, "endLine": line, "endColumn": end});
    // It has no line in it, so a finding keeps its identity when the text above it changes.
    let hash = stable_hash(&[&uri, finding.reason.name(), &finding.path, &finding.message].join("\0"));
    let occurrence = seen.entry(hash).or_default();
    *occurrence += 1;
    // In SARIF, braces are placeholders and `[text](target)` is a link.
    let text = finding.text().replace('{', "{{").replace('}', "}}").replace("](", r"\](");
    json!({
        "ruleId": finding.reason.name(),
        "level": level(finding),
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": format!("{hash:016x}:{occurrence}")},
    })
}

/// FNV-1a. The standard library's hash may change between releases.
fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
