//! CustomResourceDefinitions: their names, versions, columns, subresources and conversion.

mod expressions;
mod schema;
mod structure;

use k8s_types::server::{Schema, Schemas};
use serde_json::json;

use super::admission::{client, review_versions};
use crate::budget::Budget;
use crate::cursor::At;
use crate::custom::field_at;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn definition(object: At<'_>) {
    let (it, name) = (object.at("spec"), object.at("metadata.name"));
    let group = it.at("group").required().is(subdomain);
    group.invalid_if(!group.text().contains('.'), "must be a domain with a dot in it");
    let wanted = format!("{}.{}", it.at("names.plural").text(), group.text());
    name.on_create()
        .invalid_if(name.text() != wanted, format_args!("must be {wanted:?}: the plural, a dot and the group"));
    object
        .at("metadata.generateName")
        .on_create()
        .when(object.at("metadata.generateName").text() != wanted)
        .unwanted("the name is fixed");
    approval(object.at("metadata.annotations").entry("api-approved.kubernetes.io"), group.text());
    it.at("scope").required().one_of("Cluster Namespaced");
    let keeps_all = it.at("preserveUnknownFields");
    keeps_all.if_new().unwanted("set `x-kubernetes-preserve-unknown-fields` in the schema instead");
    names(it.at("names"));
    versions(it);
    conversion(it.at("conversion"));
}

fn approval(it: At<'_>, group: &str) {
    let is_reserved = [".k8s.io", ".kubernetes.io"].iter().any(|end| format!(".{group}").ends_with(end));
    let is_link = Url::of_request(it.text()).is_some_and(|url| !url.host.is_empty());
    let it = it.if_new().when(is_reserved).needed("a group of the Kubernetes project needs this annotation");
    it.invalid_if(!is_link && !it.text().starts_with("unapproved"), "must be a URL, or start with `unapproved`");
}

fn names(it: At<'_>) {
    it.each_of("plural singular", |name| name.required().is(rfc1035_label));
    it.each_of("kind listKind", |name| name.required().is(kind_name));
    it.at("listKind")
        .optional()
        .invalid_if(it.at("listKind").text() == it.at("kind").text(), "cannot be the same as `kind`");
    it.each_of("shortNames categories", |list| list.each(|name| name.is(rfc1035_label)));
}

fn versions(spec: At<'_>) {
    let (all, budgets) = (spec.at("versions"), <[Budget; 2]>::default());
    all.invalid_if(all.items().filter(|it| it.at("storage").is_true()).count() != 1, "exactly one must have `storage`");
    all.invalid_if(all.texts("name").len() < all.count(), "two have the same name");
    // A server reports what all versions have alike under the name that it once had in `spec`.
    let shared = ["schema", "subresources", "additionalPrinterColumns", "selectableFields"]
        .map(|name| all.items().all(|it| it.value[name] == all.value[0][name]));
    for (at, it) in all.items().enumerate() {
        let part = |which: usize, name, old_name| {
            if shared[which] { it.at(name).named(spec.at(old_name)) } else { it.at(name) }
        };
        it.at("name").or_empty().is(rfc1035_label);
        it.at("deprecationWarning")
            .when(it.at("deprecationWarning").exists())
            .invalid_if(!it.has("deprecated"), "needs `deprecated`")
            .is(warning);
        part(1, "subresources", "subresources").at("scale").with(scale);
        part(2, "additionalPrinterColumns", "additionalPrinterColumns").each(column);
        if !it.at("schema.openAPIV3Schema").required().is_set() || at > 0 && shared[0] && shared[3] {
            continue;
        }
        let root = part(0, "schema", "validation").at("openAPIV3Schema");
        let has_status = |it: At<'_>| it.has("subresources.status");
        let has_status = if shared[0] { all.items().any(has_status) } else { has_status(it) };
        with_schema(root, |view| {
            schema::root(root, view, has_status, &budgets);
            selectable(part(3, "selectableFields", "selectableFields"), view);
        });
    }
}

/// The rules get the schema as a server uses it.
fn with_schema(root: At<'_>, rules: impl FnOnce(Schema<'_>)) {
    let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": root.value}});
    let mut schemas = Schemas::new();
    let added = schemas.add_crd(&json!({"spec": {"group": "a.b", "names": {"kind": "A"}, "versions": [version]}}));
    match added.ok().and(schemas.find("a.b/v1", "A")) {
        Some(kind) => rules(kind.schema),
        None => _ = root.report(Reason::CannotRun, "not checked: the schema is past a limit"),
    }
}

fn warning(text: &str) -> Outcome {
    ensure(
        (1..=256).contains(&text.len()) && fits!(text, r"^[\pL\pM\pN\pP\pS ]*$"),
        "must be printable, with 1 to 256 bytes",
    )
}

fn scale(it: At<'_>) {
    for (name, starts) in
        [("specReplicasPath", ".spec."), ("statusReplicasPath", ".status."), ("labelSelectorPath", ".spec. .status.")]
    {
        let (path, is_optional) = (it.at(name), name == "labelSelectorPath");
        let is_inside = starts.split(' ').any(|start| path.text().starts_with(start));
        path.when(path.is_set() || !is_optional)
            .required()
            .invalid_if(!is_inside, format_args!("must start with `{}`", starts.replace(' ', "` or `")));
    }
}

fn column(it: At<'_>) {
    it.requires("name").at("type").required().among("integer number string boolean date", Reason::Invalid);
    it.at("format").among("int32 int64 float double byte date date-time password", Reason::Invalid);
    let path = it.at("jsonPath").named(it.at("JSONPath")).required();
    path.invalid_if(!path.text().starts_with('.'), "must start with a dot");
}

fn selectable(list: At<'_>, root: Schema<'_>) {
    list.max_items(8).distinct("jsonPath").each(|it| {
        let path = it.at("jsonPath").required();
        let found = field_at(root, path.text()).filter(|_| !path.text().contains('['));
        let is_simple = |it: Schema<'_>| matches!(it.keyword("type").as_str(), Some("string" | "boolean" | "integer"));
        path.invalid_if(!found.is_some_and(is_simple), "must lead to a string, a boolean or an integer of the schema")
            .invalid_if(path.text().starts_with(".metadata."), "cannot lead into `metadata`")
    });
}

fn conversion(it: At<'_>) {
    let config = it.at("webhook.clientConfig").named(it.at("webhookClientConfig"));
    let versions = it.at("webhook.conversionReviewVersions").named(it.at("conversionReviewVersions"));
    if it.at("strategy").required().one_of("None Webhook").text() == "Webhook" {
        config.required().with(client);
        review_versions(versions);
    } else {
        [config, versions].iter().for_each(|it| _ = it.forbidden("is only for the `strategy` `Webhook`"));
    }
}
