//! What a Pod and a Pod's template have in common.

use super::image::pull_policy;
use crate::messages::core::v1::*;
use crate::server::defaults::rule::*;

rules! { DEFAULTS:
    PodSpec(it) {
        it.service_account_name.defaults_to(&it.service_account);
        it.service_account.becomes(it.service_account_name.clone());
        it.dns_policy.defaults_to("ClusterFirst");
        it.restart_policy.defaults_to("Always");
        it.scheduler_name.defaults_to("default-scheduler");
        it.security_context.defaults_to(PodSecurityContext::default());
        it.termination_grace_period_seconds.defaults_to(30);
        it.overhead.is_rounded();
    }
    Container(it) {
        it.image_pull_policy.defaults_to(pull_policy(&it.image));
        it.termination_message_path.defaults_to("/dev/termination-log");
        it.termination_message_policy.defaults_to("File");
    }
    EphemeralContainer(it) {
        it.image_pull_policy.defaults_to(pull_policy(&it.image))
            | it.termination_message_path.defaults_to("/dev/termination-log")
            | it.termination_message_policy.defaults_to("File");
    }
    ResourceRequirements(it) {
        it.limits.is_rounded();
        it.requests.is_rounded();
    }
    Probe(it) {
        it.timeout_seconds.defaults_to(1);
        it.period_seconds.defaults_to(10);
        it.success_threshold.defaults_to(1);
        it.failure_threshold.defaults_to(3);
    }
    HTTPGetAction(it) {
        it.path.defaults_to("/");
        it.scheme.defaults_to("HTTP");
    }
    ObjectFieldSelector(it) {
        it.api_version.defaults_to("v1");
    }
    ReplicationController(it) {
        it.spec.template.as_ref().is_some_and(|pod| it.spec.selector.defaults_to(pod.metadata.labels.clone()));
        it.spec.template.as_ref().is_some_and(|pod| it.metadata.labels.defaults_to(pod.metadata.labels.clone()));
    }
}
