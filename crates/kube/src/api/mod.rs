//! [`Api`]: typed calls over protobuf.

pub(crate) mod read;
pub(crate) mod transport;
mod write;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use http::{Method, StatusCode};
use k8s_types::{ApiMessage, DecodeOptions, NamespaceScope, Resource, prost};
use kube::Client;
use kube::core::{Request, Resource as _};
use transport::{Accept, Built, Readable, Reply};

use crate::{Kube, KubeScope, convert};

/// A kind of `k8s-types` that has a URL: what [`Api`] and the watchers take.
pub trait KubeResource: Resource<Scope: KubeScope> + ApiMessage + prost::Message {}

impl<T: Resource<Scope: KubeScope> + ApiMessage + prost::Message> KubeResource for T {}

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
    /// The server has refused protobuf for this kind.
    json_only: Arc<AtomicBool>,
    kind: PhantomData<fn() -> T>,
}

impl<T: KubeResource> Api<T> {
    /// A cluster-scoped kind, or a namespaced kind across all namespaces.
    pub fn all(client: Client) -> Self {
        Self { client, namespace: None, options: DecodeOptions::new(), json_only: Arc::default(), kind: PhantomData }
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

    /// The stock `kube::Api` for the same objects, which `finalizer`, `entry` and `await_condition` take.
    pub fn to_stock(&self) -> kube::Api<Kube<T>> {
        T::Scope::stock_api(self.client.clone(), self.namespace())
    }

    /// Builds a request on the kind's URL. kube names its tracing span after `verb`.
    pub(crate) fn request(&self, verb: &'static str, build: impl FnOnce(&Request) -> Built) -> Built {
        // kube escapes a namespace, but a server unescapes the path before it splits it.
        let names_another_path = |name: &&str| matches!(*name, "" | "." | "..") || name.contains(['/', '%']);
        if let Some(namespace) = self.namespace().filter(names_another_path) {
            return Err(kube::core::request::Error::Validation(format!("{namespace:?} is not a namespace")));
        }
        let mut request = build(&Request::new(Kube::<T>::url_path(&(), self.namespace())))?;
        request.extensions_mut().insert(verb);
        Ok(request)
    }

    pub(crate) async fn send(&self, request: Built, accept: Accept) -> kube::Result<Reply> {
        let request = request.map_err(kube::Error::BuildRequest)?;
        let send = |request, accept| Reply::to(&self.client, request, accept, self.options);
        if self.json_only.load(Relaxed) {
            return send(request, accept.json).await;
        }
        // An aggregated server may choose protobuf and then find that it has none for the kind. By then a write
        // has been done, so only a read is sent again.
        let spare = (request.method() == Method::GET).then(|| request.clone());
        match (send(request, accept.either).await, spare) {
            (Err(kube::Error::Api(status)), Some(request)) if status.code == StatusCode::NOT_ACCEPTABLE => {
                send(request, accept.json).await.inspect(|_| self.json_only.store(true, Relaxed))
            }
            (outcome, _) => outcome,
        }
    }

    async fn fetch<R: Readable>(&self, request: Built, accept: Accept) -> kube::Result<R> {
        self.send(request, accept).await?.decode().await?.map_err(convert::error)
    }
}

/// `None` for an object that does not exist, by kube's rule.
fn if_found<R>(outcome: kube::Result<R>) -> kube::Result<Option<R>> {
    match outcome {
        Err(kube::Error::Api(status)) if status.is_not_found() => Ok(None),
        other => other.map(Some),
    }
}

impl<T> Clone for Api<T> {
    fn clone(&self) -> Self {
        let (client, namespace, json_only) = (self.client.clone(), self.namespace.clone(), Arc::clone(&self.json_only));
        Self { client, namespace, options: self.options, json_only, kind: PhantomData }
    }
}

impl<T: Resource> fmt::Debug for Api<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api").field("kind", &T::KIND).field("namespace", &self.namespace).finish_non_exhaustive()
    }
}
