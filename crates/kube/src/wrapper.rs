//! [`Kube`], which makes our types a `kube::Resource`.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, OnceLock, PoisonError};

use k8s_types::{ClusterScope, NamespaceScope, Resource};
use kube::core::ObjectMeta;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::metadata::{self, Part};

/// One of our objects, for everything in kube that takes a `kube::Resource`. It derefs to the object.
///
/// kube's `meta()` is a copy of the metadata, made on first use. **It has no managedFields**, which take twenty
/// times the memory of the rest in that form; read them from `metadata.managed_fields`. `meta_mut()` does have them,
/// and clearing them there works; after it, `meta()` is that fuller copy. An edit on either side shows on the other.
///
/// The copy also lacks a Secret's last-applied annotation, in which `kubectl apply` keeps the data, since its `Debug`
/// would print that. The annotation stays in `metadata.annotations`, and is written back with the object.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types_kube::Kube;
/// use kube::ResourceExt;
///
/// let mut pod = Kube::new(Pod::default());
/// pod.metadata.name = "web".into();
/// pod.labels_mut().insert("tier".into(), "front".into());
/// assert_eq!(pod.name_any(), "web");
/// assert_eq!(pod.metadata.labels["tier"], "front");
/// ```
pub struct Kube<T> {
    /// Empty while `copy` has edits that are not merged; the object then waits in `awaiting_edits`.
    object: OnceLock<T>,
    awaiting_edits: Mutex<Option<Box<Waiting<T>>>>,
    copy: OnceLock<Box<ObjectMeta>>,
    /// `copy` was made by `meta_mut`, so it has the managedFields.
    copy_is_whole: bool,
}

struct Waiting<T> {
    object: T,
    metadata: fn(&mut T) -> &mut k8s_types::api::meta::v1::ObjectMeta,
    part: Part,
}

impl<T> Kube<T> {
    /// Wraps an object.
    pub fn new(object: T) -> Self {
        Self { object: object.into(), awaiting_edits: Mutex::new(None), copy: OnceLock::new(), copy_is_whole: false }
    }

    /// Unwraps the object, with every edit.
    pub fn into_inner(mut self) -> T {
        self.take_object()
    }

    fn merge_edits(&self) -> T {
        let waiting = self.awaiting_edits.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut waiting = waiting.unwrap_or_else(|| unreachable!("the object is in one of its two places"));
        if let Some(edited) = self.copy.get() {
            metadata::merge_edits((waiting.metadata)(&mut waiting.object), edited, waiting.part);
        }
        waiting.object
    }

    fn take_object(&mut self) -> T {
        self.object.take().unwrap_or_else(|| self.merge_edits())
    }
}

fn filled<V>(cell: &mut OnceLock<V>) -> &mut V {
    cell.get_mut().unwrap_or_else(|| unreachable!("the caller has filled the cell"))
}

impl<T> Deref for Kube<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.object.get_or_init(|| self.merge_edits())
    }
}

impl<T> DerefMut for Kube<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.object.get_or_init(|| self.merge_edits());
        (self.copy, self.copy_is_whole) = (OnceLock::new(), false);
        filled(&mut self.object)
    }
}

/// Our scopes as kube's.
pub trait KubeScope {
    type Kube;
}

impl KubeScope for NamespaceScope {
    type Kube = kube::core::NamespaceResourceScope;
}

impl KubeScope for ClusterScope {
    type Kube = kube::core::ClusterResourceScope;
}

impl<T: Resource<Scope: KubeScope>> kube::Resource for Kube<T> {
    type DynamicType = ();
    type Scope = <T::Scope as KubeScope>::Kube;

    fn kind((): &()) -> Cow<'_, str> {
        T::KIND.into()
    }

    fn group((): &()) -> Cow<'_, str> {
        T::GROUP.into()
    }

    fn version((): &()) -> Cow<'_, str> {
        T::VERSION.into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        T::PLURAL.into()
    }

    fn meta(&self) -> &ObjectMeta {
        let part = Part::of(T::GROUP, T::KIND).without_managed_fields();
        self.copy.get_or_init(|| Box::new(metadata::copy(self.metadata(), part)))
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        let part = Part::of(T::GROUP, T::KIND);
        if let Some(object) = self.object.take() {
            if !std::mem::replace(&mut self.copy_is_whole, true) {
                self.copy = Box::new(metadata::copy(object.metadata(), part)).into();
            }
            self.awaiting_edits = Mutex::new(Some(Box::new(Waiting { object, metadata: T::metadata_mut, part })));
        }
        filled(&mut self.copy).as_mut()
    }
}

impl<T> From<T> for Kube<T> {
    fn from(object: T) -> Self {
        Self::new(object)
    }
}

impl<T: Default> Default for Kube<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Clone> Clone for Kube<T> {
    fn clone(&self) -> Self {
        Self::new(T::clone(self))
    }
}

impl<T: PartialEq> PartialEq for Kube<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq> Eq for Kube<T> {}

impl<T: Hash> Hash for Kube<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        T::hash(self, state);
    }
}

impl<T: fmt::Debug> fmt::Debug for Kube<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: Serialize> Serialize for Kube<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Kube<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
