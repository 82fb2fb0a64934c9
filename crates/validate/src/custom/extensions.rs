//! The keywords that start with `x-kubernetes`: list types, embedded resources and rules in CEL.

use std::collections::HashSet;

use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::{DecodeOptions, json};
use serde_json::Value;

use super::schema::Schema;
use crate::cel::{Budget, Outcome};
use crate::cursor::At;
use crate::finding::Reason;
use crate::rules::metadata_but_name;
use crate::syntax::{group_version, kind_name, path_segment};

pub(super) fn check<'a>(root: &'a Schema, object: At<'a>, budget: &Budget) {
    visit(root, object, &|schema, it| {
        list_type(schema, it);
        if schema.is_resource && !std::ptr::eq(schema, root) {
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
        visit(root, object, &|schema, it| rules(schema, it, budget));
    }
}

fn visit<'a>(schema: &'a Schema, it: At<'a>, check: &dyn Fn(&'a Schema, At<'a>)) {
    it.with(|it| check(schema, it));
    schema.items.iter().for_each(|inner| _ = it.each(|item| visit(inner, item, check)));
    for (name, entry) in it.entries() {
        match (schema.properties.get(name), &schema.values) {
            (Some(inner), _) => visit(inner, it.member(name), check),
            (None, Some(inner)) => visit(inner, entry, check),
            (None, None) => {}
        }
    }
}

fn list_type<'a>(schema: &'a Schema, it: At<'a>) {
    let (names, mut seen) = (schema.list("x-kubernetes-list-map-keys"), HashSet::new());
    let keys =
        |item: &Value| names.iter().map(|name| format!("{},", item[name.as_str().unwrap_or_default()])).collect();
    match schema.keywords["x-kubernetes-list-type"].as_str() {
        Some("set") => it.each(|item| item.unique_by(item.value.to_string(), &mut seen, Reason::Duplicate)),
        Some("map") => it.each(|item| item.unique_by(keys(item.value), &mut seen, Reason::Duplicate)),
        _ => it,
    };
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
        if let Err(error) = json::from_str_with::<ObjectMeta>(&it.value.to_string(), &DecodeOptions::new().strict(true))
        {
            it.invalid(error.without_position());
        }
        it.at("name").is(path_segment);
        metadata_but_name(it, path_segment);
    });
}

fn rules<'a>(schema: &'a Schema, it: At<'a>, budget: &Budget) {
    for (written, rule) in schema.rules() {
        let reason = match written["reason"].as_str() {
            Some("FieldValueRequired") => Reason::Required,
            Some("FieldValueForbidden") => Reason::Forbidden,
            Some("FieldValueDuplicate") => Reason::Duplicate,
            _ => Reason::Invalid,
        };
        match rule.run(it.value, budget) {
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

/// A rule's `fieldPath`, such as `.limits['a.b']`.
fn follow<'a>(schema: &'a Schema, it: At<'a>, path: &'a str) -> At<'a> {
    let quoted = path.strip_prefix("['").and_then(|rest| rest.split_once("']"));
    let plain = path.strip_prefix('.').map(|rest| rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())));
    let Some((name, rest)) = quoted.or(plain) else { return it };
    let inner = if schema.properties.contains_key(name) { it.member(name) } else { it.entry(name) };
    schema.member(name).map_or(inner, |schema| follow(schema, inner, rest))
}
