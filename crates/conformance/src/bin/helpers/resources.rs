//! A Pod's requests and limits, compared as printed.

use anyhow::Result;
use fastrand::Rng;
use k8s_types::api::core::v1::Pod;
use k8s_types::pods::ResourceOptions;
use serde_json::{Value, json};

use crate::{Suite, pick, read, several};

pub const RESOURCES: Suite =
    Suite { title: "Pod requests and limits", name: "resources", generate: request, answer, difference: |_, _| None };

const NAMES: &[&str] = &["cpu", "cpu", "memory", "memory", "hugepages-2Mi", "ephemeral-storage", "acme.io/gpu"];

fn amount(rng: &mut Rng) -> String {
    match rng.u8(..12) {
        0 => "0".into(),
        1 => pick(rng, &["1Ki", "1024", "1k", "1e3", "-1", "1.5", "1n"]).into(),
        _ => format!("{}{}", rng.u16(1..2000), pick(rng, &["m", "m", "", "Mi", "Mi", "Gi", "M"])),
    }
}

/// Null when empty, since a server never sends an empty list of resources.
fn list(rng: &mut Rng) -> Value {
    let list: serde_json::Map<_, _> = several(rng, 3, |rng| (pick(rng, NAMES).to_owned(), amount(rng).into()));
    if list.is_empty() { Value::Null } else { list.into() }
}

fn requirements(rng: &mut Rng) -> Value {
    if rng.u8(..4) == 0 { Value::Null } else { json!({"requests": list(rng), "limits": list(rng)}) }
}

fn container_name(rng: &mut Rng) -> &'static str {
    pick(rng, &["a", "b", "c", "d"])
}

fn containers(rng: &mut Rng) -> Value {
    several(rng, 4, |rng| {
        let policy = pick(rng, &[None, None, Some("Always"), Some("Always"), Some("Never")]);
        json!({"name": container_name(rng), "restartPolicy": policy, "resources": requirements(rng)})
    })
}

fn statuses(rng: &mut Rng) -> Value {
    several(rng, 3, |rng| {
        let (name, state) = (container_name(rng), json!({"running": rng.bool().then(|| json!({}))}));
        json!({"name": name, "state": state, "allocatedResources": list(rng), "resources": requirements(rng)})
    })
}

fn extra(rng: &mut Rng) -> Value {
    json!({"containerName": pick(rng, &["", "", "a"]), "requests": list(rng), "limits": list(rng)})
}

fn request(rng: &mut Rng) -> Value {
    let conditions: Value = several(
        rng,
        2,
        |rng| json!({"type": pick(rng, &["PodResizePending", "Ready"]), "reason": pick(rng, &["Infeasible", ""])}),
    );
    let pod = json!({
        "spec": {
            "containers": containers(rng),
            "initContainers": containers(rng),
            "overhead": list(rng),
            "resources": rng.bool().then(|| requirements(rng)),
        },
        "status": {
            "conditions": conditions,
            "containerStatuses": statuses(rng),
            "initContainerStatuses": statuses(rng),
            "resources": requirements(rng),
            "allocatedResources": list(rng),
            "extraNodeAllocatableResources": several::<_, Value>(rng, 2, extra),
        },
    });
    let options = (rng.u8(..4) > 0).then(|| {
        json!({
            "ExcludeOverhead": rng.u8(..4) == 0,
            "SkipPodLevelResources": rng.u8(..4) == 0,
            "SkipContainerLevelResources": rng.u8(..8) == 0,
            "UseStatusResources": rng.u8(..3) > 0,
            "InPlacePodLevelResourcesVerticalScalingEnabled": rng.bool(),
            "UseExtraNodeAllocatableResources": rng.bool(),
            "NonMissingContainerRequests": list(rng),
        })
    });
    json!({"pod": pod, "options": options})
}

fn answer(request: &Value) -> Result<Value> {
    let (pod, options): (Pod, _) = (read(&request["pod"])?, &request["options"]);
    let as_in_go = ResourceOptions::default();
    if options.is_null() {
        return Ok(json!({"requests": pod.requests(), "limits": pod.limits_with(&as_in_go)}));
    }
    let is_set = |name| options[name] == true;
    let options = as_in_go
        .overhead(!is_set("ExcludeOverhead"))
        .pod_level(!is_set("SkipPodLevelResources"))
        .container_requests(!is_set("SkipContainerLevelResources"))
        .container_status(is_set("UseStatusResources"))
        .pod_status(is_set("InPlacePodLevelResourcesVerticalScalingEnabled"))
        .claims(is_set("UseExtraNodeAllocatableResources"))
        .default_requests(read::<Option<_>>(&options["NonMissingContainerRequests"])?.unwrap_or_default());
    Ok(json!({"requests": pod.requests_with(&options), "limits": pod.limits_with(&options)}))
}
