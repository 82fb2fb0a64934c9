//! Security contexts, host namespaces and operating systems.

use std::collections::HashSet;

use super::pods::all_containers;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const LINUX_ONLY: &str = "appArmorProfile seLinuxOptions seccompProfile fsGroup fsGroupChangePolicy sysctls runAsUser \
    runAsGroup supplementalGroups supplementalGroupsPolicy seLinuxChangePolicy capabilities readOnlyRootFilesystem \
    privileged allowPrivilegeEscalation procMount";
const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
const MAX_ID: i64 = i32::MAX as i64;

pub(super) fn pod(spec: At<'_>) {
    let it = spec.at("securityContext").with(|it| context(it, spec));
    it.at("fsGroup").within(0, MAX_ID);
    it.at("supplementalGroups").each(|group| group.within(0, MAX_ID));
    it.at("supplementalGroupsPolicy").known();
    it.at("fsGroupChangePolicy").known();
    it.at("seLinuxChangePolicy").one_of("Recursive MountOption");
    it.at("sysctls").distinct("name").each(|sysctl| {
        let name = sysctl.at("name").required().is(sysctl_name);
        let shared = namespace_of(name.text()).filter(|field| spec.at(field).is_true());
        name.invalid_if(shared.is_some(), format_args!("cannot be set with `{}`", shared.unwrap_or_default()));
    });
    let shares = spec.at("shareProcessNamespace");
    shares.invalid_if(shares.is_true() && spec.has("hostPID"), "cannot be true with `hostPID`");
    for (field, name) in [("hostNetwork", "hostNetwork"), ("hostPID", "HostPID"), ("hostIPC", "HostIPC")] {
        let has_own_users = *spec.at("hostUsers").value == false;
        spec.at(field).named(spec.at(name)).when(has_own_users).forbidden("cannot be set with `hostUsers: false`");
    }
    spec.at("os").with(|os| os.at("name").required().named(os).one_of("linux windows"));
    let is_windows = spec.at("os.name").text() == "windows";
    spec.each_of("hostUsers hostPID hostIPC shareProcessNamespace", |it| {
        it.when(is_windows).forbidden("is only for Linux")
    });
    host_processes(spec);
}

/// The field that shares a sysctl's namespace with the host.
fn namespace_of(name: &str) -> Option<&'static str> {
    if fits!(name, "^net[./]") {
        return Some("hostNetwork");
    }
    fits!(name, "^(fs[./]mqueue[./]|kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$)")
        .then_some("hostIPC")
}

fn host_processes(spec: At<'_>) {
    const FIELD: &str = "securityContext.windowsOptions.hostProcess";
    let (shared, own) = (spec.at(FIELD), all_containers(spec).map(|container| container.at(FIELD)));
    own.clone()
        .for_each(|own| _ = own.when(shared.exists() && own.value != shared.value).unwanted("differs from the Pod's"));
    let mut effective = own.map(|own| if own.exists() { own } else { shared });
    if let Some(first) = effective.clone().find(|it| it.is_true()) {
        first.named(spec).invalid_if(!effective.all(At::is_true), "every container must be a host process, or none");
        spec.at("hostNetwork").invalid_if(!spec.has("hostNetwork"), "must be true for a host process");
        first.depends_on_cluster("whether privileged containers are allowed");
    }
}

pub(super) fn container<'a>(it: At<'a>, spec: At<'a>) {
    context(it, spec);
    let is_privileged = it.at("privileged").is_true();
    it.at("privileged").when(is_privileged).depends_on_cluster("whether privileged containers are allowed");
    let is_unmasked = it.at("procMount").text() == "Unmasked" && *spec.at("hostUsers").value != false;
    it.at("procMount").known().invalid_if(is_unmasked, "`Unmasked` needs `hostUsers: false`");
    let escalation = it.at("allowPrivilegeEscalation").named(it);
    let has_it_anyway = is_privileged || it.at("capabilities.add").contains("CAP_SYS_ADMIN");
    escalation
        .invalid_if(*escalation.value == false && has_it_anyway, "cannot be false with `privileged` or CAP_SYS_ADMIN");
}

