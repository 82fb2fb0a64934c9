//! The types that [`Api`](crate::Api) takes: our kinds, any `kube::Resource`, and `AnyObject`.

use std::borrow::Cow;

use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::{ApiMessage, ListableResource, Resource};
use kube::core::ApiResource;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Kube;
use crate::api::forms::{JSON, Outgoing, Single, Streamed};

/// What [`Api`](crate::Api) and [`watcher`](crate::watcher) take. It is implemented for all of these:
///
/// | Type | `Side` | Watchers give |
/// |---|---|---|
/// | A built-in or generated kind of `k8s-types` | The default | [`Kube<T>`] |
/// | Any `kube::Resource`, such as one that derives `CustomResource` | [`Stock`](crate::Stock) | `T` |
/// | `AnyObject`, for a kind that is known only at run time | `AnyObject` | `AnyObject` |
///
/// `Side` is inferred, so only generic code names it.
///
/// ```
/// use k8s_types::NamespaceScope;
/// use k8s_types_kube::{Api, ApiObject};
///
/// async fn exists<T, Side>(client: kube::Client, name: &str) -> kube::Result<bool>
/// where
///     T: ApiObject<Side, Scope = NamespaceScope, RunTimeKind = ()>,
/// {
///     Ok(Api::<T>::default_namespaced(client).get_opt(name).await?.is_some())
/// }
/// ```
pub trait ApiObject<Side = ()>: Object {
    /// `NamespaceScope` or `ClusterScope`, or kube's `DynamicResourceScope`.
    type Scope;
    /// `()`, or for a type of many kinds what names one, such as an `ApiResource`.
    type RunTimeKind;
    /// What a watcher, a store and a reconciler have of it.
    type Watched: Send + Sync + 'static;

    #[doc(hidden)]
    const HANDLING: Handling<Self>;
    #[doc(hidden)]
    fn names(kind: &Self::RunTimeKind) -> Names;
    #[doc(hidden)]
    fn into_watched(self) -> Self::Watched;
}

/// An [`ApiObject`] that can be listed.
pub trait ListableObject<Side = ()>: ApiObject<Side> {
    /// The kind's own list, such as `PodList`, or a [`CustomList`](crate::CustomList).
    type List;

    #[doc(hidden)]
    const LIST: Single<Self::List>;
    #[doc(hidden)]
    fn listed(list: &Self::List) -> &[Self];

    #[doc(hidden)]
    fn undecodable(_: &mut Self::List) -> Vec<kube::Error> {
        Vec::new()
    }
}

/// What an `Api` needs of its type, once it has its [`Handling`].
pub trait Object: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Object for T {}

/// All that differs between the sorts of type on the wire.
#[doc(hidden)]
pub struct Handling<T> {
    pub(crate) single: Single<T>,
    pub(crate) streamed: Streamed<T>,
    pub(crate) outgoing: fn(&T) -> Outgoing,
    /// It may lack the annotations and the managedFields.
    pub(crate) metadata: fn(&T) -> Cow<'_, ObjectMeta>,
}

#[doc(hidden)]
pub struct Names {
    pub(crate) resource: ApiResource,
    /// It is false also if that is not known.
    pub(crate) is_namespaced: bool,
    /// Whether to ask for nothing but JSON.
    pub(crate) is_json_only: bool,
}

impl<T: Resource + ApiMessage> ApiObject for T {
    type Scope = <T as Resource>::Scope;
    type RunTimeKind = ();
    type Watched = Kube<T>;

    const HANDLING: Handling<Self> = Handling {
        single: for_kind::<T, T>(),
        streamed: match T::DEFINITION.is_empty() {
            true => Streamed::OURS,
            false => Streamed { accept: JSON, accept_list: JSON, ..Streamed::OURS },
        },
        outgoing: Outgoing::of,
        metadata: |object| Cow::Borrowed(object.metadata()),
    };

    fn names((): &()) -> Names {
        let [group, version, api_version, kind, plural] =
            [T::GROUP, T::VERSION, T::API_VERSION, T::KIND, T::PLURAL].map(String::from);
        let is_namespaced = <<T as Resource>::Scope as k8s_types::Scope>::NAMESPACED;
        Names {
            resource: ApiResource { group, version, api_version, kind, plural },
            is_namespaced,
            is_json_only: false,
        }
    }

    fn into_watched(self) -> Kube<T> {
        Kube::new(self)
    }
}

impl<T: ListableResource<List: ApiMessage> + ApiMessage> ListableObject for T {
    type List = <T as ListableResource>::List;

    const LIST: Single<<Self as ListableObject>::List> = for_kind::<T, _>();

    fn listed(list: &<Self as ListableObject>::List) -> &[Self] {
        k8s_types::ListKind::items(list)
    }
}

/// A custom resource has only JSON.
const fn for_kind<T: Resource, R: k8s_types::Kind + ApiMessage>() -> Single<R> {
    if T::DEFINITION.is_empty() { Single::OURS } else { Single { accept: JSON, ..Single::OURS } }
}
