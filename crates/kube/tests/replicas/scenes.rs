//! What several replicas, or one with a slow watch, must get right on any server.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, channel::oneshot, stream};
use k8s_types::api::core::v1::{ConfigMap, Container, Namespace, Pod, PodSpec, Secret, ServiceAccount};
use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::{ApiMessage, NamespaceScope, new, prelude::*};
use k8s_types_kube::{Action, Api, Controller, Kube, Leader, watcher};
use kube::Client;
use kube::runtime::reflector::{self, Store};
use kube::runtime::watcher::{Config, Event};
use tokio::time::{sleep, timeout};

use super::link::Link;

const PATIENCE: Duration = Duration::from_secs(300);

async fn until(what: &str, mut holds: impl FnMut() -> bool) -> Result<()> {
    let poll = async {
        while !holds() {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(PATIENCE, poll).await.with_context(|| what.to_owned())
}

async fn create<T: Resource<Scope = NamespaceScope> + ApiMessage>(
    client: &Client,
    namespace: &str,
    name: String,
) -> kube::Result<T> {
    let mut object = T::default();
    object.metadata_mut().name = name.into();
    Api::namespaced(client.clone(), namespace).create(&Default::default(), &object).await
}

/// A new namespace with ConfigMaps in it.
async fn stage(client: &Client, name: &str, count: usize) -> Result<Vec<ConfigMap>> {
    Api::all(client.clone())
        .create(&Default::default(), &new!(Namespace { metadata: ObjectMeta::named(name) }))
        .await?;
    create::<ServiceAccount>(client, name, "default".into()).await?;
    Ok(stream::iter(0..count).map(|at| create(client, name, format!("m{at}"))).buffered(16).try_collect().await?)
}

fn retry<K, C>(_: Arc<K>, _: &kube::Error, _: Arc<C>) -> Action {
    Action::requeue(Duration::from_millis(100))
}

const OWNERS: usize = 20;
const ROUNDS: usize = 1000;

struct Rounds {
    pods: Api<Pod>,
    store: Store<Kube<Pod>>,
    /// By owner, how many Pods it has created, and how many of those it has not deleted.
    counts: Mutex<HashMap<String, (usize, usize)>>,
    mistakes: AtomicUsize,
}

/// In each round an owner creates one Pod if its store shows none, and then deletes it.
async fn play_round(owner: Arc<Kube<ConfigMap>>, it: Arc<Rounds>) -> kube::Result<Action> {
    let seen = it.store.find(|pod| pod.is_controlled_by(&owner));
    let (created, alive) = *it.counts.lock().unwrap().entry(owner.name().into()).or_default();
    if usize::from(seen.is_some()) != alive {
        it.mistakes.fetch_add(1, Relaxed);
        return Ok(Action::await_change());
    }
    let counts = match seen {
        Some(pod) => it.pods.delete_opt(pod.name(), &Default::default()).await.map(|_| (created, 0))?,
        None if created == ROUNDS / OWNERS => return Ok(Action::await_change()),
        None => {
            let containers = vec![Container::new("a", "a")];
            let mut pod =
                new!(Pod { metadata: ObjectMeta { generate_name: "p-".into() }, spec: PodSpec { containers } });
            pod.set_controller(&owner).unwrap();
            it.pods.create(&Default::default(), &pod).await.map(|_| (created + 1, alive + 1))?
        }
    };
    it.counts.lock().unwrap().insert(owner.name().into(), counts);
    Ok(Action::requeue(Duration::ZERO))
}

/// How often a reconciler saw other Pods than it had.
async fn mistakes(client: &Client, namespace: &str, wait: Duration) -> Result<usize> {
    stage(client, namespace, OWNERS).await?;
    let slow = Arc::new(Link { delay: Duration::from_millis(10), ..Link::default() }).to(client);
    let ((store, writer), pods) = (reflector::store(), Api::<Pod>::namespaced(slow.clone(), namespace));
    let rounds = Arc::new(Rounds { pods: pods.clone(), store, counts: Mutex::default(), mistakes: 0.into() });
    let controller = Controller::new(Api::<ConfigMap>::namespaced(slow, namespace), Default::default())
        .owns_in_store(pods, Default::default(), writer)
        .wait_for_own_writes(wait);
    let task = tokio::spawn(controller.run(play_round, retry, rounds.clone()).count());
    let played = || rounds.counts.lock().unwrap().values().map(|(created, _)| created).sum::<usize>();
    until("the rounds", || played() == ROUNDS || rounds.mistakes.load(Relaxed) > 0).await?;
    task.abort();
    Ok(rounds.mistakes.load(Relaxed))
}

pub async fn own_writes_are_read(client: Client) -> Result<()> {
    ensure!(mistakes(&client, "waiting", PATIENCE).await? == 0, "a reconciler saw a stale store");
    ensure!(mistakes(&client, "hasty", Duration::ZERO).await? > 0, "the scene passes without the wait too");
    Ok(())
}

pub async fn four_shards_divide_the_work(client: Client, server_has_shards: bool) -> Result<()> {
    const COUNT: usize = 10_000;
    let (owners, visits) =
        (stage(&client, "sharded", COUNT).await?, Arc::new(Mutex::new(HashMap::<String, Vec<u32>>::new())));
    let mut replicas = Vec::new();
    for index in 0..4 {
        let (link, (children, writer)) = (Arc::new(Link::default()), reflector::store());
        let controller = Controller::new(Api::<ConfigMap>::namespaced(link.to(&client), "sharded"), Default::default())
            .owns_in_store(Api::<Secret>::namespaced(client.clone(), "sharded"), Default::default(), writer)
            .shard(index, 4);
        let (store, visits) = (controller.store(), visits.clone());
        let reconcile = move |map: Arc<Kube<ConfigMap>>, _| {
            visits.lock().unwrap().entry(map.name().into()).or_default().push(index);
            async { Ok(Action::await_change()) }
        };
        replicas.push((link, store, children, tokio::spawn(controller.run(reconcile, retry, Arc::new(())).count())));
    }
    until("every object", || visits.lock().unwrap().len() == COUNT).await?;
    let whole = Arc::new(Link::default());
    let everything =
        watcher(Api::<ConfigMap>::namespaced(whole.to(&client), "sharded"), Config::default().streaming_lists());
    everything.try_any(async |event| matches!(event, Event::InitDone)).await?;
    for owner in &owners[..20] {
        let mut child = new!(Secret { metadata: ObjectMeta::named(owner.name()) });
        child.set_controller(owner)?;
        Api::namespaced(client.clone(), "sharded").create(&Default::default(), &child).await?;
        until("a child's event", || visits.lock().unwrap()[owner.name()].len() > 1).await?;
    }
    ensure!(visits.lock().unwrap().values().all(|all| all.iter().all(|it| *it == all[0])), "an object has two shards");
    ensure!(replicas.iter().map(|(_, _, children, _)| children.len()).sum::<usize>() == 20);
    for (link, store, _, task) in replicas {
        task.abort();
        let percent = 100 * link.received_bytes.load(Relaxed) / whole.received_bytes.load(Relaxed);
        println!("  a shard has {} objects, and received {percent}% of the bytes of them all", store.len());
        ensure!(store.len().abs_diff(COUNT / 4) < COUNT / 40 && (percent < 35) == server_has_shards);
    }
    Ok(())
}

/// It counts as running until its future is dropped.
struct Running(Arc<Mutex<Vec<usize>>>, usize);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.lock().unwrap().retain(|replica| *replica != self.1);
    }
}

