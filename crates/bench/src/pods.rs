//! The main comparison: a list of running Pods.

use std::hint::black_box;
use std::path::Path;

use anyhow::Result;
use k8s_types::api::core::v1::{Pod, PodList, PodListView};
use k8s_types::view::View;
use k8s_types::{DecodeOptions, Packed, json, protobuf};
use prost::Message;
use serde::de::IgnoredAny;

use crate::codecs::{OPENAPI, PB, Workload};
use crate::measure::{Contestant, Row, US, race};
use crate::timer::Timer;
use crate::{chart, heap};

type PbPods = k8s_pb::api::core::v1::PodList;
type OpenapiPods = k8s_openapi::List<k8s_openapi::api::core::v1::Pod>;

pub fn run(corpus: &Path, timer: &Timer, chart_file: Option<&Path>) -> Result<()> {
    let pods = Workload::read(corpus, "pods")?;
    let count = protobuf::from_slice::<PodList>(&pods.body)?.items.len();
    println!("\n{count} Pods; each figure is for one Pod");
    let speeds = pods.race::<PodList, PbPods, OpenapiPods>(count, timer)?;
    let targets = [
        [(PB, 5.5), ("Go", 4.0)],
        [(PB, 4.0), ("Go", 2.0)],
        [(OPENAPI, 4.0), ("Go", 7.0)],
        [(OPENAPI, 3.0), ("Go", 4.0)],
    ];
    speeds.iter().zip(targets).for_each(|(row, targets)| row.print(&targets));
    one_by_one(&pods, count, timer)?;
    views(&pods, count)?.print(&[(PB, 100.0)]);
    limits(&pods, count)?;
    let heap = memory(&pods, count, timer)?;
    chart_file.map_or(Ok(()), |file| Ok(std::fs::write(file, chart::draw(speeds.iter().chain([&heap])))?))
}

/// Each Pod is a body of its own, and is done with before the next is read. The peers also hold one at a time.
fn one_by_one(pods: &Workload, count: usize, timer: &Timer) -> Result<()> {
    let items = protobuf::from_slice::<PodList>(&pods.body)?.items;
    let bodies: Vec<Vec<u8>> = items.iter().map(protobuf::to_vec).collect();
    let bare: Vec<Vec<u8>> = items.iter().map(Message::encode_to_vec).collect();
    let (file, bare) = (pods.path.with_extension("pb"), &bare);
    let peers = || {
        let decode = |body: &Vec<u8>| Ok(black_box(k8s_pb::api::core::v1::Pod::decode(&body[..])).map(drop)?);
        [Contestant::new(PB, move || bare.iter().try_for_each(decode)), timer.contestant("protobuf-items", &file, None)]
    };
    let mut pod = Pod::default();
    let reusing = || Ok(bodies.iter().try_for_each(|body| protobuf::from_slice_into(body, black_box(&mut pod)))?);
    let contestants = [Contestant::new(US, reusing)].into_iter().chain(peers()).collect();
    race("pods one by one: into a used object", count, contestants)?.print(&[(PB, 8.0), ("Go", 9.0)]);
    let fresh = || Ok(bodies.iter().try_for_each(|body| black_box(protobuf::from_slice::<Pod>(body)).map(drop))?);
    let contestants = [Contestant::new(US, fresh)].into_iter().chain(peers()).collect();
    race("pods one by one: into a new object", count, contestants)?.print(&[]);
    let (mut list, bare_list) = (PodList::default(), pods.bare()?);
    let contestants = vec![
        Contestant::new(US, || Ok(protobuf::from_slice_into(&pods.body, black_box(&mut list))?)),
        Contestant::new(PB, || Ok(PbPods::decode(&bare_list[..])?)),
        timer.contestant("protobuf-decode", &file, None),
    ];
    race("pods: protobuf decode into a used list", count, contestants)?.print(&[(PB, 8.0), ("Go", 9.0)]);
    Ok(())
}

fn views(pods: &Workload, count: usize) -> Result<Row> {
    let bare = pods.bare()?;
    let read_four_fields = || {
        for pod in PodListView::from_slice(&pods.body)?.items()? {
            let pod = pod?;
            let metadata = pod.metadata()?;
            black_box((metadata.name()?, metadata.namespace()?, pod.spec()?.node_name()?, pod.status()?.phase()?));
        }
        Ok(())
    };
    let contestants =
        vec![Contestant::new(US, read_four_fields), Contestant::new(PB, || Ok(PbPods::decode(&bare[..])?))];
    race("pods: four fields by view, against a decode", count, contestants)
}

