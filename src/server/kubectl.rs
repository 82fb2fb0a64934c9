//! The move from kubectl's client-side apply, which keeps what it sent in an annotation, to server-side apply.

use serde_json::Value;

use super::owners::is_same_entry;
use super::stored::{Owner, member, text};
use crate::objects::{Error, json};
use crate::patch::managed_fields::Manager;
use crate::patch::structured::{Comparison, FieldSet, Schema};
use crate::values::last_applied::LAST_APPLIED_ANNOTATION;

fn annotation(object: &Value) -> &str {
    text(&object["metadata"]["annotations"][LAST_APPLIED_ANNOTATION])
}

pub(super) fn annotation_place() -> FieldSet {
    FieldSet::of_path(["metadata", "annotations", LAST_APPLIED_ANNOTATION].into_iter())
}

/// What the last client-side apply sent, if that was in the object's version.
pub(super) fn last_applied(live: &Value) -> Option<Value> {
    json::from_str::<Value>(annotation(live)).ok().filter(|sent| sent["apiVersion"] == live["apiVersion"])
}

/// A server lets the manager `kubectl` take the fields that are still as the last client-side apply left them.
pub(super) fn forgive(conflicts: &mut Vec<Owner>, live: &Value, schema: Schema<'_>) {
    let Some(sent) = Some(live).filter(|_| !conflicts.is_empty()).and_then(last_applied) else { return };
    let Comparison { written, removed } = Comparison::new(Some(&sent), Some(live), schema);
    let untouched = FieldSet::of(&sent, schema).difference(&written).difference(&removed);
    conflicts.iter_mut().for_each(|owner| owner.fields.subtract(&untouched));
    conflicts.retain(|owner| !owner.fields.is_empty());
}

/// It also keeps the annotation current, where there is one. `merged` is `None` if it is the live value.
pub(super) fn renew_annotation(
    merged: Option<Value>,
    live: Option<&Value>,
    wanted: &Value,
) -> Result<Option<Value>, Error> {
    let Some(current) = merged.as_ref().or(live).filter(|it| !annotation(it).is_empty()) else { return Ok(merged) };
    let (mut renewed, mut sent) = (current.clone(), wanted.clone());
    if let Some(annotations) = sent.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut) {
        annotations.remove(LAST_APPLIED_ANNOTATION);
    }
    sent.sort_all_objects();
    *member(&mut renewed["metadata"]["annotations"], LAST_APPLIED_ANNOTATION) = (json::to_string(&sent)? + "\n").into();
    Ok(Some(renewed))
}

/// The owners after kubectl has given the applier all that the client-side ones had; `None` if there are none.
pub(super) fn take_over(owners: &[Owner], applier: &Manager) -> Option<Vec<Owner>> {
    let place = annotation_place();
    let has_annotation = |owner: &&Owner| !place.intersection(&owner.fields).is_empty();
    let is_update = |owner: &Owner| owner.manager.operation == "Update" && owner.manager.subresource.is_empty();
    let writer = &owners.iter().filter(|owner| is_update(owner)).find(has_annotation)?.manager;
    let (taken, mut rest): (Vec<Owner>, Vec<Owner>) = owners.iter().cloned().partition(|owner| {
        (is_update(owner) && owner.manager.name == writer.name) || is_same_entry(&owner.manager, applier)
    });
    if applier.name == "kubectl" && !owners.iter().filter(has_annotation).any(|it| it.manager.operation == "Apply") {
        let manager = Manager { name: "kubectl-last-applied".into(), time: None, ..applier.clone() };
        rest.push(Owner { manager, fields: place });
    }
    rest.push(Owner { manager: applier.clone(), fields: FieldSet::union(taken.iter().map(|owner| &owner.fields)) });
    Some(rest)
}
