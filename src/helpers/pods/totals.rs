//! A Pod's effective requests and limits.

use std::collections::BTreeMap;

use super::{ResourceOptions, is_sidecar};
use crate::helpers::conditions::HasConditions;
use crate::messages::core::v1::{Container, ContainerStatus, Pod, PodSpec, PodStatus, ResourceRequirements};
use crate::values::{Map, Quantity};

type List = Map<Quantity>;

impl Pod {
    /// What the scheduler sets aside for the Pod.
    ///
    /// For each resource that is the sum over the containers and sidecars, or the peak while init containers run if
    /// that is more. Pod-level requests replace it, and the overhead is added.
    pub fn requests(&self) -> Map<Quantity> {
        self.spec.requests()
    }

    /// The Pod's limits, totalled like its [`requests`](Self::requests). Overhead is added only to non-zero limits.
    ///
    /// A container without a limit adds nothing, although it may use any amount.
    pub fn limits(&self) -> Map<Quantity> {
        self.spec.limits()
    }

    /// [`requests`](Self::requests), with a choice of what counts.
    pub fn requests_with(&self, options: &ResourceOptions) -> Map<Quantity> {
        Totals::new(&self.spec, &self.status, options).requests()
    }

    /// [`limits`](Self::limits), with a choice of what counts.
    pub fn limits_with(&self, options: &ResourceOptions) -> Map<Quantity> {
        Totals::new(&self.spec, &self.status, options).limits()
    }
}

impl PodSpec {
    /// [`Pod::requests`] for a template. A server would first fill missing requests from limits; this does not.
    ///
    /// ```
    /// let deployment = k8s_types::api::apps::v1::Deployment::default();
    /// let spec = &deployment.spec.template.spec;
    /// assert!(spec.requests().is_empty() && spec.limits().is_empty());
    /// ```
    pub fn requests(&self) -> Map<Quantity> {
        Totals::new(self, &PodStatus::default(), &ResourceOptions::default()).requests()
    }

    /// [`Pod::limits`] for a template.
    pub fn limits(&self) -> Map<Quantity> {
        Totals::new(self, &PodStatus::default(), &ResourceOptions::default()).limits()
    }
}

struct Totals<'a> {
    spec: &'a PodSpec,
    status: &'a PodStatus,
    options: &'a ResourceOptions,
    /// By container name; empty unless statuses count.
    statuses: BTreeMap<&'a str, &'a ContainerStatus>,
    /// What the Pod as a whole runs with, if that counts.
    running: Option<&'a ResourceRequirements>,
    /// The Node has refused the resize that the spec asks for.
    infeasible: bool,
}

impl<'a> Totals<'a> {
    fn new(spec: &'a PodSpec, status: &'a PodStatus, options: &'a ResourceOptions) -> Self {
        let mut totals = Self { spec, status, options, statuses: BTreeMap::new(), running: None, infeasible: false };
        if options.container_status {
            for container in status.container_statuses.iter().chain(&status.init_container_statuses) {
                totals.statuses.entry(&container.name).or_insert(container);
            }
            totals.running = status.resources.as_deref().filter(|_| options.pod_status);
            totals.infeasible =
                status.condition("PodResizePending").is_some_and(|resize| resize.reason == "Infeasible");
        }
        totals
    }

    fn requests(&self) -> List {
        let mut total = if self.options.container_requests { self.container_requests() } else { List::new() };
        if let Some(pod) = self.pod_level().filter(|pod| sets_pod_level(&pod.requests)) {
            let reported = self.running.map(|running| [&running.requests, &self.status.allocated_resources]);
            self.override_with(&mut total, &pod.requests, reported.as_ref().map_or(&[], |lists| lists));
        }
        if self.options.overhead {
            total.add_resources(&self.spec.overhead);
        }
        total
    }

    fn limits(&self) -> List {
        let mut total = self.container_limits();
        if let Some(pod) = self.pod_level().filter(|pod| sets_pod_level(&pod.requests) || sets_pod_level(&pod.limits)) {
            self.override_with(&mut total, &pod.limits, self.running.map(|running| &running.limits).as_slice());
        }
        for (name, overhead) in self.spec.overhead.iter().filter(|_| self.options.overhead) {
            if let Some(limit) = total.get_mut(name).filter(|limit| !limit.is_zero()) {
                *limit += overhead;
            }
        }
        total
    }

