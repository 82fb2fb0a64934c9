//! What makes a schema structural: each value has one type, and `allOf` and the like only narrow it.

use serde_json::json;

use crate::cursor::At;
use crate::finding::Reason;
use crate::pattern::{self, Unusable};

const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const EMBEDDED: &str = "x-kubernetes-embedded-resource";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";

pub(super) fn root(it: At<'_>) {
    it.at("type").among("object", Reason::Invalid);
    it.at("additionalProperties").forbidden("cannot be set at the top");
    let metadata = it.at("properties").entry("metadata");
    let has_other_field = metadata.at("properties").entries().any(|(name, _)| !matches!(name, "name" | "generateName"));
    let has_other_keyword = metadata.entries().any(|(name, _)| !matches!(name, "type" | "default" | "properties"));
    metadata.when(has_other_field || has_other_keyword).forbidden("can only narrow `name` and `generateName`");
    standard_fields(it);
    typed(it);
    branches(it).for_each(|branch| is_covered(branch, it));
}

/// The schemas under `allOf`, `anyOf`, `oneOf` and `not`.
pub(super) fn branches(it: At<'_>) -> impl Iterator<Item = At<'_>> {
    let present = move |names: &'static str| names.split(' ').filter(move |name| !it.value[name].is_null());
    present("allOf anyOf oneOf")
        .flat_map(move |name| it.at(name).items())
        .chain(present("not").map(move |name| it.at(name)))
}

fn children(it: At<'_>) -> impl Iterator<Item = At<'_>> {
    let single = it.all("items additionalProperties").filter(|inner| inner.value.is_object());
    single.chain(it.at("properties").entries().map(|(_, inner)| inner))
}

fn standard_fields(it: At<'_>) {
    for (name, wanted) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        it.at("properties").entry(name).with(|field| field.at("type").or_empty().among(wanted, Reason::Invalid));
    }
}

fn typed(it: At<'_>) {
    let (type_, is_open) = (it.at("type"), it.at(KEEPS_UNKNOWN).is_true());
    type_.when(it.has(EMBEDDED) || !is_open && !it.has(INT_OR_STRING)).needed("a type is required");
    it.at("items").when(type_.text() == "array").needed("an array needs the schema of its items");
    if it.has(EMBEDDED) {
        type_.among("object", Reason::Invalid);
        it.at("additionalProperties").forbidden("cannot be set on an embedded resource");
        it.at("properties").when(!is_open).needed("an embedded resource needs properties, or must keep unknown fields");
        standard_fields(it);
    }
    for name in [KEEPS_UNKNOWN, EMBEDDED] {
        it.at(name).when(it.has(INT_OR_STRING)).unwanted("cannot be set on an integer or string");
    }
    narrowing(it, true);
    children(it).for_each(typed);
}

/// Only the choice between an integer and a string may name types: here, or in the first of `allOf`.
fn narrowing(it: At<'_>, takes_choice: bool) {
    let written = it.at("pattern");
    match written.value.as_str().map(|text| pattern::for_text(text, "").0) {
        Some(Err(Unusable::Malformed)) => _ = written.invalid("is not a regular expression in Go's syntax"),
        Some(Err(Unusable::Here)) => _ = written.report(Reason::CannotRun, "not checked: this pattern is past a limit"),
        _ => {}
    }
    let is_choice = takes_choice
        && it.value["anyOf"].is_array()
        && it.value["anyOf"] == json!([{"type": "integer"}, {"type": "string"}]);
    let is_chosen = |branch: At<'_>| is_choice && (0..2).any(|at| std::ptr::eq(&it.value["anyOf"][at], branch.value));
    for branch in branches(it).filter(|branch| !is_chosen(*branch)) {
        nested(branch, takes_choice && std::ptr::eq(&it.value["allOf"][0], branch.value));
    }
}

fn nested(it: At<'_>, takes_choice: bool) {
    const MESSAGE: &str = "cannot be set inside `allOf`, `anyOf`, `oneOf` or `not`";
    let names = "type default title description nullable x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource \
        x-kubernetes-int-or-string x-kubernetes-list-map-keys x-kubernetes-list-type x-kubernetes-map-type x-kubernetes-validations";
    it.each_of(names, |keyword| keyword.fails(keyword.exists(), Reason::Forbidden, MESSAGE));
    it.at("additionalProperties").when(it.value["additionalProperties"] != false).forbidden(MESSAGE);
    it.at("properties").entry("metadata").forbidden(MESSAGE);
    narrowing(it, takes_choice);
    children(it).for_each(|inner| nested(inner, false));
}

/// What a branch at the top speaks of must have a type outside it.
fn is_covered<'a>(branch: At<'a>, outer: At<'a>) {
    if !outer.needed("must be here too, since a branch of `allOf`, `anyOf`, `oneOf` or `not` has it").is_set() {
        return;
    }
    branches(branch).for_each(|inner| is_covered(inner, outer));
    branch.at("items").with(|items| is_covered(items, outer.at("items")));
    branch.at("properties").entries().for_each(|(name, inner)| is_covered(inner, outer.at("properties").entry(name)));
}
