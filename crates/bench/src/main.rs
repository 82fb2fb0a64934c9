//! Measures k8s-types against its peers. Usage: `k8s-types-bench WORKLOADS TIMER [--corpus DIR] [PART...]`.

mod cache;
mod chart;
mod cluster;
mod codecs;
mod copies;
mod heap;
mod manifests;
mod measure;
mod patches;
mod pods;
mod reflector;
mod shapes;
mod timer;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use timer::Timer;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

const PARTS: [&str; 8] = ["pods", "shapes", "scaling", "manifests", "patches", "cache", "cluster", "reflector"];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == reflector::CHILD_FLAG) {
        return reflector::child(&arguments[1..]);
    }
    if let [flag, corpus] = &arguments[..]
        && flag == cluster::CHILD_FLAG
    {
        return cluster::child(Path::new(corpus));
    }
    let mut arguments = arguments.into_iter();
    let workloads = PathBuf::from(arguments.next().context("no folder of workloads")?);
    let timer = Timer::start(Path::new(&arguments.next().context("no Go timer")?))?;
    let (mut corpus, mut chart, mut parts) = (workloads.clone(), None, Vec::new());
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--corpus" => corpus = arguments.next().context("--corpus takes a folder")?.into(),
            "--chart" => chart = Some(PathBuf::from(arguments.next().context("--chart takes a file")?)),
            _ => parts.push(argument),
        }
    }
    if parts.is_empty() {
        parts = PARTS.map(Into::into).into();
    }
    heap::settle();
    for part in parts {
        match part.as_str() {
            "pods" => pods::run(&corpus, &timer, chart.as_deref())?,
            "shapes" => shapes::run(&workloads, &timer)?,
            "scaling" => pods::scaling(&corpus)?,
            "manifests" => manifests::run(&workloads, &timer)?,
            "patches" => patches::run(&corpus, &workloads, &timer)?,
            "cache" => cache::run(&corpus)?,
            "cluster" => cluster::run(&corpus)?,
            "reflector" => reflector::run(&corpus)?,
            other => bail!("no part `{other}`; there are {PARTS:?}"),
        }
    }
    Ok(())
}
