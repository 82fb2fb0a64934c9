//! Owner references and object references to any `kube::Resource`.

use std::borrow::Cow;

use k8s_types::api::core::v1::ObjectReference;
use k8s_types::api::meta::v1::{ObjectMeta, OwnerReference};
use k8s_types::metadata::{MetadataExt, OwnerError};
use k8s_types::{HasMetadata, Str};

use crate::metadata;

/// Any `kube::Resource` as the owner of other objects, by the rules of [`MetadataExt::set_controller`].
///
/// The methods that edit say whether they changed anything. A dependent of a namespaced kind that has no namespace
/// yet gets its owner's.
///
/// ```
/// use k8s_types::api::core::v1::Service;
/// use k8s_types_kube::Owner;
/// # #[derive(kube::CustomResource, Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// # #[kube(group = "example.com", version = "v1", kind = "Queue", namespaced)]
/// # struct QueueSpec {}
///
/// let queue: Queue = k8s_types::json::from_str(r#"{"metadata":{"name":"a","namespace":"shop","uid":"7"},"spec":{}}"#)?;
/// let mut service = Service::default();
///
/// let owner = Owner::new(&queue);
/// assert!(owner.control(&mut service)?);
/// assert!(owner.controls(&service) && owner.owns(&service));
/// assert_eq!(service.metadata.namespace, "shop");
/// assert!(owner.release(&mut service));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Owner {
    api_version: Str,
    kind: Str,
    metadata: ObjectMeta,
}

impl Owner {
    /// A custom resource, a [`Kube`](crate::Kube), or one of k8s-openapi's objects.
    pub fn new(resource: &impl kube::Resource<DynamicType = ()>) -> Self {
        Self::new_with(resource, &())
    }

    /// An object whose kind is known only at run time, such as kube's `DynamicObject`.
    pub fn new_with<K: kube::Resource>(resource: &K, kind: &K::DynamicType) -> Self {
        let metadata = metadata::identity_and_owners(resource.meta());
        Self { api_version: (*K::api_version(kind)).into(), kind: (*K::kind(kind)).into(), metadata }
    }

    /// Becomes the controller of `dependent`.
    ///
    /// # Errors
    /// If it has another controller, if the owner has no uid, or if the owner has a namespace that it does not share.
    pub fn control<Side>(&self, dependent: &mut impl Dependent<Side>) -> Result<bool, OwnerError> {
        self.add_to(dependent, Some(true))
    }

    /// Becomes one of the owners of `dependent`. If it is the controller, it stays so.
    ///
    /// # Errors
    /// If the owner has no uid, or has a namespace that `dependent` does not share.
    pub fn own<Side>(&self, dependent: &mut impl Dependent<Side>) -> Result<bool, OwnerError> {
        self.add_to(dependent, None)
    }

    /// Removes the references with the owner's uid.
    pub fn release<Side>(&self, dependent: &mut impl Dependent<Side>) -> bool {
        dependent.edit_ownership(|metadata| metadata.remove_owner(&self.metadata))
    }

    /// Whether the controller of `dependent` has the owner's uid.
    pub fn controls<Side>(&self, dependent: &impl Dependent<Side>) -> bool {
        dependent.ownership().is_controlled_by(&self.metadata)
    }

    /// Whether any owner of `dependent` has the owner's uid.
    pub fn owns<Side>(&self, dependent: &impl Dependent<Side>) -> bool {
        dependent.ownership().is_owned_by(&self.metadata)
    }

    fn add_to<Side>(&self, dependent: &mut impl Dependent<Side>, controller: Option<bool>) -> Result<bool, OwnerError> {
        let reference = OwnerReference {
            api_version: self.api_version.clone(),
            kind: self.kind.clone(),
            name: self.metadata.name.clone(),
            uid: self.metadata.uid.clone(),
            controller,
            block_owner_deletion: controller,
            ..Default::default()
        };
        let takes_namespace = dependent.is_namespaced_kind() && dependent.ownership().namespace.is_empty();
        let namespace = self.metadata.namespace();
        dependent.edit_ownership(|metadata| {
            if !takes_namespace {
                return metadata.add_owner_reference(reference, namespace);
            }
            let is_changed = metadata.add_owner_reference(reference, None)?;
            metadata.namespace = self.metadata.namespace.clone();
            Ok(is_changed || namespace.is_some())
        })
    }
}

/// A reference to any `kube::Resource`, as an Event of ours holds. kube's `Recorder` takes kube's `object_ref` instead.
pub fn object_reference(resource: &impl kube::Resource<DynamicType = ()>) -> ObjectReference {
    object_reference_with(resource, &())
}

/// [`object_reference`] for an object whose kind is known only at run time.
pub fn object_reference_with<K: kube::Resource>(resource: &K, kind: &K::DynamicType) -> ObjectReference {
    let Owner { api_version, kind, metadata } = Owner::new_with(resource, kind);
    let ObjectMeta { namespace, name, uid, resource_version, .. } = metadata;
    ObjectReference { api_version, kind, namespace, name, uid, resource_version, ..Default::default() }
}

/// What an [`Owner`] can own: anything with our metadata, and any `kube::Resource`. `Side` is inferred; it only keeps
/// the two impls apart.
pub trait Dependent<Side> {
    #[doc(hidden)]
    fn ownership(&self) -> Cow<'_, ObjectMeta>;
    #[doc(hidden)]
    fn edit_ownership<R>(&mut self, edit: impl FnOnce(&mut ObjectMeta) -> R) -> R;
    #[doc(hidden)]
    fn is_namespaced_kind(&self) -> bool;
}

impl<T: HasMetadata> Dependent<ObjectMeta> for T {
    fn ownership(&self) -> Cow<'_, ObjectMeta> {
        Cow::Borrowed(self.metadata())
    }

    fn edit_ownership<R>(&mut self, edit: impl FnOnce(&mut ObjectMeta) -> R) -> R {
        edit(self.metadata_mut())
    }

    fn is_namespaced_kind(&self) -> bool {
        self.is_known_to_be_namespaced()
    }
}

impl<K: kube::Resource> Dependent<kube::core::ObjectMeta> for K {
    fn ownership(&self) -> Cow<'_, ObjectMeta> {
        Cow::Owned(metadata::identity_and_owners(self.meta()))
    }

    fn edit_ownership<R>(&mut self, edit: impl FnOnce(&mut ObjectMeta) -> R) -> R {
        let mut ours = metadata::identity_and_owners(self.meta());
        let outcome = edit(&mut ours);
        self.meta_mut().owner_references = metadata::owners(&ours);
        if !ours.namespace.is_empty() {
            self.meta_mut().namespace = Some(ours.namespace.into());
        }
        outcome
    }

    fn is_namespaced_kind(&self) -> bool {
        typeid::of::<K::Scope>() == typeid::of::<kube::core::NamespaceResourceScope>()
    }
}
