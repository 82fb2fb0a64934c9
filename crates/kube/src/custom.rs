//! Types that are a `kube::Resource` themselves, over JSON.

use k8s_types::api::meta::v1::{ListMeta, Status, TypeMeta};
use k8s_types::{ClusterScope, DecodeOptions, Error, NamespaceScope, json};
use serde::de::DeserializeOwned;

use crate::KubeScope;
use crate::api::decoders::Setback;
use crate::api::forms::{JSON, Outgoing, Single, Streamed};
use crate::object::Handling;
use crate::wrapper::Names;

/// Lets [`Api`](crate::Api), [`watcher`](crate::watcher) and [`Kube`](crate::Kube) take types of your crate that derive
/// kube's `CustomResource`, or are a `kube::Resource` in another way. They travel as JSON.
///
/// ```
/// use k8s_types_kube::{Api, custom_resource};
///
/// #[derive(kube::CustomResource, Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// #[kube(group = "example.com", version = "v1", kind = "Queue", namespaced)]
/// struct QueueSpec {
///     depth: u32,
/// }
/// custom_resource!(Queue);
///
/// async fn deepen(client: kube::Client) -> kube::Result<Queue> {
///     let queues = Api::<Queue>::namespaced(client, "shop");
///     queues.edit("orders", &Default::default(), |queue| queue.spec.depth += 1).await
/// }
/// ```
#[macro_export]
macro_rules! custom_resource {
    ($($kind:ty),+ $(,)?) => {$(
        const _: () = {
            use $crate::__private as __adapter;

            impl __adapter::WrappedResource for $kind {
                type Scope = <<Self as __adapter::Resource>::Scope as __adapter::CustomScope>::Ours;

                fn wrapped_names() -> __adapter::Names {
                    __adapter::custom_names::<Self>()
                }

                fn wrapped_meta(wrapper: &$crate::Kube<Self>) -> &__adapter::ObjectMeta {
                    <Self as __adapter::Resource>::meta(wrapper)
                }

                fn wrapped_meta_mut(wrapper: &mut $crate::Kube<Self>) -> &mut __adapter::ObjectMeta {
                    <Self as __adapter::Resource>::meta_mut(wrapper)
                }
            }

            impl $crate::ApiObject for $kind {
                const HANDLING: __adapter::Handling<Self> = __adapter::Handling::CUSTOM;
            }

            impl $crate::ListableObject for $kind {
                type List = $crate::CustomList<Self>;

                const LIST: __adapter::Single<Self::List> = __adapter::Single::CUSTOM_LIST;

                fn undecodable(list: &mut Self::List) -> ::std::vec::Vec<__adapter::Error> {
                    ::std::mem::take(&mut list.undecodable)
                }
            }
        };
    )+};
}

/// A list of custom resources.
#[derive(Debug)]
#[non_exhaustive]
pub struct CustomList<T> {
    /// The resource version and the continue token.
    pub metadata: ListMeta,
    /// The objects that could be decoded.
    pub items: Vec<T>,
    /// An error with the name and the field of each other object. Only [`Api::list_lenient`](crate::Api::list_lenient)
    /// and `delete_collection` leave any out.
    pub undecodable: Vec<kube::Error>,
}

/// kube's scopes as ours.
#[doc(hidden)]
pub trait CustomScope {
    type Ours: KubeScope;
}

impl CustomScope for kube::core::NamespaceResourceScope {
    type Ours = NamespaceScope;
}

impl CustomScope for kube::core::ClusterResourceScope {
    type Ours = ClusterScope;
}

#[doc(hidden)]
pub fn custom_names<T: kube::Resource<DynamicType = ()> + 'static>() -> Names {
    Names { kind: T::kind(&()), group: T::group(&()), version: T::version(&()), plural: T::plural(&()) }
}

impl<T: kube::Resource + DeserializeOwned + 'static> Handling<T> {
    #[doc(hidden)]
    pub const CUSTOM: Self = Self {
        single: Single { accept: JSON, decode: decode_object },
        namespace: |object| object.meta().namespace.as_deref().unwrap_or_default(),
        uid: |object| object.meta().uid.as_deref().unwrap_or_default(),
        streamed: Streamed {
            accept: JSON,
            accept_list: JSON,
            events: |_, options| Box::new(json::WatchDecoder::with_options(options)),
            items: |_, options| Box::new(json::ListDecoder::with_options(options)),
            name: |object| object.meta().name.as_deref().unwrap_or_default().into(),
            version: |object| object.meta().resource_version.as_deref().unwrap_or_default().into(),
            hollow: |_| None,
        },
        outgoing: |_| Outgoing { protobuf: None, lost_in_json: None, is_built_in: false },
    };
}

impl<T: DeserializeOwned + 'static> Single<CustomList<T>> {
    #[doc(hidden)]
    pub const CUSTOM_LIST: Self = Self { accept: JSON, decode: decode_list };
}

/// A derived type does not look at `kind`, and a deletion may be answered with a Status.
fn decode_object<T: DeserializeOwned>(body: &[u8], options: &DecodeOptions) -> Result<T, Error> {
    if json::from_slice::<TypeMeta>(body).is_ok_and(|name| name.kind == "Status" && name.api_version == "v1") {
        return Err(Error::Status(Box::new(json::from_slice::<Status>(body)?)));
    }
    json::from_slice_with(body, options)
}

fn decode_list<T: DeserializeOwned + 'static>(body: &[u8], options: &DecodeOptions) -> Result<CustomList<T>, Error> {
    let (mut decoder, mut items, mut undecodable) = (json::ListDecoder::with_options(options), Vec::new(), Vec::new());
    decoder.push(body);
    while let Some(outcome) = decoder.next_item().transpose() {
        match outcome {
            Ok(item) => items.push(item),
            Err(error) if decoder.has_failed() => return Err(error),
            Err(error) => undecodable.push(Setback::object(error, decoder.failed_object(), false).into_error()),
        }
    }
    decoder.finish()?;
    Ok(CustomList { metadata: decoder.metadata().clone(), items, undecodable })
}
