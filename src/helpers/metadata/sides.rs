//! What the helpers take as an owner: our objects, and through the kube adapter any `kube::Resource`.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::messages::{meta::v1::ObjectMeta, traits::HasMetadata, traits::Kind};

/// An object with a uid. `Side` is inferred; it only keeps apart our types and those of other libraries.
pub trait Identified<Side> {
    #[doc(hidden)]
    fn identity(&self) -> Cow<'_, ObjectMeta>;
}

/// An [`Identified`] object whose kind is known, so that a reference to it can be made.
pub trait Owner<Side>: Identified<Side> {
    #[doc(hidden)]
    fn owner_type() -> [Cow<'static, str>; 2];
}

impl<T: HasMetadata> Identified<()> for T {
    fn identity(&self) -> Cow<'_, ObjectMeta> {
        Cow::Borrowed(self.metadata())
    }
}

impl<T: Kind + HasMetadata> Owner<()> for T {
    fn owner_type() -> [Cow<'static, str>; 2] {
        [T::API_VERSION.into(), T::KIND.into()]
    }
}

/// A reconciler has its object in one.
impl<Side, T: Identified<Side>> Identified<Arc<Side>> for Arc<T> {
    fn identity(&self) -> Cow<'_, ObjectMeta> {
        T::identity(self)
    }
}

impl<Side, T: Owner<Side>> Owner<Arc<Side>> for Arc<T> {
    fn owner_type() -> [Cow<'static, str>; 2] {
        T::owner_type()
    }
}

/// An adapter implements this for `()`, since it may not implement our traits for all the types of a third crate.
#[doc(hidden)]
pub trait Bridge<Adapter, T> {
    fn identity(object: &T) -> ObjectMeta;
    fn api_version_and_kind() -> [Cow<'static, str>; 2];
}

impl<Adapter, T> Identified<PhantomData<Adapter>> for T
where
    (): Bridge<Adapter, T>,
{
    fn identity(&self) -> Cow<'_, ObjectMeta> {
        Cow::Owned(<() as Bridge<Adapter, T>>::identity(self))
    }
}

impl<Adapter, T> Owner<PhantomData<Adapter>> for T
where
    (): Bridge<Adapter, T>,
{
    fn owner_type() -> [Cow<'static, str>; 2] {
        <() as Bridge<Adapter, T>>::api_version_and_kind()
    }
}
