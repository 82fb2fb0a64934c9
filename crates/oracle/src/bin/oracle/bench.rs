//! The model of a write and the validator against a dry-run apply, which is the other way to know.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use k8s_types::api::apps::v1::Deployment;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::server::Write;
use k8s_types::{AnyObject, json};
use k8s_types_oracle::{Client, read, seeds};
use k8s_types_validate::Validator;
use serde_json::{Value, json};

use crate::Options;

const CALLS_PER_ROUND: u32 = 10;
/// Of a large object.
const ITEMS: usize = 1000;

pub fn run(client: &Client, options: &Options) -> Result<()> {
    let (definition, mut validator) = (read(include_str!("../../../data/bench.yaml"))?.remove(0), Validator::new());
    client.apply(&definition, "ours", false)?.accepted()?;
    client.wait_for_kind(&definition)?;
    validator.schemas_mut().add_crd(&definition)?;
    let seed = seeds()?.into_iter().find(|seed| seed["kind"] == "Deployment").context("no Deployment")?;
    let mut large = seed.clone();
    large["metadata"]["name"] = "large".into();
    large["spec"]["template"]["spec"]["containers"][0]["env"] =
        (0..ITEMS).map(|at| json!({"name": format!("SETTING_{at}"), "value": "on"})).collect();
    let rounds = options.count.unwrap_or(500);
    for (deployment, rounds) in [(seed, rounds), (large, rounds / 10)] {
        let wanted = ApplyConfiguration::new(&json::from_str::<Deployment>(&deployment.to_string())?)?;
        measure(client, &validator, &wanted, rounds)?;
    }
    for (count, rounds) in [(3, rounds), (ITEMS, rounds / 10)] {
        let routes = Value::from_iter((0..count).map(|at| json!({"name": format!("r{at}"), "path": format!("/{at}")})));
        let router = json!({"apiVersion": "bench.example.com/v1", "kind": "Router",
            "metadata": {"name": format!("of-{count}"), "namespace": "default"}, "spec": {"routes": routes}});
        measure(client, &validator, &ApplyConfiguration::from_manifest(router)?, rounds)?;
    }
    Ok(())
}

fn measure(client: &Client, validator: &Validator, wanted: &ApplyConfiguration, rounds: usize) -> Result<()> {
    client.apply(wanted.as_value(), "ours", false)?.accepted()?;
    let status = json!({"status": {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "conditions": [
        {"type": "Available", "status": "True", "reason": "Ready"}, {"type": "Progressing", "status": "True"}]}});
    let url = client.url(wanted.as_value())?;
    let status_url = format!("{url}/status?fieldManager=controller");
    let reply = client.send("PATCH", &status_url, "application/merge-patch+json", status.to_string().as_bytes())?;
    let (url, body) = (format!("{url}?fieldManager=ours&dryRun=All"), json::to_vec(wanted)?);
    let (live, new): (AnyObject, AnyObject) = (json::from_slice(&reply.body)?, json::from_slice(&body)?);
    let (schemas, write) = (validator.schemas(), Write::by("ours"));
    let calls: [(&str, &dyn Fn() -> Result<bool>); 4] = [
        ("drift", &|| Ok(schemas.drift(black_box(wanted), black_box(&live), Some("ours"))?.is_in_sync())),
        ("apply", &|| Ok(schemas.apply(Some(black_box(&live)), wanted, &write)?.metadata().is_some())),
        ("validate", &|| Ok(validator.validate(black_box(&new).clone()).errors().next().is_none())),
        ("validate_apply", &|| Ok(validator.validate_apply(black_box(&live), wanted, None).errors().next().is_none())),
    ];
    let (mut dry_runs, mut times) = (Vec::new(), calls.map(|_| Vec::new()));
    for _ in 0..rounds.max(1) {
        let start = Instant::now();
        ensure!(client.send("PATCH", &url, "application/apply-patch+yaml", &body)?.is_accepted());
        dry_runs.push(start.elapsed());
        for ((name, call), times) in calls.iter().zip(&mut times) {
            let start = Instant::now();
            for _ in 0..CALLS_PER_ROUND {
                ensure!(call()?, "{name} finds fault with the object");
            }
            times.push(start.elapsed() / CALLS_PER_ROUND);
        }
    }
    let dry_run = median(dry_runs);
    print!("{} of {} bytes of JSON: dry run {dry_run:.2?}", live.kind(), reply.body.len());
    for ((name, _), time) in calls.iter().zip(times.map(median)) {
        print!(" | {name} {time:.1?} = {:.1}x", dry_run.div_duration_f64(time));
    }
    println!();
    Ok(())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
