//! A cache that stays right through whatever happens to its watch.

use std::sync::{Arc, Mutex, PoisonError};

use crate::Cluster;
use anyhow::{Result, ensure};
use futures::StreamExt;
use k8s_types::Format;
use k8s_types::api::core::v1::ConfigMap;
use k8s_types::prelude::*;
use k8s_types_kube::{Api, Kube, metadata_watcher, packed_watcher, watcher};
use k8s_types_live::eventually;
use kube::api::{DeleteParams, ListParams, PostParams, WatchParams};
use kube::runtime::reflector::{self, ObjectRef, Store};
use kube::runtime::watcher::{Config, Error, Event};

use crate::kinds::{sample, wait_for_the_default_namespace};
use crate::tap::Tap;

const STREAMING: &str = "sendInitialEvents=true";

async fn wait_until_equal(store: &Store<Kube<ConfigMap>>, api: &Api<ConfigMap>, after: &str) -> Result<()> {
    eventually(&format!("the cache after {after}"), async || {
        let mut cached: Vec<ConfigMap> = store.state().iter().map(|map| ConfigMap::clone(map)).collect();
        cached.sort_by(|left, right| left.name().cmp(right.name()));
        Ok((cached == api.list(&ListParams::default()).await?.items).then_some(()))
    })
    .await
}

/// Creates `name`, and deletes `gone`.
async fn churn(api: &Api<ConfigMap>, name: &str, gone: &str) -> Result<()> {
    api.create(&PostParams::default(), &sample(name)?).await?;
    api.delete(gone, &DeleteParams::default()).await?;
    Ok(())
}

pub async fn the_cache_equals_the_list(cluster: &mut Cluster) -> Result<()> {
    let (tap, api) = (Tap::default(), Api::<ConfigMap>::default_namespaced(cluster.client()?));
    for name in ["r0", "s0", "s1", "s2"] {
        api.create(&PostParams::default(), &sample(name)?).await?;
    }
    let (store, writer) = reflector::store();
    let log = Arc::new(Mutex::new(Vec::new()));
    let events =
        watcher(Api::<ConfigMap>::default_namespaced(tap.around(cluster.client()?)), Config::default().page_size(2));
    let noted = Arc::clone(&log);
    let task = tokio::spawn(reflector::reflector(writer, events).for_each(move |event| {
        noted.lock().unwrap_or_else(PoisonError::into_inner).extend(match event {
            Ok(Event::Init) => Some("list"),
            Ok(_) => None,
            Err(Error::WatchError(status)) if status.code == 410 => Some("expired"),
            Err(Error::WatchFailed(_)) => Some("broken"),
            Err(_) => Some("other error"),
        });
        async {}
    }));
    let take_log = || std::mem::take(&mut *log.lock().unwrap_or_else(PoisonError::into_inner));
    wait_until_equal(&store, &api, "the first list").await?;
    ensure!(take_log() == ["list"]);

    tap.switches().cut_next_chunk = true;
    churn(&api, "r1", "r0").await?;
    wait_until_equal(&store, &api, "a cut in mid-frame").await?;
    ensure!(take_log() == ["broken"], "it should resume without a new list");

    cluster.restart().await?;
    churn(&api, "r2", "r1").await?;
    wait_until_equal(&store, &api, "a restart").await?;
    ensure!(take_log().contains(if matches!(cluster, Cluster::Real(_)) { &"broken" } else { &"expired" }));

    // A restarted server has no history from before its start, so the version that the watcher holds expires.
    tap.switches().refuse_watches = true;
    tap.switches().cut_next_chunk = true;
    churn(&api, "r3", "r2").await?;
    cluster.restart().await?;
    tap.switches().refuse_watches = false;
    wait_until_equal(&store, &api, "an expired version").await?;
    let log = take_log();
    ensure!(log.ends_with(&["expired", "list"]), "{log:?}");
    task.abort();
    Ok(())
}

pub async fn streaming_lists_and_packed_objects(cluster: &Cluster) -> Result<()> {
    let queries = fill_a_packed_cache(cluster).await?;
    ensure!(queries.iter().all(|query| query.contains(STREAMING)), "it fell back: {queries:?}");
    Ok(())
}

pub async fn metadata_is_watched_over_protobuf(cluster: &Cluster) -> Result<()> {
    let (tap, api) = (Tap::default(), Api::<ConfigMap>::default_namespaced(cluster.client()?));
    for (name, config) in [("paged", Config::default().page_size(2)), ("streamed", Config::default().streaming_lists())]
    {
        let (store, writer) = reflector::store();
        let events = metadata_watcher(Api::<ConfigMap>::default_namespaced(tap.around(cluster.client()?)), config);
        let task = tokio::spawn(reflector::reflector(writer, events).count());
        store.wait_until_ready().await?;
        ensure!(store.len() == api.list(&ListParams::default()).await?.items.len());
        api.create(&PostParams::default(), &sample(name)?).await?;
        let cached = eventually("metadata", async || Ok(store.get(&ObjectRef::new(name).within("default")))).await?;
        ensure!(cached.metadata == api.to_stock().get_metadata(name).await?.metadata);
        task.abort();
    }
    let switches = tap.switches();
    ensure!(switches.queries.last().is_some_and(|query| query.contains(STREAMING)), "{:?}", switches.queries);
    ensure!(switches.exchanges.iter().all(|(_, _, received)| received.starts_with(Format::Protobuf.content_type())));
    Ok(())
}

pub async fn a_server_without_streaming_lists_is_listed_in_pages(_: &Cluster) -> Result<()> {
    let cluster = Cluster::real(&["--feature-gates=WatchList=false"]).await?;
    wait_for_the_default_namespace(&cluster.client()?).await?;
    let queries = fill_a_packed_cache(&cluster).await?;
    ensure!(queries[0].contains(STREAMING) && queries[1].contains("limit=500"), "{queries:?}");
    Ok(())
}

/// As after a restore of etcd from a backup: a watcher has no way to tell that it misses changes.
pub async fn a_watch_from_a_version_ahead_of_the_server_is_silent(cluster: &Cluster) -> Result<()> {
    let api = Api::<ConfigMap>::default_namespaced(cluster.client()?);
    let events = api.watch(&WatchParams::default().timeout(1), "999999999").await?;
    api.create(&PostParams::default(), &sample("unseen")?).await?;
    let events: Vec<_> = events.collect().await;
    ensure!(events.is_empty(), "{events:?}");
    Ok(())
}

/// Returns the queries that the watcher sent.
async fn fill_a_packed_cache(cluster: &Cluster) -> Result<Vec<String>> {
    let (tap, api) = (Tap::default(), Api::<ConfigMap>::default_namespaced(cluster.client()?));
    let before = api.create(&PostParams::default(), &sample("packed-before")?).await?;
    let (store, writer) = reflector::store();
    let tapped = Api::<ConfigMap>::default_namespaced(tap.around(cluster.client()?));
    let events = packed_watcher(tapped, Config::default().streaming_lists());
    let task = tokio::spawn(reflector::reflector(writer, events).count());
    store.wait_until_ready().await?;
    let after = api.create(&PostParams::default(), &sample("packed-after")?).await?;
    for map in [before, after] {
        let packed =
            eventually("a packed object", async || Ok(store.get(&ObjectRef::new(map.name()).within("default"))))
                .await?;
        ensure!(packed.decode()? == map);
    }
    task.abort();
    Ok(tap.switches().queries.clone())
}
