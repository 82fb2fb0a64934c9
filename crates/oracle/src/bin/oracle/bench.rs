//! A Deployment's drift check against a dry-run apply, which is the other way to know.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use k8s_types::api::apps::v1::Deployment;
use k8s_types::json;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types_oracle::{Client, seeds};
use serde_json::json;

use crate::Options;

const CHECKS_PER_ROUND: u32 = 10;

pub fn run(client: &Client, options: &Options) -> Result<()> {
    let seed = seeds()?.into_iter().find(|seed| seed["kind"] == "Deployment").context("no Deployment")?;
    let configuration = ApplyConfiguration::new(&json::from_str::<Deployment>(&seed.to_string())?)?;
    client.apply(configuration.as_value(), "ours", false)?.accepted()?;
    let status = json!({"status": {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "conditions": [
        {"type": "Available", "status": "True", "reason": "Ready"}, {"type": "Progressing", "status": "True"}]}});
    let url = client.url(&seed)?;
    let status_url = format!("{url}/status?fieldManager=controller");
    let reply = client.send("PATCH", &status_url, "application/merge-patch+json", status.to_string().as_bytes())?;
    let live: Deployment = json::from_slice(&reply.body)?;

    let (url, body) = (format!("{url}?fieldManager=ours&dryRun=All"), json::to_vec(&configuration)?);
    let (mut applies, mut checks) = (Vec::new(), Vec::new());
    for _ in 0..options.count.unwrap_or(500) {
        let start = Instant::now();
        ensure!(client.send("PATCH", &url, "application/apply-patch+yaml", &body)?.is_accepted());
        applies.push(start.elapsed());
        let start = Instant::now();
        for _ in 0..CHECKS_PER_ROUND {
            ensure!(black_box(&configuration).drift(black_box(&live), "ours")?.is_in_sync());
        }
        checks.push(start.elapsed() / CHECKS_PER_ROUND);
    }
    println!("a Deployment of {} bytes of JSON", reply.body.len());
    applies.sort();
    checks.sort();
    for (name, at) in [("fastest", 0), ("median", applies.len() / 2)] {
        let (apply, check): (Duration, Duration) = (applies[at], checks[at]);
        println!("{name}: dry-run apply {apply:.2?}, check {check:.1?}, ratio {:.0}", apply.div_duration_f64(check));
    }
    Ok(())
}
