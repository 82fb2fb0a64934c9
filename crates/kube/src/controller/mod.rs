//! A controller over protobuf that needs no options.

#[cfg(feature = "leader-election")]
pub(crate) mod leader;
pub(crate) mod own_writes;
pub(crate) mod shard;
mod sources;

use std::fmt::{self, Debug};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{ready, select};
use futures::{Stream, StreamExt, TryFuture, TryFutureExt, TryStreamExt};
use kube::Resource;
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::{self, ObjectRef, Store, store::Writer};
use kube::runtime::watcher::{Config, Error as WatcherError};
use kube::runtime::{Controller as Runtime, WatchStreamExt};
use serde::de::DeserializeOwned;
use tokio::sync::watch;

use crate::cache::Cacheable;
use crate::{Api, ApiObject, CacheWriter, Cached, NoBackoff, metadata_watcher, watcher};
use shard::Shard;
use sources::{Sources, streaming, touched, uid_and_version};

const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// What kube's runtime can store and reconcile.
pub trait Storable: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + Sync + 'static {}

impl<K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + Sync + 'static> Storable for K {}

/// Calls a reconciler for each object of a kind, whenever it or something related changes.
///
/// It is kube's `Controller`, with the same calls, fed by this crate's watchers. Each of those recovers by itself, so
/// one that fails holds up no other, and reconciling goes on within half a minute after a server's restart.
///
/// It [reads its own writes](Self::wait_for_own_writes), and can be one of several [shards](Self::shard). Its first lists
/// are streamed, unless a `Config` has a page size of its own.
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
pub struct Controller<K: Resource<DynamicType = ()> + Clone + Debug + 'static> {
    runtime: Runtime<K>,
    sources: Sources,
    longest_wait: Duration,
    /// Once it is, the stores stand still, so nothing waits for them.
    is_stopping: watch::Sender<bool>,
}

impl<T, Side> Controller<Cached<T, Side>>
where
    T: ApiObject<Side, Watched: Storable + Cacheable<T>>,
    Side: 'static,
{
    /// [`Controller::new`] for objects that are kept compressed, in the cache of `writer`.
    pub fn cached(api: Api<T>, config: Config, writer: CacheWriter<T>) -> Self {
        let ((store, handles), mut sources) = (reflector::store(), Sources::default());
        let identify = |handle: &Cached<T, Side>| uid_and_version(&handle.decode::<Side>().ok()?.into_watched());
        let events = writer.reflect(sources.stored(api, config, store.clone(), identify));
        let events = events.map_ok(|event| watcher::map_event(event, |handle| handle.on_side()));
        Self::over(touched(events, handles), store, sources)
    }
}

impl<K: Storable> Controller<K> {
    /// Reconciles the objects of `api` that `config` selects.
    pub fn new<T: ApiObject<Side, Watched = K>, Side>(api: Api<T>, config: Config) -> Self {
        let ((store, writer), mut sources) = (reflector::store(), Sources::default());
        Self::over(touched(sources.stored(api, config, store.clone(), uid_and_version), writer), store, sources)
    }

    fn over(
        objects: impl Stream<Item = Result<K, WatcherError>> + Send + 'static,
        store: Store<K>,
        sources: Sources,
    ) -> Self {
        let runtime = Runtime::for_stream(objects, store).trigger_backoff(NoBackoff);
        Self { runtime, sources, longest_wait: LONGEST_WAIT, is_stopping: Default::default() }
    }

    fn change(self, change: impl FnOnce(Runtime<K>) -> Runtime<K>) -> Self {
        Self { runtime: change(self.runtime), ..self }
    }

    /// Also reconciles an object when a child that names it as an owner changes. Only their metadata is watched.
    pub fn owns<Child: ApiObject<Side, Watched: Storable>, Side>(self, api: Api<Child>, config: Config) -> Self {
        self.change(|it| it.owns_stream(metadata_watcher(api, streaming(config)).touched_objects()))
    }

    /// [`Self::owns`] that also keeps the whole children in a store, as for [`Api::apply_if_changed`]. A shard keeps none
    /// whose owners are all in other shards.
    pub fn owns_in_store<Child, Side>(mut self, api: Api<Child>, config: Config, store: Writer<Child::Watched>) -> Self
    where
        Child: ApiObject<Side, Watched: Storable>,
    {
        let events = self.sources.stored(api, config, store.as_reader(), uid_and_version);
        let events = self.sources.without_other_shards_children::<K, _>(events);
        self.change(|it| it.owns_stream(touched(events, store)))
    }

    /// Also reconciles the objects that `affected` names, when an object of another kind changes.
    pub fn watches<Other, Affected, Side>(
        self,
        api: Api<Other>,
        config: Config,
        affected: impl Fn(Other::Watched) -> Affected + Send + Sync + 'static,
    ) -> Self
    where
        Other: ApiObject<Side, Watched: Storable>,
        Affected: IntoIterator<Item = ObjectRef<K>, IntoIter: Send> + 'static,
    {
        self.change(|it| it.watches_stream(watcher(api, streaming(config)).touched_objects(), affected))
    }

