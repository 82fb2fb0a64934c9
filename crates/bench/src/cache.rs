//! The compact cache: its heap, and the time of each operation.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, stream};
use k8s_types::api::core::v1::{ConfigMap, Pod, PodList};
use k8s_types::selector::Selector;
use k8s_types::{Packed, protobuf};
use k8s_types_kube::{CacheWriter, Cached, Index, KubePacked};
use kube::runtime::controller::Action;
use kube::runtime::watcher::Event;
use kube::runtime::{Controller, WatchStreamExt, reflector};
use prost::Message;

use crate::codecs::{OPENAPI, PB, Workload};
use crate::copies::{copy, with_template};
use crate::measure::{Contestant, Row, US, race};
use crate::{heap, reflector::runtime};

const WIRE: &str = "wire size";

fn packed<
    T: k8s_types::Resource<Scope = k8s_types::NamespaceScope> + k8s_types::ApiMessage + k8s_types::prost::Message,
>(
    object: &T,
) -> KubePacked<T> {
    Packed::new(object).into()
}

/// With the index that controllers most often have.
pub fn writer() -> (CacheWriter<Pod>, Index<Pod>) {
    let mut writer = CacheWriter::<Pod>::new();
    let by_node = writer.add_index(|pod| [pod.spec.node_name.clone()]);
    (writer, by_node)
}

fn filled<
    T: k8s_types::Resource<Scope = k8s_types::NamespaceScope> + k8s_types::ApiMessage + k8s_types::prost::Message,
>(
    mut writer: CacheWriter<T>,
    objects: impl Iterator<Item = T>,
) -> Result<CacheWriter<T>> {
    for object in objects {
        writer.apply(&Event::Apply(packed(&object)))?;
    }
    Ok(writer)
}

fn heap_for_each<R>(count: usize, make: impl FnOnce() -> Result<R>) -> Result<f64> {
    let mut made = None;
    let usage = heap::usage(|| made = Some(make()));
    made.transpose().map(|_| usage.kept / count as f64)
}

