//! A Pod's effective requests and limits.

use std::collections::{BTreeMap, BTreeSet};

use super::{ResourceOptions, is_sidecar};
use crate::helpers::conditions::HasConditions;
use crate::messages::core::v1::{
    Container, ContainerStatus, ExtraNodeAllocatableResource, Pod, PodSpec, PodStatus, ResourceRequirements,
};
use crate::values::{Map, Quantity, Str};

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
    /// If some container has no limit for CPU or memory, it may use any amount, so there is no total for that. For the
    /// sum that Kubernetes gave up to 1.37, turn on [`ResourceOptions::partial_limits`].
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
    /// What the Pod as a whole runs with, if that counts.
    running: Option<&'a ResourceRequirements>,
    /// The Node has refused the resize that the spec asks for.
    infeasible: bool,
}

/// A container of the spec, or one that has left it and still runs.
#[derive(Clone, Copy)]
struct Member<'a> {
    container: Option<&'a Container>,
    status: Option<&'a ContainerStatus>,
}

impl<'a> Member<'a> {
    fn desired(self, list: fn(&ResourceRequirements) -> &List) -> Option<&'a List> {
        self.container.map(|container| list(&container.resources))
    }

    fn actual(self, list: fn(&ResourceRequirements) -> &List) -> Option<&'a List> {
        Some(list(self.status?.resources.as_deref()?)).filter(|list| !list.is_empty())
    }

    fn allocated(self) -> Option<&'a List> {
        Some(&self.status?.allocated_resources).filter(|list| !list.is_empty())
    }
}

impl<'a> Totals<'a> {
    fn new(spec: &'a PodSpec, status: &'a PodStatus, options: &'a ResourceOptions) -> Self {
        let running = status.resources.as_deref().filter(|_| options.container_status && options.pod_status);
        let is_refused = || status.condition("PodResizePending").is_some_and(|resize| resize.reason == "Infeasible");
        Self { spec, status, options, running, infeasible: options.container_status && is_refused() }
    }