    /// [`Self::watches`] that also keeps those objects in a store.
    pub fn watches_in_store<Other, Affected, Side>(
        mut self,
        api: Api<Other>,
        config: Config,
        store: Writer<Other::Watched>,
        affected: impl Fn(Other::Watched) -> Affected + Send + Sync + 'static,
    ) -> Self
    where
        Other: ApiObject<Side, Watched: Storable>,
        Affected: IntoIterator<Item = ObjectRef<K>, IntoIter: Send> + 'static,
    {
        let events = self.sources.stored(api, config, store.as_reader(), uid_and_version);
        self.change(|it| it.watches_stream(touched(events, store), affected))
    }

    /// Makes this the replica `index` of `count`, from 0. It gets, keeps and reconciles only its part of the objects.
    ///
    /// The parts go by Kubernetes' hash of the uid. A server that has sharded watches sends nothing else; from any other,
    /// the rest is dropped on arrival. Related kinds are watched whole, so that each event reaches the right replica.
    ///
    /// # Panics
    /// If `index` is not below `count`.
    pub fn shard(self, index: u32, count: u32) -> Self {
        self.sources.shard.send_replace(Some(Shard::new(index, count)));
        self
    }

    /// Sets how long a reconcile may wait for its own writes. The default is 30 seconds, and zero turns the wait off.
    ///
    /// After a write through an [`Api`] in the reconciler's own task, the object is not reconciled again until that write
    /// shows in this controller's stores: its own, and those of `owns_in_store` and `watches_in_store`.
    pub fn wait_for_own_writes(self, longest: Duration) -> Self {
        Self { longest_wait: longest, ..self }
    }

    /// Also reconciles each object that a stream of your own names.
    pub fn reconcile_on(self, names: impl Stream<Item = ObjectRef<K>> + Send + 'static) -> Self {
        self.change(|it| it.reconcile_on(names))
    }

    /// Also reconciles every object at each item of a stream.
    pub fn reconcile_all_on(self, ticks: impl Stream<Item = ()> + Send + Sync + 'static) -> Self {
        self.change(|it| it.reconcile_all_on(ticks))
    }

    /// Sets how many objects are reconciled at once, and how long events are gathered first.
    pub fn with_config(self, config: controller::Config) -> Self {
        self.change(|it| it.with_config(config))
    }

    /// Starts no new reconcile once `trigger` is ready, and ends when the running ones have.
    pub fn graceful_shutdown_on(self, trigger: impl Future<Output = ()> + Send + Sync + 'static) -> Self {
        let is_stopping = self.is_stopping.clone();
        self.change(|it| {
            it.graceful_shutdown_on(async move {
                trigger.await;
                is_stopping.send_replace(true);
            })
        })
    }

    /// [`Self::graceful_shutdown_on`] Ctrl-C or SIGTERM. A second signal ends it at once.
    pub fn shutdown_on_signal(self) -> Self {
        self.graceful_shutdown_on(first_signal()).change(Runtime::shutdown_on_signal)
    }

    /// The objects that it reconciles. The store fills while the controller runs.
    pub fn store(&self) -> Store<K> {
        self.runtime.store()
    }

    /// The outcome of each reconcile, and each error of a watcher. Nothing happens unless the stream is polled.
    ///
    /// The first reconcile waits until every store is filled. An event for an object that is gone, or in another shard,
    /// has no outcome.
    pub fn run<Outcome, Context>(
        self,
        mut reconciler: impl FnMut(Arc<K>, Arc<Context>) -> Outcome,
        error_policy: impl Fn(Arc<K>, &Outcome::Error, Arc<Context>) -> Action,
        context: Arc<Context>,
    ) -> impl Stream<Item = Result<(ObjectRef<K>, Action), controller::Error<Outcome::Error, WatcherError>>>
    where
        Outcome: TryFuture<Ok = Action, Error: std::error::Error + Send + 'static> + Send + 'static,
    {
        let Self { runtime, sources, longest_wait, is_stopping } = self;
        let sources = Arc::new(sources);
        // It stands for a reconcile that came too early, and is no outcome.
        let postponed = || Action::requeue(Duration::from_nanos(1));
        let reconcile = move |object, context| {
            let work = sources.are_filled().then(|| reconciler(object, context));
            let (sources, mut is_stopping) = (sources.clone(), is_stopping.subscribe());
            async move {
                let stopped = pin!(async move { _ = is_stopping.wait_for(|it| *it).await });
                let Some(work) = work else {
                    select(pin!(sources.filled()), stopped).await;
                    return Ok(postponed());
                };
                let (outcome, writes) = own_writes::record(TryFutureExt::into_future(work)).await;
                if !longest_wait.is_zero() {
                    select(pin!(sources.catch_up(&writes, longest_wait)), stopped).await;
                }
                outcome
            }
        };
        runtime.run(reconcile, error_policy, context).filter(move |outcome| {
            ready(match outcome {
                Ok((_, action)) => *action != postponed(),
                Err(error) => !matches!(error, controller::Error::ObjectNotFound(_)),
            })
        })
    }
}

async fn first_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        select(pin!(tokio::signal::ctrl_c()), pin!(terminate.recv())).await;
        return;
    }
    _ = tokio::signal::ctrl_c().await;
}

impl<K: Resource<DynamicType = ()> + Clone + Debug> Debug for Controller<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Controller").field(&K::kind(&())).finish()
    }
}
