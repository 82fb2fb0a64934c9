//! The storage that both a Pod and a PersistentVolume can name.

use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

/// `holder` is the volume or the PersistentVolume's spec, and `name` is its name.
pub(super) fn source<'a>(source: &str, it: At<'a>, holder: At<'a>, name: At<'a>) {
    match source {
        "awsElasticBlockStore" => it.requires("volumeID").at("partition").within(0, 255),
        "azureDisk" => it.with(azure_disk),
        "azureFile" => it.requires("secretName shareName").at("secretNamespace").with(At::required),
        "cephfs" => it.requires("monitors"),
        "cinder" => it.requires("volumeID").at("secretRef").with(|it| it.requires("name")),
        "csi" => it.at("driver").required().max_bytes(63).is(driver_name),
        "fc" => it.with(fibre_channel),
        "flexVolume" => it.requires("driver").at("options").with(flex_options),
        "flocker" => it.with(flocker),
        "gcePersistentDisk" => it.named(holder.at("persistentDisk")).requires("pdName").at("partition").within(0, 255),
        "glusterfs" => it.requires("endpoints path").at("endpointsNamespace").is(dns_label),
        "hostPath" | "local" => {
            it.at("type")
                .optional()
                .one_of("DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice");
            it.at("path").required().is(no_backsteps)
        }
        "iscsi" => it.with(|it| iscsi(it, name)),
        "nfs" => it.requires("server").at("path").required().is(absolute_path),
        "photonPersistentDisk" => it.requires("pdID"),
        "portworxVolume" => it.requires("volumeID"),
        "quobyte" => {
            it.at("tenant").fails(
                it.at("tenant").text().len() > 64,
                Reason::Required,
                "can have at most 64 characters",
            );
            it.requires("volume").at("registry").required().is(hosts_with_ports)
        }
        "rbd" => it.requires("monitors image"),
        "scaleIO" => it.requires("gateway system volumeName"),
        "storageos" => {
            it.requires("volumeName").each_of("volumeName volumeNamespace", |it| it.is(dns_label));
            it.at("secretRef").with(|it| it.requires("name"))
        }
        "vsphereVolume" => it.requires("volumePath"),
        _ => it,
    };
}

fn azure_disk(it: At<'_>) {
    it.requires("diskName").at("cachingMode").known();
    let is_managed = it.at("kind").known().text() == "Managed";
    let (uri, start) = (it.at("diskURI"), if is_managed { "/subscriptions/" } else { "https://" });
    uri.required().fails(
        !uri.text().starts_with(start),
        Reason::NotSupported,
        format_args!("must start with `{start}`"),
    );
}

fn fibre_channel(it: At<'_>) {
    it.at("targetWWNs").when(!it.has("wwids")).needed("`targetWWNs` or `wwids` is required");
    it.at("targetWWNs").when(it.has("wwids")).unwanted("cannot be set with `wwids`");
    it.at("lun").when(it.has("targetWWNs")).needed("is required with `targetWWNs`").within(0, 255);
}

fn flex_options(it: At<'_>) {
    for (key, value) in it.entries() {
        value.invalid_if(fits!(key, r"(?i)^([^/]*\.)?(kubernetes|k8s)\.io(/|$)"), "this key's prefix is reserved");
    }
}

fn flocker(it: At<'_>) {
    it.fails(it.count_of("datasetName datasetUUID") == 0, Reason::Required, "needs `datasetName` or `datasetUUID`");
    it.invalid_if(it.count_of("datasetName datasetUUID") == 2, "cannot have both `datasetName` and `datasetUUID`");
    it.at("datasetName").invalid_if(it.at("datasetName").text().contains('/'), "cannot contain '/'");
}

fn iscsi<'a>(it: At<'a>, name: At<'a>) {
    it.requires("targetPortal").at("iqn").required().is(iscsi_name);
    it.at("lun").within(0, 255);
    it.at("secretRef").when(it.count_of("chapAuthDiscovery chapAuthSession") > 0).needed("is required for CHAP");
    it.at("initiatorName").named(it.at("initiatorname")).is(iscsi_name).with(|_| {
        let is_long = name.text().len() + it.at("targetPortal").text().len() > 63;
        name.invalid_if(is_long, "with `initiatorName`, this and `targetPortal` can have 63 characters together")
    });
}
