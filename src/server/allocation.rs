//! The addresses and node ports that a server gives to Services.

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::services::{ALLOCATES_NODE_PORTS, HAS_ADDRESS, HAS_HEALTH_CHECK};
use super::stored::{items, text};

/// 10.96.0.0/16, less the address of the API server itself.
const ADDRESSES: RangeInclusive<u32> = 0x0a60_0002..=0x0a60_fffe;
const PORTS: RangeInclusive<u32> = 30_000..=32_767;

/// What is in use in a cluster that has the IPv4 range 10.96.0.0/16 and the node ports 30000 to 32767.
///
/// ```
/// let mut service = serde_json::json!({"apiVersion": "v1", "kind": "Service", "spec": {"type": "ClusterIP"}});
/// let mut allocator = k8s_types::server::Allocator::default();
/// allocator.assign(&mut service, None)?;
/// allocator.record(None, Some(&service));
/// assert!(allocator.assign(&mut service, None).is_err());
/// # Ok::<(), k8s_types::server::AllocationError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Allocator {
    /// Addresses and ports alike, since their ranges are far apart.
    used: HashSet<u32>,
}

/// A Service asks for what it cannot have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
#[non_exhaustive]
pub struct AllocationError {
    /// That of a server's cause.
    pub field: String,
    /// What is wrong with it.
    pub problem: &'static str,
}

impl Allocator {
    /// Checks what a Service asks for, and gives it what it lacks. It reserves nothing, and leaves other kinds alone.
    ///
    /// # Errors
    /// If a value is taken or out of range, or none is left.
    pub fn assign(&self, object: &mut Value, old: Option<&Value>) -> Result<(), AllocationError> {
        let mut mine = held(object);
        let Some(spec) = Some(object).filter(|it| is_service(it)).and_then(|it| it.get_mut("spec")) else {
            return Ok(());
        };
        let before = old.map(held).unwrap_or_default();
        // `asked` is `Some(None)` for a value that is no number.
        let mut take = |field: String, asked: Option<Option<u32>>, range: RangeInclusive<u32>| {
            let refuse = |problem| AllocationError { field: field.clone(), problem };
            let is_free = |number: &u32| !self.used.contains(number) || before.contains(number);
            match asked.map(|number| number.filter(|it| range.contains(it))) {
                Some(None) => Err(refuse("is not in the cluster's range")),
                Some(Some(number)) => Some(number).filter(is_free).ok_or_else(|| refuse("is already allocated")),
                None => {
                    // The lowest ones are left to those who ask, and the search skips as many as are in use.
                    let start = range.start() + (255 + self.used.len() as u32) % (range.end() - range.start());
                    let free = (start..=*range.end()).chain(range).find(|it| is_free(it) && !mine.contains(it));
                    free.inspect(|it| mine.push(*it)).ok_or_else(|| refuse("none is left"))
                }
            }
        };
        if HAS_ADDRESS(spec) {
            choose_families(spec)?;
        }
        if HAS_ADDRESS(spec) && spec["clusterIP"] != "None" {
            let address = take("spec.clusterIPs".into(), spec["clusterIP"].as_str().map(address_number), ADDRESSES)?;
            spec["clusterIP"] = Ipv4Addr::from(address).to_string().into();
            spec["clusterIPs"] = json!([spec["clusterIP"]]);
        }
        let (allocates, shares) = (ALLOCATES_NODE_PORTS(spec), old.is_none());
        for at in 0..items(&spec["ports"]).len() {
            // A new Service's ports that differ only in their protocol share one.
            let twins = items(&spec["ports"]).iter().filter(|it| shares && it["port"] == spec["ports"][at]["port"]);
            let asked =
                [&spec["ports"][at]].into_iter().chain(twins).find_map(|it| it.get("nodePort")).map(port_number);
            if allocates || asked.is_some() && spec["ports"][at].get("nodePort").is_some() {
                spec["ports"][at]["nodePort"] = take(format!("spec.ports[{at}].nodePort"), asked, PORTS)?.into();
            }
        }
        if HAS_HEALTH_CHECK(spec) {
            let asked = spec.get("healthCheckNodePort").map(port_number);
            spec["healthCheckNodePort"] = take("spec.healthCheckNodePort".into(), asked, PORTS)?.into();
        }
        Ok(())
    }

    /// Notes that an object has been stored, changed or deleted.
    pub fn record(&mut self, old: Option<&Value>, new: Option<&Value>) {
        old.into_iter().flat_map(held).for_each(|number| _ = self.used.remove(&number));
        self.used.extend(new.into_iter().flat_map(held));
    }
}

fn is_service(object: &Value) -> bool {
    object["kind"] == "Service" && object["apiVersion"] == "v1"
}

fn address_number(text: &str) -> Option<u32> {
    text.parse().ok().map(Ipv4Addr::to_bits)
}

fn port_number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn held(object: &Value) -> Vec<u32> {
    let spec = if is_service(object) { &object["spec"] } else { return Vec::new() };
    let ports = items(&spec["ports"]).iter().map(|port| &port["nodePort"]).chain([&spec["healthCheckNodePort"]]);
    ports.filter_map(port_number).chain(address_number(text(&spec["clusterIP"]))).collect()
}

/// A headless Service without a selector needs nothing of the cluster, so it may have any family.
fn choose_families(spec: &mut Value) -> Result<(), AllocationError> {
    let mut families = items(&spec["ipFamilies"]).to_vec();
    let refuse = |field: String| Err(AllocationError { field, problem: "the cluster has only IPv4" });
    if families.is_empty() {
        families.push("IPv4".into());
    }
    if spec["clusterIP"] == "None" && spec["selector"].is_null() {
        let other = if families[0] == "IPv4" { "IPv6" } else { "IPv4" };
        families.extend((families.len() == 1 && spec["ipFamilyPolicy"] != "SingleStack").then(|| other.into()));
    } else if spec["ipFamilyPolicy"] == "RequireDualStack" {
        return refuse("spec.ipFamilyPolicy".into());
    } else if let Some(at) = families.iter().position(|family| family == "IPv6") {
        return refuse(format!("spec.ipFamilies[{at}]"));
    } else if let Some(at) = items(&spec["clusterIPs"]).iter().position(|address| text(address).contains(':')) {
        return refuse(format!("spec.ipFamilies[{at}]"));
    }
    spec["ipFamilies"] = families.into();
    Ok(())
}
