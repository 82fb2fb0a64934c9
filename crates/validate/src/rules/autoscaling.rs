//! HorizontalPodAutoscalers, in both stable versions.

use super::resources::container_resource;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const METRICS: [(&str, &str); 5] = [
    ("Object", "object"),
    ("External", "external"),
    ("Pods", "pods"),
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
];

pub(super) fn autoscaler(autoscaler: At<'_>) {
    let it = autoscaler.at("spec");
    let (least, most, metrics) = (it.at("minReplicas").at_least(0), it.at("maxReplicas"), it.at("metrics"));
    most.fails(most.int() == 0, Reason::Required, "a number is required").at_least(least.int().max(1));
    let can_wake = metrics.items().any(|metric| matches!(metric.at("type").text(), "Object" | "External"));
    // The first version keeps such metrics in an annotation.
    let has_more = autoscaler.at("metadata.annotations").entry("autoscaling.alpha.kubernetes.io/metrics");
    has_more.fails(has_more.exists(), Reason::NoRules, "not checked: the metrics in this annotation");
    let is_stuck = least.int() == 0 && !can_wake && !has_more.exists();
    least.named(metrics).when(is_stuck).forbidden("0 needs a metric of the type `Object` or `External`");
    let target = it.at("scaleTargetRef").with(reference);
    let lacks_group = k8s_types::ApiVersion::new(target.at("apiVersion").text()).group.is_empty()
        && target.at("kind").text() != "ReplicationController";
    target.at("apiVersion").invalid_if(lacks_group, "needs a group, as in `apps/v1`");
    it.at("targetCPUUtilizationPercentage").named(metrics.item(0).at("resource.target.averageUtilization")).at_least(1);
    metrics.each(|metric| metric.tagged("type", &METRICS).with(sources));
    it.each_of("behavior.scaleUp behavior.scaleDown", |it| it.with(scaling));
}

fn reference(it: At<'_>) {
    it.each_of("kind name", |name| name.required().is(path_segment)).at("apiVersion").is(group_version);
}

fn sources(metric: At<'_>) {
    for (_, name) in METRICS.into_iter().filter(|(_, name)| metric.has(name)) {
        let (it, target) = (metric.at(name), metric.at(name).at("target"));
        target.at("type").required().among("Utilization Value AverageValue", Reason::Invalid);
        target.each_of("value averageValue", At::positive).at("averageUtilization").at_least(1);
        it.at("metric").with(|it| it.at("name").required().is(path_segment));
        it.at("describedObject").with(reference);
        let is_resource = it.at("name").with(At::required).exists();
        let (usual, other) =
            if is_resource { ("averageUtilization", "averageValue") } else { ("averageValue", "value") };
        target.at(usual).when(name == "pods" || !target.has(other)).needed("the target needs a value");
        target
            .at(other)
            .when(target.has(usual) && !matches!(name, "pods" | "object"))
            .forbidden(format_args!("cannot be set with `{usual}`"));
    }
    metric.at("containerResource").with(|it| {
        it.at("name").optional().is(container_resource);
        it.at("container").required().is(dns_label);
    });
}

fn scaling(it: At<'_>) {
    it.at("stabilizationWindowSeconds").within(0, 3600);
    it.at("selectPolicy").one_of("Max Min Disabled");
    it.at("tolerance").not_negative();
    it.at("policies").required().each(|policy| {
        policy.at("type").one_of("Pods Percent");
        policy.at("value").at_least(1);
        policy.at("periodSeconds").within(1, 1800);
    });
}
