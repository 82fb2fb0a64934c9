//! Labels, annotations, finalizers, owners and references on any object, and checks for names.

mod names;
mod owners;
mod sides;

pub use names::{
    NameError, check_annotation_key, check_dns_label, check_dns_subdomain, check_label_key, check_label_value,
    check_path_segment, check_rfc1035_label,
};
pub use owners::OwnerError;
pub use sides::{Bridge, Identified, Owner};

#[cfg(feature = "core")]
use crate::messages::core::v1::ObjectReference;
use crate::messages::{meta::v1::OwnerReference, traits::HasMetadata, traits::Kind};
use crate::values::{Map, Str};

/// A label or an annotation that a server would refuse.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum MetadataError {
    /// A label's key or value is not valid.
    #[error("metadata.labels[{key:?}]: {problem}")]
    #[non_exhaustive]
    Label { key: Str, problem: NameError },
    /// An annotation's key is not valid.
    #[error("metadata.annotations[{key:?}]: {problem}")]
    #[non_exhaustive]
    Annotation { key: Str, problem: NameError },
    /// The annotations' keys and values are too large together.
    #[error("metadata.annotations: {size} bytes, and at most {limit} are allowed")]
    #[non_exhaustive]
    AnnotationsTooLarge { size: usize, limit: usize },
}

/// Helpers for everything that has metadata. Those that edit say whether they changed anything.
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::prelude::*;
///
/// let mut config = ConfigMap::default();
/// // `|` runs every edit; `||` would stop at the first change.
/// let changed = config.set_label("app", "shop") | config.set_annotation("note", "hi");
/// assert!(changed && config.add_finalizer("a.io/b"));
/// assert_eq!((config.label("app"), config.annotation("note")), (Some("shop"), Some("hi")));
/// assert!(!config.set_label("app", "shop"));
/// assert!(config.has_finalizer("a.io/b") && !config.is_being_deleted());
/// assert!(config.remove_label("app") & config.remove_annotation("note") & config.remove_finalizer("a.io/b"));
/// assert_eq!((config.name(), config.namespace()), ("", None));
/// ```
pub trait MetadataExt: HasMetadata {
    /// The name. It is empty until the server has made one from `generateName`.
    fn name(&self) -> &str {
        &self.metadata().name
    }

    /// The namespace, if there is one.
    fn namespace(&self) -> Option<&str> {
        Some(self.metadata().namespace.as_str()).filter(|namespace| !namespace.is_empty())
    }

    /// Whether the object has a deletion timestamp, and so only waits for its finalizers or its grace period.
    fn is_being_deleted(&self) -> bool {
        self.metadata().deletion_timestamp.is_some_and(|time| !time.is_zero())
    }

    /// The value of a label.
    fn label(&self, key: &str) -> Option<&str> {
        self.metadata().labels.get(key).map(Str::as_str)
    }

    /// Sets a label, without checking its syntax.
    fn set_label(&mut self, key: impl Into<Str>, value: impl Into<Str>) -> bool {
        self.metadata_mut().labels.set(key, value)
    }

    /// Removes a label.
    fn remove_label(&mut self, key: &str) -> bool {
        self.metadata_mut().labels.remove(key).is_some()
    }