fn print(title: &str, ours: f64, peer: (&'static str, f64), target: f64) {
    Row { title: title.into(), unit: "bytes", figures: vec![(US, ours), peer] }.print(&[(peer.0, target)]);
}

pub fn run(corpus: &Path) -> Result<()> {
    let workload = Workload::read(corpus, "pods")?;
    let pods = protobuf::from_slice::<PodList>(&workload.body)?.items;
    println!("\nThe compact cache, with an index by node; each figure is for one object");
    let openapi = heap_for_each(pods.len(), || {
        Ok(serde_json::from_slice::<k8s_openapi::List<k8s_openapi::api::core::v1::Pod>>(&workload.text)?)
    })?;
    let corpus = heap_for_each(pods.len(), || filled(writer().0, pods.iter().cloned()))?;
    print(&format!("cache: heap, {} Pods", pods.len()), corpus, (OPENAPI, openapi), 60.0);
    let many = heap_for_each(10_000, || filled(writer().0, (0..10_000).map(|number| copy(&pods, number, 0))))?;
    print("cache: heap, 10000 Pods", many, (OPENAPI, openapi), 60.0);
    for count in [500, 10_000] {
        unlike(&pods, count)?;
        turnover(&pods, count)?;
    }
    print("cache: heap, after a Controller ran", under_a_controller(&pods, 10_000)?, ("wanted", 2500.0), 1.0);
    times(&pods)
}

fn unlike(pods: &[Pod], count: usize) -> Result<()> {
    fn compare<
        T: k8s_types::Resource<Scope = k8s_types::NamespaceScope> + k8s_types::ApiMessage + k8s_types::prost::Message,
    >(
        title: String,
        writer: fn() -> CacheWriter<T>,
        objects: Vec<T>,
        target: f64,
    ) -> Result<()> {
        let wire = objects.iter().map(Message::encoded_len).sum::<usize>() as f64 / objects.len() as f64;
        print(
            &title,
            heap_for_each(objects.len(), || filled(writer(), objects.iter().cloned()))?,
            (WIRE, wire),
            target,
        );
        Ok(())
    }
    let all_different = (0..count).map(|number| with_template(copy(pods, number, 0), number)).collect();
    compare(format!("cache: heap, {count} Pods, no two alike"), || writer().0, all_different, 2.0)?;
    let random = |number: usize| {
        let (mut map, mut rng) = (ConfigMap::default(), fastrand::Rng::with_seed(number as u64));
        let own = copy(pods, number, 0).metadata;
        (map.metadata.name, map.metadata.namespace, map.metadata.uid) = (own.name, own.namespace, own.uid);
        map.binary_data.insert("data", std::iter::repeat_with(|| rng.u8(..)).take(4096).collect::<Vec<u8>>().into());
        map
    };
    compare(format!("cache: heap, {count} random ConfigMaps"), CacheWriter::new, (0..count).map(random).collect(), 0.91)
}

/// Every Pod is replaced ten times, by one of 25 new templates each time.
fn turnover(pods: &[Pod], count: usize) -> Result<()> {
    let shaped = |round: usize, number: usize| {
        let family = number % 25;
        let mut pod = with_template(
            copy(std::slice::from_ref(&pods[(family * 19 + round * 7) % pods.len()]), number, round),
            round * 25 + family,
        );
        (pod.metadata.name, pod.metadata.namespace) = (format!("pod-{number}").into(), "shop".into());
        pod
    };
    let after = |first: usize| {
        heap_for_each(count, || {
            filled(writer().0, (first..=10).flat_map(|round| (0..count).map(move |number| shaped(round, number))))
        })
    };
    print(&format!("cache: heap, {count} Pods replaced ten times"), after(0)?, ("a fresh cache", after(10)?), 0.8);
    Ok(())
}

/// It counts the cache, kube's store, and the controller with its queue.
fn under_a_controller(pods: &[Pod], count: usize) -> Result<f64> {
    let (runtime, pods) = (runtime()?, Arc::<[Pod]>::from(pods));
    let _inside = runtime.enter();
    heap_for_each(count, || {
        let pods = Arc::clone(&pods);
        let list = (0..count).map(move |number| Event::InitApply(packed(&copy(&pods, number, 0))));
        let events = stream::iter([Event::Init].into_iter().chain(list).chain([Event::InitDone]).map(Ok))
            .chain(stream::pending());
        let (store, handles) = reflector::store();
        let objects = reflector(handles, writer().0.reflect(events)).applied_objects();
        let reconcile = |pod: Arc<Cached<Pod>>, _| async move { pod.decode().map(|_| Action::await_change()) };
        let mut outcomes = Controller::for_stream(objects, store)
            .run(reconcile, |_, _, _| Action::await_change(), Arc::new(()))
            .boxed();
        let done = runtime
            .block_on(outcomes.by_ref().take(count).filter(|outcome| std::future::ready(outcome.is_ok())).count());
        ensure!(done == count, "only {done} Pods were reconciled");
        Ok(outcomes)
    })
}

fn times(pods: &[Pod]) -> Result<()> {
    const SAMPLE: usize = 2000;
    for count in [10_000, 100_000] {
        // Each of these labels is on ten Pods, however many there are.
        let labelled = |number: usize, version: usize| {
            let mut pod = copy(pods, number, version);
            pod.metadata.labels.set("shard", (number / 10).to_string());
            pod.spec.node_name = format!("node-{}", number / 10).into();
            pod
        };
        let (writer, by_node) = writer();
        let mut writer = filled(writer, (0..count).map(|number| labelled(number, 0)))?;
        let numbers = Vec::from_iter((0..SAMPLE).map(|at| at * 7919 % count));
        let [old, new] =
            [0, 1].map(|version| Vec::from_iter(numbers.iter().map(|number| packed(&labelled(*number, version)))));
        let (cache, names) = (writer.cache(), Vec::from_iter(old.iter().map(|pod| (pod.namespace(), pod.name()))));
        let get = || {
            names.iter().try_for_each(|(namespace, name)| {
                Ok(cache.get(namespace.as_deref(), name).context("no Pod")?.decode().map(drop)?)
            })
        };
        let decode =
            || old.iter().try_for_each(|pod| Ok(k8s_pb::api::core::v1::Pod::decode(pod.as_bytes()).map(drop)?));
        race(
            format!("cache of {count}: get and decode"),
            SAMPLE,
            vec![Contestant::new(US, get), Contestant::new(PB, decode)],
        )?
        .print(&[(PB, 2.5)]);
        let selectors = numbers
            .iter()
            .map(|number| format!("shard={}", number / 10).parse())
            .collect::<Result<Vec<Selector>, _>>()?;
        let select = Contestant::new(US, || {
            Ok(selectors.iter().map(|selector| cache.select(None, selector).len()).sum::<usize>())
        });
        race(format!("cache of {count}: select ten"), SAMPLE, vec![select])?.print(&[]);
        let nodes = Vec::from_iter(numbers.iter().map(|number| format!("node-{}", number / 10)));
        let look_up = Contestant::new(US, || Ok(nodes.iter().map(|node| by_node.get(node).len()).sum::<usize>()));
        race(format!("cache of {count}: ten by index"), SAMPLE, vec![look_up])?.print(&[]);
        let update =
            || new.iter().chain(&old).try_for_each(|pod| Ok(writer.apply(&Event::Apply(pod.clone())).map(drop)?));
        race(format!("cache of {count}: update"), 2 * SAMPLE, vec![Contestant::new(US, update)])?.print(&[]);
    }
    Ok(())
}
