//! Workloads that keep Pods running, and their disruption budgets.

use super::selectors::{label_selector, selects};
use super::{claims, pods};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const MISMATCH: &str = "the selector does not match these labels";

/// Checks a selector, and that it finds the Pods of the template.
pub(super) fn selected_template(spec: At<'_>) {
    let (selector, labels) = (spec.at("selector").required().with(label_selector), spec.at("template.metadata.labels"));
    labels.invalid_if(selects(selector, &labels.typed()) == Some(false), MISMATCH);
}

fn workload<'a>(spec: At<'a>, claims: Option<At<'a>>) {
    selected_template(spec);
    spec.at("selector").with(|it| it.invalid_if(it.count() == 0, "an empty selector would take every Pod"));
    lasting_pods(spec, claims);
}

fn lasting_pods<'a>(spec: At<'a>, claims: Option<At<'a>>) {
    spec.not_below_zero("replicas minReadySeconds");
    pods::template_with_claims(spec.at("template"), claims);
    spec.at("template.spec.restartPolicy").one_of("Always");
    spec.at("template.spec.activeDeadlineSeconds").forbidden("the Pods of this kind cannot have a deadline");
}

pub(super) fn replication_controller(it: At<'_>) {
    let (selector, labels) = (it.at("spec.selector").required(), it.at("spec.template.metadata.labels"));
    it.at("spec.template").required().with(|_| lasting_pods(it.at("spec"), None));
    labels.invalid_if(selector.entries().any(|(key, value)| labels.value[key] != *value.value), MISMATCH);
}

pub(super) fn replica_set(it: At<'_>) {
    workload(it.at("spec"), None);
}

pub(super) fn deployment(deployment: At<'_>) {
    let it = deployment.at("spec").not_below_zero("revisionHistoryLimit");
    workload(it, None);
    let revision = deployment.at("metadata.annotations").entry("deprecated.deployment.rollback.to");
    revision.optional().invalid_if(revision.text().parse::<i64>().is_err(), "must be an integer");
    let is_short = it.at("progressDeadlineSeconds").int() <= it.at("minReadySeconds").int().max(-1);
    it.at("progressDeadlineSeconds").invalid_if(is_short, "must be more than `minReadySeconds`");
    let (strategy, rolling) = (it.at("strategy"), it.at("strategy.rollingUpdate"));
    match strategy.at("type").named(strategy).known().text() {
        "Recreate" => rolling.forbidden("is only for the type `RollingUpdate`"),
        _ => rolling.with(|it| {
            let is_stuck = it.at("maxSurge").surge().amount() == 0 && it.at("maxUnavailable").amount() == 0;
            it.at("maxUnavailable").share().invalid_if(is_stuck, "cannot be 0 when `maxSurge` is 0")
        }),
    };
}

pub(super) fn daemon_set(set: At<'_>) {
    let it = set.at("spec").not_below_zero("revisionHistoryLimit");
    workload(it, None);
    let strategy = it.at("updateStrategy");
    if strategy.at("type").named(strategy).known().text() == "RollingUpdate" {
        let (surge, missing) =
            (strategy.at("rollingUpdate.maxSurge").share(), strategy.at("rollingUpdate.maxUnavailable").share());
        surge.invalid_if(surge.amount() != 0 && missing.amount() != 0, "must be 0 unless `maxUnavailable` is 0");
        missing.fails(
            surge.amount() == 0 && missing.amount() == 0,
            Reason::Required,
            "cannot be 0 when `maxSurge` is 0",
        );
    }
}

pub(super) fn stateful_set(set: At<'_>) {
    let it = set.at("spec").not_below_zero("ordinals.start");
    workload(it, Some(it.at("volumeClaimTemplates").each(|claim| claims::claim(claim.at("spec")))));
    it.at("volumeClaimTemplates").items().zip(0..).for_each(|(claim, index)| {
        _ = claim
            .at("metadata.name")
            .named(it.at("template.spec.volumes").item(index).at("name"))
            .required()
            .is(dns_label);
    });
    it.at("serviceName").optional().is(dns_label);
    it.at("podManagementPolicy").among("OrderedReady Parallel", Reason::Invalid);
    it.at("persistentVolumeClaimRetentionPolicy").each_of("whenDeleted whenScaled", |it| it.one_of("Retain Delete"));
    let (strategy, rolling) = (it.at("updateStrategy"), it.at("updateStrategy.rollingUpdate"));
    let type_ = strategy.at("type").named(strategy).among("OnDelete RollingUpdate", Reason::Invalid).text();
    rolling.when(type_ == "OnDelete").unwanted("is only for the type `RollingUpdate`").not_below_zero("partition");
    rolling.at("maxUnavailable").with(|it| it.share().invalid_if(it.amount() == 0, "cannot be 0"));
}

pub(super) fn controller_revision(it: At<'_>) {
    let data = it.not_below_zero("revision").at("data");
    data.required().invalid_if(!data.value.is_object(), "must be an object");
}

pub(super) fn disruption_budget(budget: At<'_>) {
    let it = budget.at("spec").each_of("minAvailable maxUnavailable", At::share);
    let has_both = it.at("minAvailable").exists() && it.at("maxUnavailable").exists();
    it.invalid_if(has_both, "cannot have both `minAvailable` and `maxUnavailable`");
    label_selector(it.at("selector"));
    it.at("unhealthyPodEvictionPolicy").known();
}