    /// The value of an annotation.
    fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata().annotations.get(key).map(Str::as_str)
    }

    /// Sets an annotation, without checking its key.
    fn set_annotation(&mut self, key: impl Into<Str>, value: impl Into<Str>) -> bool {
        self.metadata_mut().annotations.set(key, value)
    }

    /// Removes an annotation.
    fn remove_annotation(&mut self, key: &str) -> bool {
        self.metadata_mut().annotations.remove(key).is_some()
    }

    /// Checks every label's key and value.
    ///
    /// ```
    /// # use k8s_types::{api::core::v1::Pod, prelude::*};
    /// let mut pod = Pod::default();
    /// pod.set_label("team", "R&D");
    /// assert!(pod.check_labels().unwrap_err().to_string().contains("cannot contain '&'"));
    /// assert!(pod.check_annotations().is_ok());
    /// ```
    fn check_labels(&self) -> Result<(), MetadataError> {
        check_labels(&self.metadata().labels)
    }

    /// Checks every annotation's key, and that together they stay within 256 KiB.
    fn check_annotations(&self) -> Result<(), MetadataError> {
        check_annotations(&self.metadata().annotations)
    }

    /// Whether a finalizer is present.
    fn has_finalizer(&self, finalizer: &str) -> bool {
        self.metadata().finalizers.iter().any(|present| present == finalizer)
    }

    /// Appends a finalizer, unless it is present.
    fn add_finalizer(&mut self, finalizer: &str) -> bool {
        let missing = !self.has_finalizer(finalizer);
        if missing {
            self.metadata_mut().finalizers.push(finalizer.into());
        }
        missing
    }

    /// Removes every copy of a finalizer, and keeps the others in order.
    fn remove_finalizer(&mut self, finalizer: &str) -> bool {
        remove_where(&mut self.metadata_mut().finalizers, |present| present == finalizer)
    }

    /// A reference to this object as an owner. Fails if it has no name or no uid.
    fn to_owner_reference(&self) -> Result<OwnerReference, OwnerError>
    where
        Self: Kind,
    {
        owners::reference(Self::API_VERSION, Self::KIND, self.metadata())
    }

    /// Like [`to_owner_reference`](Self::to_owner_reference), with `controller` and `blockOwnerDeletion` set.
    fn to_controller_reference(&self) -> Result<OwnerReference, OwnerError>
    where
        Self: Kind,
    {
        self.to_owner_reference().map(owners::controlling)
    }

    /// Makes `owner` the controller of this object.
    ///
    /// Fails if there is another controller, or if the owner has a namespace that this object does not share. An
    /// object of a namespaced kind that has no namespace yet gets its owner's.
    /// A reference with the owner's group, kind and name is updated, so a recreated owner takes its objects back.
    ///
    /// ```
    /// use k8s_types::api::{apps::v1::Deployment, core::v1::Service};
    /// use k8s_types::{json, prelude::*};
    ///
    /// let web: Deployment = json::from_str(r#"{"metadata":{"name":"web","namespace":"shop","uid":"7"}}"#)?;
    /// let mut service = Service::default();
    /// assert!(service.set_controller(&web)?);
    /// assert_eq!(service.namespace(), Some("shop"));
    /// assert_eq!(service.controller(), Some(&web.to_controller_reference()?));
    /// assert!(service.is_controlled_by(&web) && service.is_owned_by(&web));
    /// assert!(!service.add_owner(&web)?);
    /// assert!(service.remove_owner(&web));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn set_controller<Side>(&mut self, owner: &impl Owner<Side>) -> Result<bool, OwnerError> {
        self.add_owner_reference(owners::controlling(owners::reference_to(owner)?), owner.identity().namespace())
    }

    /// Adds an owner by the rules of [`set_controller`](Self::set_controller). If it is the controller it stays so.
    fn add_owner<Side>(&mut self, owner: &impl Owner<Side>) -> Result<bool, OwnerError> {
        self.add_owner_reference(owners::reference_to(owner)?, owner.identity().namespace())
    }

    /// Adds or updates a reference by the same rules, for an owner whose kind is known only at run time.
    fn add_owner_reference(
        &mut self,
        reference: OwnerReference,
        owner_namespace: Option<&str>,
    ) -> Result<bool, OwnerError> {
        let namespace = owner_namespace.unwrap_or_default();
        if !self.is_known_to_be_namespaced() || self.namespace().is_some() || namespace.is_empty() {
            return owners::insert(self.metadata_mut(), reference, namespace);
        }
        owners::insert(self.metadata_mut(), reference, "")?;
        self.metadata_mut().namespace = namespace.into();
        Ok(true)
    }

    /// Removes the references with the owner's uid.
    fn remove_owner<Side>(&mut self, owner: &impl Identified<Side>) -> bool {
        remove_where(&mut self.metadata_mut().owner_references, |reference| refers_to(reference, owner))
    }

    /// The reference to the object's controller.
    fn controller(&self) -> Option<&OwnerReference> {
        self.metadata().owner_references.iter().find(|reference| owners::is_controller(reference))
    }

    /// Whether the controller has the owner's uid.
    fn is_controlled_by<Side>(&self, owner: &impl Identified<Side>) -> bool {
        self.controller().is_some_and(|reference| refers_to(reference, owner))
    }

    /// Whether any owner reference has the owner's uid.
    fn is_owned_by<Side>(&self, owner: &impl Identified<Side>) -> bool {
        self.metadata().owner_references.iter().any(|reference| refers_to(reference, owner))
    }

    /// A reference to this object, as an Event holds.
    ///
    /// ```
    /// # use k8s_types::{api::core::v1::Pod, prelude::*};
    /// assert_eq!(Pod::default().to_object_reference().kind, "Pod");
    /// ```
    #[cfg(feature = "core")]
    fn to_object_reference(&self) -> ObjectReference
    where
        Self: Kind,
    {
        let metadata = self.metadata();
        ObjectReference {
            api_version: Self::API_VERSION.into(),
            kind: Self::KIND.into(),
            namespace: metadata.namespace.clone(),
            name: metadata.name.clone(),
            uid: metadata.uid.clone(),
            resource_version: metadata.resource_version.clone(),
            ..Default::default()
        }
    }
}

impl<T: HasMetadata + ?Sized> MetadataExt for T {}

fn refers_to<Side>(reference: &OwnerReference, owner: &impl Identified<Side>) -> bool {
    !reference.uid.is_empty() && reference.uid == owner.identity().uid
}

fn remove_where<T>(items: &mut Vec<T>, unwanted: impl Fn(&T) -> bool) -> bool {
    let before = items.len();
    items.retain(|item| !unwanted(item));
    items.len() < before
}

fn check_labels(labels: &Map<Str>) -> Result<(), MetadataError> {
    labels.iter().try_for_each(|(key, value)| {
        let checked = check_label_key(key).and_then(|()| check_label_value(value));
        checked.map_err(|problem| MetadataError::Label { key: key.clone(), problem })
    })
}

fn check_annotations(annotations: &Map<Str>) -> Result<(), MetadataError> {
    const LIMIT: usize = 256 << 10;
    for key in annotations.keys() {
        check_annotation_key(key).map_err(|problem| MetadataError::Annotation { key: key.clone(), problem })?;
    }
    let size = annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
    if size > LIMIT { Err(MetadataError::AnnotationsTooLarge { size, limit: LIMIT }) } else { Ok(()) }
}
