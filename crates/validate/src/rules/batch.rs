//! Jobs and CronJobs.

use std::collections::HashSet;

use k8s_types::{Map, Str};

use super::apps::selected_template;
use super::pods;
use super::selectors::{label_selector, selects};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const UID_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];
const NAME_LABELS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
const ONLY_INDEXED: &str = "is only for `completionMode: Indexed`";

pub(super) fn job(job: At<'_>) {
    let (it, name) = (job.at("spec"), job.at("metadata.name"));
    spec(it);
    if it.at("manualSelector").is_true() || it.is_update() {
        selected_template(it)
    } else {
        generated_selector(it, name, job.at("metadata.uid").text())
    }
    let count = it.at("completions").int();
    let last_host = format!("{}-{}", name.text(), count.saturating_sub(1));
    let is_indexed = it.at("completionMode").text() == "Indexed" && count > 0;
    name.invalid_if(
        is_indexed && dns_label(&last_host).is_err(),
        "with an index after it, this makes no valid hostname",
    );
}

/// An object that a server has not yet taken has no `uid`.
fn generated_selector<'a>(spec: At<'a>, name: At<'a>, uid: &str) {
    let uid = if uid.is_empty() { "a-new-uid" } else { uid };
    const GENERATED: &str = "the server sets this label; leave it out, or set `manualSelector`";
    let (labels, selector) = (spec.at("template.metadata.labels"), spec.at("selector").with(label_selector));
    name.named(spec.at("template.labels"))
        .invalid_if(name.text().len() > 63, "a Job's name can have at most 63 characters");
    for (key, label) in labels.entries() {
        label.invalid_if(
            UID_LABELS.contains(&key) && label.text() != uid || NAME_LABELS.contains(&key) && label.value != name.value,
            GENERATED,
        );
    }
    let generated = UID_LABELS.map(|key| (key, uid)).into_iter().chain(NAME_LABELS.map(|key| (key, name.text())));
    let generated: Map<Str> = generated.map(|(key, value)| (key, Str::from(value))).collect();
    let mut all: Map<Str> = labels.typed();
    all.extend(generated.clone());
    let misses = selects(selector, &generated) == Some(false) || selects(selector, &all) == Some(false);
    selector.when(misses).unwanted("the server makes the selector; leave it out, or set `manualSelector`");
}

fn spec(it: At<'_>) {
    it.not_below_zero("parallelism completions activeDeadlineSeconds backoffLimit ttlSecondsAfterFinished backoffLimitPerIndex maxFailedIndexes");
    it.at("managedBy").with(|it| it.required().max_bytes(63).is(domain_and_path));
    it.at("backoffLimitPerIndex").when(it.has("maxFailedIndexes")).needed("is required with `maxFailedIndexes`");
    match it.at("completionMode").known().text() {
        "Indexed" => indexed(it),
        _ => _ = it.each_of("backoffLimitPerIndex maxFailedIndexes successPolicy", |it| it.unwanted(ONLY_INDEXED)),
    }
    let (has_policy, restarts) = (it.has("podFailurePolicy"), it.at("template.spec.restartPolicy"));
    it.at("podReplacementPolicy").one_of(if has_policy { "Failed" } else { "Failed TerminatingOrFailed" });
    restarts.fails(restarts.text() == "Always", Reason::Required, "a Job needs `OnFailure` or `Never`");
    restarts.invalid_if(has_policy && restarts.text() == "OnFailure", "must be `Never` with a `podFailurePolicy`");
    let names = pods::all_containers(it.at("template.spec")).map(|container| container.at("name").text()).collect();
    it.at("podFailurePolicy.rules").max_items(20).each(|rule| failure_rule(rule, it, &names));
    pods::template(it.at("template"));
}

fn indexed(it: At<'_>) {
    let count = it.at("completions").needed("an indexed Job needs it").int();
    let is_huge = count > 100_000 && it.has("backoffLimitPerIndex");
    let most = if is_huge { 10_000 } else { 100_000 };
    it.at("parallelism").at_most(most);
    it.at("maxFailedIndexes").at_most(most.min(count)).when(is_huge).needed("is required above 100,000 completions");
    it.at("successPolicy").with(|policy| {
        policy.at("rules").required().max_items(20).each(|rule| {
            let (indexes, needed) = (rule.at("succeededIndexes"), rule.at("succeededCount"));
            rule.fails(
                !indexes.exists() && !needed.exists(),
                Reason::Required,
                "needs `succeededIndexes` or `succeededCount`",
            );
            let named = if indexes.exists() { count_indexes(indexes.text(), count) } else { Some(count) };
            indexes
                .max_bytes(64 << 10)
                .invalid_if(named.is_none(), "must be rising indexes below `completions`, as in `0,2-4`");
            needed.within(0, named.unwrap_or(count));
        })
    });
}

fn failure_rule<'a>(it: At<'a>, spec: At<'a>, containers: &HashSet<&'a str>) {
    let action = it.exactly_one("onExitCodes onPodConditions").at("action").required().known();
    action
        .invalid_if(action.text() == "FailIndex" && !spec.has("backoffLimitPerIndex"), "needs `backoffLimitPerIndex`");
    it.at("onPodConditions").max_items(20).each(|pattern| {
        pattern.at("type").is(label_key);
        pattern.at("status").one_of("True False Unknown");
    });
    it.at("onExitCodes").with(|it| {
        let (is_in, codes) = (it.at("operator").required().known().text() == "In", it.at("values"));
        it.at("containerName").with(|it| it.invalid_if(!containers.contains(it.text()), "no container has this name"));
        let codes = codes.invalid_if(codes.count() == 0, "at least one code is required").max_items(255);
        let mut seen = HashSet::new();
        codes.invalid_if(!codes.items().map(At::int).is_sorted(), "must be in rising order").each(|code| {
            code.invalid_if(is_in && code.int() == 0, "0 is no failure").unique_by(
                code.int(),
                &mut seen,
                Reason::Duplicate,
            )
        });
    });
}

pub(super) fn cron_job(job: At<'_>) {
    let (it, name) = (job.at("spec"), job.at("metadata.name"));
    name.on_create().invalid_if(name.text().len() > 52, "a CronJob's name can have at most 52 characters");
    it.not_below_zero("startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit");
    it.at("schedule").required().if_new().is(schedule);
    it.at("timeZone").if_new().is(time_zone).depends_on_cluster("whether its time zone database has this name");
    it.at("concurrencyPolicy").known();
    let template = it.at("jobTemplate.spec");
    spec(template);
    template.at("selector").unwanted("the server makes the selector of each Job");
    template.at("manualSelector").fails(
        template.at("manualSelector").is_true(),
        Reason::NotSupported,
        "cannot be true here",
    );
}
