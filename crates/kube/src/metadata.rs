//! Our ObjectMeta as k8s-openapi's, and edits of that copy brought back.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1 as theirs;
use k8s_openapi::jiff::Timestamp;
use k8s_types::api::meta::v1::{FieldsV1, ManagedFieldsEntry, ObjectMeta, OwnerReference};
use k8s_types::{HasMetadata, LAST_APPLIED_ANNOTATION, Map, Str, Time};

/// How much of the metadata a copy has.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    managed_fields: bool,
    last_applied: bool,
}

impl Part {
    /// All of it, but for the copy of a Secret's data, which k8s-openapi's `Debug` would print.
    pub(crate) fn of(group: &str, kind: &str) -> Self {
        Self { managed_fields: true, last_applied: (group, kind) != ("", "Secret") }
    }

    pub(crate) fn without_managed_fields(self) -> Self {
        Self { managed_fields: false, ..self }
    }
}

pub(crate) fn copy(ours: &ObjectMeta, part: Part) -> theirs::ObjectMeta {
    let mut annotations = map(&ours.annotations);
    if let Some(annotations) = annotations.as_mut().filter(|_| !part.last_applied) {
        annotations.remove(LAST_APPLIED_ANNOTATION);
    }
    theirs::ObjectMeta {
        name: text(&ours.name),
        generate_name: text(&ours.generate_name),
        namespace: text(&ours.namespace),
        self_link: text(&ours.self_link),
        uid: text(&ours.uid),
        resource_version: text(&ours.resource_version),
        generation: Some(ours.generation).filter(|generation| *generation != 0),
        creation_timestamp: time(ours.creation_timestamp),
        deletion_timestamp: ours.deletion_timestamp.and_then(time),
        deletion_grace_period_seconds: ours.deletion_grace_period_seconds,
        labels: map(&ours.labels),
        annotations,
        owner_references: owners(ours),
        finalizers: list(&ours.finalizers, |finalizer| finalizer.into()),
        managed_fields: list(if part.managed_fields { &ours.managed_fields } else { &[] }, managed),
    }
}

/// Only what was edited is converted back, so what k8s-openapi cannot hold, such as unknown fields, stays.
pub(crate) fn merge_edits(ours: &mut ObjectMeta, edited: &theirs::ObjectMeta, part: Part) {
    let before = copy(ours, part.without_managed_fields());
    let hidden = ours.annotations.get(LAST_APPLIED_ANNOTATION).filter(|_| !part.last_applied).cloned();
    macro_rules! take_if_edited {
        ($($field:ident),* => $convert:expr) => {$(
            if before.$field != edited.$field {
                ours.$field = $convert(&edited.$field);
            }
        )*};
    }
    take_if_edited!(name, generate_name, namespace, self_link, uid, resource_version => our_text);
    take_if_edited!(labels, annotations => |map: &Option<BTreeMap<String, String>>| map.iter().flatten().collect());
    if let Some(text) = hidden {
        ours.annotations.entry(LAST_APPLIED_ANNOTATION).or_insert(text);
    }
    take_if_edited!(finalizers => |all: &Option<Vec<String>>| all.iter().flatten().map(Str::from).collect());
    take_if_edited!(generation => |generation: &Option<i64>| generation.unwrap_or(0));
    take_if_edited!(deletion_grace_period_seconds => Option::clone);
    take_if_edited!(creation_timestamp => |time| our_time(time).unwrap_or_default());
    take_if_edited!(deletion_timestamp => our_time);
    let owners = std::mem::take(&mut ours.owner_references);
    ours.owner_references = merge_items(owners, &edited.owner_references, |old, new| old.uid == new.uid, edit_owner);
    let is_same_entry = |old: &ManagedFieldsEntry, new: &theirs::ManagedFieldsEntry| {
        (text(&old.manager), text(&old.operation), text(&old.subresource))
            == (new.manager.clone(), new.operation.clone(), new.subresource.clone())
    };
    ours.managed_fields =
        merge_items(std::mem::take(&mut ours.managed_fields), &edited.managed_fields, is_same_entry, edit_managed);
}

/// Each edited item is written over the old one that it came from, if there is one.
fn merge_items<Ours: Default, Theirs>(
    mut old: Vec<Ours>,
    edited: &Option<Vec<Theirs>>,
    is_same: impl Fn(&Ours, &Theirs) -> bool,
    edit: impl Fn(&mut Ours, &Theirs),
) -> Vec<Ours> {
    let merge = |new: &Theirs| {
        let mut item = old.iter().position(|old| is_same(old, new)).map(|at| old.remove(at)).unwrap_or_default();
        edit(&mut item, new);
        item
    };
    edited.iter().flatten().map(merge).collect()
}

