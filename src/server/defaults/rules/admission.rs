//! Webhooks and admission policies.

use crate::messages::admissionregistration::v1::{
    MatchResources, MutatingAdmissionPolicySpec, MutatingWebhook, NamedRuleWithOperations, RuleWithOperations,
    ServiceReference, ValidatingAdmissionPolicySpec, ValidatingWebhook,
};
use crate::messages::meta::v1::LabelSelector;
use crate::server::defaults::rule::*;

rules! { DEFAULTS:
    ValidatingWebhook(it) {
        it.failure_policy.defaults_to("Fail");
        it.match_policy.defaults_to("Equivalent");
        it.namespace_selector.defaults_to(LabelSelector::default());
        it.object_selector.defaults_to(LabelSelector::default());
        it.timeout_seconds.defaults_to(10);
    }
    MutatingWebhook(it) {
        it.failure_policy.defaults_to("Fail");
        it.match_policy.defaults_to("Equivalent");
        it.namespace_selector.defaults_to(LabelSelector::default());
        it.object_selector.defaults_to(LabelSelector::default());
        it.timeout_seconds.defaults_to(10);
        it.reinvocation_policy.defaults_to("Never");
    }
    ServiceReference(it) { it.port.defaults_to(443); }
    RuleWithOperations(it) { it.scope.defaults_to("*"); }

    ValidatingAdmissionPolicySpec(it) { it.failure_policy.defaults_to("Fail"); }
    MutatingAdmissionPolicySpec(it) { it.failure_policy.defaults_to("Fail"); }
    MatchResources(it) {
        it.match_policy.defaults_to("Equivalent");
        it.namespace_selector.defaults_to(LabelSelector::default());
        it.object_selector.defaults_to(LabelSelector::default());
    }
    NamedRuleWithOperations(it) { it.scope.defaults_to("*"); }
}
