//! The watchers that fill a controller's stores.

use std::time::Duration;

use futures::future::ready;
use futures::stream::{self, BoxStream};
use futures::{Stream, StreamExt, TryStreamExt};
use kube::runtime::WatchStreamExt;
use kube::runtime::reflector::{ObjectRef, Store, store::Writer};
use kube::runtime::watcher::{Config, Event, Result};
use kube::{Resource, ResourceExt};
use tokio::sync::watch;

use super::Storable;
use super::own_writes::{StoreView, Written};
use super::shard::Shard;
use crate::watcher::{self, machine::Machine};
use crate::{Api, ApiObject};

#[derive(Default)]
pub(super) struct Sources {
    /// The first is that of the reconciled kind, which alone is sharded.
    stores: Vec<StoreView>,
    /// It may be set after the watchers are made, so they read it when they start.
    pub(super) shard: watch::Sender<Option<Shard>>,
}

/// A page size of the user's own asks for pages.
pub(super) fn streaming(config: Config) -> Config {
    if config.page_size == Config::default().page_size { config.streaming_lists() } else { config }
}

pub(super) fn uid_and_version<K: Storable>(object: &K) -> Option<(String, String)> {
    Some((object.uid().unwrap_or_default(), object.resource_version().unwrap_or_default()))
}

/// Puts the events into a store, and gives the objects that they touch.
///
/// A store shows a new list only at its end, so the objects of one come then, with those that it no longer has.
pub(super) fn touched<K: Storable>(
    events: impl Stream<Item = Result<Event<K>>> + Send + 'static,
    writer: Writer<K>,
) -> impl Stream<Item = Result<K>> + Send + 'static {
    let store = writer.as_reader();
    let mut before = Vec::new();
    events.reflect(writer).flat_map(move |event| {
        let (mut one, mut many) = (None, Vec::new());
        match event {
            Ok(Event::Init) => before = store.state(),
            Ok(Event::InitApply(_)) => {}
            Ok(Event::InitDone) => {
                many = store.state();
                many.extend(before.drain(..).filter(|old| store.get(&ObjectRef::from_obj(old)).is_none()));
            }
            Ok(Event::Apply(object) | Event::Delete(object)) => one = Some(Ok(object)),
            Err(error) => one = Some(Err(error)),
        }
        stream::iter(one.into_iter().chain(many.into_iter().map(|object| Ok(K::clone(&object)))))
    })
}

impl Sources {
    /// The events that the caller puts into `store`.
    pub(super) fn stored<T: ApiObject<Side>, Side, K: Storable>(
        &mut self,
        api: Api<T>,
        config: Config,
        store: Store<K>,
        identify: fn(&K) -> Option<(String, String)>,
    ) -> BoxStream<'static, Result<Event<T::Watched>>> {
        let (progress, shard) = (watch::Sender::default(), self.stores.is_empty().then(|| self.shard.subscribe()));
        let lookup = move |namespace: &str, name: &str| {
            let key = if namespace.is_empty() { ObjectRef::new(name) } else { ObjectRef::new(name).within(namespace) };
            identify(&*store.get(&key)?)
        };
        self.stores.push(StoreView {
            resource: api.resource.clone(),
            namespace: api.namespace().map(Into::into),
            // The server refuses one that cannot be read.
            labels: config.label_selector.as_deref().and_then(|text| text.parse().ok()).unwrap_or_default(),
            progress: progress.subscribe(),
            lookup: Box::new(lookup),
        });
        let wrap: fn(T) -> T::Watched = T::into_watched;
        let start = async move {
            let mut api = api;
            api.shard = shard.and_then(|it| *it.borrow());
            let form = api.handling.streamed;
            let mut machine = Machine::new(api, streaming(config), form);
            machine.progress = Some(progress);
            watcher::run(machine, wrap)
        };
        stream::once(start).flatten().boxed()
    }

    /// A child that has gone to another shard counts as deleted.
    pub(super) fn without_other_shards_children<Owner: Storable, Child: Storable>(
        &self,
        events: BoxStream<'static, Result<Event<Child>>>,
    ) -> impl Stream<Item = Result<Event<Child>>> + Send + use<Owner, Child> {
        let shard = self.shard.subscribe();
        let is_elsewhere = move |child: &Child| {
            let Some(shard) = *shard.borrow() else { return false };
            let mut owners =
                child.owner_references().iter().filter(|it| it.kind == <Owner as Resource>::kind(&())).peekable();
            owners.peek().is_some() && owners.all(|owner| !shard.has(&owner.uid))
        };
        events.try_filter_map(move |event| {
            ready(Ok(match event {
                Event::InitApply(child) if is_elsewhere(&child) => None,
                Event::Apply(child) if is_elsewhere(&child) => Some(Event::Delete(child)),
                other => Some(other),
            }))
        })
    }

    /// A reconciler would take a child for missing if it is only not listed yet. The runtime waits for the first store.
    pub(super) fn are_filled(&self) -> bool {
        self.stores[1..].iter().all(|store| !store.progress.borrow().is_empty())
    }

    pub(super) async fn filled(&self) {
        for store in &self.stores[1..] {
            _ = store.progress.clone().wait_for(|version| !version.is_empty()).await;
        }
    }

    pub(super) async fn catch_up(&self, writes: &[Written], longest: Duration) {
        let shard = *self.shard.borrow();
        let all = async {
            for write in writes {
                for (at, store) in self.stores.iter().enumerate() {
                    store.wait_for(write, shard.filter(|_| at == 0)).await;
                }
            }
        };
        if tokio::time::timeout(longest, all).await.is_err() {
            tracing::warn!(target: "k8s_types_kube", "a store has not seen a reconciler's write after {longest:?}");
        }
    }
}
