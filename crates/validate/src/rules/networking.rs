//! NetworkPolicies, Ingresses and ranges of addresses.

use super::cluster::one_block_of_each_family;
use super::selectors::label_selector;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn network_policy(policy: At<'_>) {
    let (it, types) = (policy.at("spec"), policy.at("spec.policyTypes"));
    label_selector(it.at("podSelector"));
    types.each(|type_| type_.known()).invalid_if(types.count() > 2, "can have at most 2 items");
    for rule in it.all("ingress egress").flat_map(At::items) {
        rule.each_of("from to", |peers| peers.each(peer)).at("ports").each(|it| {
            let (first, last) = (it.at("port").port_number_or_name(), it.at("endPort"));
            it.at("protocol").known();
            last.within(first.int().max(1), 65_535).when(!first.value.is_number()).unwanted("needs a number in `port`");
        });
    }
}

fn peer(it: At<'_>) {
    it.each_of("podSelector namespaceSelector", label_selector);
    it.fails(it.count() == 0, Reason::Required, "needs `podSelector`, `namespaceSelector` or `ipBlock`");
    it.fails(it.count() > 1 && it.has("ipBlock"), Reason::Forbidden, "cannot have a selector with `ipBlock`");
    it.at("ipBlock").with(|it| {
        let outer = Block::parse(it.at("cidr").required().is(cidr).text());
        it.at("except").each(|inner| {
            let is_outside =
                Block::parse(inner.text()).zip(outer).is_some_and(|(inner, outer)| !inner.is_strictly_inside(outer));
            inner.is(cidr).invalid_if(is_outside, "must be a part of `cidr`")
        });
    });
}

pub(super) fn ingress(ingress: At<'_>) {
    const OLD_CLASS: &str = "kubernetes.io/ingress.class";
    let (it, old_class) = (ingress.at("spec"), ingress.at("metadata.annotations").entry(OLD_CLASS));
    it.invalid_if(it.count_of("rules defaultBackend") == 0, "needs `rules` or a `defaultBackend`");
    let class = it.at("ingressClassName").is(subdomain);
    let differs = class.exists() && old_class.exists() && class.value != old_class.value;
    old_class.named(ingress.at("annotations").member(OLD_CLASS)).invalid_if(differs, "differs from `ingressClassName`");
    it.at("defaultBackend").with(backend);
    it.at("tls").each(|tls| {
        tls.at("hosts").each(|host| host.is(host_or_wildcard));
        tls.at("secretName").is(subdomain);
    });
    it.at("rules").each(|rule| {
        let host = rule.at("host");
        host.invalid_if(parse_lenient_ip(host.text()).is_some(), "must be a name, not an address").is(host_or_wildcard);
        rule.at("http").with(|http| http.at("paths").required().each(path));
    });
}

fn path(it: At<'_>) {
    let type_ = it.at("pathType");
    match type_.fails(!type_.exists(), Reason::Required, "a type is required").known().text() {
        "Exact" | "Prefix" => it.at("path").or_empty().is(ingress_path),
        _ => it.at("path").is(absolute_path),
    };
    backend(it.at("backend"));
}

fn backend(it: At<'_>) {
    it.exactly_one("resource service").at("resource").with(reference);
    it.at("service").with(|service| {
        service.at("name").required().is(dns_label);
        let (port, count) = (service.at("port"), service.count_of("port.name port.number"));
        port.named(it).fails(count == 0, Reason::Required, "needs a `name` or a `number`");
        port.named(it).invalid_if(count == 2, "cannot have both a `name` and a `number`");
        port.at("name").is(port_name);
        port.at("number").port_number();
    });
}

fn reference(it: At<'_>) {
    it.each_of("kind name", |name| name.required().is(path_segment)).at("apiGroup").is(subdomain);
}

pub(super) fn ingress_class(it: At<'_>) {
    it.at("spec.controller").required().max_bytes(250).is(domain_and_path);
    it.at("spec.parameters").with(reference).with(|it| {
        let (scope, namespace) = (it.at("scope").one_of("Cluster Namespace").text(), it.at("namespace"));
        namespace.fails(
            scope == "Cluster" && namespace.exists(),
            Reason::Forbidden,
            "is only for the scope `Namespace`",
        );
        namespace
            .when(scope == "Namespace")
            .fails(!namespace.exists(), Reason::Required, "this scope needs it")
            .is(dns_label);
    });
}

pub(super) fn ip_address(it: At<'_>) {
    it.at("spec.parentRef").required().with(|it| {
        it.requires("resource name")
            .each_of("resource name namespace", |name| name.is(path_segment))
            .at("group")
            .is(subdomain)
    });
}

pub(super) fn service_cidr(it: At<'_>) {
    one_block_of_each_family(it.at("spec.cidrs").required().each(|block| block.is(canonical_cidr)));
}

pub(super) fn endpoint_slice(it: At<'_>) {
    let (family, mut names) = (it.at("addressType").required().known().text(), std::collections::HashSet::new());
    it.at("ports").max_items(20_000).each(|port| {
        port.at("name").optional().is(dns_label);
        port.at("name").unique_by(port.at("name").text(), &mut names, Reason::Duplicate);
        port.at("protocol").known();
        port.at("appProtocol").is(label_key);
    });
    let endpoints = it.at("endpoints").max_items(1000);
    for endpoint in endpoints.items().filter(|_| !it.is_update() || endpoints.is_changed()) {
        let all = endpoint.at("addresses").required().max_items(100);
        all.each(|address| match family {
            "FQDN" => address.required().is(|text| {
                let name = text.strip_suffix('.').unwrap_or(text);
                ensure(name.contains('.'), "must be a domain with a dot in it")
                    .and_then(|()| name.split('.').try_for_each(dns_label))
            }),
            "IPv4" | "IPv6" => {
                let address = address.is(canonical_ip).is(routable_ip).named(all);
                address.invalid_if(
                    address.text().contains(':') != (family == "IPv6"),
                    format_args!("must be an {family} address"),
                )
            }
            _ => address,
        });
        endpoint.at("nodeName").is(subdomain);
        endpoint.at("hostname").is(dns_label);
        for (name, syntax) in [("hints.forZones", label_value as Syntax), ("hints.forNodes", subdomain)] {
            endpoint.at(name).max_items(8).distinct("name").each(|hint| hint.at("name").or_empty().is(syntax));
        }
    }
}
