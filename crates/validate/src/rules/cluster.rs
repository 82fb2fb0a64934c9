//! Namespaces, Nodes and PriorityClasses.

use std::collections::HashSet;

use super::resources::amount;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn namespace(it: At<'_>) {
    let finalizers = it.at("spec.finalizers");
    finalizers.each(|one| one.named(finalizers).is(label_key).is(known_finalizer));
}

pub(super) fn node(it: At<'_>) {
    let mut seen = HashSet::new();
    it.at("spec.taints").named(it.at("metadata.taints")).each(|taint| {
        taint.at("value").is(label_value);
        let key = (taint.at("key").is(label_key).text(), taint.at("effect").required().known().text());
        taint.unique_by(key, &mut seen, Reason::Duplicate);
    });
    one_block_of_each_family(it.at("spec.podCIDRs").each(|block| block.is(cidr)));
    for list in it.all("status.capacity status.allocatable") {
        list.entries().for_each(|(name, _)| _ = amount(name, list.member(name)));
    }
}

pub(super) fn one_block_of_each_family(list: At<'_>) {
    let families: HashSet<bool> = list.items().map(|block| block.text().contains(':')).collect();
    list.invalid_if(families.len() < list.count(), "can have one block of IPv4 and one of IPv6");
}

pub(super) fn priority_class(it: At<'_>) {
    let (name, value) = (it.at("metadata.name"), it.at("value"));
    let is_own = matches!(
        (name.text(), value.int()),
        ("system-node-critical", 2_000_001_000) | ("system-cluster-critical", 2_000_000_000)
    );
    if name.text().starts_with("system-") {
        name.when(!is_own || it.has("globalDefault")).forbidden("the prefix `system-` is reserved");
    } else {
        value.when(value.int() > 1_000_000_000).forbidden("can be at most 1,000,000,000");
    }
    it.at("preemptionPolicy").required().known();
    it.at("globalDefault").depends_on_cluster("whether another class is the default");
}

pub(super) fn runtime_class(it: At<'_>) {
    it.at("handler").required().is(dns_label);
    if it.is_update() {
        return;
    }
    it.at("overhead.podFixed").named(it.at("overhead.limits")).with(super::resources::fixed_amounts);
    super::metadata::labels(it.at("scheduling.nodeSelector"));
    let mut seen = HashSet::new();
    it.at("scheduling.tolerations").each(super::placement::toleration).each(|it| {
        it.unique_by(Vec::from_iter(it.all("key operator value effect").map(At::text)), &mut seen, Reason::Duplicate)
    });
}

pub(super) fn lease(object: At<'_>) {
    object.at("spec.leaseDurationSeconds").at_least(1);
    object.at("spec.leaseTransitions").at_least(0);
}

pub(super) fn api_service(object: At<'_>) {
    let (it, name) = (object.at("spec"), object.at("metadata.name"));
    let (group, version) = (it.at("group").is(subdomain), it.at("version").or_empty().is(rfc1035_label));
    let wanted = format!("{}.{}", version.text(), group.text());
    name.invalid_if(name.text() != wanted, format_args!("must be {wanted:?}: the version, a dot and the group"));
    group.when(version.text() != "v1").needed("only `v1` can be without a group");
    it.at("groupPriorityMinimum").or_zero().within(1, 20_000);
    it.at("versionPriority").or_zero().within(1, 1000);
    let is_local = !it.at("service").with(|it| it.requires("namespace name").at("port").port_number()).exists();
    it.at("caBundle").when(is_local).unwanted("needs a `service`");
    it.at("insecureSkipTLSVerify")
        .when(is_local || it.has("caBundle"))
        .unwanted("needs a `service`, and no `caBundle`");
}