/// What no codec can beat, and what our types cost under plain serde_json.
fn limits(pods: &Workload, count: usize) -> Result<()> {
    let (bare, decoded) = (pods.bare()?, protobuf::from_slice::<PodList>(&pods.body)?);
    let contestants =
        vec![Contestant::new(US, || Ok(decoded.clone())), Contestant::new(PB, || Ok(PbPods::decode(&bare[..])?))];
    race("limit: a clone of our Pods, against a decode", count, contestants)?.print(&[]);
    let scan = Contestant::new(US, || Ok(serde_json::from_slice::<IgnoredAny>(&pods.text)?));
    race("limit: serde_json passing over the JSON", count, vec![scan])?.print(&[]);
    let contestants = vec![
        Contestant::new(US, || Ok(serde_json::from_slice::<PodList>(&pods.text)?)),
        Contestant::new(OPENAPI, || Ok(serde_json::from_slice::<OpenapiPods>(&pods.text)?)),
    ];
    race("pods: JSON decode under plain serde_json", count, contestants)?.print(&[]);
    let (ours, theirs): (PodList, OpenapiPods) = (json::from_slice(&pods.text)?, serde_json::from_slice(&pods.text)?);
    let contestants = vec![
        Contestant::new(US, || Ok(serde_json::to_vec(&ours)?)),
        Contestant::new(OPENAPI, || Ok(serde_json::to_vec(&theirs)?)),
    ];
    race("pods: JSON encode under plain serde_json", count, contestants)?.print(&[(OPENAPI, 1.3)]);
    Ok(())
}

fn memory(pods: &Workload, count: usize, timer: &Timer) -> Result<Row> {
    let row = |title: &str, figures: &[(&'static str, f64)]| Row {
        title: title.into(),
        unit: "bytes",
        figures: figures.iter().map(|&(name, bytes)| (name, bytes / count as f64)).collect(),
    };
    let (bare, decode) =
        (pods.bare()?, |options| heap::usage(|| protobuf::from_slice_with::<PodList>(&pods.body, &options)).kept);
    let openapi = |keep_managed_fields: bool| {
        let mut list = serde_json::from_slice::<OpenapiPods>(&pods.text)?;
        list.items.iter_mut().filter(|_| !keep_managed_fields).for_each(|pod| pod.metadata.managed_fields = None);
        anyhow::Ok(list)
    };
    let go = timer.ask(&serde_json::json!({"task": "heap", "file": pods.path.with_extension("pb")}), "bytes")?;
    let (theirs, pb) = (heap::usage(|| openapi(true)).kept, heap::usage(|| PbPods::decode(&bare[..])).kept);
    let whole = row("pods: heap", &[(US, decode(DecodeOptions::new())), (OPENAPI, theirs), (PB, pb), ("Go", go)]);
    whole.print(&[(OPENAPI, 6.5)]);
    let from_json = heap::usage(|| json::from_slice::<PodList>(&pods.text)).kept;
    row("pods: heap, decoded from JSON", &[(US, from_json), (OPENAPI, theirs)]).print(&[(OPENAPI, 6.5)]);
    let skipped =
        [(US, decode(DecodeOptions::new().skip_managed_fields(true))), (OPENAPI, heap::usage(|| openapi(false)).kept)];
    row("pods: heap without managedFields", &skipped).print(&[(OPENAPI, 4.5)]);
    let packed =
        heap::usage(|| protobuf::ListReader::<Packed<Pod>, _>::new(&pods.body[..]).collect::<Result<Vec<_>, _>>()).kept;
    row("pods: heap, packed", &[(US, packed), ("wire size", pods.body.len() as f64)]).print(&[("wire size", 0.91)]);
    Ok(whole)
}

/// The same Pods, repeated.
pub fn scaling(corpus: &Path) -> Result<()> {
    let pods: PodList = protobuf::from_slice(&Workload::read(corpus, "pods")?.body)?;
    println!("\nLonger lists; each figure is for one Pod");
    for count in [5_000, 50_000] {
        let list = PodList { items: pods.items.iter().cycle().take(count).cloned().collect(), ..Default::default() };
        let (body, text) = (protobuf::to_vec(&list), json::to_vec(&list)?);
        drop(list);
        let decode = || Ok(protobuf::from_slice::<PodList>(&body)?);
        race(format!("{count} Pods: protobuf decode"), count, vec![Contestant::new(US, decode)])?.print(&[]);
        let decode_json = Contestant::new(US, || Ok(json::from_slice::<PodList>(&text)?));
        race(format!("{count} Pods: JSON decode"), count, vec![decode_json])?.print(&[]);
        let streamed = heap::usage(|| protobuf::ListReader::<Pod, _>::new(&body[..]).count()).peak;
        let streamed_json = heap::usage(|| json::ListReader::<Pod, _>::new(&text[..]).count()).peak;
        let kept = heap::usage(decode).kept / count as f64;
        println!(
            "{count} Pods: heap {kept:.0} bytes; item by item, a peak of {streamed} bytes in all, or {streamed_json} in JSON"
        );
    }
    Ok(())
}
