//! More Pods than the corpus has.

use fastrand::Rng;
use k8s_types::api::core::v1::{EnvVar, Pod};
use k8s_types::{Str, Time};

fn hex(rng: &mut Rng, len: usize) -> String {
    std::iter::repeat_with(|| rng.digit(16)).take(len).collect()
}

fn uid(rng: &mut Rng) -> Str {
    [8, 4, 4, 4, 12].map(|len| hex(rng, len)).join("-").into()
}

/// One of `pods`, with its own name, uid, times, addresses, container ids and node. Each `version` has new ones but the name.
pub fn copy(pods: &[Pod], number: usize, version: usize) -> Pod {
    let (mut pod, mut rng) = (pods[number % pods.len()].clone(), Rng::with_seed((version << 32 | number) as u64));
    let (start, node) = (1_760_000_000 + rng.i64(0..10_000_000), rng.usize(..2000));
    let (own_ip, host_ip) =
        (format!("10.{}.{}.{}", rng.u8(..), rng.u8(..), rng.u8(..)), format!("172.16.{}.{}", node / 250, node % 250));
    let mut times = Rng::with_seed(rng.u64(..));
    let mut time = || Time::from_unix_seconds(start + times.i64(0..60));
    pod.metadata.name.push_str(&format!("-{number}"));
    (pod.metadata.uid, pod.metadata.creation_timestamp) = (uid(&mut rng), time());
    pod.metadata.resource_version = (1_000_000 * (version + 1) + number).to_string().into();
    let old_ip = std::mem::replace(&mut pod.status.pod_ip, own_ip.as_str().into());
    for entry in &mut pod.metadata.managed_fields {
        entry.time = Some(time());
        if let Some(fields) = entry.fields_v1.as_mut().filter(|_| !old_ip.is_empty()) {
            let text = String::from_utf8_lossy(fields.as_bytes()).replace(&*old_ip, &own_ip);
            *fields = k8s_types::api::meta::v1::FieldsV1::from_bytes(text);
        }
    }
    (pod.spec.node_name, pod.status.host_ip) = (format!("node-{node}").into(), host_ip.as_str().into());
    pod.status.pod_ips.iter_mut().for_each(|it| it.ip = own_ip.as_str().into());
    pod.status.host_ips.iter_mut().for_each(|it| it.ip = host_ip.as_str().into());
    pod.status.start_time = Some(time());
    pod.status.conditions.iter_mut().for_each(|it| it.last_transition_time = time());
    for status in pod.status.container_statuses.iter_mut().chain(&mut pod.status.init_container_statuses) {
        status.container_id = format!("containerd://{}", hex(&mut rng, 64)).into();
        status.state.running.iter_mut().for_each(|it| it.started_at = time());
        status.state.terminated.iter_mut().for_each(|it| {
            (it.started_at, it.finished_at, it.container_id) = (time(), time(), status.container_id.clone())
        });
    }
    pod
}

/// Gives a Pod the owner, labels, images, arguments and variables of one template among many.
pub fn with_template(mut pod: Pod, template: usize) -> Pod {
    let mut rng = Rng::with_seed(template as u64);
    let word = |rng: &mut Rng| (0..rng.usize(4..12)).map(|_| rng.lowercase()).collect::<String>();
    pod.metadata.generate_name = format!("{}-", word(&mut rng)).into();
    pod.metadata
        .labels
        .values_mut()
        .chain(pod.metadata.annotations.values_mut())
        .for_each(|it| *it = word(&mut rng).into());
    pod.metadata.owner_references.iter_mut().for_each(|it| (it.name, it.uid) = (word(&mut rng).into(), uid(&mut rng)));
    for (container, status) in pod.spec.containers.iter_mut().zip(&mut pod.status.container_statuses) {
        container.image = format!("example.com/{}/{}:1.{}", word(&mut rng), word(&mut rng), rng.u8(..)).into();
        (status.image, status.image_id) =
            (container.image.clone(), format!("{}@sha256:{}", container.image, hex(&mut rng, 64)).into());
        container.args =
            (0..rng.usize(..5)).map(|_| format!("--{}={}", word(&mut rng), word(&mut rng)).into()).collect();
        container.env =
            (0..rng.usize(2..12)).map(|_| EnvVar::new(word(&mut rng).to_uppercase(), word(&mut rng))).collect();
    }
    pod
}
