//! Storage classes, and what CSI drivers register.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::selectors::label_selector;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn storage_class(it: At<'_>) {
    provisioner(it.at("provisioner"));
    parameters(it.at("parameters"));
    it.at("reclaimPolicy").optional().one_of("Delete Retain");
    it.at("volumeBindingMode").known();
    let mut seen = HashSet::new();
    it.at("allowedTopologies").each(|term| {
        let all = term.at("matchLabelExpressions").distinct("key").each(|it| {
            it.at("key").or_empty().is(label_key);
            it.at("values").required().distinct("");
        });
        // A server takes a term without expressions for one that it has seen.
        all.fails(all.count() == 0, Reason::Duplicate, "a term needs an expression");
        let meaning = all.items().map(|it| (it.at("key").text(), BTreeSet::from_iter(it.at("values").texts(""))));
        all.unique_by(BTreeMap::from_iter(meaning), &mut seen, Reason::Duplicate);
    });
}

pub(super) fn attributes_class(it: At<'_>) {
    provisioner(it.at("driverName"));
    parameters(it.at("parameters").required());
}

fn provisioner(it: At<'_>) {
    it.required().is(|text| label_key(&text.to_lowercase()));
}

fn parameters(it: At<'_>) {
    let size: usize = it.entries().map(|(key, value)| key.len() + value.text().len()).sum();
    it.fails(it.count() > 512 || size > 256 << 10, Reason::TooLong, "can have at most 512 entries and 256 KiB");
    it.invalid_if(it.entry("").exists(), "a key cannot be empty");
}

pub(super) fn driver_name(it: At<'_>) {
    it.required().max_bytes(63).is(crate::syntax::driver_name);
}

pub(super) fn driver(object: At<'_>) {
    let it = object.at("spec");
    it.at("fsGroupPolicy").one_of("ReadWriteOnceWithFSType File None");
    it.at("nodeAllocatableUpdatePeriodSeconds").at_least(10);
    let (modes, mut seen) = (it.at("volumeLifecycleModes"), HashSet::new());
    modes.each(|mode| mode.named(modes).one_of("Persistent Ephemeral"));
    it.at("tokenRequests").each(|it| {
        it.at("audience").unique_by(it.at("audience").text(), &mut seen, Reason::Duplicate);
        it.at("expirationSeconds").within(600, 1 << 32);
    });
    it.at("serviceAccountTokenInSecrets").when(!it.has("tokenRequests")).unwanted("needs `tokenRequests`");
}

pub(super) fn node(object: At<'_>) {
    let all = object.at("spec.drivers");
    all.distinct("name").each(|it| {
        driver_name(it.at("name"));
        it.at("nodeID").required().invalid_if(it.at("nodeID").text().len() > 256, "can have at most 256 bytes");
        it.at("allocatable.count").at_least(0);
        let mut seen = HashSet::new();
        it.at("topologyKeys")
            .each(|key| key.named(it).is(label_key).unique_by(key.text(), &mut seen, Reason::Duplicate));
        let old = all.before().items().find(|old| old.value["name"] == it.value["name"]);
        let is_changed = old.is_some_and(|old| it.once(Some(old.value)).is_changed_besides("allocatable"));
        it.named(all).invalid_if(is_changed, "only `allocatable` can be changed");
    });
}

pub(super) fn capacity(it: At<'_>) {
    label_selector(it.at("nodeTopology"));
    it.at("storageClassName").or_empty().is(subdomain);
    it.at("capacity").not_negative();
}

pub(super) fn attachment(object: At<'_>) {
    let (it, source) = (object.at("spec"), object.at("spec.source"));
    driver_name(it.at("attacher"));
    it.at("nodeName").or_empty().is(subdomain);
    let (name, inline) = (source.at("persistentVolumeName"), source.at("inlineVolumeSpec"));
    source.fails(!name.exists() && !inline.exists(), Reason::Required, "needs a volume's name or its spec");
    source.when(name.exists() && inline.exists()).forbidden("can have a volume's name or its spec, not both");
    name.with(|name| name.required().is(subdomain));
    inline.fails(inline.exists(), Reason::NoRules, "not checked: a volume's spec in this place");
}

pub(super) fn migration(it: At<'_>) {
    it.at("spec.resource.resource").required().is(rfc1035_label);
    it.at("spec.resource.group").optional().is(subdomain);
}
