//! Services and Endpoints.

use std::collections::HashSet;

use super::metadata::labels;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const ONLY_BALANCERS: &str = "is only for the type `LoadBalancer`";

pub(super) fn service(service: At<'_>) {
    let (it, annotations) = (service.at("spec"), service.at("metadata.annotations"));
    let type_ = it.at("type").known().text();
    labels(it.at("selector"));
    ports(it, type_);
    addresses(it, type_);
    traffic(it, type_);
    balancer(it, annotations, type_ == "LoadBalancer");
    let (mode, hints) = (
        annotations.entry("service.kubernetes.io/topology-mode"),
        annotations.entry("service.kubernetes.io/topology-aware-hints"),
    );
    mode.invalid_if(
        mode.exists() && hints.exists() && mode.value != hints.value,
        "differs from `topology-aware-hints`",
    );
}

fn port<'a>(it: At<'a>, all: At<'a>) {
    it.at("name").when(all.count() > 1).needed("each of several ports needs a name");
    it.at("name").is(dns_label);
    it.at("port").port_number();
    it.at("protocol").known();
    it.at("appProtocol").is(label_key);
}

fn ports(spec: At<'_>, type_: &str) {
    let (all, mut numbers, mut on_nodes) = (spec.at("ports"), HashSet::new(), HashSet::new());
    all.when(type_ != "ExternalName" && spec.at("clusterIP").text() != "None").needed("at least one port is required");
    all.distinct("name").each(|it| {
        port(it, all);
        it.at("targetPort").port_number_or_name();
        let (protocol, on_node) = (it.at("protocol").text(), it.at("nodePort").optional());
        it.unique_by((protocol, it.at("port").int()), &mut numbers, Reason::Duplicate);
        on_node.when(type_ == "ClusterIP").forbidden("is not for the type `ClusterIP`");
        let on_node = on_node.unique_by((protocol, on_node.int()), &mut on_nodes, Reason::Duplicate);
        node_port(on_node.when(matches!(type_, "NodePort" | "LoadBalancer")));
    });
}

fn node_port(it: At<'_>) {
    it.port_number().if_new().depends_on_cluster("whether the port is free, and in the range of node ports");
}

fn addresses(it: At<'_>, type_: &str) {
    it.at("externalIPs").each(|address| address.is(routable_ip));
    let (first, all, families) = (it.at("clusterIP"), it.at("clusterIPs"), it.at("ipFamilies"));
    if type_ == "ExternalName" {
        let (name, message) = (it.at("externalName"), "is not for the type `ExternalName`");
        name.required().spelt(name.text().strip_suffix('.').unwrap_or(name.text()), subdomain);
        if first.is_set() { first.named(all) } else { all }.forbidden(message);
        it.each_of("ipFamilies ipFamilyPolicy", |field| {
            field.fails(field.is_set() || field.value.is_string(), Reason::Forbidden, message)
        });
        return;
    }
    let is_headless = first.text() == "None";
    all.when(all.item(0).value != first.value).unwanted("must start with `clusterIP`");
    all.invalid_if(
        all.count() > if is_headless { 1 } else { 2 },
        "can have one address of each family, or only `None`",
    );
    let own = first.named(all.item(0));
    own.invalid_if(is_headless && type_ != "ClusterIP", "only the type `ClusterIP` can be headless");
    own.when(!is_headless)
        .if_new()
        .is(ip)
        .depends_on_cluster("whether the address is free, and in the range of Services");
    let family = |address: At<'_>| parse_ip(address.text()).map(|it| if it.is_ipv4() { "IPv4" } else { "IPv6" });
    all.item(1).is(ip).named(all).when(family(first) == family(all.item(1))).unwanted("must be of the other family");
    for (address, wanted) in all.items().zip(families.items()) {
        address
            .invalid_if(family(address).is_some_and(|it| it != wanted.text()), "is not of its family in `ipFamilies`");
    }
    families
        .distinct("")
        .each(|family| family.one_of("IPv4 IPv6"))
        .if_new()
        .depends_on_cluster("which families it has");
    let policy = it.at("ipFamilyPolicy").known();
    let is_single = policy.text() == "SingleStack" || !policy.exists() && (!is_headless || it.has("selector"));
    policy.invalid_if(is_single && all.count().max(families.count()) == 2, "must allow two families");
    policy.when(policy.text() == "RequireDualStack").if_new().depends_on_cluster("whether it has both families");
}

fn traffic(it: At<'_>, type_: &str) {
    it.at("sessionAffinity").known();
    it.at("sessionAffinityConfig.clientIP.timeoutSeconds").within(1, 86_400);
    it.at("internalTrafficPolicy").known();
    it.at("trafficDistribution").one_of("PreferClose PreferSameZone PreferSameNode");
    let is_outward = matches!(type_, "NodePort" | "LoadBalancer") || type_ == "ClusterIP" && it.has("externalIPs");
    let policy = it.at("externalTrafficPolicy");
    policy.when(!is_outward).unwanted("is only for a Service that is reached from outside");
    policy.when(is_outward).known();
    let is_checked = type_ == "LoadBalancer" && policy.text() == "Local";
    it.at("healthCheckNodePort").when(!is_checked).unwanted("is only for a `LoadBalancer` with the policy `Local`");
    node_port(it.at("healthCheckNodePort").when(is_checked));
}

fn balancer<'a>(it: At<'a>, annotations: At<'a>, is_balancer: bool) {
    let ranges = it.at("loadBalancerSourceRanges").named(it.at("LoadBalancerSourceRanges"));
    ranges.each(|range| range.spelt(range.text().trim(), cidr));
    let old = annotations.entry("service.beta.kubernetes.io/load-balancer-source-ranges").when(!ranges.is_set());
    old.when(!old.text().trim().is_empty()).is(|text| text.split(',').try_for_each(|range| cidr(range.trim())));
    it.at("loadBalancerClass").when(is_balancer).is(label_key);
    for field in [ranges, old, it.at("loadBalancerClass"), it.at("allocateLoadBalancerNodePorts")] {
        field.fails(field.exists() && !is_balancer, Reason::Forbidden, ONLY_BALANCERS);
    }
}

pub(super) fn endpoints(it: At<'_>) {
    it.at("subsets").each(|it| {
        it.fails(it.count_of("addresses notReadyAddresses") == 0, Reason::Required, "needs at least one address");
        for address in it.all("addresses notReadyAddresses").flat_map(At::items) {
            address.at("ip").is(routable_ip);
            address.at("hostname").is(dns_label);
            address.at("nodeName").is(subdomain);
        }
        it.at("ports").each(|one| port(one, it.at("ports")));
    });
}
