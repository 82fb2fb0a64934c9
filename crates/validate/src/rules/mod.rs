//! What a server asks of the built-in kinds, in a file for each area.

mod admission;
mod apps;
mod autoscaling;
mod batch;
mod certificates;
mod claims;
mod cluster;
mod config;
mod containers;
mod definitions;
mod devices;
mod drivers;
mod environment;
mod events;
mod flow_control;
pub(crate) mod gates;
mod metadata;
mod networking;
mod placement;
mod pods;
mod quotas;
mod rbac;
mod resources;
mod security;
mod selectors;
mod services;
mod storage;
mod updates;
mod volumes;

use k8s_types::ApiVersion;
use k8s_types::server::KindSchema;
pub(crate) use metadata::{metadata, metadata_but_name};

use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::{Syntax, canonical_ip, dns_label, known_finalizer, path_segment, subdomain};

/// That of an old object which is only a manifest.
pub(crate) const UNKNOWN_PHASE: &str = "Unknown";

type Rules = fn(At<'_>);

/// Each kind with the syntax of its name and its rules. They hold for its stable versions.
const KINDS: &[(&str, &str, Syntax, Rules)] = &[
    ("", "ConfigMap", subdomain, config::config_map),
    ("", "Endpoints", subdomain, services::endpoints),
    ("", "Event", path_segment, events::core_event),
    ("", "LimitRange", subdomain, quotas::limit_range),
    ("", "Namespace", dns_label, cluster::namespace),
    ("", "Node", subdomain, cluster::node),
    ("", "PersistentVolume", subdomain, claims::persistent_volume),
    ("", "PersistentVolumeClaim", subdomain, claims::own_claim),
    ("", "Pod", subdomain, pods::pod),
    ("", "PodTemplate", subdomain, |it| pods::template(it.at("template"))),
    ("", "ReplicationController", subdomain, apps::replication_controller),
    ("", "ResourceQuota", subdomain, quotas::resource_quota),
    ("", "Secret", subdomain, config::secret),
    ("", "Service", dns_label, services::service),
    ("", "ServiceAccount", subdomain, |_| {}),
    (ADMISSION, "MutatingAdmissionPolicy", subdomain, admission::mutating_policy),
    (ADMISSION, "MutatingAdmissionPolicyBinding", subdomain, admission::mutating_binding),
    (ADMISSION, "MutatingWebhookConfiguration", subdomain, admission::webhooks),
    (ADMISSION, "ValidatingAdmissionPolicy", subdomain, admission::validating_policy),
    (ADMISSION, "ValidatingAdmissionPolicyBinding", subdomain, admission::validating_binding),
    (ADMISSION, "ValidatingWebhookConfiguration", subdomain, admission::webhooks),
    ("apiextensions.k8s.io", "CustomResourceDefinition", subdomain, definitions::definition),
    ("apiregistration.k8s.io", "APIService", path_segment, cluster::api_service),
    ("apps", "ControllerRevision", subdomain, apps::controller_revision),
    ("apps", "DaemonSet", subdomain, apps::daemon_set),
    ("apps", "Deployment", subdomain, apps::deployment),
    ("apps", "ReplicaSet", subdomain, apps::replica_set),
    ("apps", "StatefulSet", dns_label, apps::stateful_set),
    ("autoscaling", "HorizontalPodAutoscaler", subdomain, autoscaling::autoscaler),
    ("batch", "CronJob", subdomain, batch::cron_job),
    ("batch", "Job", subdomain, batch::job),
    ("certificates.k8s.io", "CertificateSigningRequest", path_segment, certificates::signing_request),
    ("certificates.k8s.io", "ClusterTrustBundle", path_segment, certificates::trust_bundle),
    ("coordination.k8s.io", "Lease", subdomain, cluster::lease),
    ("discovery.k8s.io", "EndpointSlice", subdomain, networking::endpoint_slice),
    ("events.k8s.io", "Event", subdomain, events::event),
    (FLOW_CONTROL, "FlowSchema", subdomain, flow_control::flow_schema),
    (FLOW_CONTROL, "PriorityLevelConfiguration", subdomain, flow_control::priority_level),
    (NETWORKING, "IPAddress", canonical_ip, networking::ip_address),
    (NETWORKING, "Ingress", subdomain, networking::ingress),
    (NETWORKING, "IngressClass", subdomain, networking::ingress_class),
    (NETWORKING, "NetworkPolicy", subdomain, networking::network_policy),
    (NETWORKING, "ServiceCIDR", subdomain, networking::service_cidr),
    ("node.k8s.io", "RuntimeClass", subdomain, cluster::runtime_class),
    ("policy", "PodDisruptionBudget", path_segment, apps::disruption_budget),
    (RBAC, "ClusterRole", path_segment, rbac::role),
    (RBAC, "ClusterRoleBinding", path_segment, rbac::binding),
    (RBAC, "Role", path_segment, rbac::role),
    (RBAC, "RoleBinding", path_segment, rbac::binding),
    (RESOURCE, "DeviceClass", subdomain, devices::class),
    (RESOURCE, "DeviceTaintRule", subdomain, devices::taint_rule),
    (RESOURCE, "ResourceClaim", subdomain, devices::claim),
    (RESOURCE, "ResourceClaimTemplate", subdomain, devices::claim_template),
    ("scheduling.k8s.io", "PriorityClass", subdomain, cluster::priority_class),
    (STORAGE, "CSIDriver", subdomain, storage::driver),
    (STORAGE, "CSINode", subdomain, storage::node),
    (STORAGE, "CSIStorageCapacity", subdomain, storage::capacity),
    (STORAGE, "StorageClass", subdomain, storage::storage_class),
    (STORAGE, "VolumeAttachment", subdomain, storage::attachment),
    (STORAGE, "VolumeAttributesClass", subdomain, storage::attributes_class),
    ("storagemigration.k8s.io", "StorageVersionMigration", subdomain, storage::migration),
];
const ADMISSION: &str = "admissionregistration.k8s.io";
const FLOW_CONTROL: &str = "flowcontrol.apiserver.k8s.io";
const NETWORKING: &str = "networking.k8s.io";
const RBAC: &str = "rbac.authorization.k8s.io";
const RESOURCE: &str = "resource.k8s.io";
const STORAGE: &str = "storage.k8s.io";

/// The groups that take a finalizer without a prefix.
const ANY_FINALIZER: [&str; 6] =
    [ADMISSION, "apiextensions.k8s.io", "apiregistration.k8s.io", "coordination.k8s.io", "node.k8s.io", "policy"];

pub(crate) fn built_in(info: &KindSchema<'_>, it: At<'_>) {
    let (group, is_stable) = (ApiVersion::new(info.api_version).group, ApiVersion::new(info.api_version).is_stable());
    let known = KINDS.iter().find(|row| is_stable && (row.0, row.1) == (group, info.kind));
    let is_old_event = (group, info.kind) == ("", "Event");
    // A review is a question, and nothing is stored under its name.
    if info.plural.is_some() && !info.kind.ends_with("Review") {
        let name = known.map_or(if is_stable { subdomain } else { path_segment }, |row| row.2);
        // A server makes up a name for a LimitRange.
        let is_exempt = info.kind == "LimitRange" && !it.has("metadata.name");
        if is_exempt {
            metadata_but_name(it.at("metadata"), name)
        } else {
            metadata(it.at("metadata"), name)
        }
        let has_strict_finalizers = is_stable && !is_old_event && !ANY_FINALIZER.contains(&group);
        it.at("metadata.finalizers").each(|one| one.when(has_strict_finalizers).is(known_finalizer));
    }
    if is_stable && it.is_update() {
        updates::check(info.kind, it);
    }
    match known {
        Some((.., rules)) => rules(it),
        None => _ = it.report(Reason::NoRules, "not checked beyond its metadata: there are no rules for this kind"),
    }
}

pub(crate) fn pod_template(it: At<'_>) {
    pods::template(it);
    gates::check(it, it.schema());
}

pub(crate) fn unknown_kind(it: At<'_>) {
    // A kind that is not compiled in may be an aggregated one, with names and a scope of its own.
    metadata(it.at("metadata"), path_segment);
    it.report(Reason::NoDefinition, "not checked beyond its metadata: its CustomResourceDefinition was not given");
}
