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
use k8s_types::api::core::v1::{ConfigMapList, EventList, NodeList, Pod, SecretList};
use k8s_types::api::discovery::v1::EndpointSliceList;
use k8s_types::{DynamicObject, json, protobuf};
use prost::Message;

use crate::codecs::{OPENAPI, PB, Workload};
use crate::measure::{Contestant, US, race};
use crate::timer::Timer;

const DECODE_TARGETS: &[(&str, f64)] = &[(PB, 3.0), (OPENAPI, 2.0), ("Go", 2.0)];
const ENCODE_TARGETS: &[(&str, f64)] = &[(PB, 2.0), (OPENAPI, 2.0), ("Go", 2.0)];
const CHUNK: usize = 16 * 1024;

pub fn run(workloads: &Path, timer: &Timer) -> Result<()> {
    println!("\nOther shapes; each figure is for the whole input");
    macro_rules! shape {
        ($name:literal, $ours:ty, $pb:ty, $openapi:ty) => {
            let rows = Workload::read(workloads, $name)?.race::<$ours, $pb, $openapi>(1, timer)?;
            for (row, targets) in rows.iter().zip([DECODE_TARGETS, ENCODE_TARGETS].iter().cycle()) {
                row.print(targets);
            }
        };
    }
    shape!("nodes", NodeList, pb::core::v1::NodeList, List<openapi::core::v1::Node>);
    shape!("configmaps", ConfigMapList, pb::core::v1::ConfigMapList, List<openapi::core::v1::ConfigMap>);
    shape!("secrets", SecretList, pb::core::v1::SecretList, List<openapi::core::v1::Secret>);
    shape!("events", EventList, pb::core::v1::EventList, List<openapi::core::v1::Event>);
    shape!(
        "slices",
        EndpointSliceList,
        pb::discovery::v1::EndpointSliceList,
        List<openapi::discovery::v1::EndpointSlice>
    );
    shape!("lease", Lease, pb::coordination::v1::Lease, openapi::coordination::v1::Lease);
    shape!("crd", CustomResourceDefinition, PbCrd, OpenapiCrd);
    let workloads = std::path::absolute(workloads)?;
    custom_resource(&workloads.join("custom.json"), timer)?;
    watch(&workloads, timer)
}

/// Each library's object of any kind. A custom resource has no protobuf.
fn custom_resource(file: &Path, timer: &Timer) -> Result<()> {
    const KUBE: &str = "kube";
    let text = std::fs::read(file)?;
    let decode_ours = || Ok(json::from_slice::<DynamicObject>(&text)?);
    let decode_theirs = || Ok(serde_json::from_slice::<kube::core::DynamicObject>(&text)?);
    let go = timer.contestant("unstructured-decode", file, None);
    race("custom: JSON decode", 1, vec![Contestant::new(US, decode_ours), Contestant::new(KUBE, decode_theirs), go])?
        .print(&[(KUBE, 2.0), ("Go", 2.0)]);
    let (ours, theirs) = (decode_ours()?, decode_theirs()?);
    let contestants = vec![
        Contestant::new(US, || Ok(json::to_vec(&ours)?)),
        Contestant::new(KUBE, || Ok(serde_json::to_vec(&theirs)?)),
        timer.contestant("unstructured-encode", file, None),
    ];
    race("custom: JSON encode", 1, contestants)?.print(&[(KUBE, 2.0), ("Go", 2.0)]);
    Ok(())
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
    race("watch: protobuf decode", 1, vec![ours!(protobuf::WatchDecoder<Pod>, frames), pb, go])?.print(DECODE_TARGETS);
    let openapi = Contestant::new(OPENAPI, || {
        lines.lines().try_for_each(|line| {
            black_box(serde_json::from_str::<OpenapiEvent<openapi::core::v1::Pod>>(line)?);
            Ok(())
        })
    });
    let go = timer.contestant("json-watch", &lines_path, None);
    race("watch: JSON decode", 1, vec![ours!(json::WatchDecoder<Pod>, lines.as_bytes()), openapi, go])?
        .print(DECODE_TARGETS);
    Ok(())
}