/// The leader is cut off from the server, the next is killed, and the third shuts down.
pub async fn leaders_take_turns(client: Client) -> Result<()> {
    stage(&client, "led", 1).await?;
    let (running, overlaps) = (Arc::new(Mutex::new(Vec::new())), Arc::new(AtomicUsize::new(0)));
    let start = |replica: usize, seconds: u32| {
        let (link, (stop, stopped)) = (Arc::new(Link::default()), oneshot::channel::<()>());
        let (running, overlaps) = (running.clone(), overlaps.clone());
        let reconcile = move |_, _| {
            let (guard, mut all) = (Running(running.clone(), replica), running.lock().unwrap());
            overlaps.fetch_add(all.len(), Relaxed);
            all.push(replica);
            async move {
                sleep(Duration::from_millis(300)).await;
                drop(guard);
                Ok(Action::requeue(Duration::ZERO))
            }
        };
        let controller = Controller::new(Api::<ConfigMap>::namespaced(link.to(&client), "led"), Default::default());
        let work = controller.graceful_shutdown_on(async { _ = stopped.await }).run(reconcile, retry, Arc::new(()));
        (tokio::spawn(Leader::new(link.to(&client), "leader").lease_seconds(seconds).run(work.count())), link, stop)
    };
    let leads = async |replica: usize| until("a leader", || running.lock().unwrap().contains(&replica)).await;
    let first = start(0, 6);
    leads(0).await?;
    let second = start(1, 6);
    sleep(Duration::from_secs(5)).await;
    first.1.is_cut.store(true, Relaxed);
    leads(1).await?;
    ensure!(first.0.await?.is_err(), "it did not notice its loss");
    // Only a release can end a lease this long in time.
    let (third, rival) = (start(2, 3600), start(2, 3600));
    second.0.abort();
    leads(2).await?;
    let fourth = start(3, 3600);
    sleep(Duration::from_secs(1)).await;
    // Two have raced for it, and either may have won.
    drop((third.2, rival.2));
    leads(3).await?;
    fourth.0.abort();
    rival.0.abort();
    third.0.abort();
    ensure!(overlaps.load(Relaxed) == 0, "two replicas reconciled at once");
    Ok(())
}
