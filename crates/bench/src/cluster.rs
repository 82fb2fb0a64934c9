//! A whole cluster through a scripted server, in a process of its own: a list, an update of each Pod, and a new list.

use std::convert::Infallible;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use futures::stream::{self, BoxStream, StreamExt};
use http_body::Frame;
use http_body_util::StreamBody;
use k8s_types::api::core::v1::{Pod, PodList};
use k8s_types::api::meta::v1::Status;
use k8s_types::{Format, WatchEvent, protobuf};
use k8s_types_kube::{Api, packed_watcher};
use kube::runtime::watcher::Event;

use crate::copies::copy;
use crate::reflector::{peak_mib, runtime};

pub const CHILD_FLAG: &str = "--cluster-child";
const PODS: usize = 100_000;
const PAGE: usize = 500;

pub fn run(corpus: &Path) -> Result<()> {
    println!("\n{PODS} Pods in the compact cache, as many updates, and a new list; the whole process");
    ensure!(Command::new(std::env::current_exe()?).arg(CHILD_FLAG).arg(corpus).status()?.success(), "it failed");
    Ok(())
}

fn page(pods: &[Pod], start: usize, version: usize) -> Vec<u8> {
    let mut list = PodList {
        items: (start..start + PAGE).map(|number| copy(pods, number, version)).collect(),
        ..Default::default()
    };
    list.metadata.resource_version = "1".into();
    list.metadata.continue_ = if start + PAGE < PODS { (start + PAGE).to_string().into() } else { "".into() };
    protobuf::to_vec(&list)
}

fn updates(pods: Arc<[Pod]>) -> impl Iterator<Item = Vec<u8>> {
    let expired = WatchEvent::Error(Box::new(Status { code: 410, ..Default::default() }));
    let events = (0..PODS).map(move |number| WatchEvent::Modified(copy(&pods, number, 1))).chain([expired]);
    events.filter_map(|event| {
        let mut frame = Vec::new();
        protobuf::encode_watch_event(&event, &mut frame).ok().map(|()| frame)
    })
}

pub fn child(corpus: &Path) -> Result<()> {
    let (pods, mut version): (Arc<[Pod]>, _) =
        (protobuf::from_slice::<PodList>(&std::fs::read(corpus.join("pods.pb"))?)?.items.into(), 0);
    let server = tower::service_fn(move |request: http::Request<kube::client::Body>| {
        let parameter = |name: &str| request.uri().query()?.split('&').find_map(|pair| pair.strip_prefix(name));
        let chunks: BoxStream<'static, Vec<u8>> = if parameter("watch=").is_some() {
            version = 1;
            stream::iter(updates(Arc::clone(&pods))).boxed()
        } else {
            let body = page(&pods, parameter("continue=").and_then(|start| start.parse().ok()).unwrap_or(0), version);
            stream::iter(Vec::from_iter(body.chunks(16 << 10).map(Vec::from))).boxed()
        };
        let body = StreamBody::new(chunks.map(|chunk| Ok::<_, Infallible>(Frame::data(Bytes::from(chunk)))));
        std::future::ready(http::Response::builder().header("content-type", Format::Protobuf.content_type()).body(body))
    });
    runtime()?.block_on(async {
        let (writer, api) = (crate::cache::writer().0, Api::<Pod>::all(kube::Client::new(server, "default")));
        let (cache, mut events) = (writer.cache(), writer.reflect(packed_watcher(api, Default::default())));
        let (mut lists, mut updated) = (0, 0);
        while lists < 2 {
            match events.next().await.context("the watcher ended")? {
                Ok(Event::InitDone) => lists += 1,
                Ok(Event::Apply(_)) => updated += 1,
                Err(error) => ensure!(updated == PODS, "{error}"),
                Ok(_) => {}
            }
        }
        ensure!((cache.len(), updated) == (PODS, PODS), "the cache has {} Pods after {updated} updates", cache.len());
        println!("cluster: peak memory {:.0} MiB", peak_mib()?);
        Ok(())
    })
}
