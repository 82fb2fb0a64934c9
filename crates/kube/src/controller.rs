//! A controller over protobuf that needs no options.

use std::fmt::{self, Debug};
use std::sync::Arc;

use futures::{Stream, TryFuture};
use kube::Resource;
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::{self, ObjectRef, Store, store::Writer};
use kube::runtime::watcher::{Config, Error as WatcherError};
use kube::runtime::{Controller as Stock, WatchStreamExt};
use serde::de::DeserializeOwned;

use crate::{Api, ApiObject, CacheWriter, Cached, Kube, NoBackoff, metadata_watcher, watcher};

/// Calls a reconciler for each object of a kind, whenever it or something related changes.
///
/// It is kube's `Controller`, with the same calls, fed by this crate's watchers. Each of those recovers by itself, so
/// one that fails holds up no other, and reconciling goes on within half a minute after a server's restart.
///
/// ```no_run
/// use std::{sync::Arc, time::Duration};
///
/// use futures::StreamExt;
/// use k8s_types::api::{apps::v1::Deployment, core::v1::Service};
/// use k8s_types_kube::{Action, Api, Controller, Kube};
///
/// async fn reconcile(deployment: Arc<Kube<Deployment>>, _: Arc<()>) -> kube::Result<Action> {
///     println!("{} has {} ready", deployment.metadata.name, deployment.status.ready_replicas);
///     Ok(Action::await_change())
/// }
///
/// # async fn run(client: kube::Client) {
/// Controller::new(Api::<Deployment>::all(client.clone()), Default::default())
///     .owns(Api::<Service>::all(client), Default::default())
///     .run(reconcile, |_, _, _| Action::requeue(Duration::from_secs(5)), Arc::new(()))
///     .for_each(|outcome| async move { println!("{outcome:?}") })
///     .await;
/// # }
/// ```
#[must_use]
pub struct Controller<K: Resource<DynamicType = ()> + Clone + Debug + 'static>(Stock<K>);

impl<T: ApiObject + Debug> Controller<Kube<T>> {
    /// Reconciles the objects of `api` that `config` selects.
    pub fn new(api: Api<T>, config: Config) -> Self {
        let (store, writer) = reflector::store();
        let objects = watcher(api, config).reflect(writer).applied_objects();
        Self(Stock::for_stream(objects, store).trigger_backoff(NoBackoff))
    }
}

impl<T: ApiObject> Controller<Cached<T>> {
    /// [`Controller::new`] for objects that are kept compressed, in the cache of `writer`.
    pub fn cached(api: Api<T>, config: Config, writer: CacheWriter<T>) -> Self {
        let (store, handles) = reflector::store();
        let objects = writer.reflect(watcher(api, config)).reflect(handles).applied_objects();
        Self(Stock::for_stream(objects, store).trigger_backoff(NoBackoff))
    }
}

impl<K> Controller<K>
where
    K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
{
    /// Also reconciles an object when a child that names it as an owner changes. Only their metadata is watched.
    pub fn owns<Child: ApiObject>(self, api: Api<Child>, config: Config) -> Self {
        Self(self.0.owns_stream(metadata_watcher(api, config).touched_objects()))
    }

    /// [`Self::owns`] that also keeps the whole children in a store, as for [`Api::apply_if_changed`].
    pub fn owns_in_store<Child: ApiObject>(self, api: Api<Child>, config: Config, store: Writer<Kube<Child>>) -> Self {
        Self(self.0.owns_stream(watcher(api, config).reflect(store).touched_objects()))
    }

    /// Also reconciles the objects that `affected` names, when an object of another kind changes.
    pub fn watches<Other, Affected>(
        self,
        api: Api<Other>,
        config: Config,
        affected: impl Fn(Kube<Other>) -> Affected + Send + Sync + 'static,
    ) -> Self
    where
        Other: ApiObject + Debug,
        Affected: IntoIterator<Item = ObjectRef<K>, IntoIter: Send> + 'static,
    {
        Self(self.0.watches_stream(watcher(api, config).touched_objects(), affected))
    }

    /// Also reconciles each object that a stream of your own names.
    pub fn reconcile_on(self, names: impl Stream<Item = ObjectRef<K>> + Send + 'static) -> Self {
        Self(self.0.reconcile_on(names))
    }

    /// Also reconciles every object at each item of a stream.
    pub fn reconcile_all_on(self, ticks: impl Stream<Item = ()> + Send + Sync + 'static) -> Self {
        Self(self.0.reconcile_all_on(ticks))
    }

    /// Sets how many objects are reconciled at once, and how long events are gathered first.
    pub fn with_config(self, config: controller::Config) -> Self {
        Self(self.0.with_config(config))
    }

    /// Starts no new reconcile once `trigger` is ready, and ends when the running ones have.
    pub fn graceful_shutdown_on(self, trigger: impl Future<Output = ()> + Send + Sync + 'static) -> Self {
        Self(self.0.graceful_shutdown_on(trigger))
    }

    /// [`Self::graceful_shutdown_on`] Ctrl-C or SIGTERM. A second signal ends it at once.
    pub fn shutdown_on_signal(self) -> Self {
        Self(self.0.shutdown_on_signal())
    }

    /// The objects that it reconciles. The store fills while the controller runs.
    pub fn store(&self) -> Store<K> {
        self.0.store()
    }

    /// The outcome of each reconcile, and each error of a watcher. Nothing happens unless the stream is polled.
    pub fn run<Outcome, Context>(
        self,
        reconciler: impl FnMut(Arc<K>, Arc<Context>) -> Outcome,
        error_policy: impl Fn(Arc<K>, &Outcome::Error, Arc<Context>) -> Action,
        context: Arc<Context>,
    ) -> impl Stream<Item = Result<(ObjectRef<K>, Action), controller::Error<Outcome::Error, WatcherError>>>
    where
        Outcome: TryFuture<Ok = Action, Error: std::error::Error + Send + 'static> + Send + 'static,
    {
        self.0.run(reconciler, error_policy, context)
    }
}

impl<K: Resource<DynamicType = ()> + Clone + Debug> Debug for Controller<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Controller").field(&K::kind(&())).finish()
    }
}
