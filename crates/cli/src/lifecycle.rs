//! Reports of API versions that are deprecated, removed or unknown.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use k8s_types::api::KUBERNETES_RELEASE;
use k8s_types::yaml::Document;
use k8s_types::{KindInfo, Location};

use crate::report::{Reason, Report};

/// Groups that Kubernetes has dropped whole.
const DELETED_GROUPS: [&str; 2] = ["auditregistration.k8s.io", "settings.k8s.io"];
/// Prerelease kinds that went before this library's schema begins: the apiVersion, and the release without them.
const LONG_GONE: [(&str, u32); 9] = [
    ("extensions/v1beta1", 16),
    ("auditregistration.k8s.io/v1alpha1", 19),
    ("settings.k8s.io/v1alpha1", 20),
    ("batch/v2alpha1", 21),
    ("discovery.k8s.io/v1alpha1", 21),
    ("flowcontrol.apiserver.k8s.io/v1alpha1", 21),
    ("resource.k8s.io/v1alpha1", 27),
    ("resource.k8s.io/v1alpha2", 31),
    ("networking.k8s.io/v1alpha1", 34),
];
/// The schema has every kind of this release and the later ones.
const FIRST_WHOLE_RELEASE: u32 = 37;
/// Since this release, a new beta version is off by default.
const FIRST_WITHOUT_BETAS: u32 = 24;
/// A server still sends every version of these to a webhook that asks for it, whatever dates the schema has.
const SENT_TO_WEBHOOKS: [&str; 2] = ["AdmissionReview", "ConversionReview"];

/// A release of Kubernetes 1, by its minor number.
#[derive(Clone, Copy)]
pub struct Release(u32);

impl std::str::FromStr for Release {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        minor(text.strip_prefix('v').unwrap_or(text)).map(Self).ok_or("expected a release such as 1.34")
    }
}

/// Warns of an outdated version. One that the `target` release does not serve is an error.
pub fn check_version(
    (api_version, kind): (&str, &str),
    target: Option<Release>,
    file: &str,
    locate: impl FnOnce() -> Option<Location>,
    report: &mut Report,
) {
    let Some(info) = KindInfo::find(api_version, kind) else { return };
    let release = target.map(|it| it.0).or(minor(KUBERNETES_RELEASE));
    let has_come = |event: &str| minor(event) <= release;
    if let Some(introduced) = info.introduced_in.filter(|it| target.is_some() && !has_come(it)) {
        let message = format!("{} is not served before Kubernetes {introduced}", full_name(info));
        return report.refuse(Reason::UNSERVED_VERSION, file, locate().as_ref(), message);
    }
    let is_off = target.is_some() && is_off_by_default(info);
    let off = || is_off.then(|| format!("{} is not served unless it is turned on", full_name(info)));
    let Some(problem) = outdated(info, &has_come).or_else(off) else { return };
    let is_served = successor(info).and_then(|it| it.introduced_in).is_none_or(has_come);
    // The oldest alpha versions have no dates. No release serves one by default beside its stable successor.
    let is_old_alpha = info.api_version.contains("alpha") && successor(info).is_some() && is_served;
    let is_gone = removal(info).map_or(is_old_alpha && !SENT_TO_WEBHOOKS.contains(&info.kind), has_come);
    let (location, message) = (locate(), advise(problem, replacement(info).filter(|_| is_served)));
    match (is_gone, target) {
        (true, Some(_)) => report.refuse(Reason::UNSERVED_VERSION, file, location.as_ref(), message),
        (true, None) => report.warn(Reason::UNSERVED_VERSION, file, location.as_ref(), message),
        _ if is_off => report.warn(Reason::DISABLED_VERSION, file, location.as_ref(), message),
        _ => report.warn(Reason::DEPRECATED_VERSION, file, location.as_ref(), message),
    }
}

fn is_off_by_default(info: &KindInfo) -> bool {
    // Flow control's last beta took over from one that was on.
    let is_late =
        info.introduced_in.and_then(minor) >= Some(FIRST_WITHOUT_BETAS) && !info.api_version.starts_with("flow");
    info.plural.is_some() && (info.api_version.contains("alpha") || (info.api_version.contains("beta") && is_late))
}

/// Whether the release is known not to serve a prerelease kind that the schema lacks.
fn lacks(Release(release): Release, api_version: &str) -> bool {
    let unknown_before = if api_version.contains("alpha") { FIRST_WHOLE_RELEASE } else { 0 };
    let since = LONG_GONE.iter().find(|row| row.0 == api_version).map(|row| row.1);
    release >= since.unwrap_or(unknown_before) && (since.is_some() || Some(release) <= minor(KUBERNETES_RELEASE))
}

