//! The helpers of `k8s_types::prelude` for any `kube::Resource`.

use std::borrow::Cow;

use k8s_types::api::core::v1::ObjectReference;
use k8s_types::api::meta::v1::{ObjectMeta, OwnerReference};
use k8s_types::metadata::{Bridge, Identified, MetadataExt, Owner, OwnerError};
use kube::{Resource, ResourceExt};

use crate::{Stock, metadata};

impl<K: Resource<DynamicType = ()>> Bridge<Stock, K> for () {
    fn identity(object: &K) -> ObjectMeta {
        metadata::outline(object.meta())
    }

    fn api_version_and_kind() -> [Cow<'static, str>; 2] {
        [K::api_version(&()), K::kind(&())]
    }
}

/// The calls of [`MetadataExt`], by the same names and rules, on a type that has k8s-openapi's metadata.
///
/// ```
/// use k8s_types::api::core::v1::Service;
/// use k8s_types::prelude::*;
/// use k8s_types_kube::KubeMetadataExt;
/// # #[derive(kube::CustomResource, Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// # #[kube(group = "example.com", version = "v1", kind = "Queue", namespaced)]
/// # struct QueueSpec {}
///
/// let mut queue: Queue = k8s_types::json::from_str(r#"{"metadata":{"name":"a","namespace":"shop","uid":"7"},"spec":{}}"#)?;
/// assert!(queue.add_finalizer("example.com/drain") && queue.set_label("tier", "front"));
///
/// let mut service = Service::default();
/// assert!(service.set_controller(&queue)? && service.is_controlled_by(&queue));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[expect(missing_docs, reason = "MetadataExt describes each")]
pub trait KubeMetadataExt: Resource + Sized {
    fn is_being_deleted(&self) -> bool {
        self.meta().deletion_timestamp.is_some()
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.labels().get(key).map(String::as_str)
    }

    fn set_label(&mut self, key: impl Into<String>, value: impl Into<String>) -> bool {
        let value = value.into();
        self.labels_mut().insert(key.into(), value.clone()) != Some(value)
    }

    fn remove_label(&mut self, key: &str) -> bool {
        self.label(key).is_some() && self.labels_mut().remove(key).is_some()
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations().get(key).map(String::as_str)
    }

    fn set_annotation(&mut self, key: impl Into<String>, value: impl Into<String>) -> bool {
        let value = value.into();
        self.annotations_mut().insert(key.into(), value.clone()) != Some(value)
    }

    fn remove_annotation(&mut self, key: &str) -> bool {
        self.annotation(key).is_some() && self.annotations_mut().remove(key).is_some()
    }

    fn has_finalizer(&self, finalizer: &str) -> bool {
        self.finalizers().iter().any(|present| present == finalizer)
    }

    fn add_finalizer(&mut self, finalizer: &str) -> bool {
        metadata::edit_outline(self, |ours| ours.add_finalizer(finalizer))
    }

    fn remove_finalizer(&mut self, finalizer: &str) -> bool {
        metadata::edit_outline(self, |ours| ours.remove_finalizer(finalizer))
    }

    fn set_controller<Side>(&mut self, owner: &impl Owner<Side>) -> Result<bool, OwnerError> {
        metadata::edit_outline(self, |ours| ours.set_controller(owner))
    }

    fn add_owner<Side>(&mut self, owner: &impl Owner<Side>) -> Result<bool, OwnerError> {
        metadata::edit_outline(self, |ours| ours.add_owner(owner))
    }

    fn add_owner_reference(&mut self, reference: OwnerReference, namespace: Option<&str>) -> Result<bool, OwnerError> {
        metadata::edit_outline(self, |ours| ours.add_owner_reference(reference, namespace))
    }

    fn remove_owner<Side>(&mut self, owner: &impl Identified<Side>) -> bool {
        metadata::edit_outline(self, |ours| ours.remove_owner(owner))
    }

    fn is_controlled_by<Side>(&self, owner: &impl Identified<Side>) -> bool {
        metadata::outline(self.meta()).is_controlled_by(owner)
    }

    fn is_owned_by<Side>(&self, owner: &impl Identified<Side>) -> bool {
        metadata::outline(self.meta()).is_owned_by(owner)
    }

    /// For our Events. kube's `Recorder` takes kube's `object_ref` instead.
    fn to_object_reference(&self) -> ObjectReference
    where
        Self: Resource<DynamicType = ()>,
    {
        let ObjectMeta { namespace, name, uid, resource_version, .. } = metadata::outline(self.meta());
        let (api_version, kind) = ((*Self::api_version(&())).into(), (*Self::kind(&())).into());
        ObjectReference { api_version, kind, namespace, name, uid, resource_version, ..Default::default() }
    }
}

impl<K: Resource> KubeMetadataExt for K {}
