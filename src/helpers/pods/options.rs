//! What counts towards a Pod's requests and limits.

use crate::values::{Map, Quantity};

/// What counts towards a Pod's requests and limits. The default is the whole spec and none of the status.
///
/// ```
/// use k8s_types::api::core::v1::{Container, Pod};
/// use k8s_types::{Map, Quantity, pods::ResourceOptions};
///
/// let mut pod = Pod::default();
/// pod.spec.containers = vec![Container::default(); 2];
/// let options = ResourceOptions::default()
///     .container_status(true)
///     .default_requests(Map::from([("cpu", Quantity::from_milli(100))]));
/// assert_eq!(pod.requests_with(&options)["cpu"], Quantity::from_milli(200));
/// assert!(pod.limits_with(&options).is_empty());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ResourceOptions {
    pub(super) overhead: bool,
    pub(super) pod_level: bool,
    pub(super) container_requests: bool,
    pub(super) container_status: bool,
    pub(super) pod_status: bool,
    pub(super) claims: bool,
    pub(super) partial_limits: bool,
    pub(super) default_requests: Map<Quantity>,
}

impl Default for ResourceOptions {
    fn default() -> Self {
        Self {
            overhead: true,
            pod_level: true,
            container_requests: true,
            container_status: false,
            pod_status: false,
            claims: false,
            partial_limits: false,
            default_requests: Map::new(),
        }
    }
}

impl ResourceOptions {
    /// Whether `spec.overhead` is added. On by default.
    pub fn overhead(self, overhead: bool) -> Self {
        Self { overhead, ..self }
    }

    /// Whether `spec.resources` overrides the containers' total for cpu, memory and huge pages. On by default.
    pub fn pod_level(self, pod_level: bool) -> Self {
        Self { pod_level, ..self }
    }

    /// Whether the containers' requests count at all. On by default. Their limits always do.
    pub fn container_requests(self, container_requests: bool) -> Self {
        Self { container_requests, ..self }
    }

    /// Whether a resize in progress counts: the result is the most of what the spec asks for and what the containers'
    /// statuses report. If the resize is infeasible, the spec is left out.
    pub fn container_status(self, container_status: bool) -> Self {
        Self { container_status, ..self }
    }

    /// Whether the Pod's own `status.resources` and `status.allocatedResources` are used where they are set. It has
    /// an effect only together with [`container_status`](Self::container_status).
    pub fn pod_status(self, pod_status: bool) -> Self {
        Self { pod_status, ..self }
    }

    /// Whether CPU and memory have a total limit although some container has none. Off by default, as in Kubernetes
    /// since 1.38. Turn it on for the totals of an older cluster.
    pub fn partial_limits(self, partial_limits: bool) -> Self {
        Self { partial_limits, ..self }
    }

    /// Whether `status.extraNodeAllocatableResources` is added, or from a 1.37 server its
    /// `nodeAllocatableResourceClaimStatuses`.
    pub fn claims(self, claims: bool) -> Self {
        Self { claims, ..self }
    }

    /// What to assume for a container that does not request one of these resources. An explicit zero stays zero.
    pub fn default_requests(self, default_requests: Map<Quantity>) -> Self {
        Self { default_requests, ..self }
    }
}
