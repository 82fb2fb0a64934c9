//! The keywords of a definition's schema, its lists and maps, and its defaults.

use k8s_types::server::{FlawKind, Schema};
use serde_json::Value;

use super::{expressions, structure};
use crate::budget::Budget;
use crate::cursor::At;
use crate::custom;
use crate::finding::Reason;

/// What the schemas around one say of it.
#[derive(Clone, Copy)]
pub(super) struct Place<'b> {
    /// Whether an update pairs the values here with the old ones.
    pub(super) has_old: bool,
    pub(super) budgets: &'b [Budget; 2],
    is_root: bool,
    /// Inside the `apiVersion`, `kind` or `metadata` of a resource.
    is_standard: bool,
    takes_default: bool,
    /// A server does not look at the defaults inside the values of a map.
    checks_default: bool,
}

pub(super) fn root(it: At<'_>, schema: Schema<'_>, has_status: bool, budgets: &[Budget; 2]) {
    let takes_status = "description type format title maximum exclusiveMaximum minimum exclusiveMinimum maxLength minLength \
        pattern maxItems minItems uniqueItems multipleOf required items properties externalDocs example \
        x-kubernetes-preserve-unknown-fields x-kubernetes-validations";
    let other =
        it.entries().find(|(name, _)| has_status && !takes_status.split_whitespace().any(|known| known == *name));
    other
        .into_iter()
        .for_each(|(name, _)| _ = it.member(name).named(it).invalid("cannot be at the top with a status subresource"));
    it.at("nullable").forbidden("cannot be set at the top");
    structure::root(it);
    // A server looks at defaults and rules only in a schema whose structure is sound.
    let sound = Some(schema).filter(|_| !it.has_reported(|reason| reason.level() == crate::Level::Error));
    part(
        it,
        sound,
        Place { has_old: true, budgets, is_root: true, is_standard: false, takes_default: true, checks_default: true },
    );
}

fn part(it: At<'_>, schema: Option<Schema<'_>>, place: Place<'_>) {
    keywords(it);
    it.at("default").when(!place.takes_default).fails(
        it.at("default").exists(),
        Reason::Forbidden,
        "cannot be set in this metadata",
    );
    it.at("x-kubernetes-embedded-resource").when(place.is_standard).forbidden("cannot be set in a resource's metadata");
    lists(it);
    if let Some(schema) = schema.filter(|_| place.checks_default) {
        it.at("default").with(|it| default(it, schema, place.budgets));
    }
    expressions::rules(it, schema, place);

    let inner = Place { is_root: false, ..place };
    for (name, property) in it.at("properties").entries() {
        let is_resource = place.is_root || it.has("x-kubernetes-embedded-resource");
        let is_standard = is_resource && matches!(name, "apiVersion" | "kind" | "metadata");
        let takes_default = place.takes_default && !(is_standard && place.is_root);
        let inner = Place { is_standard: is_standard || place.is_standard, takes_default, ..inner };
        part(property, schema.and_then(|it| it.field(name)), inner);
    }
    if it.at("additionalProperties").value.is_object() {
        let inner = Place { takes_default: place.takes_default && !place.is_standard, checks_default: false, ..inner };
        part(it.at("additionalProperties"), schema.and_then(Schema::values), inner);
    }
    if it.at("items").value.is_object() {
        let has_old = place.has_old && it.at("x-kubernetes-list-type").text() == "map";
        part(it.at("items"), schema.map(Schema::item), Place { has_old, ..inner });
    }
    structure::branches(it).for_each(|branch| part(branch, None, inner));
}

fn keywords(it: At<'_>) {
    it.at("type").one_of("string number integer boolean array object");
    it.each_of("id $ref $schema additionalItems patternProperties definitions dependencies uniqueItems", |keyword| {
        keyword.forbidden("is not supported")
    });
    it.at("items").when(it.at("items").value.is_array()).forbidden("must be one schema");
    let others = it.at("additionalProperties");
    others.when(it.has("properties") && !others.is_true()).forbidden("cannot be set with `properties`");
    let keeps = it.at("x-kubernetes-preserve-unknown-fields");
    keeps.invalid_if(*keeps.value == false, "must be true or left out");
}

fn lists(it: At<'_>) {
    for (name, wanted, choices) in
        [("x-kubernetes-map-type", "object", "atomic granular"), ("x-kubernetes-list-type", "array", "atomic set map")]
    {
        let type_ = it.at("type").when(it.at(name).one_of(choices).exists()).required();
        type_.invalid_if(type_.text() != wanted, format_args!("must be `{wanted}` with `{name}`"));
    }
    let (list_type, keys, item) =
        (it.at("x-kubernetes-list-type"), it.at("x-kubernetes-list-map-keys"), it.at("items"));
    list_type
        .when(keys.is_set())
        .required()
        .invalid_if(list_type.text() != "map", "must be `map` for a list with keys");
    item.at("nullable")
        .when(matches!(list_type.text(), "set" | "map"))
        .forbidden("the items of this list cannot be null");
    match (list_type.text(), item.at("type").text()) {
        ("set", "array") => _ = item.at("x-kubernetes-list-type").among("atomic", Reason::Invalid),
        ("set", "object") => _ = item.at("x-kubernetes-map-type").or_empty().among("atomic", Reason::Invalid),
        ("map", "object") => {
            keys.required().invalid_if(keys.texts("").len() < keys.count(), "has a key twice");
            for key in keys.items() {
                let field = item.at("properties").entry(key.text());
                key.named(keys).invalid_if(!field.exists(), "the items have no such property");
                field
                    .at("type")
                    .invalid_if(matches!(field.at("type").text(), "array" | "object"), "a key must be a scalar");
                let is_sure =
                    !field.exists() || item.at("required").contains(key.text()) || field.at("default").exists();
                field.at("default").fails(!is_sure, Reason::Required, "a key must be required or have a default");
                field.at("nullable").forbidden("a key cannot be null");
            }
        }
        ("map", _) => _ = item.at("type").invalid_if(item.exists(), "must be `object` in a list with keys"),
        _ => {}
    }
}

fn default(it: At<'_>, schema: Schema<'_>, budgets: &[Budget; 2]) {
    let unknown = schema.flaws(it.value).into_iter().find(|flaw| flaw.kind == FlawKind::UnknownField);
    // An embedded resource's metadata is kept, whatever its schema says.
    let unknown = unknown.filter(|_| schema.fields().next().is_some() || !is_metadata(it.value));
    unknown.into_iter().for_each(|flaw| _ = it.invalid(format_args!("has the unknown field `{}`", flaw.path)));
    custom::value(schema, it.once(None), budgets);
}

fn is_metadata(value: &Value) -> bool {
    value
        .as_object()
        .is_some_and(|members| members.keys().all(|name| matches!(&**name, "name" | "labels" | "annotations")))
}
