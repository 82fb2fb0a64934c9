//! A Pod's volumes, persistent volumes and claims.

use super::image::pull_policy;
use crate::messages::core::v1::*;
use crate::server::defaults::rule::*;

rules! { DEFAULTS:
    Volume(it) { has_no_other_source(it) && it.empty_dir.defaults_to(EmptyDirVolumeSource::default()); }
    ImageVolumeSource(it) { it.pull_policy.defaults_to(pull_policy(&it.reference)); }
    HostPathVolumeSource(it) { it.type_.defaults_to(""); }
    ConfigMapVolumeSource(it) { it.default_mode.defaults_to(0o644); }
    DownwardAPIVolumeSource(it) { it.default_mode.defaults_to(0o644); }
    ProjectedVolumeSource(it) { it.default_mode.defaults_to(0o644); }
    SecretVolumeSource(it) { it.default_mode.defaults_to(0o644); }
    ServiceAccountTokenProjection(it) { it.expiration_seconds.defaults_to(3600); }

    // A VolumeAttachment's inline spec does not get these two.
    PersistentVolume(it) {
        it.spec.persistent_volume_reclaim_policy.defaults_to("Retain");
        it.spec.volume_mode.defaults_to("Filesystem");
    }
    PersistentVolumeSpec(it) { it.capacity.is_rounded(); }

    PersistentVolumeClaimSpec(it) { it.volume_mode.defaults_to("Filesystem"); }
    VolumeResourceRequirements(it) {
        it.limits.is_rounded();
        it.requests.is_rounded();
    }
    // Only that of a claim template is visited.
    PersistentVolumeClaimStatus(it) {
        it.phase.defaults_to("Pending");
        it.capacity.is_rounded();
        it.allocated_resources.is_rounded();
    }
}

rules! { PREPARED:
    PersistentVolumeClaim(it) {
        it.spec.data_source_ref.is_none()
            && it.spec.data_source.take_if(|source| !is_claim_or_snapshot(source)).is_some();
        it.spec.data_source.as_deref().is_some_and(|source| it.spec.data_source_ref.defaults_to(as_reference(source)));
        it.spec.data_source_ref.as_deref().and_then(as_local).is_some_and(|local| it.spec.data_source.defaults_to(local));
    }
}

/// An unknown field counts as a source, since a newer server may know it.
fn has_no_other_source(volume: &Volume) -> bool {
    *volume == Volume { name: volume.name.clone(), empty_dir: volume.empty_dir.clone(), ..Default::default() }
}

fn is_claim_or_snapshot(source: &TypedLocalObjectReference) -> bool {
    matches!(
        (source.api_group.as_deref().unwrap_or_default(), source.kind.as_str()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    )
}

fn as_reference(source: &TypedLocalObjectReference) -> TypedObjectReference {
    let TypedLocalObjectReference { api_group, kind, name, .. } = source.clone();
    TypedObjectReference { api_group, kind, name, ..Default::default() }
}

fn as_local(source: &TypedObjectReference) -> Option<TypedLocalObjectReference> {
    let TypedObjectReference { api_group, kind, name, namespace, .. } = source.clone();
    namespace.unwrap_or_default().is_empty().then(|| TypedLocalObjectReference {
        api_group,
        kind,
        name,
        ..Default::default()
    })
}
