//! The metadata of an object itself, whatever its kind.

use std::collections::HashSet;

use crate::messages::meta::v1::ObjectMeta;
use crate::schema::Reflect;
use crate::server::{defaults::objects, defaults::rule::AnyField, defaults::rule::MapField};
use crate::values::last_applied::LAST_APPLIED_ANNOTATION;

pub(in crate::server::defaults) fn normalize(object: &mut dyn Reflect) -> bool {
    let Some((kind, it)) = objects::own_metadata(object) else { return false };
    let is_cluster_scoped = kind.plural.is_some() && !kind.namespaced;
    (is_cluster_scoped && it.namespace.is_dropped()) | (it.owner_references.len() > 1 && drop_repeated_owners(it))
}

pub(in crate::server) fn drop_repeated_owners(it: &mut ObjectMeta) -> bool {
    let mut seen = HashSet::new();
    let distinct = it.owner_references.iter().filter(|owner| seen.insert(*owner)).cloned().collect();
    it.owner_references.becomes(distinct)
}

pub(in crate::server::defaults) fn strip(it: &mut ObjectMeta) -> bool {
    it.uid.is_dropped()
        | it.resource_version.is_dropped()
        | it.generation.is_dropped()
        | it.self_link.is_dropped()
        | it.creation_timestamp.is_dropped()
        | it.deletion_timestamp.is_dropped()
        | it.deletion_grace_period_seconds.is_dropped()
        | it.managed_fields.is_dropped()
        | it.annotations.loses(&[LAST_APPLIED_ANNOTATION])
}
