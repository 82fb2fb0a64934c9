//! Pods and their templates.

use std::collections::{HashMap, HashSet};

use super::{containers, metadata, placement, resources, security, volumes};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const MIRROR: &str = "kubernetes.io/config.mirror";

/// What the containers of a Pod refer to.
pub(super) struct Pod<'a> {
    pub(super) spec: At<'a>,
    /// The source of each volume, such as `emptyDir`.
    pub(super) volumes: HashMap<&'a str, &'a str>,
    pub(super) claims: HashSet<&'a str>,
}

pub(super) fn all_containers(spec: At<'_>) -> impl Iterator<Item = At<'_>> + Clone {
    spec.all("initContainers containers").flat_map(At::items)
}

pub(super) fn pod(it: At<'_>) {
    let (spec, annotations) = (it.at("spec"), it.at("metadata.annotations"));
    whole(spec, annotations, None);
    volumes::claim_names(spec.at("volumes"), it.at("metadata.name").text());
    spec.at("nodeName")
        .on_create()
        .when(spec.has("schedulingGates"))
        .forbidden("a Pod with scheduling gates has no node yet");
    spec.at("resourceClaims").when(annotations.entry(MIRROR).exists()).forbidden("a static Pod cannot have claims");
    all_containers(spec).for_each(|container| _ = container.at("image").is(trimmed));
    spec.at("runtimeClassName").on_create().depends_on_cluster("whether the RuntimeClass exists");
}

pub(crate) fn template(it: At<'_>) {
    template_with_claims(it, None);
}

/// `claims` are a StatefulSet's. It makes a volume of each, and sets the hostname and the subdomain.
pub(super) fn template_with_claims<'a>(it: At<'a>, claims: Option<At<'a>>) {
    let annotations = it.at("metadata.annotations").named(it.at("annotations"));
    metadata::labels(it.at("metadata.labels").named(it.at("labels")));
    metadata::annotations(annotations);
    whole(it.at("spec"), annotations, claims);
}

fn whole<'a>(it: At<'a>, annotations: At<'a>, claims: Option<At<'a>>) {
    let volumes = volumes::volumes(it.at("volumes"), claims.map(|it| it.texts("metadata.name")).unwrap_or_default());
    containers::containers(&Pod { spec: it, volumes, claims: it.at("resourceClaims").texts("name") });
    it.at("ephemeralContainers").if_new().forbidden("these can be added only to a Pod that exists");
    it.at("resourceClaims").distinct("name").each(|claim| {
        claim.exactly_one("resourceClaimName resourceClaimTemplateName").at("name").required().is(dns_label);
        claim.each_of("resourceClaimName resourceClaimTemplateName", |name| name.is(subdomain));
    });
    it.at("restartPolicy").known();
    it.at("activeDeadlineSeconds").within(1, i32::MAX.into());
    it.each_of("serviceAccountName nodeName priorityClassName runtimeClassName", |name| name.is(subdomain));
    it.each_of("hostname subdomain", |name| name.when(claims.is_none()).is(dns_label));
    it.at("readinessGates").each(|gate| gate.at("conditionType").or_empty().is(label_key));
    network(it);
    placement::placement(it);
    resources::pod(it);
    security::pod(it);
    security::annotations(annotations, it);
    special_annotations(annotations, it);
}

fn special_annotations<'a>(it: At<'a>, spec: At<'a>) {
    it.entry(MIRROR).with(|it| it.invalid_if(!spec.has("nodeName"), "a mirror Pod needs `nodeName`"));
    it.entry("controller.kubernetes.io/pod-deletion-cost").with(|cost| {
        let is_plain = cost.text() == "0" || !cost.text().starts_with(['0', '+']);
        cost.invalid_if(!is_plain || cost.text().parse::<i32>().is_err(), "must be a 32-bit integer")
    });
}

fn network(it: At<'_>) {
    let is_on_host = it.at("hostNetwork").is_true();
    let needs_config = it.at("dnsPolicy").known().text() == "None";
    it.at("dnsConfig").when(needs_config).needed("is required when `dnsPolicy` is `None`").with(|config| {
        let (servers, searches) = (config.at("nameservers"), config.at("searches"));
        servers.when(needs_config).needed("is required when `dnsPolicy` is `None`");
        servers.each(|server| server.is(ip)).invalid_if(servers.count() > 3, "can have at most 3 items");
        let length: usize = searches.items().map(|domain| domain.text().len() + 1).sum();
        searches.each(|domain| domain.is(search_domain)).invalid_if(searches.count() > 32, "can have at most 32 items");
        searches.invalid_if(length > 2049, "can have at most 2,048 characters in all");
        config.at("options").each(|option| option.at("name").named(option).required());
    });
    it.at("hostAliases").each(|alias| {
        alias.at("ip").or_empty().is(ip);
        alias.at("hostnames").each(|name| name.is(subdomain));
    });
    it.at("hostnameOverride").with(|name| {
        name.fails(is_on_host, Reason::Forbidden, "cannot be set with `hostNetwork`");
        name.fails(it.at("setHostnameAsFQDN").is_true(), Reason::Forbidden, "cannot be set with `setHostnameAsFQDN`");
        name.max_bytes(64).is(subdomain);
    });
    for port in it.at("containers").items().flat_map(|container| container.at("ports").items()) {
        let differs = port.at("hostPort").int() != port.at("containerPort").int();
        port.at("hostPort").when(is_on_host && differs).unwanted("must equal `containerPort` with `hostNetwork`");
    }
}
