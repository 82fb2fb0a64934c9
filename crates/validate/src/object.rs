//! What can be validated.

use std::marker::PhantomData;

use k8s_types::metadata::Bridge;
use k8s_types::{AnyObject, Error, json};
use serde::Serialize;

/// Any kind of `k8s_types`, an `AnyObject` or a `DynamicObject`, and with `k8s-types-kube` any `kube::Resource`. `Side`
/// is inferred; it only keeps these apart.
pub trait IntoObject<Side> {
    #[doc(hidden)]
    fn into_object(self) -> Result<AnyObject, Error>;
}

impl<T: Into<AnyObject>> IntoObject<()> for T {
    fn into_object(self) -> Result<AnyObject, Error> {
        Ok(self.into())
    }
}

impl<Adapter, T: Serialize> IntoObject<PhantomData<Adapter>> for T
where
    (): Bridge<Adapter, T>,
{
    fn into_object(self) -> Result<AnyObject, Error> {
        json::from_slice(&json::to_vec(&self)?)
    }
}
