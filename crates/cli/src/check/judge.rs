//! Asking the validator about one object.

use k8s_types::yaml::Document;
use k8s_types::{AnyObject, json};
use k8s_types_validate::{Reason as Rule, Validator};
use serde_json::Value;

use crate::folders::Additions;
use crate::report::{Finding, Level, Reason, Report};

pub struct Subject<'a> {
    pub object: AnyObject,
    /// `None` in protobuf.
    pub document: Option<&'a Document>,
    pub file: &'a str,
    pub additions: &'a Additions,
}

/// Says whether a kustomization completed the object.
pub fn validate(validator: &Validator, subject: Subject<'_>, report: &mut Report) -> bool {
    let Subject { object, document, file, additions } = subject;
    let kind = format!("{} {}", object.api_version(), object.kind());
    let completed = document.filter(|_| *additions != Additions::default()).and_then(|it| complete(it, additions));
    let is_completed = completed.is_some();
    let found = validator.validate(completed.unwrap_or(object));
    let pointers: Vec<&str> = found.findings().iter().map(|finding| finding.pointer()).collect();
    let mut locations =
        document.filter(|_| !pointers.is_empty()).map(|it| it.locations_of(&pointers)).unwrap_or_default().into_iter();
    for finding in found.findings() {
        let level = if finding.level() == k8s_types_validate::Level::Error { Level::Error } else { Level::Warning };
        let location = locations.next();
        let message = match finding.reason() {
            Rule::NoDefinition | Rule::NoRules => format!("{} ({kind})", finding.message()),
            // Protobuf has no place to give, so the message names the path.
            _ if location.is_none() => finding.to_string(),
            _ => finding.message().into(),
        };
        // A server's cause would quote a Secret's invalid key.
        let is_hidden = kind == "v1 Secret" && !finding.path().contains(['.', '[']);
        let field = finding.field().split_once('[').filter(|_| is_hidden).map_or(finding.field(), |(map, _)| map);
        let (reason, field) = (Reason::Rule(finding.reason()), Some(field.into()));
        report.add(Finding { reason, field, ..Finding::new(level, file, location.as_ref(), message) });
    }
    is_completed
}

/// `None` if nothing is added.
fn complete(document: &Document, additions: &Additions) -> Option<AnyObject> {
    let written: Value = document.decode().ok()?;
    let mut whole = written.clone();
    additions.complete(&mut whole);
    (whole != written).then(|| json::from_slice(&json::to_vec(&whole).ok()?).ok())?
}
