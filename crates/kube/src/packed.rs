//! A packed object in a reflector's store.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use k8s_types::{Kind, Packed, Resource};
use kube::runtime::reflector::Lookup;

/// A [`Packed`] object that a reflector's `Store` takes. It derefs to it.
///
/// It is not a `kube::Resource`, whose copy of the metadata would undo much of the saving.
#[derive(PartialEq, Eq, Hash)]
pub struct KubePacked<T>(Packed<T>);

impl<T> KubePacked<T> {
    /// Unwraps it.
    pub fn into_inner(self) -> Packed<T> {
        self.0
    }
}

impl<T> From<Packed<T>> for KubePacked<T> {
    fn from(packed: Packed<T>) -> Self {
        Self(packed)
    }
}

impl<T> Deref for KubePacked<T> {
    type Target = Packed<T>;

    fn deref(&self) -> &Packed<T> {
        &self.0
    }
}

impl<T> Clone for KubePacked<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Kind> fmt::Debug for KubePacked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn if_any(text: Cow<'_, str>) -> Option<Cow<'_, str>> {
    Some(text).filter(|text| !text.is_empty())
}

impl<T: Resource> Lookup for KubePacked<T> {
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

    fn name(&self) -> Option<Cow<'_, str>> {
        // kube panics on `None`.
        Some(self.0.name())
    }

    fn namespace(&self) -> Option<Cow<'_, str>> {
        self.0.namespace()
    }

    fn resource_version(&self) -> Option<Cow<'_, str>> {
        if_any(self.0.resource_version())
    }

    fn uid(&self) -> Option<Cow<'_, str>> {
        if_any(self.0.uid())
    }
}
