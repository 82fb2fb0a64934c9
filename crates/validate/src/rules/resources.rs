//! Requests and limits.

use std::collections::HashSet;

use k8s_types::Quantity;
use k8s_types::api::core::v1::PodSpec;

use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const COUNTED: [&str; 9] = [
    "pods",
    "resourcequotas",
    "services",
    "services.nodeports",
    "services.loadbalancers",
    "replicationcontrollers",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
];

fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

pub(super) fn is_extended(name: &str) -> bool {
    !is_native(name) && !name.starts_with("requests.") && label_key(&format!("requests.{name}")).is_ok()
}

fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

fn is_computing(name: &str) -> bool {
    matches!(name, "cpu" | "memory" | "ephemeral-storage")
}

/// Whether a request may be less than the limit.
pub(super) fn can_be_overcommitted(name: &str) -> bool {
    is_native(name) && !is_huge_pages(name)
}

pub(super) fn is_standard_for_quotas(name: &str) -> bool {
    let requested = name.strip_prefix("requests.").unwrap_or(name);
    let is_size = is_computing(name.strip_prefix("limits.").unwrap_or(requested)) || is_huge_pages(requested);
    is_size || name == "requests.storage" || COUNTED.contains(&name)
}

pub(super) fn container_resource(name: &str) -> Outcome {
    label_key(name)?;
    let is_known = is_computing(name) || is_huge_pages(name) || name.contains("kubernetes.io/") || is_extended(name);
    ensure(is_known, "must be `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE`, or such as `example.com/gpu`")
}

pub(super) fn quota_resource(name: &str) -> Outcome {
    label_key(name)?;
    ensure(name.contains('/') || is_standard_for_quotas(name), "must be a standard resource, or have a prefix")
}

pub(super) fn amount<'a>(name: &str, it: At<'a>) -> At<'a> {
    let has_fraction = it.quantity().and_then(|it| it.to_milli().ok()).is_some_and(|milli| milli % 1000 != 0);
    it.not_negative()
        .invalid_if(has_fraction && (COUNTED.contains(&name) || is_extended(name)), "must be a whole number")
}

pub(super) fn exceeds(it: At<'_>, other: At<'_>) -> bool {
    it.quantity().zip(other.quantity()).is_some_and(|(it, other)| it > other)
}

fn list(it: At<'_>) {
    for (name, it) in it.entries() {
        let bytes = |size: Option<Quantity>| size?.to_i64().ok();
        let size = name.strip_prefix("hugepages-").map(|size| bytes(size.parse().ok()).filter(|size| *size > 0));
        let fits = size.is_none_or(|size| size.zip(bytes(it.quantity())).is_some_and(|(size, all)| all % size == 0));
        amount(name, it.spelt(name, container_resource)).invalid_if(!fits, "must be a whole number of pages");
    }
}

pub(super) fn fixed_amounts(it: At<'_>) {
    list(it);
    needs_cpu_or_memory(it, it.entries().map(|(name, _)| name));
}

fn requirements(it: At<'_>) {
    let (limits, requests) = (it.at("limits").with(list), it.at("requests").with(list));
    for (name, request) in requests.entries() {
        let (limit, must_equal) = (limits.entry(name), !can_be_overcommitted(name));
        limit.named(limits).when(must_equal).needed("this resource needs a limit that equals its request");
        let request = request.named(requests).invalid_if(exceeds(request, limit), "is more than the limit");
        request.invalid_if(must_equal && exceeds(limit, request), "must equal the limit");
    }
    needs_cpu_or_memory(it, limits.entries().chain(requests.entries()).map(|(name, _)| name));
}

fn needs_cpu_or_memory<'a>(it: At<'a>, mut names: impl Iterator<Item = &'a str> + Clone) {
    let is_alone = names.clone().any(is_huge_pages) && !names.any(|name| matches!(name, "cpu" | "memory"));
    it.when(is_alone).forbidden("huge pages need `cpu` or `memory` too");
}

pub(super) fn container<'a>(it: At<'a>, pod_claims: &HashSet<&'a str>) {
    it.with(requirements);
    let (mut whole, mut parts, mut any) = (HashSet::new(), HashSet::new(), HashSet::new());
    it.at("claims").each(|claim| {
        let (name, request) = (claim.at("name").text(), claim.at("request").is(dns_label).text());
        let is_new = if request.is_empty() { !any.contains(name) } else { !whole.contains(name) };
        let is_new = is_new & parts.insert((name, request));
        any.insert(name);
        whole.extend(request.is_empty().then_some(name));
        let claim =
            claim.at("name").named(claim).required().fails(!is_new, Reason::Duplicate, "an earlier item has it");
        claim.fails(!pod_claims.contains(name), Reason::NotFound, "`resourceClaims` has no claim of this name");
    });
}

pub(super) fn pod(spec: At<'_>) {
    let overhead = spec.at("overhead").named(spec.at("overhead.limits")).with(list);
    needs_cpu_or_memory(spec.at("overhead"), overhead.entries().map(|(name, _)| name));
    let it = spec.at("resources").with(requirements);
    if !it.exists() {
        return;
    }
    it.when(spec.at("os.name").text() == "windows").forbidden("a Windows Pod cannot have resources of its own");
    it.at("claims").forbidden("only a container can name claims");
    let (containers, init_containers) = (spec.at("containers").typed(), spec.at("initContainers").typed());
    let parts = PodSpec { containers, init_containers, ..Default::default() };
    for (side, totals) in [("requests", parts.requests()), ("limits", parts.limits())] {
        for (name, own) in it.at(side).entries() {
            own.when(!is_huge_pages(name)).fails(
                !matches!(name, "cpu" | "memory"),
                Reason::NotSupported,
                "is for containers only",
            );
            let is_short = totals.get(name).zip(own.quantity()).is_some_and(|(total, own)| *total > own);
            own.invalid_if(
                is_short && (side == "requests" || is_huge_pages(name)),
                "is less than the containers' total",
            );
        }
    }
    for (index, container) in spec.at("containers").items().enumerate() {
        for (name, limit) in container.at("resources.limits").entries() {
            let limit = limit.named(it.at("containers").item(index).entry(name).at("limits"));
            limit.invalid_if(exceeds(limit, it.at("limits").entry(name)), "is more than the Pod's limit");
        }
    }
}
