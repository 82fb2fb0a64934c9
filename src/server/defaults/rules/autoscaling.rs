//! HorizontalPodAutoscalers, in both stable versions.

use crate::messages::autoscaling::v1::HorizontalPodAutoscaler as AutoscalerV1;
use crate::messages::autoscaling::v2::*;
use crate::server::defaults::rule::*;

const CPU_PERCENT: i32 = 80;

// Version 1 shows in annotations what only version 2 has fields for.
const METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";
const BEHAVIOR: &str = "autoscaling.alpha.kubernetes.io/behavior";
const STATUS: &[&str] =
    &["autoscaling.alpha.kubernetes.io/conditions", "autoscaling.alpha.kubernetes.io/current-metrics"];
const TOLERANCES: &[&str] =
    &["autoscaling.alpha.kubernetes.io/scale-down-tolerance", "autoscaling.alpha.kubernetes.io/scale-up-tolerance"];

rules! { DEFAULTS:
    AutoscalerV1(it) {
        it.spec.min_replicas.defaults_to(1);
        !it.metadata.annotations.contains_key(METRICS) && it.spec.target_cpu_utilization_percentage.defaults_to(CPU_PERCENT);
        it.metadata.annotations.loses(TOLERANCES);
    }
    HorizontalPodAutoscaler(it) {
        it.spec.min_replicas.defaults_to(1);
        it.spec.metrics.defaults_to([cpu_metric()]);
        any([&[METRICS, BEHAVIOR], STATUS, TOLERANCES], |keys| it.metadata.annotations.loses(keys));
    }
    HorizontalPodAutoscalerBehavior(it) {
        it.scale_up.added().stabilization_window_seconds.defaults_to(0);
        it.scale_up.added().select_policy.defaults_to("Max");
        it.scale_up.added().policies.defaults_to([step(4, "Pods"), step(100, "Percent")]);
        it.scale_down.added().select_policy.defaults_to("Max");
        it.scale_down.added().policies.defaults_to([step(100, "Percent")]);
    }
}

rules! { ALLOCATED:
    AutoscalerV1(it) { it.metadata.annotations.loses(STATUS); }
}

fn cpu_metric() -> MetricSpec {
    let target =
        MetricTarget { type_: "Utilization".into(), average_utilization: Some(CPU_PERCENT), ..Default::default() };
    let cpu = ResourceMetricSource { name: "cpu".into(), target, ..Default::default() };
    MetricSpec { type_: "Resource".into(), resource: Some(cpu.into()), ..Default::default() }
}

fn step(value: i32, unit: &str) -> HPAScalingPolicy {
    HPAScalingPolicy { type_: unit.into(), value, period_seconds: 15, ..Default::default() }
}
