//! What is known of a type at compile time.

use std::fmt::Debug;
use std::hash::Hash;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::messages::meta::v1::{ListMeta, ObjectMeta};
use crate::schema::{Mut, Reflect, reflect::unknown, reflect::unknown::UnknownField};

/// Every generated struct. It cannot be implemented outside this crate.
///
/// ```
/// use k8s_types::api::meta::v1::ObjectMeta;
/// use k8s_types::{ApiMessage, json};
///
/// let mut metadata: ObjectMeta = json::from_str(r#"{"name":"web","colour":"red"}"#)?;
/// assert_eq!(metadata.list_unknown_fields()[0].path, "colour");
/// assert!(metadata.drop_unknown_fields());
/// assert_eq!(json::to_string(&metadata)?, r#"{"name":"web"}"#);
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub trait ApiMessage: Reflect + Clone + Debug + Default + Eq + Hash + Serialize + DeserializeOwned {
    /// Every unknown field in the message, at any depth.
    fn list_unknown_fields(&self) -> Vec<UnknownField> {
        unknown::list(self)
    }

    /// Drops every unknown field, at any depth, and says whether there were any.
    fn drop_unknown_fields(&mut self) -> bool {
        unknown::drop_all(Mut::Message(self))
    }
}

impl<T: Reflect + Clone + Debug + Default + Eq + Hash + Serialize + DeserializeOwned> ApiMessage for T {}

/// A type that is sent with an `apiVersion` and a `kind`.
///
/// Implement this, [`HasMetadata`] and [`Resource`] for a custom resource to use the helpers on it.
///
/// ```
/// use k8s_types::Kind;
/// use k8s_types::api::apps::v1::Deployment;
///
/// assert_eq!((Deployment::API_VERSION, Deployment::KIND), ("apps/v1", "Deployment"));
/// ```
pub trait Kind {
    /// The API group; empty for the core group.
    const GROUP: &'static str;
    /// The version within the group, such as `v1`.
    const VERSION: &'static str;
    /// `GROUP/VERSION`, or the version alone for the core group.
    const API_VERSION: &'static str;
    /// The name of the kind, such as `Deployment`.
    const KIND: &'static str;
    /// For a generated custom resource, the JSON of its CustomResourceDefinition, without descriptions. Else it is empty.
    const DEFINITION: &'static str = "";
}

/// A type with an [`ObjectMeta`]: every stored object, and templates such as `PodTemplateSpec`.
pub trait HasMetadata {
    /// The metadata.
    fn metadata(&self) -> &ObjectMeta;
    /// The metadata, for editing.
    fn metadata_mut(&mut self) -> &mut ObjectMeta;
    /// False also where the type does not tell.
    #[doc(hidden)]
    fn is_known_to_be_namespaced(&self) -> bool {
        false
    }
}

/// A kind with a URL of its own.
///
/// ```
/// use k8s_types::api::core::v1::{Node, Pod};
/// use k8s_types::{NamespaceScope, Resource, Scope};
///
/// fn plural_in_namespace<T: Resource<Scope = NamespaceScope>>() -> &'static str {
///     T::PLURAL
/// }
/// assert_eq!(plural_in_namespace::<Pod>(), "pods");
/// assert!(!<Node as Resource>::Scope::NAMESPACED);
/// ```
pub trait Resource: Kind + HasMetadata {
    /// The name in URLs, such as `deployments`.
    const PLURAL: &'static str;
    /// [`NamespaceScope`] or [`ClusterScope`].
    type Scope: Scope;
}

/// A resource that can be listed.
pub trait ListableResource: Resource {
    /// The kind of its lists, such as `PodList`.
    type List: ListKind<Item = Self>;
}

/// A kind that is a list of others.
pub trait ListKind: Kind {
    /// The type of the items.
    type Item;
    /// The list's resource version and continue token.
    fn list_metadata(&self) -> &ListMeta;
    /// The items.
    fn items(&self) -> &[Self::Item];
    /// Takes the list apart.
    fn into_parts(self) -> (ListMeta, Vec<Self::Item>);
}

/// Where a resource's names are unique.
pub trait Scope: sealed::Sealed {
    /// Whether the resource lives in a namespace.
    const NAMESPACED: bool;
}

/// The scope of resources that live in a namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamespaceScope {}

/// The scope of resources that have no namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClusterScope {}

impl Scope for NamespaceScope {
    const NAMESPACED: bool = true;
}

impl Scope for ClusterScope {
    const NAMESPACED: bool = false;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::NamespaceScope {}
    impl Sealed for super::ClusterScope {}
}

impl HasMetadata for ObjectMeta {
    fn metadata(&self) -> &ObjectMeta {
        self
    }

    fn metadata_mut(&mut self) -> &mut ObjectMeta {
        self
    }
}

include!(concat!(env!("OUT_DIR"), "/messages/traits.rs"));
