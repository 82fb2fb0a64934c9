//! [`Api`]: typed calls over protobuf.

mod apply;
pub(crate) mod decoders;
mod dropped;
mod edit;
pub(crate) mod forms;
mod kinds;
pub(crate) mod read;
mod resend;
mod residue;
mod stock;
mod subresources;
pub(crate) mod transport;
mod wait;
mod warnings;
mod write;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use apply::{Applicable, Applied};
use forms::{Accept, Single};
use http::header::ACCEPT;
use http::{HeaderValue, Method, StatusCode};
use k8s_types::{DecodeOptions, NamespaceScope};
use kube::Client;
use kube::core::{ApiResource, DynamicObject, DynamicResourceScope, Request, Resource as _};
use transport::{Built, Reply};
pub use wait::WaitError;

use crate::controller::shard::Shard;
use crate::object::{Handling, Object};
use crate::{ApiObject, convert};

/// Like `kube::Api`, with the same parameters and errors, but over protobuf and for our types.
///
/// It takes JSON from a server that has no protobuf, such as some aggregated APIs, and writes JSON to it. A custom
/// resource travels as JSON. [`ApiObject`] says which types it takes.
///
/// A namespace on a cluster-scoped kind does not compile:
///
/// ```compile_fail
/// # fn f(client: kube::Client) {
/// k8s_types_kube::Api::<k8s_types::api::core::v1::Node>::namespaced(client, "default");
/// # }
/// ```
pub struct Api<T: 'static> {
    client: Client,
    namespace: Option<String>,
    options: DecodeOptions,
    /// The server has refused protobuf for this kind, or the caller has.
    json_only: Arc<AtomicBool>,
    on_warning: Arc<dyn Fn(&str) + Send + Sync>,
    pub(crate) resource: Arc<ApiResource>,
    is_namespaced: bool,
    pub(crate) handling: &'static Handling<T>,
    /// Only a controller's watcher has one.
    pub(crate) shard: Option<Shard>,
}

impl<T: Object> Api<T> {
    /// A cluster-scoped kind, or a namespaced kind across all namespaces.
    pub fn all<Side>(client: Client) -> Self
    where
        T: ApiObject<Side, RunTimeKind = ()>,
    {
        Self::all_with(client, &())
    }

    /// [`Self::all`] for a kind that is known only at run time.
    ///
    /// ```
    /// use k8s_types::AnyObject;
    /// use k8s_types_kube::Api;
    ///
    /// async fn count_everything(client: kube::Client) -> kube::Result<()> {
    ///     for group in kube::Discovery::new(client.clone()).run().await?.groups() {
    ///         for (kind, _) in group.recommended_resources().iter().filter(|(_, it)| it.supports_operation("list")) {
    ///             let list = Api::<AnyObject>::all_with(client.clone(), kind).list(&Default::default()).await?;
    ///             println!("{}: {}", kind.plural, list.items.len());
    ///         }
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn all_with<Side>(client: Client, kind: &T::RunTimeKind) -> Self
    where
        T: ApiObject<Side>,
    {
        let names = T::names(kind);
        Self {
            client,
            namespace: None,
            options: DecodeOptions::new(),
            json_only: Arc::new(names.is_json_only.into()),
            on_warning: Arc::new(|text| tracing::warn!(target: "k8s_types_kube", "the server warns: {text}")),
            resource: names.resource.into(),
            is_namespaced: names.is_namespaced,
            handling: &T::HANDLING,
            shard: None,
        }
    }

    /// The objects in one namespace.
    pub fn namespaced<Side>(client: Client, namespace: &str) -> Self
    where
        T: ApiObject<Side, Scope = NamespaceScope, RunTimeKind = ()>,
    {
        Self { namespace: Some(namespace.into()), ..Self::all(client) }
    }

    /// [`Self::namespaced`] for a kind that is known only at run time.
    pub fn namespaced_with<Side>(client: Client, namespace: &str, kind: &T::RunTimeKind) -> Self
    where
        T: ApiObject<Side, Scope = DynamicResourceScope>,
    {
        Self { namespace: Some(namespace.into()), ..Self::all_with(client, kind) }
    }

