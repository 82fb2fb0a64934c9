//! The types that [`Api`](crate::Api) takes: our kinds, and custom resources.

use k8s_types::{ApiMessage, ListableResource, Resource, prost};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::KubeScope;
use crate::api::forms::{Outgoing, Single, Streamed};
use crate::wrapper::WrappedResource;

/// A kind of `k8s-types` that has a URL.
pub trait KubeResource: Resource<Scope: KubeScope> + ApiMessage + prost::Message {}

impl<T: Resource<Scope: KubeScope> + ApiMessage + prost::Message> KubeResource for T {}

/// What [`Api`](crate::Api) and [`watcher`](crate::watcher) take: every [`KubeResource`], and every type that is named
/// in [`custom_resource!`](crate::custom_resource). There is no other way to implement it.
///
/// ```
/// use k8s_types::NamespaceScope;
/// use k8s_types_kube::{Api, ApiObject};
///
/// async fn exists<T: ApiObject<Scope = NamespaceScope>>(client: kube::Client, name: &str) -> kube::Result<bool> {
///     Ok(Api::<T>::default_namespaced(client).get_opt(name).await?.is_some())
/// }
/// ```
#[diagnostic::on_unimplemented(note = "for a custom resource, add `k8s_types_kube::custom_resource!({Self});`")]
pub trait ApiObject: WrappedResource + Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    #[doc(hidden)]
    const HANDLING: Handling<Self>;
}

/// An [`ApiObject`] that can be listed.
pub trait ListableObject: ApiObject {
    /// The kind's own list, such as `PodList`, or a [`CustomList`](crate::CustomList).
    type List;

    #[doc(hidden)]
    const LIST: Single<Self::List>;

    #[doc(hidden)]
    fn undecodable(_: &mut Self::List) -> Vec<kube::Error> {
        Vec::new()
    }
}

/// All that differs between our kinds and custom resources on the wire.
#[doc(hidden)]
pub struct Handling<T> {
    pub(crate) single: Single<T>,
    pub(crate) streamed: Streamed<T>,
    pub(crate) outgoing: fn(&T) -> Outgoing,
    pub(crate) namespace: fn(&T) -> &str,
    pub(crate) uid: fn(&T) -> &str,
}

impl<T: KubeResource> ApiObject for T {
    const HANDLING: Handling<Self> = Handling {
        single: Single::OURS,
        streamed: Streamed::OURS,
        outgoing: Outgoing::of,
        namespace: |object| &object.metadata().namespace,
        uid: |object| &object.metadata().uid,
    };
}

impl<T: KubeResource + ListableResource<List: ApiMessage + prost::Message>> ListableObject for T {
    type List = <T as ListableResource>::List;

    const LIST: Single<<Self as ListableObject>::List> = Single::OURS;
}
