//! Jobs and CronJobs.

use crate::messages::batch::v1::*;
use crate::messages::meta::v1::LabelSelector;
use crate::server::defaults::rule::*;

const UID_LABELS: &[&str] = &["controller-uid", "batch.kubernetes.io/controller-uid"];
const NAME_LABELS: &[&str] = &["job-name", "batch.kubernetes.io/job-name"];

rules! { DEFAULTS:
    // A CronJob's template gets none of these.
    Job(it) {
        it.metadata.labels.defaults_to(it.spec.template.metadata.labels.clone());
        it.spec.parallelism.is_none() && it.spec.completions.defaults_to(1);
        it.spec.parallelism.defaults_to(1);
        it.spec.backoff_limit_per_index.is_some() && it.spec.backoff_limit.defaults_to(i32::MAX);
        it.spec.backoff_limit.defaults_to(6);
        it.spec.pod_failure_policy.is_some() && it.spec.pod_replacement_policy.defaults_to("Failed");
        it.spec.pod_replacement_policy.defaults_to("TerminatingOrFailed");
        it.spec.completion_mode.defaults_to("NonIndexed");
        it.spec.manual_selector.defaults_to(false);
        it.spec.suspend.defaults_to(false);
    }
    PodFailurePolicyOnPodConditionsPattern(it) { it.status.defaults_to("True"); }
    CronJobSpec(it) {
        it.concurrency_policy.defaults_to("Allow");
        it.suspend.defaults_to(false);
        it.successful_jobs_history_limit.defaults_to(3);
        it.failed_jobs_history_limit.defaults_to(1);
    }
}

rules! { ALLOCATED:
    Job(it) {
        // The Job has the generated labels only if it took its template's.
        is_generated(it) && it.metadata.labels.contains_key(UID_LABELS[0]) && it.metadata.labels.loses(NAME_LABELS);
        is_generated(it) && it.metadata.labels.loses(UID_LABELS);
        is_generated(it) && it.spec.template.metadata.labels.loses(UID_LABELS);
        is_generated(it) && it.spec.template.metadata.labels.loses(NAME_LABELS);
        is_generated(it) && any(&mut it.spec.selector, |selector| selector.match_labels.loses(UID_LABELS));
        is_generated(it) && it.spec.selector.take_if(|selector| **selector == LabelSelector::default()).is_some();
    }
}

fn is_generated(job: &Job) -> bool {
    job.spec.manual_selector != Some(true)
}
