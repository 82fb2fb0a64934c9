//! PersistentVolumes and their claims.

use super::drivers;
use super::selectors::{label_selector, node_selector};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

/// In the order in which a server takes the first and refuses the others. It also takes a `flexVolume` after another.
const SOURCES: &str = "hostPath gcePersistentDisk awsElasticBlockStore glusterfs flocker nfs rbd quobyte cephfs iscsi \
    cinder fc flexVolume azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk scaleIO local storageos csi";
const CSI_SECRETS: &str =
    "controllerPublishSecretRef controllerExpandSecretRef nodePublishSecretRef nodeExpandSecretRef";

fn shared(it: At<'_>) {
    let modes = it.at("accessModes").required();
    modes.each(|mode| mode.named(modes).known());
    let is_mixed = modes.contains("ReadWriteOncePod") && modes.texts("").len() > 1;
    modes.when(is_mixed).forbidden("with `ReadWriteOncePod` there can be no other mode");
    it.each_of("storageClassName volumeAttributesClassName", |name| name.optional().is(subdomain));
    it.at("volumeMode").known();
}

/// A claim of its own loses the whole of a reference to another namespace. One in a template keeps it.
pub(super) fn own_claim(claim: At<'_>) {
    let (it, source) = (claim.at("spec"), claim.at("spec.dataSource"));
    if !it.has("dataSourceRef.namespace") {
        return self::claim(it);
    }
    request(it);
    let kinds = [("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot")];
    source.at("name").when(kinds.contains(&(source.at("apiGroup").text(), source.at("kind").text()))).required();
}

fn request(it: At<'_>) {
    shared(it);
    label_selector(it.at("selector"));
    it.at("resources.requests").entry("storage").named(it.at("resources").entry("storage")).required().positive();
}

pub(super) fn claim(it: At<'_>) {
    request(it);
    let (source, reference) = (it.at("dataSource").with(data_source), it.at("dataSourceRef").with(data_source));
    reference.at("namespace").optional().is(dns_label);
    source.named(it).when(reference.has("namespace")).unwanted("cannot be set with `dataSourceRef.namespace`");
    let differs = ["apiGroup", "kind", "name"].iter().any(|field| source.value[field] != reference.value[field]);
    source.named(it).when(reference.exists() && differs).unwanted("must equal `dataSourceRef`");
}

fn data_source(it: At<'_>) {
    it.requires("kind name").at("apiGroup").optional().is(subdomain);
    let is_other = !it.has("apiGroup") && it.at("kind").text() != "PersistentVolumeClaim";
    it.at("kind").named(it).invalid_if(is_other, "without an `apiGroup`, this must be `PersistentVolumeClaim`");
}

pub(super) fn persistent_volume(volume: At<'_>) {
    let it = volume.at("spec");
    shared(it);
    let capacity = it.at("capacity").required();
    let is_storage = capacity.count() == 1 && capacity.has("storage");
    capacity
        .fails(!is_storage, Reason::NotSupported, "must have `storage`, and nothing else")
        .entry("storage")
        .positive();
    let is_root = it.at("hostPath.path").text().starts_with('/')
        && it.at("hostPath.path").text().split('/').all(|step| matches!(step, "" | "."));
    let policy = it.at("persistentVolumeReclaimPolicy").known();
    policy.when(is_root && policy.text() == "Recycle").forbidden("the host's root cannot be recycled");
    it.at("nodeAffinity")
        .when(it.has("local"))
        .needed("a local volume needs it")
        .with(|it| it.at("required").required().with(node_selector));
    it.at("volumeAttributesClassName").with(|name| {
        name.required();
        it.at("csi").needed("is required with `volumeAttributesClassName`");
    });
    let mut sources = SOURCES.split_ascii_whitespace().filter(|name| it.has(name));
    let first = sources.next();
    it.fails(first.is_none(), Reason::Required, "a source is required, such as `csi` or `hostPath`");
    for name in sources.filter(|name| *name != "flexVolume") {
        let spelling = if name == "cephfs" { "cephFS" } else { name };
        it.at(name)
            .named(it.at(spelling))
            .forbidden(format_args!("the source is already `{}`", first.unwrap_or_default()));
    }
    for name in first.into_iter().chain(["flexVolume"]).filter(|name| it.has(name)) {
        drivers::source(name, it.at(name), it, volume.at("metadata.name").named(it.at("iscsi.targetportal")));
    }
    it.at("iscsi.secretRef").with(|it| it.requires("name"));
    it.each_of("cinder.secretRef storageos.secretRef", |it| it.with(|it| it.requires("namespace")));
    it.at("csi").with(|it| it.requires("volumeHandle")).each_of(CSI_SECRETS, |secret| {
        secret.with(|secret| {
            secret.at("name").required().is(subdomain);
            secret.at("namespace").required().is(dns_label);
        })
    });
}