/// What the contexts of Pods and of containers share.
fn context<'a>(it: At<'a>, spec: At<'a>) {
    it.each_of("runAsUser runAsGroup", |id| id.within(0, MAX_ID));
    it.each_of("seccompProfile appArmorProfile", |profile| {
        profile.with(|profile| {
            let (is_local, path) =
                (profile.at("type").required().known().text() == "Localhost", profile.at("localhostProfile"));
            path.fails(is_local && !path.exists(), Reason::Required, "is required for the type `Localhost`");
            let is_other = matches!(profile.at("type").text(), "RuntimeDefault" | "Unconfined");
            path.invalid_if(is_other && path.exists(), "is only for the type `Localhost`");
        })
    });
    it.at("seccompProfile.localhostProfile").is(relative_path);
    it.at("appArmorProfile.localhostProfile").with(|path| path.required().is(trimmed).max_bytes(4095));
    it.at("windowsOptions").with(|it| {
        it.at("gmsaCredentialSpecName").is(subdomain);
        it.at("gmsaCredentialSpec")
            .is(|text| ensure((1..=64 << 10).contains(&text.len()), "must have 1 to 65,536 bytes"));
        it.at("runAsUserName").is(windows_user);
    });
    match spec.at("os.name").text() {
        "linux" => it.at("windowsOptions").forbidden("is only for Windows"),
        "windows" => it.each_of(LINUX_ONLY, |field| field.forbidden("is only for Linux")),
        _ => it,
    };
}

/// The annotations that came before the fields for profiles.
pub(super) fn annotations<'a>(it: At<'a>, spec: At<'a>) {
    let names: HashSet<&str> = all_containers(spec).map(|container| container.at("name").text()).collect();
    for (key, value) in it.entries() {
        let (path, is_standard) =
            (value.text().strip_prefix("localhost/"), matches!(value.text(), "runtime/default" | "unconfined"));
        let message = "must be `runtime/default`, `unconfined` or `localhost/PATH`";
        if let Some(name) = key.strip_prefix(APP_ARMOR) {
            let value = value.invalid_if(!names.contains(name), "the Pod has no container of this name");
            value.optional().invalid_if(!is_standard && path.is_none(), message);
        } else if key == POD_SECCOMP || key.starts_with(CONTAINER_SECCOMP) {
            let value = value.named(it.member(key)).spelt(path.unwrap_or_default(), relative_path);
            value.invalid_if(!is_standard && path.is_none() && value.text() != "docker/default", message);
        }
    }
    agrees(spec.at("securityContext.seccompProfile"), it.value[POD_SECCOMP].as_str());
    for container in all_containers(spec).filter(|_| it.exists()) {
        let annotation = |prefix: &str| it.value[[prefix, container.at("name").text()].concat()].as_str();
        agrees(container.at("securityContext.seccompProfile"), annotation(CONTAINER_SECCOMP));
        let own = container.at("securityContext.appArmorProfile");
        agrees(
            if own.exists() { own } else { spec.at("securityContext.appArmorProfile").named(own) },
            annotation(APP_ARMOR),
        );
    }
}

fn agrees(profile: At<'_>, annotation: Option<&str>) {
    let Some(annotation) = annotation.filter(|_| profile.exists()) else { return };
    let (field, is_same) = match (profile.at("type").text(), annotation.strip_prefix("localhost/")) {
        ("Localhost", Some(path)) => ("localhostProfile", path == profile.at("localhostProfile").text()),
        ("Unconfined", _) => ("type", annotation == "unconfined"),
        (other, _) => ("type", other == "RuntimeDefault" && matches!(annotation, "runtime/default" | "docker/default")),
    };
    profile.at(field).fails(!is_same, Reason::Forbidden, "differs from the Pod's annotation for this profile");
}
