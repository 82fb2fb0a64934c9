//! What a Service keeps of its addresses and ports in an update, and what goes with its old type.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::stored::{get, items, put, take, text};

type Need = fn(&Value) -> bool;

pub(super) const HAS_ADDRESS: Need = |spec| spec["type"] != "ExternalName";
const IS_BALANCER: Need = |spec| spec["type"] == "LoadBalancer";
pub(super) const HAS_HEALTH_CHECK: Need = |spec| IS_BALANCER(spec) && spec["externalTrafficPolicy"] == "Local";
const HAS_NODE_PORTS: Need = |spec| IS_BALANCER(spec) || spec["type"] == "NodePort";
pub(super) const ALLOCATES_NODE_PORTS: Need =
    |spec| HAS_NODE_PORTS(spec) && spec["allocateLoadBalancerNodePorts"] != false;
const IS_OUTWARD: Need = |spec| HAS_NODE_PORTS(spec) || (spec["type"] == "ClusterIP" && spec["externalIPs"].is_array());

/// Each field, with the Services that use it, and whether an update that leaves it out keeps it.
const FIELDS: [(&str, Need, bool); 8] = [
    ("clusterIP", HAS_ADDRESS, true),
    ("clusterIPs", HAS_ADDRESS, true),
    ("ipFamilies", HAS_ADDRESS, true),
    ("ipFamilyPolicy", HAS_ADDRESS, true),
    ("healthCheckNodePort", HAS_HEALTH_CHECK, true),
    ("allocateLoadBalancerNodePorts", IS_BALANCER, false),
    ("loadBalancerClass", IS_BALANCER, false),
    ("externalTrafficPolicy", IS_OUTWARD, false),
];

pub(super) fn carry_over(service: &mut Value, old: &Value) {
    let (Some(new), old) = (service.get_mut("spec").filter(|spec| spec.is_object()), &old["spec"]) else { return };
    for (name, is_used, is_kept) in FIELDS.into_iter().filter(|(_, is_used, _)| is_used(old)) {
        if is_used(new) && is_kept && new[name].is_null() {
            put(new, name, old[name].clone());
        } else if !is_used(new) && new[name] == old[name] {
            take(new, name);
        }
    }
    if new["clusterIP"].is_string() && new["clusterIP"] != old["clusterIP"] && new["clusterIPs"] == old["clusterIPs"] {
        new["clusterIPs"] = [new["clusterIP"].clone()].into();
    }
    for name in ["clusterIPs", "ipFamilies"] {
        if new["ipFamilyPolicy"] == "SingleStack" && new[name] == old[name] {
            new.get_mut(name).and_then(Value::as_array_mut).into_iter().for_each(|list| list.truncate(1));
        }
    }
    node_ports(new, old);
    if !IS_BALANCER(new) {
        put(service, "status.loadBalancer", Value::Object(Default::default()));
    }
    choose_family_policy(service);
}

fn node_ports(new: &mut Value, old: &Value) {
    let numbers = |spec: &Value| -> HashSet<i64> {
        items(&spec["ports"]).iter().filter_map(|port| port["nodePort"].as_i64()).collect()
    };
    let (asked, keeps) = (numbers(new), ALLOCATES_NODE_PORTS(old) && ALLOCATES_NODE_PORTS(new));
    let drops = HAS_NODE_PORTS(old) && !HAS_NODE_PORTS(new) && asked.is_subset(&numbers(old));
    let by_name: HashMap<&str, &Value> =
        items(&old["ports"]).iter().map(|port| (text(&port["name"]), &port["nodePort"])).collect();
    for port in new.get_mut("ports").and_then(Value::as_array_mut).into_iter().flatten() {
        let earlier = by_name.get(text(&port["name"])).and_then(|number| number.as_i64());
        if drops {
            take(port, "nodePort");
        } else if keeps && port["nodePort"].is_null() {
            put(port, "nodePort", earlier.filter(|number| !asked.contains(number)).into());
        }
    }
}

pub(super) fn choose_family_policy(service: &mut Value) {
    let spec = get(service, "spec");
    if HAS_ADDRESS(spec) && spec["ipFamilyPolicy"].is_null() {
        let is_free = spec["clusterIP"] == "None" && spec["selector"].is_null();
        put(service, "spec.ipFamilyPolicy", if is_free { "RequireDualStack" } else { "SingleStack" }.into());
    }
}
