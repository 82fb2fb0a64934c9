//! What an update may not change. The rules for a create hold too.

mod status;
mod storage;
mod workloads;

use crate::cursor::At;
use crate::finding::Reason;

/// The fields of each kind that never change.
const IMMUTABLE: &[(&str, &str)] = &[
    ("CSIDriver", "spec.volumeLifecycleModes"),
    ("CSIStorageCapacity", "nodeTopology storageClassName"),
    ("ClusterRoleBinding", "roleRef"),
    ("ClusterTrustBundle", "spec.signerName"),
    ("ControllerRevision", "data"),
    ("CustomResourceDefinition", "spec.group spec.names.plural spec.names.kind spec.scope"),
    ("DaemonSet", "spec.selector"),
    ("Deployment", "spec.selector"),
    ("EndpointSlice", "addressType"),
    ("IPAddress", "spec.parentRef"),
    ("IngressClass", "spec.controller"),
    ("Job", "spec.selector spec.completionMode spec.podFailurePolicy spec.backoffLimitPerIndex spec.managedBy"),
    ("Job", "spec.successPolicy"),
    ("PriorityClass", "preemptionPolicy"),
    ("ReplicaSet", "spec.selector"),
    ("ResourceClaim", "spec"),
    ("ResourceClaimTemplate", "spec"),
    ("ResourceSlice", "spec.driver spec.nodeName spec.pool.name"),
    ("RoleBinding", "roleRef"),
    ("RuntimeClass", "handler"),
    ("Secret", "type"),
    ("StatefulSet", "spec.selector spec.volumeClaimTemplates spec.serviceName spec.podManagementPolicy"),
    ("StorageClass", "provisioner parameters reclaimPolicy volumeBindingMode"),
    ("StorageVersionMigration", "spec"),
    ("VolumeAttachment", "spec"),
];

pub(super) fn check(kind: &str, it: At<'_>) {
    for (_, fields) in IMMUTABLE.iter().filter(|(name, _)| *name == kind) {
        it.each_of(fields, At::immutable);
    }
    if it.at("status").is_changed() {
        status::check(kind, it);
    }
    match kind {
        "CSIDriver" => _ = it.at("spec.attachRequired").named(it.at("spec.attachedRequired")).immutable(),
        "ConfigMap" => sealed(it, "data binaryData"),
        "CustomResourceDefinition" => stored_versions(it),
        "Job" => workloads::job(it),
        "Node" => node(it.at("spec")),
        "PersistentVolume" => storage::volume(it),
        "PersistentVolumeClaim" => storage::claim(it),
        "Pod" => workloads::pod(it),
        "PriorityClass" => _ = it.at("value").frozen("cannot be changed"),
        "ResourceQuota" => scopes(it.at("spec.scopes")),
        "Secret" => sealed(it, "data"),
        "Service" => service(it.at("spec")),
        "ServiceCIDR" => ranges(it.at("spec.cidrs")),
        "VolumeAttributesClass" => _ = it.each_of("driverName parameters", |it| it.frozen("cannot be changed")),
        _ => {}
    }
}

fn sealed<'a>(it: At<'a>, fields: &'a str) {
    if it.at("immutable").before().is_true() {
        it.all(fields)
            .chain([it.at("immutable")])
            .for_each(|it| _ = it.frozen("cannot be changed once `immutable` is set"));
    }
}

fn stored_versions(it: At<'_>) {
    let names = it.at("spec.versions").texts("name");
    it.at("status.storedVersions").each(|version| {
        let message = format!("objects may be stored in {}, so it must stay in `spec.versions`", version.value);
        version.invalid_if(!names.contains(version.text()), message)
    });
}

fn node(it: At<'_>) {
    it.at("podCIDRs").once_set().frozen("cannot be changed once it is set");
    it.at("providerID").once_set().immutable();
    it.at("externalID").frozen("cannot be changed");
}

fn scopes(it: At<'_>) {
    it.invalid_if(it.texts("") != it.before().texts(""), "cannot be changed");
}

/// One of the other family can be added.
fn ranges(it: At<'_>) {
    match (it.before().count(), it.count()) {
        (1, 2) | (1, 1) | (2, 2) => _ = it.each(|range| range.once_set().immutable()),
        _ => _ = it.immutable(),
    }
}

fn service(it: At<'_>) {
    let both = |test: fn(At<'_>) -> bool| test(it) && test(it.before());
    if both(|it| it.at("type").text() == "LoadBalancer") {
        it.at("loadBalancerClass").immutable();
        let port = it.at("healthCheckNodePort").once_set();
        port.when(both(|it| it.at("externalTrafficPolicy").text() == "Local")).frozen("cannot be changed");
    }
    if !both(|it| it.at("type").text() != "ExternalName") || both(|it| it.at("clusterIP").text() == "None") {
        return;
    }
    // An old object that was never stored has an address that is not known.
    let (address, addresses) = (it.at("clusterIP"), it.at("clusterIPs"));
    address.named(addresses.item(0)).when(address.before().exists() || address.text() == "None").immutable();
    addresses.item(1).when(addresses.count() == 2).once_set().immutable();
    it.at("ipFamilies").each(|family| family.when(!address.is_changed()).once_set().immutable());
    let is_released = addresses.before().count() == 2 && addresses.count() == 1;
    let policy = it.at("ipFamilyPolicy");
    policy.fails(
        is_released && policy.text() != "SingleStack",
        Reason::Invalid,
        "must be `SingleStack` for one address",
    );
}
