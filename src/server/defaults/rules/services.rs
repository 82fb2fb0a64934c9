//! Services and Endpoints.

use crate::messages::core::v1::*;
use crate::server::defaults::rule::*;

rules! { DEFAULTS:
    ServiceSpec(it) {
        it.type_.defaults_to("ClusterIP");
        it.session_affinity.defaults_to("None");
        it.session_affinity == "None" && it.session_affinity_config.is_dropped();
        it.session_affinity == "ClientIP"
            && it.session_affinity_config.added().client_ip.added().timeout_seconds.defaults_to(10_800);
        is_reachable_from_outside(it) && it.external_traffic_policy.defaults_to("Cluster");
        it.type_ != "ExternalName" && it.internal_traffic_policy.defaults_to("Cluster");
        it.type_ == "LoadBalancer" && it.allocate_load_balancer_node_ports.defaults_to(true);
    }
    ServicePort(it) {
        it.target_port == "".into() && it.target_port.is_dropped();
        it.target_port.defaults_to(it.port);
    }
    EndpointPort(it) { it.protocol.defaults_to("TCP"); }
}

rules! { PREPARED:
    ServiceSpec(it) {
        it.type_ == "ExternalName" && it.internal_traffic_policy.is_dropped();
        !it.cluster_ip.is_empty() && it.cluster_ips.defaults_to([it.cluster_ip.clone()]);
    }
}

rules! { ALLOCATED:
    ServiceSpec(it) {
        it.cluster_ip != "None" && (it.cluster_ip.is_dropped() | it.cluster_ips.is_dropped());
        it.ip_families.is_dropped();
        it.ip_family_policy.as_deref() == Some(usual_family_policy(it)) && it.ip_family_policy.is_dropped();
        it.health_check_node_port.is_dropped();
    }
    // Where a load balancer allocates none, a node port is one that was asked for.
    Service(it) {
        it.spec.allocate_load_balancer_node_ports != Some(false)
            && any(&mut it.spec.ports, |port| port.node_port.is_dropped());
    }
}

fn is_reachable_from_outside(it: &ServiceSpec) -> bool {
    matches!(&*it.type_, "NodePort" | "LoadBalancer") || (it.type_ == "ClusterIP" && !it.external_ips.is_empty())
}

fn usual_family_policy(it: &ServiceSpec) -> &'static str {
    if it.cluster_ip == "None" && it.selector.is_empty() { "RequireDualStack" } else { "SingleStack" }
}
