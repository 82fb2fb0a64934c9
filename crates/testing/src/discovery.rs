//! What a server says of itself: its version, its resources, and as much OpenAPI as kubectl needs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use k8s_types::ApiVersion;
use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, Resource};

const VERBS: [&str; 8] = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];

/// `None` if there is nothing at this path.
pub(crate) fn document(catalog: &Catalog, path: &str) -> Option<Value> {
    let steps: Vec<&str> = path.trim_matches('/').split('/').collect();
    Some(match steps[..] {
        ["version"] => {
            json!({"major": "1", "minor": "37", "gitVersion": "v1.37.3+k8s-types", "gitCommit": "", "gitTreeState": "",
            "buildDate": "", "goVersion": "", "compiler": "", "platform": ""})
        }
        ["api"] => json!({"kind": "APIVersions", "versions": ["v1"], "serverAddressByClientCIDRs": []}),
        ["apis"] => {
            json!({"kind": "APIGroupList", "apiVersion": "v1", "groups": Vec::from_iter(groups(catalog).into_values())})
        }
        ["apis", name] => {
            let mut group = groups(catalog).remove(name)?;
            (group["kind"], group["apiVersion"]) = ("APIGroup".into(), "v1".into());
            group
        }
        ["api", _] | ["apis", _, _] => {
            let api_version = steps[1..].join("/");
            let resources = Vec::from_iter(
                catalog.0.get(&api_version)?.values().filter(|it| it.is_stored).flat_map(|it| entries(it)),
            );
            json!({"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": api_version, "resources": resources})
        }
        ["openapi", "v3"] => {
            let link = |path: String| (path.clone(), json!({"serverRelativeURL": format!("/openapi/v3/{path}")}));
            json!({"paths": Map::from_iter(catalog.0.keys().map(|it| link(prefix(it))))})
        }
        ["openapi", "v3", _, _, ..] => operations(catalog.0.get(&steps[3..].join("/"))?.values().map(|it| &**it)),
        _ => return None,
    })
}

fn prefix(api_version: &str) -> String {
    format!("{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

/// Stable versions come first, then beta and alpha ones, each with the highest number first.
fn rank(version: &str) -> impl Ord {
    let numbers = version.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse::<u32>().ok());
    (version.contains("alpha"), version.contains("beta"), Reverse(Vec::from_iter(numbers)))
}

fn groups(catalog: &Catalog) -> BTreeMap<&str, Value> {
    let mut by_group: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let served =
        catalog.0.iter().filter(|(_, all)| all.values().any(|it| it.is_stored)).map(|(name, _)| ApiVersion::new(name));
    served.filter(|it| !it.group.is_empty()).for_each(|it| by_group.entry(it.group).or_default().push(it.version));
    let describe = |(group, mut versions): (&'_ str, Vec<&str>)| {
        versions.sort_by_key(|version| rank(version));
        let versions =
            Vec::from_iter(versions.iter().map(|it| json!({"groupVersion": format!("{group}/{it}"), "version": it})));
        json!({"name": group, "versions": versions, "preferredVersion": versions[0]})
    };
    by_group.into_iter().map(|entry| (entry.0, describe(entry))).collect()
}

fn entries(it: &Resource) -> Vec<Value> {
    let main = json!({"name": it.plural, "singularName": it.singular, "namespaced": it.is_namespaced, "kind": it.kind, "verbs": VERBS,
        "shortNames": it.short_names, "categories": it.categories});
    let subresource = |name: &&str| {
        let mut entry = json!({"name": format!("{}/{name}", it.plural), "singularName": "", "namespaced": it.is_namespaced,
            "kind": it.kind, "verbs": ["get", "patch", "update"]});
        if *name == "scale" {
            (entry["group"], entry["version"], entry["kind"]) = ("autoscaling".into(), "v1".into(), "Scale".into());
        }
        entry
    };
    [main]
        .into_iter()
        .chain(it.subresources.iter().filter(|name| matches!(**name, "scale" | "status")).map(subresource))
        .collect()
}

/// It has no schemas. kubectl learns from it that the server validates fields, and then needs none.
fn operations<'a>(resources: impl Iterator<Item = &'a Resource>) -> Value {
    let path = |it: &Resource| {
        let ApiVersion { group, version } = ApiVersion::new(&it.api_version);
        let scope = if it.is_namespaced { "/namespaces/{namespace}" } else { "" };
        let patch = json!({"x-kubernetes-group-version-kind": {"group": group, "version": version, "kind": it.kind},
            "parameters": [{"name": "fieldValidation", "in": "query", "schema": {"type": "string"}}],
            "requestBody": {"content": {"application/merge-patch+json": {}}}, "responses": {}});
        (format!("/{}{scope}/{}/{{name}}", prefix(&it.api_version), it.plural), json!({"patch": patch}))
    };
    json!({"openapi": "3.0.0", "info": {"title": "Kubernetes", "version": "1"}, "paths": Map::from_iter(resources.map(path)), "components": {}})
}
