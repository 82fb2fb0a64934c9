//! [`Api`]: typed calls over protobuf.

pub(crate) mod read;
pub(crate) mod transport;
mod write;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use k8s_types::{ApiMessage, DecodeOptions, NamespaceScope, Resource, Scope, prost};
use kube::Client;
use kube::core::{Request, Resource as _};
use transport::{Built, Readable, Reply};

use crate::{Kube, KubeScope, convert};

/// A kind of `k8s-types` that has a URL: what [`Api`] and the watchers take.
pub trait ApiResource: Resource<Scope: KubeScope> + ApiMessage + prost::Message {}

impl<T: Resource<Scope: KubeScope> + ApiMessage + prost::Message> ApiResource for T {}

/// Like `kube::Api`, with the same parameters and errors, but over protobuf and for our types.
///
/// It takes JSON from a server that has no protobuf, such as some aggregated APIs, and writes JSON to it.
///
/// A namespace on a cluster-scoped kind does not compile:
///
/// ```compile_fail,E0271
/// # fn f(client: kube::Client) {
/// k8s_types_kube::Api::<k8s_types::api::core::v1::Node>::namespaced(client, "default");
/// # }
/// ```
pub struct Api<T> {
    client: Client,
    namespace: Option<String>,
    options: DecodeOptions,
    /// The server has refused a protobuf body.
    writes_json: Arc<AtomicBool>,
    kind: PhantomData<fn() -> T>,
}

impl<T: ApiResource> Api<T> {
    /// A cluster-scoped kind, or a namespaced kind across all namespaces.
    pub fn all(client: Client) -> Self {
        Self { client, namespace: None, options: DecodeOptions::new(), writes_json: Arc::default(), kind: PhantomData }
    }

    /// The objects in one namespace.
    pub fn namespaced(client: Client, namespace: &str) -> Self
    where
        T: Resource<Scope = NamespaceScope>,
    {
        Self { namespace: Some(namespace.into()), ..Self::all(client) }
    }

    /// The objects in the client's default namespace.
    pub fn default_namespaced(client: Client) -> Self
    where
        T: Resource<Scope = NamespaceScope>,
    {
        let namespace = client.default_namespace().to_owned();
        Self::namespaced(client, &namespace)
    }

    /// Decodes replies with these options, here and in the watchers: for example without managedFields.
    #[must_use]
    pub fn with_decode_options(self, options: DecodeOptions) -> Self {
        Self { options, ..self }
    }

    /// The namespace, if it has one.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The client.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Builds a request on the kind's URL.
    pub(crate) fn request(&self, build: impl FnOnce(&Request) -> Built) -> Built {
        // kube escapes a namespace, but these three would still name another path.
        if let Some(namespace @ ("" | "." | "..")) = self.namespace().filter(|_| T::Scope::NAMESPACED) {
            return Err(kube::core::request::Error::Validation(format!("{namespace:?} is not a namespace")));
        }
        build(&Request::new(Kube::<T>::url_path(&(), self.namespace())))
    }

    pub(crate) async fn send(&self, request: Built, accept: &'static str) -> kube::Result<Reply> {
        Reply::to(&self.client, request, accept, self.options).await
    }

    async fn fetch<R: Readable>(&self, request: Built, accept: &'static str) -> kube::Result<R> {
        self.send(request, accept).await?.decode().await?.map_err(convert::error)
    }
}

impl<T> Clone for Api<T> {
    fn clone(&self) -> Self {
        let (client, namespace, writes_json) =
            (self.client.clone(), self.namespace.clone(), Arc::clone(&self.writes_json));
        Self { client, namespace, options: self.options, writes_json, kind: PhantomData }
    }
}

impl<T: Resource> fmt::Debug for Api<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api").field("kind", &T::KIND).field("namespace", &self.namespace).finish_non_exhaustive()
    }
}
