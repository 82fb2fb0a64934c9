//! The keywords that start with `x-kubernetes`: list types, embedded resources and rules in CEL.

use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::json;
use k8s_types::server::{Flaw, FlawKind, Schema};
use serde_json::Value;

use super::keywords::list;
use super::ratchet;
use crate::budget::Budget;
use crate::cel::{Outcome, Subject};
use crate::cursor::At;
use crate::finding::Reason;
use crate::rules::metadata_but_name;
use crate::syntax::{group_version, kind_name, path_segment};

pub(super) fn check<'a>(root: Schema<'_>, object: At<'a>, budget: &Budget) {
    // An object that has duplicates already may get more.
    let is_duplicate = |flaw: &Flaw| flaw.kind == FlawKind::DuplicateItem;
    let takes_duplicates = object.old.is_some_and(|old| root.flaws(old).iter().any(is_duplicate));
    visit(root, object, false, &|schema, it, _| {
        for at in schema.repeated_items(it.value).into_iter().filter(|_| !takes_duplicates) {
            it.item(at).report(Reason::Duplicate, "an earlier item has the same value");
        }
        if schema.is_resource() && !std::ptr::eq(it.value, object.value) {
            embedded(it);
        }
    });
    // A server runs no rule on an object whose shape is wrong, since a rule relies on it.
    let is_misshapen = object.has_reported(|reason| {
        matches!(
            reason,
            Reason::NotSupported | Reason::Required | Reason::TooLong | Reason::TooMany | Reason::TypeInvalid
        )
    });
    if !is_misshapen {
        visit(root, object, false, &|schema, it, is_kept| rules(schema, it, is_kept, budget));
    }
}

/// `check` is also told whether an update has left the value, or one around it, as it was.
fn visit<'a>(schema: Schema<'_>, it: At<'a>, is_kept: bool, check: &dyn Fn(Schema<'_>, At<'a>, bool)) {
    let is_kept = is_kept || ratchet::is_kept(schema, it);
    it.with(|it| check(schema, it, is_kept));
    ratchet::items(schema, it).for_each(|item| visit(schema.item(), item, is_kept, check));
    for (name, entry) in it.entries() {
        match (schema.field(name), schema.values()) {
            (Some(inner), _) => visit(inner, it.member(name), is_kept, check),
            (None, Some(inner)) => visit(inner, entry, is_kept, check),
            (None, None) => {}
        }
    }
}

fn embedded(it: At<'_>) {
    it.each_of("apiVersion kind", |field| {
        field
            .fails(!field.exists(), Reason::Required, "a value is required")
            .invalid_if(field.text().is_empty(), "must be a name")
    });
    it.at("apiVersion").is(group_version);
    it.at("kind").optional().is(kind_name);
    it.at("metadata").with(|it| {
        if let Err(error) = json::from_str::<ObjectMeta>(&it.value.to_string()) {
            it.invalid(error.without_position());
        }
        it.at("name").is(path_segment);
        metadata_but_name(it, path_segment);
    });
}

fn rules<'a>(schema: Schema<'_>, it: At<'a>, is_kept: bool, budget: &Budget) {
    let all = list(schema, "x-kubernetes-validations");
    if all.is_empty() {
        return;
    }
    let subject = Subject::new(schema, it.value, it.old.filter(|old| !Value::is_null(old)), budget);
    for written in all {
        let reason = match written["reason"].as_str() {
            Some("FieldValueRequired") => Reason::Required,
            Some("FieldValueForbidden") => Reason::Forbidden,
            Some("FieldValueDuplicate") => Reason::Duplicate,
            _ => Reason::Invalid,
        };
        let too_long = Outcome::NotRun("the rules take too long on this object");
        match subject.as_ref().map_or(too_long, |subject| subject.run(written, is_kept, budget)) {
            Outcome::Holds => it,
            Outcome::Fails(message) => {
                follow(schema, it, written["fieldPath"].as_str().unwrap_or_default()).report(reason, message)
            }
            Outcome::Breaks(message) => it.invalid(message),
            Outcome::NotRun(why) => {
                it.report(Reason::CannotRun, format_args!("not checked: a rule in CEL, since {why}"))
            }
        };
    }
}

/// The first name of a path such as `.limits['a.b']`, and the rest.
fn first_step(path: &str) -> Option<(&str, &str)> {
    let quoted = path.strip_prefix("['").and_then(|rest| rest.split_once("']"));
    let plain = path.strip_prefix('.').map(|rest| rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len())));
    quoted.or(plain.filter(|(name, _)| !name.is_empty()))
}

/// The schema that such a path leads to.
pub(crate) fn field_at<'a>(mut schema: Schema<'a>, mut path: &str) -> Option<Schema<'a>> {
    while !path.is_empty() {
        let (name, rest) = first_step(path)?;
        (schema, path) = (schema.field(name).or(schema.values())?, rest);
    }
    Some(schema)
}

fn follow<'a>(mut schema: Schema<'_>, mut it: At<'a>, mut path: &str) -> At<'a> {
    while let Some((name, rest)) = first_step(path) {
        it = if schema.field(name).is_some() { it.missing(name) } else { it.missing_entry(name) };
        (schema, path) = (schema.member(name), rest);
    }
    it
}
