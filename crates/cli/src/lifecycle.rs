//! Warnings about API versions that are deprecated, removed or unknown.

use k8s_types::KindInfo;
use k8s_types::api::KUBERNETES_RELEASE;

pub fn warning(api_version: &str, kind: &str) -> Option<String> {
    let name = format!("{api_version} {kind}");
    let Some(info) = KindInfo::find(api_version, kind) else {
        let is_built_in_group = KindInfo::all().any(|info| group(info.api_version) == group(api_version));
        let problem = format!("{} is not a kind of Kubernetes {KUBERNETES_RELEASE}", name.escape_debug());
        return (is_built_in_group && !kind.is_empty() && !api_version.is_empty())
            .then(|| advise(problem, stable_twin(api_version, kind)));
    };
    let has_come = |release: &&str| minor(release) <= minor(KUBERNETES_RELEASE);
    let problem = match (info.deprecated_in.filter(has_come), info.removed_in) {
        (_, Some(removed)) if has_come(&removed) => format!("{name} was removed in Kubernetes {removed}"),
        (Some(since), Some(removed)) => format!("{name} is deprecated since Kubernetes {since}, and goes in {removed}"),
        (Some(since), None) => format!("{name} is deprecated since Kubernetes {since}"),
        (None, _) => return None,
    };
    Some(advise(problem, stable_twin(api_version, kind).or(info.replacement.map(Into::into))))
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

/// The newest stable version of a kind, in its own group if it has one there. Upstream's own advice often names a
/// version that has been removed too.
fn stable_twin(api_version: &str, kind: &str) -> Option<String> {
    let is_stable = |info: &&KindInfo| !info.api_version.contains("alpha") && !info.api_version.contains("beta");
    let twins = KindInfo::all().filter(|info| info.kind.eq_ignore_ascii_case(kind)).filter(is_stable);
    let twins = twins.filter(|info| (info.api_version, info.kind) != (api_version, kind));
    let twin = twins.max_by_key(|info| (group(info.api_version) == group(api_version), info.api_version))?;
    Some(format!("{} {}", twin.api_version, twin.kind))
}
