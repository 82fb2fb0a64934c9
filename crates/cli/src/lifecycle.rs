//! Reports of API versions that are deprecated, removed or unknown.

use k8s_types::api::KUBERNETES_RELEASE;
use k8s_types::yaml::Document;
use k8s_types::{KindInfo, Location};

use crate::report::Report;

/// Groups that Kubernetes has dropped whole.
const DELETED_GROUPS: [&str; 2] = ["auditregistration.k8s.io", "settings.k8s.io"];

pub fn warn_if_outdated(api_version: &str, kind: &str, file: &str, location: Option<&Location>, report: &mut Report) {
    if let Some(info) = KindInfo::find(api_version, kind)
        && let Some(problem) = outdated(info)
    {
        report.warning(file, location, advise(problem, replacement(info)));
    }
}

/// Reports a kind that is not built in and cannot be a custom resource, such as `v1 Deployment`.
pub fn check_kind(document: &Document, strict: bool, file: &str, report: &mut Report) {
    let name = document.type_name();
    let (api_version, kind) = (name.api_version(), name.kind());
    if kind.is_empty() || api_version.is_empty() || KindInfo::find(api_version, kind).is_some() {
        return;
    }
    // The group of a custom resource always has a dot.
    let is_reserved = DELETED_GROUPS.contains(&group(api_version))
        || KindInfo::all().any(|info| group(info.api_version) == group(api_version));
    if group(api_version).contains('.') && !is_reserved {
        return;
    }
    let problem = format!("{name} is not a kind of Kubernetes {KUBERNETES_RELEASE}");
    let message = advise(problem, stable_twin(api_version, kind).map(full_name));
    let location = document.location_of("kind");
    // An older cluster may serve a prerelease version that has left no trace in the schema.
    if strict && is_stable(api_version) {
        report.error(file, location.as_ref(), message);
    } else {
        report.warning(file, location.as_ref(), message);
    }
}

fn outdated(info: &KindInfo) -> Option<String> {
    let name = full_name(info);
    let has_come = |release: &&str| minor(release) <= minor(KUBERNETES_RELEASE);
    Some(match (info.deprecated_in.filter(has_come), info.removed_in) {
        (_, Some(removed)) if has_come(&removed) => format!("{name} was removed in Kubernetes {removed}"),
        (Some(since), Some(removed)) => format!("{name} is deprecated since Kubernetes {since}, and goes in {removed}"),
        (Some(since), None) => format!("{name} is deprecated since Kubernetes {since}"),
        // The oldest prerelease versions have no dates in the schema.
        (None, None) if !is_stable(info.api_version) && stable_twin(info.api_version, info.kind).is_some() => {
            format!("{name} is a prerelease version that has been superseded")
        }
        (None, _) => return None,
    })
}

/// Upstream's own advice often names a version that has been removed too, so a stable version comes first.
fn replacement(info: &KindInfo) -> Option<String> {
    stable_twin(info.api_version, info.kind)
        .map(full_name)
        .or(info.replacement.map(|(api_version, kind)| format!("{api_version} {kind}")))
}

fn full_name(info: &KindInfo) -> String {
    format!("{} {}", info.api_version, info.kind)
}

fn is_stable(api_version: &str) -> bool {
    !api_version.contains("alpha") && !api_version.contains("beta")
}

fn advise(problem: String, replacement: Option<String>) -> String {
    replacement.map_or_else(|| problem.clone(), |replacement| format!("{problem}; use {replacement}"))
}

fn minor(release: &str) -> Option<u32> {
    release.split_once('.')?.1.parse().ok()
}

fn group(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// The newest stable version of a kind, in its own group if it has one there.
fn stable_twin(api_version: &str, kind: &str) -> Option<&'static KindInfo> {
    let twins = KindInfo::all().filter(|info| info.kind.eq_ignore_ascii_case(kind) && is_stable(info.api_version));
    let twins = twins.filter(|info| (info.api_version, info.kind) != (api_version, kind));
    twins.max_by_key(|info| (group(info.api_version) == group(api_version), info.api_version))
}
