//! Asking the validator about one object.

use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::yaml::Document;
use k8s_types::{AnyObject, json};
use k8s_types_validate::{Reason as Rule, Validator};
use serde_json::Value;

use super::file::Settings;
use crate::folders::Additions;
use crate::objects::Identity;
use crate::report::{Finding, Level, Reason, Report};

pub struct Subject<'a> {
    pub object: AnyObject,
    /// `None` in protobuf.
    pub document: Option<&'a Document>,
    pub file: &'a str,
    pub additions: &'a Additions,
    pub settings: &'a Settings,
}

/// Says whether a kustomization completed the object.
pub fn validate(validator: &Validator, subject: Subject<'_>, report: &mut Report) -> bool {
    let Subject { object, document, file, additions, settings } = subject;
    let kind = format!("{} {}", object.api_version(), object.kind());
    let completed = document.filter(|_| *additions != Additions::default()).and_then(|it| complete(it, additions));
    let is_completed = completed.is_some();
    let (object, written) = completed.map_or((object, None), |(object, whole)| (object, Some(whole)));
    let found = match update(validator, &object, || written.or_else(|| document?.decode().ok()), settings) {
        Ok(Some(found)) => found,
        Ok(None) => validator.validate(object),
        Err(problem) => {
            let (location, problem) =
                (document.map(Document::location), format!("not checked as an update: {problem}"));
            report.warn(Reason::Rule(Rule::CannotRun), file, location.as_ref(), problem);
            validator.validate(object)
        }
    };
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
        let placed = Finding::new(level, file, location.as_ref(), message);
        // The document cannot tell an index from a key in a path that it does not have.
        let is_placed = location.is_some() && finding.path().starts_with("status.");
        let path = if is_placed { finding.path().into() } else { placed.path.clone() };
        report.add(Finding { reason, field, path, ..placed });
    }
    is_completed
}

/// `None` if there is no old object. `written` gives the manifest, unless it is protobuf.
fn update(
    validator: &Validator,
    object: &AnyObject,
    written: impl FnOnce() -> Option<Value>,
    settings: &Settings,
) -> Result<Option<k8s_types_validate::Report>, String> {
    let twin = if settings.old.all.is_empty() { None } else { settings.old.find(&Identity::of_object(object))? };
    let Some(old) = twin.map(|at| settings.old.all[at].to_value()) else { return Ok(None) };
    if old["apiVersion"] != object.api_version() {
        return Err(format!("the old object is in {}", old["apiVersion"]));
    }
    let wanted = written().map_or_else(|| ApplyConfiguration::new(object), ApplyConfiguration::from_manifest);
    Ok(Some(validator.validate_apply(&old, &wanted.map_err(|error| error.to_string())?, settings.manager.as_deref())))
}

/// `None` if nothing is added.
fn complete(document: &Document, additions: &Additions) -> Option<(AnyObject, Value)> {
    let written: Value = document.decode().ok()?;
    let mut whole = written.clone();
    additions.complete(&mut whole);
    (whole != written).then(|| Some((json::from_slice(&json::to_vec(&whole).ok()?).ok()?, whole)))?
}