    fn pod_level(&self) -> Option<&'a ResourceRequirements> {
        self.spec.resources.as_deref().filter(|_| self.options.pod_level)
    }

    fn override_with(&self, total: &mut List, desired: &List, reported: &[&List]) {
        let mut effective = if self.infeasible && !reported.is_empty() { List::new() } else { desired.clone() };
        reported.iter().for_each(|list| effective.raise_to(list));
        total.extend(effective.into_iter().filter(|(name, _)| is_pod_level(name)));
    }

    fn container_requests(&self) -> List {
        let (defaults, claimed) = (&self.options.default_requests, self.claimed());
        let mut total = List::new();
        if !self.infeasible {
            total = self.peak(defaults, &|container| Some(&container.resources.requests));
            total.add_resources(&claimed);
        }
        let allocated = &self.status.allocated_resources;
        if let Some(running) = self.running.filter(|running| !running.requests.is_empty() && !allocated.is_empty()) {
            // The kubelet has already counted the claims into these two.
            total.raise_to(&running.requests);
            total.raise_to(allocated);
        } else if self.options.container_status {
            let allocated_to = |container: &'a Container| {
                self.reported(container, |status| Some(&status.allocated_resources))
                    .or(self.feasible(&container.resources.requests))
            };
            total.raise_to(&self.peak(defaults, &|container| {
                self.reported(container, |status| Some(&status.resources.as_ref()?.requests))
                    .or(allocated_to(container))
            }));
            let mut allocated = self.peak(defaults, &allocated_to);
            allocated.add_resources(&claimed);
            total.raise_to(&allocated);
        }
        total
    }

    fn container_limits(&self) -> List {
        let (mut total, no_defaults) = (List::new(), &List::new());
        if !self.infeasible {
            total = self.peak(no_defaults, &|container| Some(&container.resources.limits));
            for (name, amount) in &self.claimed() {
                // No limit means unlimited, and stays so. Huge pages are never unlimited.
                if total.contains_key(name) || is_huge_pages(name) {
                    total.add_resource(name, amount);
                }
            }
        }
        if let Some(running) = self.running.filter(|running| !running.limits.is_empty()) {
            total.raise_to(&running.limits);
        } else if self.options.container_status {
            total.raise_to(&self.peak(no_defaults, &|container| {
                self.reported(container, |status| Some(&status.resources.as_ref()?.limits))
                    .or(self.feasible(&container.resources.limits))
            }));
        }
        total
    }

    fn reported(&self, container: &Container, list: fn(&ContainerStatus) -> Option<&List>) -> Option<&'a List> {
        list(self.statuses.get(container.name.as_str())?).filter(|list| !list.is_empty())
    }

    fn feasible(&self, desired: &'a List) -> Option<&'a List> {
        (!self.infeasible).then_some(desired)
    }

    /// The most of each resource that the containers need at any one time.
    fn peak(&self, defaults: &List, list_of: &dyn Fn(&'a Container) -> Option<&'a List>) -> List {
        let amounts = |container| {
            let own = list_of(container);
            let assumed = defaults.iter().filter(move |(name, _)| own.is_none_or(|own| !own.contains_key(name)));
            own.into_iter().flatten().chain(assumed)
        };
        let (mut steady, mut sidecars, mut startup) = (List::new(), List::new(), List::new());
        for (name, amount) in self.spec.containers.iter().flat_map(amounts) {
            steady.add_resource(name, amount);
        }
        // An init container runs beside the sidecars before it. Only the resources that it names can reach a new peak.
        for container in &self.spec.init_containers {
            for (name, amount) in amounts(container) {
                if is_sidecar(container) {
                    steady.add_resource(name, amount);
                    sidecars.add_resource(name, amount);
                    startup.raise_resource(name, &sidecars[name]);
                } else if let Some(beside) = sidecars.get(name) {
                    startup.raise_resource(name, &(amount + beside));
                } else {
                    startup.raise_resource(name, amount);
                }
            }
        }
        steady.raise_to(&startup);
        steady
    }

    /// The Node's resources that the Pod gets through resource claims.
    fn claimed(&self) -> List {
        let mut total = List::new();
        for claim in self.status.node_allocatable_resource_claim_statuses.iter().filter(|_| self.options.claims) {
            for mapped in &claim.mapping {
                mapped.quantity.iter().for_each(|amount| total.add_resource(&mapped.name, amount));
            }
            let containers = i64::try_from(claim.containers.len()).unwrap_or(i64::MAX);
            for overhead in &claim.overhead {
                let per_container = overhead.per_container.iter().map(|amount| amount * containers);
                total.add_resource(&overhead.name, &overhead.per_pod.iter().cloned().chain(per_container).sum());
            }
        }
        total
    }
}

fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

/// Whether a resource can be set for a Pod as a whole.
fn is_pod_level(name: &str) -> bool {
    matches!(name, "cpu" | "memory") || is_huge_pages(name)
}

fn sets_pod_level(list: &List) -> bool {
    list.keys().any(|name| is_pod_level(name))
}
