//! Variables, and the fields that the downward API offers.

use super::containers::volume_name;
use super::pods::Pod;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const FOR_VARIABLES: &str = "metadata.name metadata.namespace metadata.uid spec.nodeName spec.serviceAccountName \
    status.hostIP status.hostIPs status.podIP status.podIPs";
pub(super) const FOR_FILES: &str = "metadata.name metadata.namespace metadata.uid metadata.labels metadata.annotations";
const NEVER_OFFERED: &str = "spec.restartPolicy spec.schedulerName status.phase";
const RESOURCES: &str = "limits.cpu limits.memory limits.ephemeral-storage requests.cpu requests.memory \
    requests.ephemeral-storage";

pub(super) fn environment<'a>(container: At<'a>, pod: &Pod<'a>) {
    container.at("env").each(|it| {
        it.at("name").required().is(variable_name);
        it.at("valueFrom").when(it.has("value")).unwanted("cannot be set with `value`").with(|it| source(it, pod));
    });
    let imports = container.at("envFrom");
    imports.each(|it| {
        it.named(imports).exactly_one("configMapRef secretRef");
        it.at("prefix").is(variable_name);
        it.each_of("configMapRef secretRef", |it| it.with(|it| it.at("name").required().is(subdomain_prefix)));
    });
}

fn source<'a>(it: At<'a>, pod: &Pod<'a>) {
    it.exactly_one("fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef");
    it.at("fieldRef").with(|it| field(it, FOR_VARIABLES));
    it.at("resourceFieldRef").with(resource);
    for it in it.all("configMapKeyRef secretKeyRef").filter(|it| it.exists()) {
        it.at("name").or_empty().is(subdomain);
        it.at("key").required().is(data_key);
    }
    it.at("fileKeyRef").with(|it| {
        it.at("key").required().is(variable_name);
        it.at("path").required().is(no_backsteps);
        let is_empty_dir = pod.volumes.get(it.at("volumeName").text()) == Some(&"emptyDir");
        volume_name(it.at("volumeName"), pod).invalid_if(!is_empty_dir, "must be an `emptyDir` volume");
    });
}

pub(super) fn field(it: At<'_>, offered: &str) {
    let path =
        it.at("fieldPath").required().invalid_if(it.at("apiVersion").text() != "v1", "`apiVersion` must be `v1`");
    let is_known =
        [FOR_VARIABLES, FOR_FILES, NEVER_OFFERED].iter().any(|all| all.split(' ').any(|it| it == path.text()));
    match path.text().strip_suffix("']").and_then(|rest| rest.split_once("['")) {
        Some(("metadata.labels", key)) => path.named(it).spelt(key, label_key),
        Some(("metadata.annotations", key)) => path.named(it).spelt(key, annotation_key),
        _ if path.text() == "spec.host" && offered == FOR_VARIABLES => path,
        _ => path.among(offered, if is_known { Reason::NotSupported } else { Reason::Invalid }),
    };
}

pub(super) fn resource(it: At<'_>) {
    let name = it.at("resource").required();
    let is_huge_pages = ["limits.hugepages-", "requests.hugepages-"].iter().any(|start| name.text().starts_with(start));
    name.when(!is_huge_pages).one_of(RESOURCES);
    let units = if name.text().ends_with(".cpu") { "1m 1" } else { "1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei" };
    it.at("divisor").when(it.at("divisor").quantity().is_some_and(|it| !it.is_zero())).among(units, Reason::Invalid);
}
