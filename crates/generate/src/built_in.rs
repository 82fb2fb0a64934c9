//! Which parts of a definition are the types that `k8s-types` already has.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use k8s_types::server::{Schema, Schemas};
use serde_json::Value;

use crate::shapes::{RAW, leaf};
use crate::{items, properties, text};

/// The kinds whose parts, but for the status, are what definitions embed.
const KINDS: [(&str, &str); 7] = [
    ("v1", "Event LimitRange Node PodTemplate ResourceQuota Service"),
    ("apps/v1", "DaemonSet Deployment StatefulSet"),
    ("autoscaling/v2", "HorizontalPodAutoscaler"),
    ("batch/v1", "CronJob"),
    ("networking.k8s.io/v1", "Ingress NetworkPolicy"),
    ("policy/v1", "PodDisruptionBudget"),
    ("rbac.authorization.k8s.io/v1", "Role RoleBinding"),
];
pub(crate) const CONDITION: &str = "api::meta::v1::Condition";
pub(crate) const METADATA: &str = "api::meta::v1::ObjectMeta";

/// A likeness is weighed by the values in it. Below this it is chance.
const LEAST_WEIGHT: usize = 3;
/// From this on, a part may lack the fields of a newer Kubernetes.
const WEIGHT_OF_AN_OLDER_FORM: usize = 6;
/// From this on, its names and descriptions need not bear it out.
const CERTAIN_WEIGHT: usize = 12;

/// By their paths in Rust.
pub(crate) struct Catalog(BTreeMap<String, Schema<'static>>);

impl Catalog {
    pub(crate) fn new() -> Self {
        static SCHEMAS: LazyLock<Schemas> = LazyLock::new(Schemas::new);
        let mut catalog = Self(BTreeMap::new());
        let kinds =
            KINDS.iter().flat_map(|(version, kinds)| kinds.split(' ').filter_map(|kind| SCHEMAS.find(version, kind)));
        for kind in kinds {
            catalog.add_parts(kind.schema);
            if kind.kind == "Service" {
                catalog.add(kind.schema.member("status").member("conditions"));
            }
        }
        catalog
    }

    fn add_parts(&mut self, schema: Schema<'static>) {
        schema.fields().filter(|(name, _)| *name != "status").for_each(|(_, part)| self.add(part));
    }

    fn add(&mut self, schema: Schema<'static>) {
        match schema.rust_type() {
            Some(name) if name == "Vec" => self.add(schema.item()),
            Some(name) if schema.fields().next().is_some() && !self.0.contains_key(&name) => {
                self.0.insert(name, schema);
                self.add_parts(schema);
            }
            _ => {}
        }
    }

    /// The type of the part that stands under `name`. If two are as likely, it is neither.
    pub(crate) fn find(&self, name: &str, part: &Value) -> Option<&str> {
        let (mut words, count) = (None, properties(part).len());
        let mut likely = Vec::new();
        for (path, ours) in &self.0 {
            let Some(weight) = fit_of_struct(part, *ours) else { continue };
            let (all, hints) =
                (ours.fields().count(), hint_share(path, words.get_or_insert_with(|| wording(name, part))));
            let may_be_older = weight >= WEIGHT_OF_AN_OLDER_FORM && 2 * count >= all && path != CONDITION;
            let is_borne_out = weight >= CERTAIN_WEIGHT || weight >= LEAST_WEIGHT && hints >= 50;
            if (count >= all || may_be_older) && is_borne_out {
                likely.push(((hints, 100 * count / all), path.as_str()));
            }
        }
        likely.sort();
        match likely[..] {
            [.., (second, _), (best, _)] if second == best => None,
            _ => likely.last().map(|(_, path)| *path),
        }
    }
}

/// The names and descriptions of a part and its fields.
fn wording(name: &str, part: &Value) -> String {
    let all = properties(part).into_iter().chain([(name, part)]);
    String::from_iter(all.flat_map(|(name, it)| [name, text(&it["description"])])).to_lowercase()
}

/// How many of the words in a type's name occur, in percent.
fn hint_share(path: &str, wording: &str) -> usize {
    let name = path.rsplit(':').next().unwrap_or(path).to_snake_case();
    100 * name.split('_').filter(|word| wording.contains(word)).count() / name.split('_').count()
}

/// The weight of the likeness, if our type holds each value that the part allows, and adds none.
fn fit(part: &Value, ours: Schema<'_>) -> Option<usize> {
    if part["nullable"] == true {
        return None;
    }
    match (&*ours.rust_type()?, leaf(part)) {
        ("Vec", None) => fit(part.get("items")?, ours.item()),
        ("Map", None) if part["properties"].is_null() => fit(part.get("additionalProperties")?, ours.values()?),
        // A server prunes all of it, or has nothing to prune.
        (METADATA, Some(RAW)) if !keeps_unknown(part) => Some(0),
        ("Quantity", Some("Quantity")) => Some(3),
        (ours, Some(theirs)) => (ours == theirs || (ours, theirs) == ("i64", "i32")).then_some(1),
        (_, None) => fit_of_struct(part, ours),
    }
}

fn fit_of_struct(part: &Value, ours: Schema<'_>) -> Option<usize> {
    let (all, mut weight) = (part["properties"].as_object()?, 0);
    for (name, inner) in all {
        let names_type = matches!(&**name, "apiVersion" | "kind") && ours.field("metadata").is_some();
        weight += match ours.field(name) {
            Some(field) => fit(inner, field)?,
            None => (names_type && leaf(inner) == Some("Str")).then_some(0)?,
        };
    }
    let is_required = |name: &str| items(&part["required"]).iter().any(|it| it == name);
    let adds_a_field = ours.fields().any(|(name, _)| ours.always_sends(name) && !is_required(name));
    (!adds_a_field && !keeps_unknown(part)).then_some(weight)
}

/// An unknown field might have the name of one of ours, and another type.
fn keeps_unknown(part: &Value) -> bool {
    part["x-kubernetes-preserve-unknown-fields"] == true || part["additionalProperties"] == true
}
