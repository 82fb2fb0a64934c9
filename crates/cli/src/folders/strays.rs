//! Documents that lie among manifests and are none.

use k8s_types::yaml::Document;

/// Their kinds are the settings of a program, and no server has them.
const SETTINGS_GROUPS: [&str; 5] = ["audit.k8s.io", "builtin", "kind.x-k8s.io", "kubeadm.k8s.io", "skaffold"];

/// A kustomization, a kubeconfig, a component's settings, Helm's index, or a file that SOPS has encrypted.
pub fn is_another_tools(document: &Document) -> bool {
    let name = document.type_name();
    let group = name.api_version().split('/').next().unwrap_or_default();
    group.ends_with(".config.k8s.io")
        || SETTINGS_GROUPS.contains(&group)
        || (name.api_version(), name.kind()) == ("v1", "Config")
        || (name.kind().is_empty() && document.field("entries").is_some())
        || is_encrypted(document)
}

pub fn is_encrypted(document: &Document) -> bool {
    document.field("sops").is_some_and(|sops| sops.field("mac").is_some())
}

/// Whether it is meant as a manifest, though it may have forgotten a field. A JSON patch or a tool's settings are not.
pub fn looks_like_manifest(document: &Document) -> bool {
    let is_named = || document.field("metadata").is_some_and(|metadata| metadata.field("name").is_some());
    document.field("kind").is_some() || !document.type_name().api_version().is_empty() || is_named()
}

/// Whether a finding's path leads through a directive of a strategic merge patch, such as `$patch`.
pub fn is_directive(path: &str) -> bool {
    let directives = ["$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"];
    path.split(['.', '"']).any(|step| directives.iter().any(|directive| step.starts_with(directive)))
}
