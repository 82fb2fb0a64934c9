//! The metadata of every kind.

use k8s_types::ApiVersion;

use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const MAX_ANNOTATION_BYTES: usize = 256 << 10;

pub(crate) fn metadata(it: At<'_>, name: Syntax) {
    it.at("name").on_create().needed("`name` or `generateName` is required").is(name);
    metadata_but_name(it, name);
}

pub(crate) fn metadata_but_name(it: At<'_>, name: Syntax) {
    it.at("generateName").with(|prefix| prefix.on_create().optional().spelt(&as_prefix(prefix.text()), name));
    it.at("namespace").optional().is(dns_label);
    labels(it.at("labels"));
    annotations(it.at("annotations"));
    let owners = it.at("ownerReferences").each(owner);
    let mut controllers = owners.items().filter(|owner| owner.at("controller").is_true());
    // A server drops exact repeats first.
    let has_two = controllers.next().is_some_and(|first| controllers.any(|other| other.value != first.value));
    owners.invalid_if(has_two, "only one owner can be the controller");
    let finalizers = it.at("finalizers");
    finalizers.each(|one| one.named(finalizers).is(label_key));
    let is_added = |one: At<'_>| !finalizers.before().contains(one.text());
    let is_too_late = it.before().has("deletionTimestamp") && finalizers.items().any(is_added);
    finalizers.fails(is_too_late, Reason::Forbidden, "none can be added to an object that is being deleted");
    let has_both = finalizers.contains("orphan") && finalizers.contains("foregroundDeletion");
    finalizers.invalid_if(has_both, "`orphan` and `foregroundDeletion` exclude each other");
}

fn owner(it: At<'_>) {
    let version = it.requires("kind name uid").at("apiVersion");
    version
        .required()
        .is(group_version)
        .invalid_if(ApiVersion::new(version.text()).version.is_empty(), "needs a version");
    it.invalid_if(version.text() == "v1" && it.at("kind").text() == "Event", "an Event cannot be an owner");
}

pub(super) fn labels(it: At<'_>) {
    for (key, value) in it.entries() {
        value.named(it).spelt(key, |key| about_key(label_key(key)));
        value.named(it).is(label_value);
    }
}

pub(super) fn annotations(it: At<'_>) {
    for (key, value) in it.entries() {
        value.named(it).spelt(key, |key| about_key(annotation_key(key)));
    }
    let size: usize = it.entries().map(|(key, value)| key.len() + value.text().len()).sum();
    it.fails(size > MAX_ANNOTATION_BYTES, Reason::TooLong, "annotations can take at most 256 KiB in all");
}

fn about_key(outcome: Outcome) -> Outcome {
    outcome.map_err(|message| format!("the key is not valid: {message}"))
}
