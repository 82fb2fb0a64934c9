//! Deployments, DaemonSets, ReplicaSets and StatefulSets.

use crate::messages::apps::v1::*;
use crate::messages::core::v1::PersistentVolumeClaim;
use crate::server::defaults::rule::*;
use crate::values::Str;

const ROLLBACK_TO: &str = "deprecated.deployment.rollback.to";

rules! { DEFAULTS:
    Deployment(it) {
        it.metadata.annotations.get(ROLLBACK_TO).is_some_and(|revision| revision.is_empty())
            && it.metadata.annotations.loses(&[ROLLBACK_TO]);
        it.metadata.annotations.get_mut(ROLLBACK_TO).is_some_and(respell_integer);
    }
    DeploymentSpec(it) {
        it.replicas.defaults_to(1);
        it.revision_history_limit.defaults_to(10);
        it.progress_deadline_seconds.defaults_to(600);
    }
    DeploymentStrategy(it) {
        it.type_.defaults_to("RollingUpdate");
        it.type_ == "RollingUpdate" && it.rolling_update.added().max_unavailable.defaults_to("25%");
        it.type_ == "RollingUpdate" && it.rolling_update.added().max_surge.defaults_to("25%");
    }

    DaemonSetSpec(it) { it.revision_history_limit.defaults_to(10); }
    DaemonSetUpdateStrategy(it) {
        it.type_.defaults_to("RollingUpdate");
        it.type_ == "RollingUpdate" && it.rolling_update.added().max_unavailable.defaults_to(1);
        it.type_ == "RollingUpdate" && it.rolling_update.added().max_surge.defaults_to(0);
        any(&mut it.rolling_update, |unused| unused.max_unavailable.defaults_to(0) | unused.max_surge.defaults_to(0));
    }

    ReplicaSetSpec(it) { it.replicas.defaults_to(1); }

    StatefulSetSpec(it) {
        it.replicas.defaults_to(1);
        it.revision_history_limit.defaults_to(10);
        it.pod_management_policy.defaults_to("OrderedReady");
        it.persistent_volume_claim_retention_policy.added().when_deleted.defaults_to("Retain");
        it.persistent_volume_claim_retention_policy.added().when_scaled.defaults_to("Retain");
        any(&mut it.volume_claim_templates, |claim| write_kind(claim, "v1", "PersistentVolumeClaim"));
    }
    // A strategy that names its type gets no `rollingUpdate`.
    StatefulSetUpdateStrategy(it) {
        it.type_.is_empty() && it.rolling_update.defaults_to(RollingUpdateStatefulSetStrategy::default());
        it.type_.defaults_to("RollingUpdate");
        it.type_ == "RollingUpdate" && any(&mut it.rolling_update, |rolling| rolling.partition.defaults_to(0));
        it.type_ == "RollingUpdate" && any(&mut it.rolling_update, |rolling| rolling.max_unavailable.defaults_to(1));
    }
}

rules! { ALLOCATED:
    DaemonSet(it) { it.metadata.annotations.loses(&["deprecated.daemonset.template.generation"]); }
}

fn respell_integer(text: &mut Str) -> bool {
    text.parse::<i64>().is_ok_and(|number| text.becomes(number.to_string().into()))
}

/// Only JSON has a place for it and `==` ignores it, so it never counts as a change.
pub(super) fn write_kind(claim: &mut PersistentVolumeClaim, api_version: &str, kind: &str) -> bool {
    let kept = claim.unknown_fields.extras_mut();
    (kept.api_version, kept.kind) = (api_version.into(), kind.into());
    false
}
