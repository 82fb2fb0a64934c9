//! Strategic merge on Pods, from JSON bytes to JSON bytes as in Go.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use k8s_types::api::core::v1::{EnvVar, Pod, PodList};
use k8s_types::patch::{self, Patch, PatchType};
use k8s_types::{json, protobuf};

use crate::codecs::Workload;
use crate::measure::{Contestant, US, race};
use crate::timer::Timer;

/// What a controller might change: a label, an image, a variable and a condition.
fn edit(pod: &mut Pod) -> Option<()> {
    pod.metadata.labels.insert("track", "canary".into());
    let container = pod.spec.containers.first_mut()?;
    container.image.push_str("-rc1");
    container.env.push(EnvVar { name: "CANARY".into(), value: "true".into(), ..Default::default() });
    pod.status.conditions.last_mut()?.status = "False".into();
    Some(())
}

pub fn run(corpus: &Path, workloads: &Path, timer: &Timer) -> Result<()> {
    let pods = Workload::read(corpus, "pods")?;
    let original: PodList = protobuf::from_slice(&pods.body)?;
    let mut modified = original.clone();
    modified.items.iter_mut().try_for_each(edit).context("a Pod has no container or no condition")?;
    let (file, other) = (pods.path.with_extension("json"), std::path::absolute(workloads.join("modified-pods.json"))?);
    std::fs::write(&other, json::to_vec(&modified)?)?;
    let texts = |list: &PodList| list.items.iter().map(json::to_vec).collect::<Result<Vec<_>, _>>();
    let (before, after, count) = (texts(&original)?, texts(&modified)?, original.items.len());

    let diff =
        |at: usize| Ok::<_, anyhow::Error>(patch::diff_slices(PatchType::Strategic, &before[at], &after[at])?.to_vec());
    let patches = (0..count).map(diff).collect::<Result<Vec<_>>>()?;
    let apply = |at: usize| {
        Ok::<_, anyhow::Error>(
            Patch::new(PatchType::Strategic, json::from_slice(&patches[at])?).apply_to_slice(&before[at])?,
        )
    };
    ensure!(
        json::from_slice::<Pod>(&apply(0)?)?.spec == modified.items[0].spec,
        "the patch does not give the modified Pod"
    );

    println!("\nStrategic merge; each figure is for one Pod");
    let each =
        |task: &dyn Fn(usize) -> Result<Vec<u8>>| (0..count).try_for_each(|at| task(at).map(black_box).map(drop));
    let go = |task| timer.contestant(task, &file, Some(&other));
    race("diff", count, vec![Contestant::new(US, || each(&diff)), go("patch-diff")])?.print(&[("Go", 3.0)]);
    race("apply", count, vec![Contestant::new(US, || each(&apply)), go("patch-apply")])?.print(&[("Go", 3.0)]);
    Ok(())
}
