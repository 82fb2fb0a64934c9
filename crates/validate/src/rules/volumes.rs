//! A Pod's volumes.

use std::collections::{HashMap, HashSet};

use super::selectors::label_selector;
use super::{claims, drivers, environment, metadata};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

/// In the order in which a server takes the first and refuses the others.
const SOURCES: &str = "emptyDir hostPath gitRepo gcePersistentDisk awsElasticBlockStore secret nfs iscsi glusterfs \
    flocker persistentVolumeClaim rbd cinder cephfs quobyte downwardAPI fc flexVolume configMap azureFile vsphereVolume \
    photonPersistentDisk portworxVolume azureDisk storageos projected scaleIO csi ephemeral image";

/// Returns each volume's source. Those of `claimed` replace the ones of the same name, which are not checked.
pub(super) fn volumes<'a>(list: At<'a>, claimed: HashSet<&'a str>) -> HashMap<&'a str, &'a str> {
    let mut sources: HashMap<&str, &str> = claimed.iter().map(|name| (*name, "persistentVolumeClaim")).collect();
    // A server counts a StatefulSet's claims first.
    for (index, it) in list.items().filter(|it| !claimed.contains(it.at("name").text())).enumerate() {
        let it = it.named(list.item(claimed.len() + index));
        let (source, name) = (it.choice(SOURCES, "source"), it.at("name"));
        let is_repeated = sources.insert(name.text(), source.map_or("", |(source, _)| source)).is_some();
        name.required().is(dns_label).fails(is_repeated, Reason::Duplicate, "an earlier volume has this name");
        source.into_iter().for_each(|(source, fields)| self::source(source, fields, it));
    }
    sources
}

/// An ephemeral volume gets a claim that is named after it and the Pod.
pub(super) fn claim_names(list: At<'_>, pod: &str) {
    let mut made = HashSet::new();
    for name in list.items().filter(|it| it.has("ephemeral")).map(|it| it.at("name")) {
        let claim = format!("{pod}-{}", name.text());
        name.invalid_if(subdomain(&claim).is_err(), "with the Pod's name, this makes no valid name for a claim");
        made.insert(claim);
    }
    let names = list.items().map(|it| it.at("persistentVolumeClaim.claimName"));
    names.for_each(|name| _ = name.invalid_if(made.contains(name.text()), "an ephemeral volume has this claim"));
}

fn source<'a>(source: &str, it: At<'a>, volume: At<'a>) {
    it.at("defaultMode").within(0, 0o777);
    match source {
        "emptyDir" => {
            let is_negative = it.at("sizeLimit").quantity().is_some_and(|size| size.is_negative());
            it.at("sizeLimit").when(is_negative).forbidden("cannot be negative")
        }
        "secret" => it.requires("secretName").at("items").each(key_file),
        "configMap" => it.requires("name").at("items").each(key_file),
        "downwardAPI" => it.at("items").each(|file| field_file(file.named(it))),
        "projected" => it.with(projected),
        "persistentVolumeClaim" => it.requires("claimName"),
        "ephemeral" => it.at("volumeClaimTemplate").required().with(claim_template),
        "image" => it.requires("reference").at("pullPolicy").known(),
        "gitRepo" => it.requires("repository").at("directory").is(relative_path),
        "csi" => {
            it.at("nodePublishSecretRef").with(|secret| secret.at("name").required().named(it.at("name")).is(subdomain))
        }
        _ => it,
    };
    drivers::source(source, it, volume, volume.at("name"));
}

fn file(it: At<'_>) {
    it.at("path").required().is(file_path);
    it.at("mode").within(0, 0o777);
}

fn key_file(it: At<'_>) {
    file(it.requires("key"));
}

fn field_file(it: At<'_>) {
    file(it);
    it.fails(it.count_of("fieldRef resourceFieldRef") == 0, Reason::Required, "needs `fieldRef` or `resourceFieldRef`");
    it.invalid_if(it.count_of("fieldRef resourceFieldRef") == 2, "cannot have both `fieldRef` and `resourceFieldRef`");
    it.at("fieldRef").with(|it| environment::field(it, environment::FOR_FILES));
    it.at("resourceFieldRef").with(|it| environment::resource(it.requires("containerName")));
}

fn projected(it: At<'_>) {
    let mut paths = HashSet::new();
    for source in it.at("sources").items() {
        source.fails(source.count() > 1, Reason::Forbidden, "can have only one source");
        source.each_of("secret configMap", |it| it.with(|it| it.requires("name").at("items").each(key_file)));
        source.at("downwardAPI").with(|it| it.at("items").each(|file| field_file(file.named(it))));
        source
            .at("serviceAccountToken")
            .with(|token| file(token.named(it)))
            .at("expirationSeconds")
            .within(600, 1 << 32);
        source.at("clusterTrustBundle").with(trust_bundle);
        source.at("podCertificate").with(certificate);
        let files =
            source.all("secret.items configMap.items downwardAPI.items").flat_map(At::items).map(|it| it.at("path"));
        let others = source.all("clusterTrustBundle.path").chain(source.at("podCertificate").all(CERTIFICATE_FILES));
        for path in files.chain(others).filter(|path| path.is_set()) {
            path.named(it).unique_by(path.text(), &mut paths, Reason::Invalid);
        }
    }
}

fn trust_bundle(it: At<'_>) {
    let (name, signer) = (it.at("name"), it.at("signerName"));
    it.fails(!name.exists() && !signer.exists(), Reason::Required, "needs `name` or `signerName`");
    it.invalid_if(name.exists() && signer.exists(), "cannot have both `name` and `signerName`");
    name.with(|name| name.required().spelt(name.text().rsplit(':').next().unwrap_or_default(), subdomain));
    signer.with(|signer| signer.required().is(signer_name));
    it.at("labelSelector").when(name.exists()).unwanted("is only for `signerName`").with(label_selector);
    file(it);
}

const CERTIFICATE_FILES: &str = "credentialBundlePath keyPath certificateChainPath";

fn certificate(it: At<'_>) {
    const DAY: i64 = 86_400;
    let domain = it.at("signerName").required().is(signer_name).text().split('/').next().unwrap_or_default();
    let is_kubernetes = domain == "kubernetes.io" || domain.ends_with(".kubernetes.io");
    it.at("maxExpirationSeconds").within(3600, if is_kubernetes { DAY } else { 91 * DAY });
    it.at("keyType").or_empty().one_of("RSA3072 RSA4096 ECDSAP256 ECDSAP384 ECDSAP521 ED25519");
    let annotations = it.at("userAnnotations");
    for (key, value) in annotations.entries() {
        value.named(annotations).spelt(key, annotation_key).invalid_if(!key.contains('/'), "the key needs a prefix");
    }
    it.each_of(CERTIFICATE_FILES, |path| path.is(file_path));
    it.fails(it.count_of(CERTIFICATE_FILES) == 0, Reason::Required, "needs the path of at least one file");
}

fn claim_template(it: At<'_>) {
    let own = it.at("metadata");
    metadata::labels(own.at("labels"));
    metadata::annotations(own.at("annotations"));
    for (name, _) in own.entries().filter(|(name, _)| !matches!(*name, "labels" | "annotations")) {
        own.member(name).forbidden("a claim template can have only labels and annotations");
    }
    claims::claim(it.at("spec"));
}
