//! Documents that lie among manifests and are none.

use k8s_types::yaml::Document;

/// A kustomization, a kubeconfig, or a file that SOPS has encrypted.
pub fn is_another_tools(document: &Document) -> bool {
    let name = document.type_name();
    name.api_version().starts_with("kustomize.config.k8s.io/")
        || (name.api_version(), name.kind()) == ("v1", "Config")
        || document.field("sops").is_some_and(|sops| sops.field("mac").is_some())
}

/// Whether it is meant as a manifest, though it may have forgotten a field. A JSON patch or a tool's settings are not.
pub fn looks_like_manifest(document: &Document) -> bool {
    let is_named = || document.field("metadata").is_some_and(|metadata| metadata.field("name").is_some());
    document.field("kind").is_some() || document.field("apiVersion").is_some() || is_named()
}

/// Whether a finding's path leads through a directive of a strategic merge patch, such as `$patch`.
pub fn is_directive(path: &str) -> bool {
    let directives = ["$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"];
    path.split(['.', '"']).any(|step| directives.iter().any(|directive| step.starts_with(directive)))
}
