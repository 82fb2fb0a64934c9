//! A reflector that syncs 10,000 Pods from a real API server, each contestant in a process of its own.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use futures::{Stream, StreamExt};
use k8s_types::api::core::v1::{Pod, PodList};
use k8s_types::protobuf;
use k8s_types_kube::{Api, CacheWriter, packed_watcher, watcher};
use k8s_types_live::Cluster;
use kube::runtime::reflector::{self, Lookup};
use kube::runtime::watcher::{self as stock, Event};

use crate::codecs::Workload;
use crate::measure::{Row, US};

pub const CHILD_FLAG: &str = "--reflector-child";
const PODS: usize = 10_000;
const ROUNDS: usize = 3;
const STOCK: &str = "stock kube";
const PACKED: &str = "packed";
const CACHE: &str = "cache";

pub fn runtime() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

pub fn run(corpus: &Path) -> Result<()> {
    let pods: PodList = protobuf::from_slice(&Workload::read(corpus, "pods")?.body)?;
    // They go straight into etcd, which keeps their status and managedFields as they are in the corpus.
    let stored = (0..PODS).map(|number| {
        let mut pod = crate::copies::copy(&pods.items, number, 0);
        pod.metadata.resource_version.clear();
        (format!("/registry/pods/{}/{}", pod.metadata.namespace, pod.metadata.name), protobuf::to_vec(&pod))
    });
    let cluster = runtime()?.block_on(Cluster::start(&stored.collect::<Vec<_>>()))?;
    let mut samples: [Vec<[f64; 2]>; 4] = Default::default();
    for _ in 0..ROUNDS {
        for (name, samples) in [US, STOCK, PACKED, CACHE].into_iter().zip(&mut samples) {
            let arguments = [CHILD_FLAG, name, &cluster.port.to_string(), &cluster.token];
            let output = Command::new(std::env::current_exe()?).args(arguments).output()?;
            ensure!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
            samples.push(serde_json::from_slice(&output.stdout)?);
        }
    }
    println!("\nA reflector's first sync of {PODS} Pods; each figure is for the whole process");
    let labels = [
        (0, "reflector", [4.0, 4.0]),
        (2, "reflector of packed objects", [4.0, 4.0]),
        (3, "compact cache", [6.0, 20.0]),
    ];
    for (ours, label, targets) in labels {
        for (at, what, unit) in [(0, "CPU time", "ms"), (1, "peak memory", "MiB")] {
            let mut median = |contestant: usize| {
                samples[contestant].sort_by(|left, right| left[at].total_cmp(&right[at]));
                samples[contestant][ROUNDS / 2][at]
            };
            let figures = vec![(US, median(ours)), (STOCK, median(1))];
            Row { title: format!("{label}: {what}"), unit, figures }.print(&[(STOCK, targets[at])]);
        }
    }
    Ok(())
}

/// Prints the milliseconds of CPU and the peak MiB of this process, which has one thread.
pub fn child(arguments: &[String]) -> Result<()> {
    let [name, port, token] = arguments else { bail!("a name, a port and a token were expected") };
    runtime()?.block_on(async {
        let (client, config) = (k8s_types_live::client(port.parse()?, token)?, stock::Config::default());
        match name.as_str() {
            STOCK => {
                sync(kube::runtime::watcher(kube::Api::<k8s_openapi::api::core::v1::Pod>::all(client), config)).await
            }
            PACKED => sync(packed_watcher(Api::<Pod>::all(client), config)).await,
            CACHE => {
                let writer = CacheWriter::<Pod>::new();
                let cache = writer.cache();
                until_listed(writer.reflect(packed_watcher(Api::<Pod>::all(client), config)), || cache.len()).await
            }
            _ => sync(watcher(Api::<Pod>::all(client), config)).await,
        }
    })
}

async fn sync<K: Lookup<DynamicType = ()> + Clone + 'static>(
    events: impl Stream<Item = stock::Result<Event<K>>>,
) -> Result<()> {
    let (store, writer) = reflector::store();
    until_listed(reflector::reflector(writer, events), || store.len()).await
}

async fn until_listed<K>(events: impl Stream<Item = stock::Result<Event<K>>>, count: impl Fn() -> usize) -> Result<()> {
    let mut events = std::pin::pin!(events);
    while !matches!(events.next().await.context("the watcher ended")??, Event::InitDone) {}
    ensure!(count() == PODS, "the store has {} Pods", count());
    let nanos = first_number(&std::fs::read_to_string("/proc/self/schedstat")?)?;
    println!("[{}, {}]", nanos / 1e6, peak_mib()?);
    Ok(())
}

fn first_number(text: &str) -> Result<f64> {
    Ok(text.split_whitespace().next().unwrap_or_default().parse()?)
}

pub fn peak_mib() -> Result<f64> {
    Ok(first_number(std::fs::read_to_string("/proc/self/status")?.split("VmHWM:").nth(1).unwrap_or_default())? / 1024.0)
}
