//! What a write to the status may not say.

use crate::cursor::At;
use crate::syntax::ip;

pub(super) fn check(kind: &str, object: At<'_>) {
    let status = object.at("status");
    match kind {
        "Deployment" => counts(status, "updatedReplicas readyReplicas availableReplicas"),
        "ReplicaSet" | "ReplicationController" => {
            counts(status, "fullyLabeledReplicas readyReplicas availableReplicas")
        }
        "StatefulSet" => counts(status, "currentReplicas updatedReplicas readyReplicas availableReplicas"),
        "DaemonSet" | "HorizontalPodAutoscaler" | "Job" | "PodDisruptionBudget" => counts(status, ""),
        "Pod" => _ = status.each_of("podIPs hostIPs", |all| all.if_new().each(|it| it.at("ip").named(it).is(ip))),
        "Service" => {
            let is_balancer = object.at("spec.type").text() == "LoadBalancer";
            status.at("loadBalancer.ingress").when(!is_balancer).forbidden("is only for the type `LoadBalancer`");
        }
        _ => {}
    }
}

/// `parts` count some of the replicas.
fn counts<'a>(status: At<'a>, parts: &'a str) {
    for (name, _) in status.entries().filter(|(_, it)| it.value.is_number()) {
        status.member(name).at_least(0);
    }
    let within = |it: At<'_>, whole: &'a str| {
        it.invalid_if(it.int() > status.at(whole).int(), format_args!("cannot be more than `{whole}`"));
    };
    status.all(parts).for_each(|it| within(it, "replicas"));
    within(status.at("availableReplicas").when(!parts.is_empty()), "readyReplicas");
}