    /// The objects in the client's default namespace.
    pub fn default_namespaced<Side>(client: Client) -> Self
    where
        T: ApiObject<Side, Scope = NamespaceScope, RunTimeKind = ()>,
    {
        let namespace = client.default_namespace().to_owned();
        Self::namespaced(client, &namespace)
    }

    /// [`Self::default_namespaced`] for a kind that is known only at run time.
    pub fn default_namespaced_with<Side>(client: Client, kind: &T::RunTimeKind) -> Self
    where
        T: ApiObject<Side, Scope = DynamicResourceScope>,
    {
        Self { namespace: Some(client.default_namespace().into()), ..Self::all_with(client, kind) }
    }

    /// Decodes replies with these options, here and in the watchers: for example without managedFields.
    #[must_use]
    pub fn with_decode_options(self, options: DecodeOptions) -> Self {
        Self { options, ..self }
    }

    /// Sends and asks for only JSON, here and in the watchers: for a mock server that knows nothing else.
    #[must_use]
    pub fn json_only(self) -> Self {
        Self { json_only: Arc::new(true.into()), ..self }
    }

    /// Hands the text of each `Warning` header to `handler`, here and in the watchers. Without one, they are logged
    /// with `tracing`. A server warns of deprecated APIs and unknown fields, and passes on what admission says.
    /// It cannot name an unknown field in protobuf, so there we warn of each field that is missing from its reply.
    ///
    /// ```
    /// # use k8s_types::api::core::v1::Pod;
    /// # fn f(client: kube::Client) {
    /// let pods = k8s_types_kube::Api::<Pod>::all(client).on_warning(|text| eprintln!("warning: {text}"));
    /// # }
    /// ```
    #[must_use]
    pub fn on_warning(self, handler: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Arc::new(handler), ..self }
    }

    /// The namespace, if it has one.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The client.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Builds a request on the kind's URL. kube names its tracing span after `verb`.
    pub(crate) fn request(&self, verb: &'static str, build: impl FnOnce(&Request) -> Built) -> Built {
        // kube escapes a namespace, but a server unescapes the path before it splits it.
        let names_another_path = |name: &&str| matches!(*name, "" | "." | "..") || name.contains(['/', '%']);
        if let Some(namespace) = self.namespace().filter(names_another_path) {
            return Err(kube::core::request::Error::Validation(format!("{namespace:?} is not a namespace")));
        }
        let mut request = build(&Request::new(DynamicObject::url_path(&self.resource, self.namespace())))?;
        if let Some(shard) = self.shard {
            let uri = format!("{}&shardSelector={}", request.uri(), shard.selector_in_url());
            *request.uri_mut() =
                uri.try_into().map_err(|error| kube::core::request::Error::BuildRequest(http::Error::from(error)))?;
        }
        request.extensions_mut().insert(verb);
        Ok(request)
    }

    pub(crate) async fn send(&self, request: Built, accept: Accept) -> kube::Result<Reply> {
        let request = request.map_err(kube::Error::BuildRequest)?;
        let send = |request, accept| self.send_once(request, accept);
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

    async fn send_once(&self, mut request: http::Request<Vec<u8>>, accept: &'static str) -> kube::Result<Reply> {
        request.headers_mut().insert(ACCEPT, HeaderValue::from_static(accept));
        let response = self.client.send(request.map(Into::into)).await?;
        warnings::texts(response.headers()).for_each(|text| self.warn(&text));
        Reply::new(response, self.options).await
    }

    fn warn(&self, text: &str) {
        (self.on_warning)(text);
    }

    async fn fetch<R>(&self, request: Built, form: Single<R>) -> kube::Result<R> {
        let body = self.send(request, form.accept).await?.bytes().await?;
        (form.decode)(&body, &self.options).map_err(convert::error)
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
        Self {
            client: self.client.clone(),
            namespace: self.namespace.clone(),
            json_only: Arc::clone(&self.json_only),
            on_warning: Arc::clone(&self.on_warning),
            resource: Arc::clone(&self.resource),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Api<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api")
            .field("kind", &self.resource.kind)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}
