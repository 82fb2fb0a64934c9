//! The way to kube's own `Api`.

use kube::core::{ClusterResourceScope, NamespaceResourceScope};
use kube::{Client, Resource};

use super::Api;
use crate::ApiObject;
use crate::object::Object;

impl<T: Object> Api<T> {
    /// The stock `kube::Api` for the same objects, which `finalizer` and `entry` take. It also has `logs`, `evict`,
    /// ephemeral containers, resizing and `restart`, and with the feature `ws`, `exec`, `attach` and `portforward`.
    pub fn to_stock<Side>(&self) -> kube::Api<T::Watched>
    where
        T: ApiObject<Side, Watched: Resource<DynamicType = (), Scope: FixedScope>>,
    {
        <T::Watched as Resource>::Scope::api(self.client.clone(), self.namespace())
    }
}

/// A scope that a type has, whatever its kind.
pub trait FixedScope {
    fn api<K: Resource<Scope = Self, DynamicType = ()>>(client: Client, namespace: Option<&str>) -> kube::Api<K>;
}

impl FixedScope for NamespaceResourceScope {
    fn api<K: Resource<Scope = Self, DynamicType = ()>>(client: Client, namespace: Option<&str>) -> kube::Api<K> {
        match namespace {
            Some(namespace) => kube::Api::namespaced(client, namespace),
            None => kube::Api::all(client),
        }
    }
}

impl FixedScope for ClusterResourceScope {
    fn api<K: Resource<Scope = Self, DynamicType = ()>>(client: Client, _: Option<&str>) -> kube::Api<K> {
        kube::Api::all(client)
    }
}
