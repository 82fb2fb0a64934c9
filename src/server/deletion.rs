//! What a delete does to an object: finalizers, grace periods and the ways of propagation.

use serde_json::Value;

use super::kind::KindSchema;
use super::stored::{get, items, put, text};
use crate::messages::meta::v1::DeleteOptions;
use crate::values::Time;

/// The result of [`KindSchema::delete`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deletion {
    /// The object with its `deletionTimestamp` and finalizers, if a server stores that first.
    pub marked: Option<Value>,
    /// Whether it then goes at once.
    pub is_final: bool,
}

impl KindSchema<'_> {
    /// A delete at this time. It looks at no precondition and at no other object.
    ///
    /// ```
    /// let schemas = k8s_types::server::Schemas::new();
    /// let (maps, now) = (schemas.find("v1", "ConfigMap").unwrap(), k8s_types::Time::now());
    /// let held = serde_json::json!({"metadata": {"finalizers": ["example.com/a"]}});
    /// let mut marked = maps.delete(&held, &Default::default(), now).marked.unwrap();
    /// assert!(!maps.is_finalized(&marked));
    /// marked["metadata"]["finalizers"].take();
    /// assert!(maps.is_finalized(&marked));
    /// ```
    pub fn delete(&self, live: &Value, options: &DeleteOptions, now: Time) -> Deletion {
        let (mut new, is_first) = (live.clone(), get(live, "metadata.deletionTimestamp").is_null());
        let earlier_grace = get(live, "metadata.deletionGracePeriodSeconds").as_i64();
        let asked = options.grace_period_seconds.map(|seconds| if seconds < 0 { 1 } else { seconds });
        let grace = match (self.built_in_name(), earlier_grace) {
            ("Pod", Some(earlier)) => asked.map_or(earlier, |asked| asked.min(earlier)),
            ("Pod", None) => pod_grace(live, asked),
            _ => 0,
        };
        if earlier_grace.is_some_and(|earlier| earlier > 0 && earlier == grace) {
            return Deletion { marked: None, is_final: false };
        }
        let finalizers = self.finalizers(live, options, is_first);
        let is_graceful = self.built_in_name() == "Pod" && earlier_grace != Some(0);
        if finalizers.is_empty() && !is_graceful && self.built_in_name() != "Namespace" {
            return Deletion { marked: None, is_final: true };
        }
        put(&mut new, "metadata.finalizers", Some(finalizers).filter(|it| !it.is_empty()).into());
        if is_first || earlier_grace.is_some_and(|earlier| grace < earlier) {
            let end = Time::from_unix_seconds(now.unix_seconds().saturating_add(grace.min(i32::MAX.into())));
            put(&mut new, "metadata.deletionTimestamp", serde_json::to_value(end).unwrap_or_default());
        }
        match self.built_in_name() {
            "Namespace" => put(&mut new, "status.phase", "Terminating".into()),
            "CustomResourceDefinition" => {}
            _ => {
                put(&mut new, "metadata.deletionGracePeriodSeconds", grace.into());
                let generation = get(live, "metadata.generation").as_i64();
                put(&mut new, "metadata.generation", generation.map(|it| it.saturating_add(is_first.into())).into());
            }
        }
        Deletion { is_final: self.is_finalized(&new), marked: Some(new).filter(|new| new != live) }
    }

    /// Whether an object is being deleted, and nothing holds it any more.
    pub fn is_finalized(&self, object: &Value) -> bool {
        let metadata = &object["metadata"];
        !metadata["deletionTimestamp"].is_null()
            && metadata["deletionGracePeriodSeconds"].as_i64().unwrap_or(0) == 0
            && items(&metadata["finalizers"]).is_empty()
            && (self.built_in_name() != "Namespace" || items(get(object, "spec.finalizers")).is_empty())
    }

    fn finalizers(&self, live: &Value, options: &DeleteOptions, is_first: bool) -> Vec<Value> {
        let mut all = items(get(live, "metadata.finalizers")).to_vec();
        let is_for_dependents = |name: &Value| name == "orphan" || name == "foregroundDeletion";
        #[allow(deprecated, reason = "clients still send it")]
        let wanted = match (options.orphan_dependents, options.propagation_policy.as_deref(), self.built_in_name()) {
            (.., "Event") => None,
            (Some(true), ..) | (_, Some("Orphan"), _) => Some("orphan"),
            (_, Some("Foreground"), _) => Some("foregroundDeletion"),
            (Some(false), ..) | (_, Some(_), _) => None,
            _ if all.iter().any(is_for_dependents) => return all,
            (.., "Job" | "ReplicationController") => Some("orphan"),
            _ => None,
        };
        all.retain(|name| !is_for_dependents(name) || name.as_str() == wanted);
        let cleanup = (self.built_in_name() == "CustomResourceDefinition" && is_first)
            .then_some("customresourcecleanup.apiextensions.k8s.io");
        for name in wanted.into_iter().chain(cleanup).map(Value::from) {
            if !all.contains(&name) {
                all.push(name);
            }
        }
        all
    }
}

/// Only a Pod that runs somewhere gets time to stop.
fn pod_grace(pod: &Value, asked: Option<i64>) -> i64 {
    let runs = !text(get(pod, "spec.nodeName")).is_empty()
        && !matches!(text(get(pod, "status.phase")), "Failed" | "Succeeded");
    asked.or(get(pod, "spec.terminationGracePeriodSeconds").as_i64()).filter(|_| runs).unwrap_or(0)
}
