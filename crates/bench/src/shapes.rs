//! Objects that are not like Pods, so that tuning does not serve one shape.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition as OpenapiCrd;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::WatchEvent as OpenapiEvent;
use k8s_openapi::{List, api as openapi};
use k8s_pb::api as pb;
use k8s_pb::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition as PbCrd;
use k8s_pb::apimachinery::pkg::apis::meta::v1::WatchEvent as PbEvent;
use k8s_pb::apimachinery::pkg::runtime::Unknown;
use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::api::coordination::v1::Lease;
use k8s_types::api::core::v1::{ConfigMapList, NodeList, Pod};
use k8s_types::{json, protobuf};
use prost::Message;

use crate::codecs::{OPENAPI, PB, Workload};
use crate::measure::{Contestant, US, race};
use crate::timer::Timer;

const NO_SLOWER: &[(&str, f64)] = &[(PB, 1.0), (OPENAPI, 1.0), ("Go", 1.0)];
const CHUNK: usize = 16 * 1024;

pub fn run(workloads: &Path, timer: &Timer) -> Result<()> {
    println!("\nOther shapes; each figure is for the whole input");
    let read = |name| Workload::read(workloads, name);
    let print = |rows: [crate::measure::Row; 4]| rows.iter().for_each(|row| row.print(NO_SLOWER));
    print(read("nodes")?.race::<NodeList, pb::core::v1::NodeList, List<openapi::core::v1::Node>>(1, timer)?);
    print(
        read("configmaps")?
            .race::<ConfigMapList, pb::core::v1::ConfigMapList, List<openapi::core::v1::ConfigMap>>(1, timer)?,
    );
    print(read("lease")?.race::<Lease, pb::coordination::v1::Lease, openapi::coordination::v1::Lease>(1, timer)?);
    print(read("crd")?.race::<CustomResourceDefinition, PbCrd, OpenapiCrd>(1, timer)?);
    watch(&std::path::absolute(workloads)?, timer)
}

/// We are fed chunks; the Rust peers have no framing, and get the whole stream.
fn watch(workloads: &Path, timer: &Timer) -> Result<()> {
    let (frames_path, lines_path) = (workloads.join("watch.frames"), workloads.join("watch.jsonl"));
    let (frames, lines) = (std::fs::read(&frames_path)?, std::fs::read_to_string(&lines_path)?);
    macro_rules! ours {
        ($decoder:ty, $stream:expr) => {
            Contestant::new(US, || {
                let mut decoder = <$decoder>::new();
                for chunk in $stream.chunks(CHUNK) {
                    decoder.push(chunk);
                    while black_box(decoder.next_event()?).is_some() {}
                }
                Ok(decoder.finish()?)
            })
        };
    }
    let pb = Contestant::new(PB, || {
        let mut rest = &frames[..];
        while let Some((len, tail)) = rest.split_first_chunk() {
            let frame;
            (frame, rest) = tail.split_at(u32::from_be_bytes(*len) as usize);
            let body = PbEvent::decode(frame)?.object.and_then(|object| object.raw).context("no object")?;
            black_box(pb::core::v1::Pod::decode(Unknown::decode(&body[4..])?.raw())?);
        }
        Ok(())
    });
    let go = timer.contestant("protobuf-watch", &frames_path, None);
    race("watch: protobuf decode", 1, vec![ours!(protobuf::WatchDecoder<Pod>, frames), pb, go])?.print(NO_SLOWER);
    let openapi = Contestant::new(OPENAPI, || {
        lines.lines().try_for_each(|line| {
            black_box(serde_json::from_str::<OpenapiEvent<openapi::core::v1::Pod>>(line)?);
            Ok(())
        })
    });
    let go = timer.contestant("json-watch", &lines_path, None);
    race("watch: JSON decode", 1, vec![ours!(json::WatchDecoder<Pod>, lines.as_bytes()), openapi, go])?
        .print(NO_SLOWER);
    Ok(())
}
