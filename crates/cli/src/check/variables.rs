//! Flux's `${NAME}`, which is filled in just before an object is applied.

use k8s_types::yaml::Document;
use serde_json::Value;

use crate::objects::fits_as_tree;
use crate::report::{Finding, Level, Reason};

const MESSAGE: &str = "this has a variable, so it was not checked";

fn has_variable(text: &str) -> bool {
    let is_name = |name: &str| name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') && name.contains('}');
    text.split("${").skip(1).any(is_name)
}

/// Turns each error about a key or a value with a variable into a warning.
pub fn excuse(findings: &mut [Finding], document: &Document) {
    let may_have_any = findings.iter().any(|finding| finding.level == Level::Error)
        && memchr::memmem::find(document.as_json(), b"${").is_some();
    let Some(Ok(value)) = (may_have_any && fits_as_tree(document)).then(|| document.decode::<Value>()) else { return };
    let mut pointers = Vec::new();
    find(&value, &mut String::new(), &mut pointers);
    let places = document.locations_of(&pointers.iter().map(String::as_str).collect::<Vec<_>>());
    let paths: std::collections::HashSet<&str> = places.iter().map(|place| place.path()).collect();
    for finding in findings {
        let is_about_text = ![Reason::UNKNOWN_FIELD, Reason::DUPLICATE_FIELD].contains(&finding.reason);
        if finding.level == Level::Error && is_about_text && paths.contains(finding.location.path()) {
            (finding.level, finding.reason, finding.message) = (Level::Warning, Reason::NOT_RENDERED, MESSAGE.into());
        }
    }
}

fn find(value: &Value, pointer: &mut String, found: &mut Vec<String>) {
    let mut enter = |step: &str, inner: &Value| {
        let length = pointer.len();
        pointer.extend(["/", &step.replace('~', "~0").replace('/', "~1")]);
        if has_variable(step) || inner.as_str().is_some_and(has_variable) {
            found.push(pointer.clone());
        }
        find(inner, pointer, found);
        pointer.truncate(length);
    };
    match value {
        Value::Object(members) => members.iter().for_each(|(key, member)| enter(key, member)),
        Value::Array(items) => items.iter().enumerate().for_each(|(at, item)| enter(&at.to_string(), item)),
        _ => {}
    }
}
