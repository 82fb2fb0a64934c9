//! The rules for owner references.

use super::sides::Owner;
use crate::messages::meta::v1::{ObjectMeta, OwnerReference};
use crate::schema::ApiVersion;
use crate::values::Str;

/// Why an object cannot be given an owner. The object is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum OwnerError {
    /// The owner lacks something that a reference needs. Only a server gives an object its uid.
    #[error("the owner has no {field}; use the object that the server returned")]
    #[non_exhaustive]
    Incomplete { field: &'static str },
    /// Another owner is the controller.
    #[error("the object is already controlled by {kind} {name:?}")]
    #[non_exhaustive]
    AlreadyControlled { kind: Str, name: Str },
    /// The garbage collector would not find the owner, and would delete the object.
    #[error("an owner in namespace {owner_namespace:?} cannot own an object in namespace {namespace:?}")]
    #[non_exhaustive]
    OtherNamespace { owner_namespace: Str, namespace: Str },
    /// The object is cluster-scoped, or has no namespace and is not known to need one.
    #[error("an owner in namespace {owner_namespace:?} cannot own an object that has no namespace")]
    #[non_exhaustive]
    NamespacedOwner { owner_namespace: Str },
}

pub(super) fn reference(api_version: &str, kind: &str, owner: &ObjectMeta) -> Result<OwnerReference, OwnerError> {
    let reference = OwnerReference {
        api_version: api_version.into(),
        kind: kind.into(),
        name: owner.name.clone(),
        uid: owner.uid.clone(),
        ..Default::default()
    };
    check_complete(&reference).map(|()| reference)
}

pub(super) fn reference_to<Side, O: Owner<Side>>(owner: &O) -> Result<OwnerReference, OwnerError> {
    let [api_version, kind] = O::owner_type();
    reference(&api_version, &kind, &owner.identity())
}

pub(super) fn controlling(reference: OwnerReference) -> OwnerReference {
    OwnerReference { controller: Some(true), block_owner_deletion: Some(true), ..reference }
}

fn check_complete(reference: &OwnerReference) -> Result<(), OwnerError> {
    let OwnerReference { api_version, kind, name, uid, .. } = reference;
    let needed = [("apiVersion", api_version), ("kind", kind), ("name", name), ("uid", uid)];
    match needed.into_iter().find(|(_, value)| value.is_empty()) {
        Some((field, _)) => Err(OwnerError::Incomplete { field }),
        None => Ok(()),
    }
}

pub(super) fn is_controller(reference: &OwnerReference) -> bool {
    reference.controller == Some(true)
}

/// Neither a new API version nor being recreated makes an owner a different one.
fn is_same_owner(left: &OwnerReference, right: &OwnerReference) -> bool {
    fn group(reference: &OwnerReference) -> &str {
        ApiVersion::new(&reference.api_version).group
    }
    left.uid == right.uid || (left.kind == right.kind && left.name == right.name && group(left) == group(right))
}

fn check_namespace(namespace: &str, owner_namespace: &str) -> Result<(), OwnerError> {
    if owner_namespace.is_empty() || owner_namespace == namespace {
        Ok(())
    } else if namespace.is_empty() {
        Err(OwnerError::NamespacedOwner { owner_namespace: owner_namespace.into() })
    } else {
        Err(OwnerError::OtherNamespace { owner_namespace: owner_namespace.into(), namespace: namespace.into() })
    }
}

pub(super) fn insert(
    object: &mut ObjectMeta,
    mut reference: OwnerReference,
    owner_namespace: &str,
) -> Result<bool, OwnerError> {
    check_complete(&reference)?;
    check_namespace(&object.namespace, owner_namespace)?;
    let owners = &mut object.owner_references;
    if is_controller(&reference)
        && let Some(other) = owners.iter().find(|other| is_controller(other) && !is_same_owner(other, &reference))
    {
        return Err(OwnerError::AlreadyControlled { kind: other.kind.clone(), name: other.name.clone() });
    }
    // Of several references to one owner the controller is the one to update, or there would be two controllers.
    let same = owners.iter_mut().filter(|stored| is_same_owner(stored, &reference));
    let Some(stored) = same.min_by_key(|stored| (!is_controller(stored), stored.uid != reference.uid)) else {
        owners.push(reference);
        return Ok(true);
    };
    reference.controller = reference.controller.or(stored.controller);
    reference.block_owner_deletion = reference.block_owner_deletion.or(stored.block_owner_deletion);
    reference.unknown_fields.clone_from(&stored.unknown_fields);
    let changed = *stored != reference;
    *stored = reference;
    Ok(changed)
}
