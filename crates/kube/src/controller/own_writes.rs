//! A reconcile is over only when the controller's stores have seen what it wrote.
//!
//! The runtime never reconciles one object twice at a time, and reads the store anew for each time. So that is enough
//! for the next reconcile to see those writes.

use std::cell::RefCell;
use std::sync::Arc;

use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::selector::Selector;
use k8s_types::{Map, Str};
use kube::core::ApiResource;
use tokio::sync::watch;

use super::shard::Shard;

tokio::task_local!(static WRITES: RefCell<Vec<Written>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Write {
    Whole,
    /// Its reply has no labels.
    Part,
    Deletion,
}

pub(super) struct Written {
    resource: Arc<ApiResource>,
    namespace: Str,
    name: Str,
    uid: Str,
    labels: Option<Map<Str>>,
    version: Option<u128>,
    effect: Effect,
}

enum Effect {
    /// The object is stored at `version`.
    Stored,
    Gone,
    /// It was at `version` before its deletion, which finalizers or a grace period may hold up.
    Marked,
}

/// Versions are numbers within one resource, since Kubernetes 1.35 by its own word.
fn number(version: &str) -> Option<u128> {
    version.parse().ok()
}

/// Outside a reconciler it does nothing.
pub(crate) fn note(resource: &Arc<ApiResource>, metadata: &ObjectMeta, write: Write) {
    _ = WRITES.try_with(|writes| {
        let is_held = !metadata.finalizers.is_empty()
            || metadata.deletion_grace_period_seconds.is_some_and(|seconds| seconds > 0)
            || (&*resource.group, &*resource.kind) == ("", "Namespace");
        let effect = match (metadata.deletion_timestamp.is_some(), write) {
            (true, _) if !is_held => Effect::Gone,
            (false, Write::Deletion) if metadata.resource_version.is_empty() => Effect::Gone,
            (false, Write::Deletion) => Effect::Marked,
            _ => Effect::Stored,
        };
        writes.borrow_mut().push(Written {
            resource: Arc::clone(resource),
            namespace: metadata.namespace.clone(),
            name: metadata.name.clone(),
            uid: metadata.uid.clone(),
            labels: (write != Write::Part).then(|| metadata.labels.clone()),
            version: number(&metadata.resource_version),
            effect,
        });
    });
}

/// The outcome of `work`, with the writes that its own task has made.
pub(super) async fn record<R>(work: impl Future<Output = R>) -> (R, Vec<Written>) {
    WRITES.scope(RefCell::default(), async { (work.await, WRITES.with(RefCell::take)) }).await
}

/// The uid and the version of an object in a store.
pub(super) type Lookup = Box<dyn Fn(&str, &str) -> Option<(String, String)> + Send + Sync>;

/// One store, and what its watcher asks for.
pub(super) struct StoreView {
    pub(super) resource: Arc<ApiResource>,
    pub(super) namespace: Option<String>,
    pub(super) labels: Selector,
    pub(super) progress: watch::Receiver<String>,
    pub(super) lookup: Lookup,
}

impl StoreView {
    pub(super) async fn wait_for(&self, write: &Written, shard: Option<Shard>) {
        let is_its_kind =
            (&self.resource.group, &self.resource.plural) == (&write.resource.group, &write.resource.plural);
        if !is_its_kind || self.namespace.as_ref().is_some_and(|own| write.namespace != **own) {
            return;
        }
        let is_selected = write.labels.as_ref().is_some_and(|it| self.labels.matches(it))
            && shard.is_none_or(|it| it.has(&write.uid));
        let is_seen = |progress: &String| {
            let held = (self.lookup)(&write.namespace, &write.name);
            let held = held.filter(|(uid, _)| write.uid.is_empty() || write.uid == **uid);
            match (&write.effect, held) {
                // No event may ever come for an object that the watcher does not ask for.
                (Effect::Stored, None) if !is_selected => true,
                (Effect::Stored, _) => number(progress) >= write.version,
                (Effect::Marked, Some((_, version))) => number(&version) > write.version,
                (Effect::Gone, Some(_)) => false,
                (_, None) => true,
            }
        };
        _ = self.progress.clone().wait_for(is_seen).await;
    }
}
