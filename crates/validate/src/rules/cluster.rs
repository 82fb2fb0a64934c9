//! Namespaces, Nodes and PriorityClasses.

use std::collections::HashSet;

use super::placement::{PREEMPTION_POLICIES, TAINT_EFFECTS};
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
        let key = (taint.at("key").is(label_key).text(), taint.at("effect").required().one_of(TAINT_EFFECTS).text());
        taint.unique_by(key, &mut seen, Reason::Duplicate);
    });
    one_block_of_each_family(it.at("spec.podCIDRs").each(|block| block.is(cidr)));
    it.at("spec.podPreemptionPolicy").gated("InPlacePodVerticalScalingSchedulerPreemption");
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
    it.at("preemptionPolicy").required().one_of(PREEMPTION_POLICIES);
    it.at("globalDefault").depends_on_cluster("whether another class is the default");
}
