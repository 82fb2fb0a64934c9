//! What a Pod gets and a template does not.

use crate::messages::core::v1::*;
use crate::messages::meta::v1::{LabelSelector, LabelSelectorRequirement};
use crate::server::defaults::rule::*;
use crate::server::defaults::walk::each;
use crate::values::{Map, Quantity, Str};

rules! { DEFAULTS:
    Pod(it) {
        it.spec.enable_service_links.defaults_to(true);
        it.spec.termination_grace_period_seconds.is_some_and(i64::is_negative)
            && it.spec.termination_grace_period_seconds.becomes(Some(1));
        it.spec.host_network && each(it, |port: &mut ContainerPort| port.host_port.defaults_to(port.container_port));
        any(containers(&mut it.spec), |container| container.resources.requests.gains(&container.resources.limits));
    }
}

rules! { CREATED:
    Pod(it) {
        pod_level(it, |pod, containers| {
            pod.limits.gains(only(&containers.limits(), |name| is_huge_pages(name) && !pod.requests.contains_key(name)))
        });
        pod_level(it, |pod, containers| pod.requests.gains(only(&containers.requests(), is_cpu_or_memory)));
        pod_level(it, |pod, _| pod.requests.gains(only(&pod.limits, is_pod_level)));
        pod_level(it, |pod, containers| pod.limits.gains(&limits_that_cover(&pod.requests, containers)));

        it.spec.affinity.is_some() && each(&mut it.spec, |term: &mut PodAffinityTerm| {
            narrow(&mut term.label_selector, &term.match_label_keys, "In", &it.metadata.labels)
        });
        it.spec.affinity.is_some() && each(&mut it.spec, |term: &mut PodAffinityTerm| {
            narrow(&mut term.label_selector, &term.mismatch_label_keys, "NotIn", &it.metadata.labels)
        });
        any(&mut it.spec.topology_spread_constraints, |spread| {
            narrow(&mut spread.label_selector, &spread.match_label_keys, "In", &it.metadata.labels)
        });
        it.spec.os.as_ref().is_none_or(|os| os.name != "windows") && copy_app_armor_annotations(it);
    }
}

rules! { ALLOCATED:
    // Only a subresource adds them, and a Pod that has some cannot be created.
    Pod(it) { it.spec.ephemeral_containers.is_dropped(); }
}

fn containers(spec: &mut PodSpec) -> impl Iterator<Item = &mut Container> {
    spec.init_containers.iter_mut().chain(&mut spec.containers)
}

/// Edits the resources of the Pod as a whole, if it sets any. The second argument has only its containers.
fn pod_level(pod: &mut Pod, edit: impl Fn(&mut ResourceRequirements, &PodSpec) -> bool) -> bool {
    let PodSpec { resources: Some(own), containers, init_containers, .. } = &mut pod.spec else { return false };
    let containers =
        || PodSpec { containers: containers.clone(), init_containers: init_containers.clone(), ..Default::default() };
    !(own.requests.is_empty() && own.limits.is_empty()) && edit(own, &containers())
}

fn only(list: &Map<Quantity>, is_taken: impl Fn(&str) -> bool) -> impl Iterator<Item = (&Str, &Quantity)> {
    list.iter().filter(move |(name, _)| is_taken(name))
}

fn is_cpu_or_memory(name: &str) -> bool {
    matches!(name, "cpu" | "memory")
}

fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

fn is_pod_level(name: &str) -> bool {
    is_cpu_or_memory(name) || is_huge_pages(name)
}

/// For each request that every container has a limit for: the total of those limits, or the request if that is more.
fn limits_that_cover(requests: &Map<Quantity>, spec: &PodSpec) -> Map<Quantity> {
    let is_limited = |name: &str| {
        spec.containers.iter().chain(&spec.init_containers).all(|it| it.resources.limits.contains_key(name))
    };
    let totals = spec.limits();
    let covered = only(requests, |name| is_pod_level(name) && is_limited(name));
    covered.filter_map(|(name, request)| Some((name, request.max(totals.get(name)?).clone()))).collect()
}

/// A selector gains a requirement for each of `keys` that is among the Pod's labels.
fn narrow(selector: &mut Option<Box<LabelSelector>>, keys: &[Str], operator: &str, labels: &Map<Str>) -> bool {
    let Some(selector) = selector else { return false };
    any(keys.iter().filter_map(|key| labels.get_key_value(key)), |(key, value)| {
        let (key, operator, values) = (key.clone(), operator.into(), vec![value.clone()]);
        selector.match_expressions.gains(LabelSelectorRequirement { key, operator, values, ..Default::default() })
    })
}

/// A container without a profile takes that of its annotation, unless it is the Pod's anyway.
fn copy_app_armor_annotations(pod: &mut Pod) -> bool {
    let inherited = pod.spec.security_context.as_ref().and_then(|context| context.app_armor_profile.clone());
    let profiles = pod.metadata.annotations.iter().filter_map(|(key, value)| {
        Some((key.strip_prefix("container.apparmor.security.beta.kubernetes.io/")?, app_armor_profile(value)?))
    });
    any(profiles.filter(|(_, profile)| inherited.as_deref() != Some(profile)), |(name, profile)| {
        any(containers(&mut pod.spec), |it| {
            it.name == name && it.security_context.added().app_armor_profile.defaults_to(profile.clone())
        })
    })
}

fn app_armor_profile(annotation: &str) -> Option<AppArmorProfile> {
    const LONGEST_PATH: usize = 4095;
    let (type_, path) = match (annotation, annotation.strip_prefix("localhost/")) {
        ("unconfined", _) => ("Unconfined", None),
        ("runtime/default", _) => ("RuntimeDefault", None),
        (_, Some(path)) if (1..=LONGEST_PATH).contains(&path.len()) && path.trim() == path => ("Localhost", Some(path)),
        _ => return None,
    };
    Some(AppArmorProfile { type_: type_.into(), localhost_profile: path.map(Str::from), ..Default::default() })
}
