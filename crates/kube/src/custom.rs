//! Types that are a `kube::Resource` themselves, over JSON.

use std::borrow::Cow;

use k8s_types::api::meta::v1::{ListMeta, Status, TypeMeta};
use k8s_types::{ClusterScope, DecodeOptions, Error, Format, NamespaceScope, json};
use kube::core::{ApiResource, ClusterResourceScope, DynamicResourceScope, NamespaceResourceScope};
use serde::de::DeserializeOwned;

use crate::api::decoders::Setback;
use crate::api::forms::{JSON, Outgoing, Single, Streamed};
use crate::object::{Handling, Names, Object};
use crate::{ApiObject, ListableObject, metadata};

/// The `Side` of every `kube::Resource`: see [`ApiObject`].
///
/// ```
/// use k8s_types_kube::Api;
///
/// #[derive(kube::CustomResource, Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// #[kube(group = "example.com", version = "v1", kind = "Queue", namespaced)]
/// struct QueueSpec {
///     depth: u32,
/// }
///
/// async fn deepen(client: kube::Client) -> kube::Result<Queue> {
///     let queues = Api::<Queue>::namespaced(client, "shop");
///     queues.edit("orders", &Default::default(), |queue| queue.spec.depth += 1).await
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Stock {}

/// A list of a `kube::Resource`, or of `AnyObject`.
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
pub trait StockScope {
    type Ours;
    const IS_NAMESPACED: bool = false;
}

impl StockScope for NamespaceResourceScope {
    type Ours = NamespaceScope;
    const IS_NAMESPACED: bool = true;
}

impl StockScope for ClusterResourceScope {
    type Ours = ClusterScope;
}

impl StockScope for DynamicResourceScope {
    type Ours = Self;
}

impl<T: kube::Resource<Scope: StockScope> + Object> ApiObject<Stock> for T {
    type Scope = <<T as kube::Resource>::Scope as StockScope>::Ours;
    type RunTimeKind = T::DynamicType;
    type Watched = T;

    const HANDLING: Handling<Self> = Handling {
        single: Single { accept: JSON, decode: decode_object },
        streamed: Streamed {
            accept: JSON,
            accept_list: JSON,
            events: |_, options| Box::new(json::WatchDecoder::with_options(options)),
            items: |_, options| Box::new(json::ListDecoder::with_options(options)),
            name: |object| object.meta().name.as_deref().unwrap_or_default().into(),
            version: |object| object.meta().resource_version.as_deref().unwrap_or_default().into(),
            uid: |object| object.meta().uid.as_deref().unwrap_or_default().into(),
            hollow: |_| None,
        },
        outgoing: |_| Outgoing { protobuf: None, lost_in_json: None, is_ours: false },
        metadata: |object| Cow::Owned(metadata::outline(object.meta())),
    };

    fn names(kind: &T::DynamicType) -> Names {
        let is_namespaced = <<T as kube::Resource>::Scope as StockScope>::IS_NAMESPACED;
        Names { resource: ApiResource::erase::<T>(kind), is_namespaced, is_json_only: false }
    }

    fn into_watched(self) -> T {
        self
    }
}

impl<T: kube::Resource<Scope: StockScope> + Object> ListableObject<Stock> for T {
    type List = CustomList<T>;

    const LIST: Single<CustomList<T>> = Single { accept: JSON, decode: decode_list::<T, Stock> };

    fn listed(list: &CustomList<T>) -> &[T] {
        &list.items
    }

    fn undecodable(list: &mut CustomList<T>) -> Vec<kube::Error> {
        std::mem::take(&mut list.undecodable)
    }
}

/// A derived type does not look at `kind`, and a deletion may be answered with a Status.
fn decode_object<T: DeserializeOwned>(body: &[u8], options: &DecodeOptions) -> Result<T, Error> {
    if json::from_slice::<TypeMeta>(body).is_ok_and(|name| name.kind == "Status" && name.api_version == "v1") {
        return Err(Error::Status(Box::new(json::from_slice::<Status>(body)?)));
    }
    json::from_slice_with(body, options)
}

pub(crate) fn decode_list<T: ApiObject<Side>, Side>(
    body: &[u8],
    options: &DecodeOptions,
) -> Result<CustomList<T>, Error> {
    let mut decoder = (T::HANDLING.streamed.items)(Format::detect(body), options);
    let (mut items, mut undecodable) = (Vec::new(), Vec::new());
    decoder.push(body);
    while let Some(outcome) = decoder.next().transpose() {
        match outcome {
            Ok(item) => items.push(item),
            Err(Setback::Object { error, .. }) => undecodable.push(error),
            Err(Setback::Stream(error)) => return Err(crate::convert::our_error(error)),
        }
    }
    decoder.finish()?;
    Ok(CustomList { metadata: decoder.metadata().clone(), items, undecodable })
}
