//! LimitRanges and ResourceQuotas.

use std::collections::HashSet;

use super::resources::{
    amount, can_be_overcommitted, container_resource, exceeds, is_standard_for_quotas, quota_resource,
};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const SCOPES: &str = "Terminating NotTerminating BestEffort NotBestEffort PriorityClass CrossNamespacePodAffinity \
    VolumeAttributesClass";
/// The first may not be more than the second, and the third is blamed.
const ORDER: [[&str; 3]; 6] = [
    ["min", "max", "min"],
    ["min", "defaultRequest", "defaultRequest"],
    ["defaultRequest", "max", "defaultRequest"],
    ["defaultRequest", "default", "defaultRequest"],
    ["min", "default", "default"],
    ["default", "max", "default"],
];

pub(super) fn limit_range(it: At<'_>) {
    it.at("spec.limits").distinct("type").each(limit);
}

fn limit(it: At<'_>) {
    let type_ = it.at("type").is(label_key);
    type_.when(!type_.text().contains('/')).among("Pod Container PersistentVolumeClaim", Reason::Invalid);
    it.each_of("default defaultRequest", |it| it.when(type_.text() == "Pod").forbidden("a Pod has no defaults"));
    let lacks_storage = type_.text() == "PersistentVolumeClaim" && it.count_of("min.storage max.storage") == 0;
    it.named(it.at("limits")).fails(lacks_storage, Reason::Required, "needs a `min` or a `max` for `storage`");
    let is_for_pods = matches!(type_.text(), "Pod" | "Container");
    for (name, value) in it.all("max min default defaultRequest maxLimitRequestRatio").flat_map(At::entries) {
        value
            .when(is_for_pods || name != "storage")
            .spelt(name, if is_for_pods { container_resource } else { quota_resource });
    }
    for [low, high, blamed] in ORDER {
        for (name, _) in it.at(low).entries().filter(|(name, value)| exceeds(*value, it.at(high).entry(name))) {
            it.at(blamed).entry(name).invalid(format_args!("`{low}` is more than `{high}`"));
        }
    }
    for (name, request) in it.at("defaultRequest").entries().filter(|(name, _)| !can_be_overcommitted(name)) {
        request.invalid_if(exceeds(it.at("default").entry(name), request), "must equal `default`");
    }
    let milli = |it: At<'_>| it.quantity().map(|it| (it.to_approximate_f64() * 1000.0).round());
    for (name, ratio) in it.at("maxLimitRequestRatio").entries() {
        let widest = milli(it.at("max").entry(name)).zip(milli(it.at("min").entry(name))).map(|(max, min)| max / min);
        let own = milli(ratio).unwrap_or_default() / 1000.0;
        let ratio = ratio.invalid_if(own < 1.0, "must be at least 1");
        ratio.invalid_if(widest.is_some_and(|widest| own > widest), "is more than `max` divided by `min`");
    }
}

pub(super) fn resource_quota(quota: At<'_>) {
    let it = quota.at("spec");
    it.at("hard").entries().for_each(|(name, value)| _ = amount(name, value.spelt(name, quota_resource)));
    let (plain, selected) = (it.at("scopes"), it.at("scopeSelector.matchExpressions"));
    scopes(plain, "", it.at("hard"));
    scopes(selected, "scopeName", it.at("hard"));
    for it in selected.items().map(|it| it.named(selected)) {
        let takes_values = matches!(it.at("scopeName").text(), "PriorityClass" | "VolumeAttributesClass");
        let operators = if takes_values { "In NotIn Exists DoesNotExist" } else { "Exists" };
        match it.at("operator").among(operators, Reason::Invalid).text() {
            "In" | "NotIn" => it.at("values").needed("this operator needs at least one value"),
            _ => it.at("values").unwanted("this operator takes no values"),
        };
    }
}

fn scopes<'a>(list: At<'a>, field: &'a str, hard: At<'a>) {
    let mut seen = HashSet::new();
    for scope in list.items().map(|item| item.named(list).at(field).among(SCOPES, Reason::Invalid)) {
        let fits = |name: &str| match scope.text() {
            "BestEffort" => name == "pods",
            "VolumeAttributesClass" => matches!(name, "persistentvolumeclaims" | "requests.storage"),
            _ => fits!(name, r"^(pods|((limits|requests)\.)?(cpu|memory))$"),
        };
        let is_new = seen.insert(scope.text());
        let stray = hard.entries().take_while(|_| is_new).find(|(name, _)| is_standard_for_quotas(name) && !fits(name));
        scope.named(list).invalid_if(stray.is_some(), "`hard` has a resource that this scope cannot count");
    }
    let has_both = |[one, other]: [&str; 2]| seen.contains(one) && seen.contains(other);
    let is_opposed = has_both(["BestEffort", "NotBestEffort"]) || has_both(["Terminating", "NotTerminating"]);
    list.invalid_if(is_opposed, "two of the scopes exclude each other");
}
