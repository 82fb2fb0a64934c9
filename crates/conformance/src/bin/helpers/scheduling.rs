//! Node selectors and tolerations.

use anyhow::Result;
use fastrand::Rng;
use k8s_types::api::core::v1::{Node, NodeAffinity, PodSpec, Toleration};
use serde_json::{Value, json};

use crate::selectors::{expression, key, labels, value};
use crate::{Suite, pick, read, several};

pub const NODES: Suite = Suite {
    title: "node selectors",
    name: "nodes",
    generate: node_request,
    answer: node_answer,
    difference: |_, _| None,
};

pub const TOLERATIONS: Suite = Suite {
    title: "tolerations",
    name: "tolerations",
    generate: toleration_request,
    answer: |request| {
        Ok(json!({"tolerates": read::<Toleration>(&request["toleration"])?.tolerates(&read(&request["taint"])?)}))
    },
    difference: |_, _| None,
};

const NODE_NAMES: &[&str] = &["n1", "n1", "n1", "n2", "n2", ""];

fn term(rng: &mut Rng) -> Value {
    let expressions: Value =
        several(rng, 2, |rng| expression(rng, &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]));
    let fields: Value = several(rng, 1, |rng| {
        let count = if rng.u8(..20) == 0 { rng.usize(..3) } else { 1 };
        json!({
            "key": pick(rng, &["metadata.name", "metadata.name", "metadata.name", "spec.other"]),
            "operator": if rng.u8(..20) == 0 { "Exists" } else { pick(rng, &["In", "NotIn"]) },
            "values": vec![pick(rng, NODE_NAMES); count],
        })
    });
    json!({"matchExpressions": expressions, "matchFields": fields})
}

fn node_request(rng: &mut Rng) -> Value {
    let required = (rng.u8(..10) > 0).then(|| json!({"nodeSelectorTerms": several::<_, Value>(rng, 3, term)}));
    let preferred: Value =
        several(rng, 3, |rng| json!({"weight": pick(rng, &[0, 1, 10, 100]), "preference": term(rng)}));
    let equal: Value = (rng.u8(..6) == 0).then(|| (key(rng), value(rng))).into_iter().collect();
    json!({
        "spec": {"nodeSelector": equal, "affinity": {"nodeAffinity": {
            "requiredDuringSchedulingIgnoredDuringExecution": required,
            "preferredDuringSchedulingIgnoredDuringExecution": preferred,
        }}},
        "node": {"metadata": {"name": pick(rng, NODE_NAMES), "labels": labels(rng)}},
    })
}

fn node_answer(request: &Value) -> Result<Value> {
    let (spec, node): (PodSpec, Node) = (read(&request["spec"])?, read(&request["node"])?);
    let affinity: NodeAffinity = read(&request["spec"]["affinity"]["nodeAffinity"])?;
    let required = affinity.required_during_scheduling_ignored_during_execution.as_ref();
    Ok(json!({
        "matches": spec.matches_node(&node).ok(),
        "valid": required.is_none_or(|selector| selector.validate().is_ok()),
        "score": affinity.preference_score(&node).ok(),
    }))
}

fn toleration_request(rng: &mut Rng) -> Value {
    const VALUES: &[&str] =
        &["", "x", "0", "-0", "5", "+5", "05", "12", "-3", "-9223372036854775808", "9223372036854775808"];
    let mut side = || {
        json!({
            "key": pick(rng, &["", "a", "a", "a", "b"]),
            "value": pick(rng, VALUES),
            "effect": pick(rng, &["", "NoSchedule", "NoSchedule", "NoSchedule", "NoExecute"]),
        })
    };
    let (mut toleration, taint) = (side(), side());
    toleration["operator"] = pick(rng, &["", "Equal", "Exists", "Gt", "Gt", "Lt", "Lt", "In"]).into();
    json!({"toleration": toleration, "taint": taint})
}
