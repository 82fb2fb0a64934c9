//! Seeded properties. `edit` checks each time that the patch gives the edited document.

use fastrand::Rng;
use k8s_types::api::core::v1::Pod;
use k8s_types::{AnyObject, json};
use serde_json::{Value, json};

use crate::support::{capture, edit};

fn one_of(rng: &mut Rng, choices: Value) -> Value {
    rng.choice(choices.as_array().unwrap()).unwrap().clone()
}

/// An object with some of these members, or now and then `null`.
fn some_of(rng: &mut Rng, mut members: Value) -> Value {
    members.as_object_mut().unwrap().retain(|_, _| rng.u8(..4) > 0);
    if rng.u8(..12) == 0 { Value::Null } else { members }
}

fn list_of(rng: &mut Rng, item: fn(&mut Rng) -> Value) -> Value {
    (0..rng.u8(..5)).map(|_| item(rng)).collect()
}

fn container(rng: &mut Rng) -> Value {
    let port = |rng: &mut Rng| {
        let members = json!({"containerPort": rng.u8(..3), "protocol": one_of(rng, json!(["TCP", "UDP", ""]))});
        some_of(rng, members)
    };
    let limits = json!({"cpu": one_of(rng, json!([0.5, "500m", "1000m", 1, 0, null]))});
    let resources = json!({"limits": some_of(rng, limits), "requests": {}});
    let probe = json!({"httpGet": {"port": one_of(rng, json!([0, 80, "http"]))}, "periodSeconds": rng.u8(..2)});
    let members = json!({
        "name": one_of(rng, json!(["a", "b", "c", ""])),
        "tty": rng.bool(),
        "args": list_of(rng, |rng| one_of(rng, json!(["x", "y", "", null]))),
        "ports": list_of(rng, port),
        "resources": some_of(rng, resources),
        "livenessProbe": some_of(rng, probe),
        "future": one_of(rng, json!([null, {}, {"a": null}, {"a": [1, 2]}, {"a": [2, {"b": false}]}, u64::MAX])),
    });
    some_of(rng, members)
}

fn pod(rng: &mut Rng) -> Value {
    let labels = json!({"a/b": one_of(rng, json!(["", "c"])), "~": "d"});
    let time = one_of(rng, json!([null, "2026-01-01T01:00:00+01:00", "2026-01-01T00:00:00Z"]));
    let metadata = json!({"labels": some_of(rng, labels), "creationTimestamp": time, "deletionTimestamp": time});
    let spec = json!({
        "hostNetwork": rng.bool(),
        "hostUsers": one_of(rng, json!([null, true, false])),
        "activeDeadlineSeconds": one_of(rng, json!([0, i64::MAX, i64::MAX - 1])),
        "containers": list_of(rng, container),
    });
    json!({"metadata": some_of(rng, metadata), "spec": some_of(rng, spec)})
}

#[test]
fn the_result_decodes_to_the_edited_object() {
    for seed in 0..2_000 {
        let rng = &mut Rng::with_seed(seed);
        let original = if rng.bool() { pod(rng).to_string() } else { format!("{:#}", pod(rng)) };
        let mut wanted: Pod = json::from_str(&pod(rng).to_string()).unwrap();
        if rng.bool() {
            wanted.spec.containers.extend(json::from_str::<Pod>(&original).unwrap().spec.containers);
            rng.shuffle(&mut wanted.spec.containers);
        }
        let (text, _) = edit(&original, |pod: &mut Pod| *pod = wanted.clone());
        assert_eq!(json::from_str::<Pod>(&text).unwrap(), wanted, "seed {seed}");
    }
}

#[test]
fn any_value_can_become_any_other() {
    for seed in 0..1_000 {
        let rng = &mut Rng::with_seed(seed);
        let (original, wanted) = (list_of(rng, container), list_of(rng, container));
        let (text, _) = edit(&original.to_string(), |value: &mut Value| *value = wanted.clone());
        assert_eq!(json::from_str::<Value>(&text).unwrap(), wanted, "seed {seed}");
    }
}

#[test]
fn surviving_items_keep_their_own_text() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let mut items: Vec<_> = (0..rng.usize(..12)).map(|_| container(rng)).collect();
        items.iter_mut().enumerate().for_each(|(at, item)| item["name"] = at.to_string().into());
        let mut order: Vec<_> = (0..items.len()).filter(|_| rng.u8(..4) > 0).collect();
        rng.shuffle(&mut order);
        let edited = rng.usize(..12);
        let (text, _) = edit(&json!({"spec": {"containers": items}}).to_string(), |pod: &mut Pod| {
            pod.spec.containers.iter_mut().skip(edited).for_each(|container| container.image = "i".into());
            pod.spec.containers = order.iter().map(|at| pod.spec.containers[*at].clone()).collect();
        });
        items.iter_mut().skip(edited).for_each(|item| item["image"] = "i".into());
        let expected: Vec<_> = order.iter().map(|at| items[*at].clone()).collect();
        let found = json::from_str::<Value>(&text).unwrap()["spec"]["containers"].take();
        assert_eq!(found.as_array().cloned().unwrap_or_default(), expected, "seed {seed}");
    }
}

#[test]
fn any_captured_object_can_become_any_other() {
    let names = ["deployment", "daemonset", "service", "configmap", "crd", "cluster-role", "autoscaler"];
    for (from, to) in names.iter().flat_map(|from| names.map(|to| (from, to))) {
        let wanted: AnyObject = json::from_str(&capture(to)).unwrap();
        let (text, _) = edit(&capture(from), |object: &mut AnyObject| *object = wanted.clone());
        // As values, because `==` on FieldsV1 counts the order of keys.
        let found = serde_json::to_value(json::from_str::<AnyObject>(&text).unwrap()).unwrap();
        assert_eq!(found, serde_json::to_value(wanted).unwrap(), "{from} to {to}");
    }
}