/// The built-in group that another one was probably meant to be.
pub fn misspelt_group(name: &str, kind: &str) -> Option<&'static str> {
    static GROUPS: LazyLock<BTreeSet<&str>> =
        LazyLock::new(|| KindInfo::all().map(|it| group(it.api_version)).collect());
    // Kubernetes' own extensions live beside its groups, as in `networking.x-k8s.io`.
    if name.ends_with(".x-k8s.io") || GROUPS.contains(name) {
        return None;
    }
    let first_label = |group: &'_ str| group.split('.').next().map(str::to_owned);
    GROUPS.iter().copied().filter(|built_in| !built_in.is_empty()).find(|built_in| {
        let has_kind = named(kind).any(|info| group(info.api_version) == *built_in);
        let ending = built_in.strip_suffix("io").and_then(|start| name.strip_prefix(start));
        let is_cut_or_padded = first_label(name) == first_label(built_in) && name.ends_with(".k8s.io");
        matches!(ending, Some("com" | "org" | "net"))
            || strsim::osa_distance(name, built_in) <= 1 + usize::from(has_kind)
            || (has_kind && (ending.is_some() || is_cut_or_padded))
    })
}

/// Reports a kind that is not built in and cannot be a custom resource, such as `v1 Deployment`.
pub fn check_kind(document: &Document, strict: bool, target: Option<Release>, file: &str, report: &mut Report) {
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
    let message = advise(problem, likely_kind(api_version, kind).map(full_name));
    let location = document.location_of("kind");
    // An older cluster may serve a prerelease version that has left no trace in the schema.
    if strict && is_stable(api_version) {
        report.refuse(Reason::UNKNOWN_KIND, file, location.as_ref(), message);
    } else if target.is_some_and(|release| lacks(release, api_version)) {
        report.refuse(Reason::UNSERVED_VERSION, file, location.as_ref(), message);
    } else {
        report.warn(Reason::UNKNOWN_KIND, file, location.as_ref(), message);
    }
}

fn removal(info: &KindInfo) -> Option<&'static str> {
    info.removed_in.filter(|_| !SENT_TO_WEBHOOKS.contains(&info.kind))
}

fn outdated(info: &KindInfo, has_come: &dyn Fn(&str) -> bool) -> Option<String> {
    let name = full_name(info);
    Some(match (info.deprecated_in.filter(|release| has_come(release)), removal(info)) {
        (_, Some(removed)) if has_come(removed) => format!("{name} was removed in Kubernetes {removed}"),
        (Some(since), Some(removed)) => format!("{name} is deprecated since Kubernetes {since}, and goes in {removed}"),
        (Some(since), None) => format!("{name} is deprecated since Kubernetes {since}"),
        // The oldest prerelease versions have no dates in the schema.
        (None, None) if !is_stable(info.api_version) && successor(info).is_some() => {
            format!("{name} is a prerelease version that has been superseded")
        }
        (None, _) => return None,
    })
}

/// Upstream's own advice often names a version that has been removed too, so a stable version comes first.
fn replacement(info: &KindInfo) -> Option<String> {
    successor(info).map(full_name).or(info.replacement.map(|(api_version, kind)| format!("{api_version} {kind}")))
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
    release.strip_prefix("1.")?.split('.').next()?.parse().ok()
}

pub fn group(api_version: &str) -> &str {
    k8s_types::ApiVersion::new(api_version).group
}

fn named(kind: &str) -> impl Iterator<Item = &'static KindInfo> {
    KindInfo::all().filter(move |info| info.kind.eq_ignore_ascii_case(kind))
}

fn newest_stable(in_group: Option<&str>, kind: &str) -> Option<&'static KindInfo> {
    let is_wanted = |info: &&KindInfo| in_group.is_none_or(|wanted| group(info.api_version) == wanted);
    named(kind).filter(|info| is_stable(info.api_version)).filter(is_wanted).max_by_key(|info| info.api_version)
}

/// The stable version of the same resource. A kind of the same name in an unrelated group is another thing.
fn successor(info: &KindInfo) -> Option<&'static KindInfo> {
    let moved = || info.replacement.and_then(|(api_version, kind)| newest_stable(Some(group(api_version)), kind));
    newest_stable(Some(group(info.api_version)), info.kind).or_else(moved).filter(|successor| *successor != info)
}

/// What a name that is no kind may mean. Other groups count only if its own has no such kind.
fn likely_kind(api_version: &str, kind: &str) -> Option<&'static KindInfo> {
    match named(kind).filter(|info| group(info.api_version) == group(api_version)).max_by_key(|info| info.api_version) {
        Some(own) => successor(own).or(Some(own)),
        None => newest_stable(None, kind),
    }
}
