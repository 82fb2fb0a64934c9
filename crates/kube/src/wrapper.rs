//! [`Kube`], which makes our types a `kube::Resource`.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, OnceLock, PoisonError};

use k8s_types::patch::apply::Sparse;
use k8s_types::{ApiMessage, ClusterScope, HasMetadata, NamespaceScope, Resource};
use kube::Client;
use kube::core::ObjectMeta;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::metadata;

/// One of our objects, for everything in kube that takes a `kube::Resource`. It derefs to the object.
///
/// kube's `meta()` is a copy of the metadata, made on first use. **It has no managedFields**, which take twenty
/// times the memory of the rest in that form; read them from `metadata.managed_fields`. `meta_mut()` does have them,
/// and clearing them there works; after it, `meta()` is that fuller copy. An edit on either side shows on the other.
///
/// The wrapper's `Debug` hides a Secret's data. That of `meta()` is k8s-openapi's, and prints the last-applied
/// annotation, in which `kubectl apply` keeps a copy of the data.
///
/// It serializes without nulls and zero value fields, so a partial object is a safe `Patch::Merge` or `Patch::Apply`.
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
    awaiting_edits: Mutex<Option<Box<T>>>,
    copy: OnceLock<Box<ObjectMeta>>,
    /// `copy` was made by `meta_mut`, so it has the managedFields.
    copy_is_whole: bool,
}

impl<T: HasMetadata + Default> Kube<T> {
    /// Wraps an object.
    pub fn new(object: T) -> Self {
        Self { object: object.into(), awaiting_edits: Mutex::new(None), copy: OnceLock::new(), copy_is_whole: false }
    }

    /// Unwraps the object, with every edit.
    pub fn into_inner(mut self) -> T {
        self.take_object()
    }

    fn merge_edits(&self) -> T {
        let mut object = self.awaiting_edits.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
        if let Some(edited) = self.copy.get() {
            metadata::merge_edits(object.metadata_mut(), edited);
        }
        *object
    }

    fn take_object(&mut self) -> T {
        self.object.take().unwrap_or_else(|| self.merge_edits())
    }
}

/// Gives a cell's value for editing, after `make` has filled it if it was empty.
fn filled<V>(cell: &mut OnceLock<V>, make: impl FnOnce() -> V) -> &mut V {
    cell.get_or_init(make);
    cell.get_mut().unwrap_or_else(|| unreachable!("the cell was just filled"))
}

impl<T: HasMetadata + Default> Deref for Kube<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.object.get_or_init(|| self.merge_edits())
    }
}

impl<T: HasMetadata + Default> DerefMut for Kube<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.object.get_or_init(|| self.merge_edits());
        (self.copy, self.copy_is_whole) = (OnceLock::new(), false);
        filled(&mut self.object, T::default)
    }
}

/// Our scopes as kube's.
pub trait KubeScope: k8s_types::Scope {
    /// `NamespaceResourceScope` or `ClusterResourceScope`.
    type Kube;

    #[doc(hidden)]
    fn stock_api<K>(client: Client, namespace: Option<&str>) -> kube::Api<K>
    where
        K: kube::Resource<Scope = Self::Kube, DynamicType = ()>;
}

impl KubeScope for NamespaceScope {
    type Kube = kube::core::NamespaceResourceScope;

    fn stock_api<K>(client: Client, namespace: Option<&str>) -> kube::Api<K>
    where
        K: kube::Resource<Scope = Self::Kube, DynamicType = ()>,
    {
        match namespace {
            Some(namespace) => kube::Api::namespaced(client, namespace),
            None => kube::Api::all(client),
        }
    }
}

impl KubeScope for ClusterScope {
    type Kube = kube::core::ClusterResourceScope;

    fn stock_api<K>(client: Client, _: Option<&str>) -> kube::Api<K>
    where
        K: kube::Resource<Scope = Self::Kube, DynamicType = ()>,
    {
        kube::Api::all(client)
    }
}

/// The four names of a resource, as `kube::Resource` and `Lookup` both ask for them.
macro_rules! resource_names {
    () => {
        type DynamicType = ();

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
    };
}
pub(crate) use resource_names;

impl<T: Resource<Scope: KubeScope> + Default> kube::Resource for Kube<T> {
    type Scope = <T::Scope as KubeScope>::Kube;

    resource_names!();

    fn meta(&self) -> &ObjectMeta {
        self.copy.get_or_init(|| Box::new(metadata::copy(self.metadata(), false)))
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        if let Some(object) = self.object.take() {
            if !std::mem::replace(&mut self.copy_is_whole, true) {
                self.copy = Box::new(metadata::copy(object.metadata(), true)).into();
            }
            self.awaiting_edits = Mutex::new(Some(Box::new(object)));
        }
        filled(&mut self.copy, Box::default).as_mut()
    }
}

impl<T: HasMetadata + Default> From<T> for Kube<T> {
    fn from(object: T) -> Self {
        Self::new(object)
    }
}

impl<T: HasMetadata + Default> Default for Kube<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: HasMetadata + Default + Clone> Clone for Kube<T> {
    fn clone(&self) -> Self {
        Self::new(T::clone(self))
    }
}

impl<T: HasMetadata + Default + PartialEq> PartialEq for Kube<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: HasMetadata + Default + Eq> Eq for Kube<T> {}

impl<T: HasMetadata + Default + Hash> Hash for Kube<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        T::hash(self, state);
    }
}

impl<T: HasMetadata + Default + fmt::Debug> fmt::Debug for Kube<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: HasMetadata + ApiMessage> Serialize for Kube<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Sparse(&**self).serialize(serializer)
    }
}

impl<'de, T: HasMetadata + ApiMessage> Deserialize<'de> for Kube<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