fn text(text: &Str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

fn our_text(text: &Option<String>) -> Str {
    text.as_deref().unwrap_or_default().into()
}

fn time(time: Time) -> Option<theirs::Time> {
    Timestamp::from_second(time.unix_seconds()).ok().filter(|_| !time.is_zero()).map(theirs::Time)
}

fn our_time(time: &Option<theirs::Time>) -> Option<Time> {
    time.as_ref().map(|time| Time::from_unix_seconds(time.0.as_second() - i64::from(time.0.subsec_nanosecond() < 0)))
}

fn map(map: &Map<Str>) -> Option<BTreeMap<String, String>> {
    (!map.is_empty()).then(|| map.iter().map(|(key, value)| (key.into(), value.into())).collect())
}

fn list<Ours, Theirs>(items: &[Ours], convert: impl Fn(&Ours) -> Theirs) -> Option<Vec<Theirs>> {
    (!items.is_empty()).then(|| items.iter().map(convert).collect())
}

fn owner(ours: &OwnerReference) -> theirs::OwnerReference {
    theirs::OwnerReference {
        api_version: ours.api_version.to_string(),
        kind: ours.kind.to_string(),
        name: ours.name.to_string(),
        uid: ours.uid.to_string(),
        controller: ours.controller,
        block_owner_deletion: ours.block_owner_deletion,
    }
}

fn edit_owner(ours: &mut OwnerReference, edited: &theirs::OwnerReference) {
    [ours.api_version, ours.kind, ours.name, ours.uid] =
        [&edited.api_version, &edited.kind, &edited.name, &edited.uid].map(Str::from);
    (ours.controller, ours.block_owner_deletion) = (edited.controller, edited.block_owner_deletion);
}

fn managed(ours: &ManagedFieldsEntry) -> theirs::ManagedFieldsEntry {
    theirs::ManagedFieldsEntry {
        manager: text(&ours.manager),
        operation: text(&ours.operation),
        api_version: text(&ours.api_version),
        time: ours.time.and_then(time),
        fields_type: text(&ours.fields_type),
        fields_v1: ours.fields_v1.as_ref().and_then(|fields| fields.decode().ok()).map(theirs::FieldsV1),
        subresource: text(&ours.subresource),
    }
}

fn edit_managed(ours: &mut ManagedFieldsEntry, edited: &theirs::ManagedFieldsEntry) {
    let before = managed(ours);
    [ours.manager, ours.operation, ours.api_version, ours.fields_type, ours.subresource] =
        [&edited.manager, &edited.operation, &edited.api_version, &edited.fields_type, &edited.subresource]
            .map(our_text);
    if before.time != edited.time {
        ours.time = our_time(&edited.time);
    }
    if before.fields_v1 != edited.fields_v1 {
        ours.fields_v1 = edited.fields_v1.as_ref().map(|fields| FieldsV1::from_bytes(fields.0.to_string()));
    }
}

/// What our helpers and the controller look at: neither the annotations nor the managedFields.
pub(crate) fn outline(theirs: &theirs::ObjectMeta) -> ObjectMeta {
    ObjectMeta {
        name: our_text(&theirs.name),
        namespace: our_text(&theirs.namespace),
        uid: our_text(&theirs.uid),
        resource_version: our_text(&theirs.resource_version),
        deletion_timestamp: our_time(&theirs.deletion_timestamp),
        deletion_grace_period_seconds: theirs.deletion_grace_period_seconds,
        labels: theirs.labels.iter().flatten().collect(),
        finalizers: theirs.finalizers.iter().flatten().map(Str::from).collect(),
        owner_references: merge_items(Vec::new(), &theirs.owner_references, |_, _| false, edit_owner),
        ..Default::default()
    }
}

/// An [`outline`] that stands for its object.
pub(crate) struct Outline {
    metadata: ObjectMeta,
    is_namespaced: bool,
}

impl HasMetadata for Outline {
    fn metadata(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn metadata_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }

    fn is_known_to_be_namespaced(&self) -> bool {
        self.is_namespaced
    }
}

/// It brings back an edit of the namespace, the finalizers or the owners.
pub(crate) fn edit_outline<K: kube::Resource, R>(object: &mut K, edit: impl FnOnce(&mut Outline) -> R) -> R {
    let is_namespaced = typeid::of::<K::Scope>() == typeid::of::<kube::core::NamespaceResourceScope>();
    let before = outline(object.meta());
    let mut edited = Outline { metadata: before.clone(), is_namespaced };
    let outcome = edit(&mut edited);
    if edited.metadata != before {
        let (ours, theirs) = (edited.metadata, object.meta_mut());
        (theirs.namespace, theirs.owner_references) = (text(&ours.namespace), owners(&ours));
        theirs.finalizers = list(&ours.finalizers, |finalizer| finalizer.into());
    }
    outcome
}

fn owners(ours: &ObjectMeta) -> Option<Vec<theirs::OwnerReference>> {
    list(&ours.owner_references, owner)
}
