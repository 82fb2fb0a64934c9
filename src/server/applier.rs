//! Who applied an object, and what the tools that apply add for themselves.

use serde_json::Value;

use super::kind::KindSchema;
use super::kubectl;
use super::owners::ownable;
use super::prepare::TEMPLATE_GENERATION;
use super::request::Write;
use super::stored::{Owner, Stored};
use crate::patch::structured::FieldSet;
use crate::values::last_applied::LAST_APPLIED_ANNOTATION;

pub(super) const CLIENT_SIDE: &str = "kubectl-client-side-apply";

/// Makes a write that of a nameless applier, which owns what the last apply sent, client-side or server-side.
pub(super) fn stand_in(kind: &KindSchema<'_>, live: &mut Stored, wanted: &Value, write: Write) -> Write {
    let is_main = write.subresource.is_empty();
    let found = find(&live.owners, &ownable(FieldSet::of(wanted, kind.schema)));
    let found = found.filter(|_| is_main && write.manager != CLIENT_SIDE).cloned();
    let is_server_side = found.as_ref().is_some_and(|owner| owner.manager.operation == "Apply");
    let last = match &found {
        Some(owner) if is_server_side || owner.manager.name == "helm" => Some(owner.fields.clone()),
        _ => kubectl::last_applied(&live.value).filter(|_| is_main).map(|sent| FieldSet::of(&sent, kind.schema)),
    };
    // A client-side apply removes what it sent before, whoever else has it.
    live.owners.retain(|owner| is_server_side && found.as_ref() != Some(owner));
    let write = Write { manager: Default::default(), ..write };
    let manager = write.entry("Apply", kind.api_version);
    live.owners.push(Owner { manager, fields: ownable(last.unwrap_or_default()) });
    write
}

/// The entry that has the most of what is sent, among those of the ways to apply.
fn find<'a>(owners: &'a [Owner], sent: &FieldSet) -> Option<&'a Owner> {
    let annotation = kubectl::annotation_place();
    let applies = |owner: &&Owner| match &*owner.manager.operation {
        "Apply" => owner.fields != annotation,
        // Helm 3 updates, and keeps what it sent elsewhere.
        _ => owner.manager.name == "helm" || !owner.fields.intersection(&annotation).is_empty(),
    };
    let share = |owner: &Owner| (owner.fields.intersection(sent).len(), owner.manager.operation == "Apply");
    let main = || owners.iter().filter(|owner| owner.manager.subresource.is_empty());
    // One that has none of it is someone else, unless nobody has any.
    main()
        .filter(applies)
        .max_by_key(|owner| share(owner))
        .filter(|best| share(best).0 > 0 || main().all(|owner| share(owner).0 == 0))
}

/// The labels and annotations of the live object that a tool keeps up by itself, less those that are wanted.
pub(super) fn marks(live: &Stored, wanted: &Value) -> FieldSet {
    let metadata = &live.value["metadata"];
    let has_argo = || {
        live.owners.iter().any(|owner| owner.manager.name.starts_with("argocd"))
            || !metadata["annotations"]["argocd.argoproj.io/tracking-id"].is_null()
    };
    let is_mark = |key: &str, value: &Value| match key.split_once('/') {
        Some(("app.kubernetes.io", "managed-by")) => *value == "Helm",
        Some(("app.kubernetes.io", "instance")) => has_argo(),
        Some(("meta.helm.sh", "release-name" | "release-namespace")) => true,
        Some(("helm.toolkit.fluxcd.io" | "kustomize.toolkit.fluxcd.io", "name" | "namespace")) => true,
        Some(("argocd.argoproj.io", "tracking-id" | "instance" | "installation-id")) => true,
        _ => key == LAST_APPLIED_ANNOTATION || key == TEMPLATE_GENERATION,
    };
    let mut places = Vec::new();
    for map in ["labels", "annotations"] {
        for (key, value) in metadata[map].as_object().into_iter().flatten() {
            if is_mark(key, value) && wanted["metadata"][map][key].is_null() {
                places.push(FieldSet::of_path(["metadata", map, key].into_iter()));
            }
        }
    }
    FieldSet::union(&places)
}