    fn requests(&self) -> List {
        let mut total = if self.options.container_requests { self.container_requests() } else { List::new() };
        if let Some(pod) = self.pod_level().filter(|pod| sets_pod_level(&pod.requests)) {
            let allocated = Some(&self.status.allocated_resources)
                .filter(|list| self.options.container_status && self.options.pod_status && !list.is_empty());
            let reported = self.running.map(|running| &running.requests).into_iter().chain(allocated);
            self.override_with(&mut total, &pod.requests, &Vec::from_iter(reported));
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
        reported.iter().for_each(|list| effective.raise_to(&self.less_overhead(list)));
        total.extend(effective.into_iter().filter(|(name, _)| is_pod_level(name)));
    }

    /// What a kubelet reports for a whole Pod has the overhead in it.
    fn less_overhead(&self, reported: &List) -> List {
        let less = |(name, amount): (&Str, &Quantity)| match self.spec.overhead.get(name) {
            Some(overhead) if overhead > amount => (name.clone(), Quantity::from(0).with_format(amount.format())),
            Some(overhead) => (name.clone(), amount - overhead),
            None => (name.clone(), amount.clone()),
        };
        reported.iter().filter(|(name, _)| is_totalled(name)).map(less).collect()
    }

    fn container_requests(&self) -> List {
        let defaults = &self.options.default_requests;
        let claimed = self.extra().map_or_else(|| self.claimed(), |extra| extra.requests.clone());
        let mut total = List::new();
        if !self.infeasible {
            total = self.peak(defaults, &|member| member.desired(|it| &it.requests));
            total.add_resources(&claimed);
        }
        let allocated = &self.status.allocated_resources;
        if let Some(running) = self.running.filter(|running| !running.requests.is_empty() && !allocated.is_empty()) {
            // The kubelet has already counted the claims into these two.
            total.raise_to(&self.less_overhead(&running.requests));
            total.raise_to(&self.less_overhead(allocated));
        } else if self.options.container_status {
            let allocated_to = |member: Member<'a>| member.allocated().or(self.feasible(member, |it| &it.requests));
            total.raise_to(&self.peak(defaults, &|member| member.actual(|it| &it.requests).or(allocated_to(member))));
            let mut allocated = self.peak(defaults, &allocated_to);
            allocated.add_resources(&claimed);
            total.raise_to(&allocated);
        }
        total
    }

    fn container_limits(&self) -> List {
        let (mut total, no_defaults) = (List::new(), &List::new());
        if !self.infeasible {
            total = self.peak(no_defaults, &|member| member.desired(|it| &it.limits));
            let mut claimed = self.claimed();
            // No limit means unlimited, and stays so. Huge pages are never unlimited.
            claimed.retain(|name, _| total.contains_key(name) || is_huge_pages(name));
            total.add_resources(self.extra().map_or(&claimed, |extra| &extra.limits));
        }
        if let Some(running) = self.running.filter(|running| !running.limits.is_empty()) {
            total.raise_to(&self.less_overhead(&running.limits));
        } else if self.options.container_status {
            let limits = |member: Member<'a>| member.actual(|it| &it.limits).or(self.feasible(member, |it| &it.limits));
            total.raise_to(&self.peak(no_defaults, &limits));
        }
        let limits = |name| {
            self.spec.containers.iter().chain(&self.spec.init_containers).map(move |it| it.resources.limits.get(name))
        };
        for name in ["cpu", "memory"].into_iter().filter(|_| !self.options.partial_limits) {
            if limits(name).any(|limit| limit.is_none_or(Quantity::is_zero)) {
                total.remove(name);
            }
        }
        if self.extra().is_some_and(|extra| !extra.limits.is_empty()) && limits(STORAGE).all(|it| it.is_none()) {
            total.remove(STORAGE);
        }
        total
    }

    fn feasible(&self, member: Member<'a>, list: fn(&ResourceRequirements) -> &List) -> Option<&'a List> {
        member.desired(list).filter(|_| !self.infeasible)
    }

    fn members(&self, containers: &'a [Container], statuses: &'a [ContainerStatus]) -> Vec<Member<'a>> {
        let statuses = if self.options.container_status { statuses } else { &[] };
        let by_name: BTreeMap<_, _> = statuses.iter().rev().map(|status| (&status.name, status)).collect();
        let names: BTreeSet<_> = containers.iter().map(|container| &container.name).collect();
        let left = statuses.iter().filter(|status| status.state.running.is_some() && !names.contains(&status.name));
        let listed = containers.iter().map(|it| Member { container: Some(it), status: by_name.get(&it.name).copied() });
        listed.chain(left.map(|status| Member { container: None, status: Some(status) })).collect()
    }

    /// The most of each resource that the containers need at any one time.
    fn peak(&self, defaults: &List, list_of: &dyn Fn(Member<'a>) -> Option<&'a List>) -> List {
        let amounts = |member: Member<'a>| {
            let own = list_of(member);
            let is_missing = move |name| member.container.is_some() && own.is_none_or(|own| !own.contains_key(name));
            let assumed = defaults.iter().filter(move |(name, _)| is_missing(name.as_str()));
            own.into_iter().flatten().chain(assumed).filter(|(name, _)| is_totalled(name))
        };
        let (mut steady, mut sidecars, mut startup) = (List::new(), List::new(), List::new());
        for member in self.members(&self.spec.containers, &self.status.container_statuses) {
            amounts(member).for_each(|(name, amount)| steady.add_resource(name, amount));
        }
        // An init container runs beside the sidecars before it. Only the resources that it names can reach a new peak.
        for member in self.members(&self.spec.init_containers, &self.status.init_container_statuses) {
            for (name, amount) in amounts(member) {
                if member.container.is_some_and(is_sidecar) {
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

    /// The Node's resources that the Pod gets beyond its spec, as through resource claims.
    fn extra(&self) -> Option<&'a ExtraNodeAllocatableResource> {
        let mut entries = self.status.extra_node_allocatable_resources.iter();
        entries.find(|entry| entry.container_name.is_empty()).filter(|_| self.options.claims)
    }

    /// [`Self::extra`], as a 1.37 server reports it.
    #[expect(deprecated)]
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

const STORAGE: &str = "ephemeral-storage";

/// These limit each container, and have no total.
fn is_totalled(name: &str) -> bool {
    !matches!(name, "swap" | "pid")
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
