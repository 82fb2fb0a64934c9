//! Where a Pod may run.

use std::collections::HashSet;

use super::metadata::labels;
use super::selectors::{label_selector, node_selector, node_term};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn placement(spec: At<'_>) {
    labels(spec.at("nodeSelector"));
    spec.at("preemptionPolicy").with(|it| it.required().known());
    spec.at("tolerations").each(toleration);
    let mut gates = HashSet::new();
    spec.at("schedulingGates").each(|gate| {
        let name = gate.at("name").named(gate).or_empty();
        name.is(label_key).unique_by(name.text(), &mut gates, Reason::Duplicate)
    });
    spec.at("affinity").with(affinity);
    spreading(spec.at("topologySpreadConstraints"));
}

pub(super) fn toleration(it: At<'_>) {
    let (operator, value) = (it.at("operator"), it.at("value").named(it.at("operator")));
    it.at("key").is(label_key);
    operator.one_of("Equal Exists");
    operator.invalid_if(!it.has("key") && operator.text() != "Exists", "must be `Exists` if there is no `key`");
    value.is(label_value).when(operator.text() == "Exists").unwanted("`Exists` takes no value");
    let is_timed = it.has("tolerationSeconds") && it.at("effect").text() != "NoExecute";
    it.at("effect").known().invalid_if(is_timed, "must be `NoExecute` with `tolerationSeconds`");
}

fn affinity(it: At<'_>) {
    it.at("nodeAffinity").at(REQUIRED).with(node_selector);
    it.at("nodeAffinity").at(PREFERRED).each(|term| node_term(term.at("preference")));
    it.each_of("podAffinity podAntiAffinity", |it| {
        it.at(REQUIRED).each(pod_term);
        it.at(PREFERRED).each(|term| pod_term(term.at("podAffinityTerm")));
    });
    it.each_of("nodeAffinity podAffinity podAntiAffinity", |it| {
        it.at(PREFERRED).each(|term| term.at("weight").within(1, 100))
    });
}

fn pod_term(it: At<'_>) {
    it.at("topologyKey").required().is(label_key);
    it.at("namespaces").each(|name| name.named(it.at("namespace")).is(dns_label));
    label_selector(it.at("namespaceSelector"));
    selector_with_keys(it);
}

fn selector_with_keys(it: At<'_>) {
    let selector = it.at("labelSelector").with(label_selector);
    it.each_of("matchLabelKeys mismatchLabelKeys", |keys| {
        keys.each(|key| key.is(label_key)).when(!selector.exists()).forbidden("needs a `labelSelector`")
    });
    // A Pod has gained one requirement for each key by now, so it takes two to be a repeat.
    let mut seen: HashSet<&str> = selector.at("matchLabels").entries().map(|(key, _)| key).collect();
    let keys = selector.at("matchExpressions").items().map(|requirement| requirement.at("key").text());
    let (repeated, opposed) =
        (HashSet::<&str>::from_iter(keys.filter(|key| !seen.insert(key))), it.at("mismatchLabelKeys").texts(""));
    for (index, key) in it.at("matchLabelKeys").items().enumerate() {
        key.named(it.item(index)).invalid_if(repeated.contains(key.text()), "`labelSelector` has this key too");
        key.invalid_if(opposed.contains(key.text()), "`mismatchLabelKeys` has this key too");
    }
}

fn spreading(constraints: At<'_>) {
    let mut seen = HashSet::new();
    // A server blames the first of two that are alike.
    for it in Vec::from_iter(constraints.items()).into_iter().rev() {
        let action = it.at("whenUnsatisfiable").known().text();
        let key = (it.at("topologyKey").required().text(), action);
        let pair = it.named(it.member("{topologyKey, whenUnsatisfiable}"));
        pair.fails(
            !seen.insert(key),
            Reason::Duplicate,
            "a later item has the same `topologyKey` and `whenUnsatisfiable`",
        );
        it.at("maxSkew").at_least(1);
        it.at("minDomains").at_least(1).when(action != "DoNotSchedule").unwanted("is only for `DoNotSchedule`");
        it.each_of("nodeAffinityPolicy nodeTaintsPolicy", |policy| policy.known());
        selector_with_keys(it);
    }
}
