//! Compares `rollout_status` with kubectl on seeded workloads. `--write-vectors` keeps some answers for `cargo test`.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use k8s_types::RolloutStatus;
use k8s_types::api::apps::v1::{DaemonSet, Deployment, StatefulSet};
use k8s_types_conformance::{Tally, ask, root};
use serde::Deserialize;
use serde_json::{Value, json};

const CASES: usize = 30_000;
const VECTORS_OF_EACH: usize = 12;
/// Six verdicts for a Deployment, and five for each other kind.
const VERDICTS: usize = 16;

fn pick(rng: &mut Rng, choices: &[Value]) -> Value {
    choices[rng.usize(..choices.len())].clone()
}

fn workload(rng: &mut Rng) -> Value {
    let replicas = pick(rng, &[Value::Null, 0.into(), 1.into(), 2.into(), 3.into()]);
    let rolling = json!("RollingUpdate");
    let strategy =
        pick(rng, &[rolling.clone(), rolling.clone(), rolling.clone(), rolling, "OnDelete".into(), "".into()]);
    let (kind, mut spec, mut status, counts) = match rng.u8(..3) {
        0 => {
            let conditions = [
                ["Progressing", "ProgressDeadlineExceeded"],
                ["Progressing", "Other"],
                ["Available", "ProgressDeadlineExceeded"],
            ];
            let conditions = conditions.map(|[name, reason]| json!({"type": name, "reason": reason}));
            let conditions: Vec<_> = (0..rng.u8(..3)).map(|_| pick(rng, &conditions)).collect();
            let counts = ["replicas", "updatedReplicas", "availableReplicas", "readyReplicas"];
            ("Deployment", json!({"replicas": replicas}), json!({"conditions": conditions}), counts)
        }
        1 => {
            let update = pick(rng, &[Value::Null, json!({}), json!({"partition": 0}), json!({"partition": 2})]);
            let spec = json!({"replicas": replicas, "updateStrategy": {"type": strategy, "rollingUpdate": update}});
            let status = json!({"currentRevision": "a", "updateRevision": if rng.bool() { "a" } else { "b" }});
            ("StatefulSet", spec, status, ["currentReplicas", "updatedReplicas", "availableReplicas", "readyReplicas"])
        }
        _ => {
            let counts = ["desiredNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady"];
            ("DaemonSet", json!({"updateStrategy": {"type": strategy}}), json!({}), counts)
        }
    };
    counts.into_iter().for_each(|name| status[name] = rng.u8(..4).into());
    status["observedGeneration"] = rng.u8(..4).into();
    spec.as_object_mut().into_iter().for_each(|members| members.retain(|_, member| !member.is_null()));
    json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"generation": rng.u8(..3)}, "spec": spec, "status": status})
}

fn our_status(workload: &Value) -> Result<RolloutStatus> {
    Ok(match workload["kind"].as_str() {
        Some("Deployment") => Deployment::deserialize(workload)?.rollout_status(),
        Some("StatefulSet") => StatefulSet::deserialize(workload)?.rollout_status(),
        _ => DaemonSet::deserialize(workload)?.rollout_status(),
    })
}

fn main() -> Result<()> {
    let writes_vectors = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--write-vectors") => true,
        Some(_) => bail!("usage: cargo xtask conformance rollouts [--write-vectors]"),
    };
    let rng = &mut Rng::with_seed(1);
    let workloads: Vec<_> = (0..CASES).map(|_| workload(rng)).collect();
    let answers: Vec<Value> = ask("servers/rollouts", &[], &workloads)?;
    let (mut tally, mut by_verdict) = (Tally::default(), BTreeMap::<_, Vec<_>>::new());
    for (workload, kubectl) in workloads.iter().zip(&answers) {
        let status = our_status(workload)?;
        let action = match (status.is_in_progress(), status.is_complete()) {
            (true, _) => "wait",
            (_, true) => "succeed",
            _ => "fail",
        };
        match json!({"action": action, "status": format!("{status:?}")}) {
            ours if ours == *kubectl => tally.equal(),
            ours => tally.mismatch(format!("{workload}\n  ours    {ours}\n  kubectl {kubectl}")),
        }
        let verdict = kubectl["status"].as_str().and_then(|status| status.split(' ').next());
        by_verdict.entry((workload["kind"].as_str(), verdict)).or_default().push(json!([kubectl, workload]));
    }
    ensure!(by_verdict.len() == VERDICTS, "the workloads reach {:?}", by_verdict.keys());
    if writes_vectors {
        let kept = by_verdict.values().flat_map(|cases| cases.iter().take(VECTORS_OF_EACH));
        std::fs::write(
            root().join("tests/data/rollouts.jsonl"),
            kept.map(|case| format!("{case}\n")).collect::<String>(),
        )?;
    }
    tally.finish("rollouts", CASES)
}
