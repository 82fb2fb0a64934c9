//! The in-memory server beside a real one: how soon it is ready, how much memory it takes, and how fast it writes.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use k8s_types_oracle::{Server, seeds};
use serde_json::{Value, json};

use crate::Options;

/// On Linux.
fn resident_megabytes(process: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<f64>().ok());
    Ok(kilobytes.context("no VmRSS")? / 1000.0)
}

fn named(seed: &Value, number: usize) -> Value {
    let mut object = seed.clone();
    object["metadata"]["name"] = format!("o{number}").into();
    object
}

type Send<'a> = &'a dyn Fn(&str, &str, &str, Vec<u8>) -> Result<u16>;

/// A create, a merge patch and an apply of each object, one after the other.
fn writes_per_second(send: Send<'_>, collection: &str, seed: &Value, count: usize) -> Result<f64> {
    let label = json!({"metadata": {"labels": {"step": "2"}}}).to_string();
    let bodies =
        Vec::from_iter((0..count).map(|number| (format!("{collection}/o{number}"), named(seed, number).to_string())));
    let start = Instant::now();
    for (url, body) in &bodies {
        ensure!(send("POST", collection, "application/json", body.clone().into())? == 201);
        ensure!(send("PATCH", url, "application/merge-patch+json", label.clone().into())? == 200);
        ensure!(
            send(
                "PATCH",
                &format!("{url}?fieldManager=bench&force=true"),
                "application/apply-patch+yaml",
                body.clone().into()
            )? == 200
        );
    }
    Ok(3.0 * count as f64 / start.elapsed().as_secs_f64())
}

fn send_to(
    server: &k8s_types_testing::Server,
    method: &str,
    url: &str,
    content_type: &str,
    body: Vec<u8>,
) -> Result<u16> {
    let request = ureq::http::Request::builder()
        .method(method)
        .uri(url)
        .header("content-type", content_type)
        .body(body.into())?;
    Ok(server.handle(request).status().as_u16())
}

pub fn run(options: &Options) -> Result<()> {
    let (before, start) = (resident_megabytes("self")?, Instant::now());
    let ours = k8s_types_testing::Server::new();
    ensure!(send_to(&ours, "GET", "/api/v1/namespaces/default", "", Vec::new())? == 200);
    println!(
        "ours: ready in {:.2?}, adding {:.1} MB to a process of {before:.1}",
        start.elapsed(),
        resident_megabytes("self")? - before
    );
    let start = Instant::now();
    let real = Server::start()?;
    let (ready, megabytes) = (
        start.elapsed(),
        real.process_ids().iter().map(|id| resident_megabytes(&id.to_string())).sum::<Result<f64>>()?,
    );
    println!(
        "kube-apiserver {} and etcd, without fsync: ready in {ready:.2?}, with {megabytes:.0} MB",
        real.client.version()?
    );
    let (seeds, count) = (seeds()?, options.count.unwrap_or(1000));
    let seed_of = |kind: &str| seeds.iter().find(|seed| seed["kind"] == kind).context("no such seed");
    for seed in ["ConfigMap", "Service", "Pod", "Deployment"].map(seed_of) {
        let (seed, collection) = seed.and_then(|seed| Ok((seed, real.client.locate(seed)?.1)))?;
        let theirs = writes_per_second(
            &|method, url, content_type, body| Ok(real.client.send(method, url, content_type, &body)?.code),
            &collection,
            seed,
            count,
        )?;
        let own = writes_per_second(
            &|method, url, content_type, body| send_to(&ours, method, url, content_type, body),
            &collection,
            seed,
            count,
        )?;
        println!(
            "{} of {} bytes: {own:.0} writes a second against {theirs:.0}, ratio {:.1}",
            seed["kind"],
            seed.to_string().len(),
            own / theirs
        );
    }
    drop(real);
    let (large, pod, before, start) =
        (k8s_types_testing::Server::new(), seed_of("Pod")?, resident_megabytes("self")?, Instant::now());
    for number in 1..=100_000 {
        ensure!(
            send_to(&large, "POST", "/api/v1/namespaces/default/pods", "", named(pod, number).to_string().into())?
                == 201
        );
        if number % 25_000 == 0 {
            println!("{number} Pods: {:.1?}, {:.0} MB", start.elapsed(), resident_megabytes("self")? - before);
        }
    }
    Ok(())
}
