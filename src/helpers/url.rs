//! The URL paths of resources, for use with any HTTP client.
//!
//! Every part is checked and percent-encoded. A name that would lead to another path, such as `..`, `a/b` or an
//! empty one, is an error.
//!
//! ```
//! use k8s_types::api::{apps::v1::Deployment, core::v1::Node};
//! use k8s_types::url::ResourcePath;
//!
//! let deployments = ResourcePath::of::<Deployment>();
//! assert_eq!(deployments.collection(None)?, "/apis/apps/v1/deployments");
//! assert_eq!(deployments.object(Some("shop"), "web")?, "/apis/apps/v1/namespaces/shop/deployments/web");
//! assert_eq!(ResourcePath::of::<Node>().subresource(None, "a b", "status")?, "/api/v1/nodes/a%20b/status");
//! assert!(deployments.object(Some("shop"), "..").is_err());
//! # Ok::<(), k8s_types::url::PathError>(())
//! ```

use crate::helpers::metadata::{MetadataExt, NameError, check_path_segment};
use crate::messages::traits::{Resource, Scope};
use crate::schema::ApiVersion;
use crate::schema::KindInfo;
use crate::values::Str;

/// Why there is no such path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum PathError {
    /// The group, version, plural, namespace, name or subresource cannot be one segment of a path.
    #[error("invalid {part} {text:?}: {problem}")]
    #[non_exhaustive]
    Segment { part: &'static str, text: Str, problem: NameError },
    /// An object of a namespaced resource was named without its namespace.
    #[error("{plural} are namespaced, and no namespace was given")]
    #[non_exhaustive]
    MissingNamespace { plural: Str },
    /// A namespace was given for a cluster-scoped resource.
    #[error("{plural} are cluster-scoped, and a namespace was given")]
    #[non_exhaustive]
    UnexpectedNamespace { plural: Str },
    /// The path would be that of a collection inside the Namespace.
    #[error("a Namespace has no subresource {subresource:?}")]
    #[non_exhaustive]
    NamespaceSubresource { subresource: Str },
    /// The kind is a list, a subresource's body or the like.
    #[error("the kind {kind} has no URL of its own")]
    #[non_exhaustive]
    NoUrl { kind: &'static str },
}

/// Where a server keeps one resource. Its methods give paths that start with `/` and have no query.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ResourcePath {
    group: Str,
    version: Str,
    plural: Str,
    namespaced: bool,
}

impl ResourcePath {
    /// For a resource that is known at compile time.
    pub fn of<T: Resource>() -> Self {
        Self::new(T::GROUP, T::VERSION, T::PLURAL, T::Scope::NAMESPACED)
    }

    /// For any resource, such as one from discovery. The core group is the empty one.
    ///
    /// ```
    /// let widgets = k8s_types::url::ResourcePath::new("example.com", "v1", "widgets", true);
    /// assert_eq!(widgets.collection(Some("shop"))?, "/apis/example.com/v1/namespaces/shop/widgets");
    /// # Ok::<(), k8s_types::url::PathError>(())
    /// ```
    pub fn new(group: &str, version: &str, plural: &str, namespaced: bool) -> Self {
        Self { group: group.into(), version: version.into(), plural: plural.into(), namespaced }
    }

    /// For a kind that is compiled in.
    ///
    /// ```
    /// use k8s_types::{KindInfo, url::ResourcePath};
    ///
    /// let pods = ResourcePath::from_kind(KindInfo::find("v1", "Pod").unwrap())?;
    /// assert!(pods.is_namespaced());
    /// # Ok::<(), k8s_types::url::PathError>(())
    /// ```
    pub fn from_kind(info: &KindInfo) -> Result<Self, PathError> {
        let ApiVersion { group, version } = ApiVersion::new(info.api_version);
        Ok(Self::new(group, version, info.plural.ok_or(PathError::NoUrl { kind: info.kind })?, info.namespaced))
    }

    /// Whether its objects live in namespaces.
    pub fn is_namespaced(&self) -> bool {
        self.namespaced
    }

    /// The path to list, watch or create in. `None` means every namespace, or a cluster-scoped resource.
    pub fn collection(&self, namespace: Option<&str>) -> Result<String, PathError> {
        let mut path = String::from("/api");
        if !self.group.is_empty() {
            path.push('s');
            push_segment(&mut path, "group", &self.group)?;
        }
        push_segment(&mut path, "version", &self.version)?;
        if let Some(namespace) = namespace {
            if !self.namespaced {
                return Err(PathError::UnexpectedNamespace { plural: self.plural.clone() });
            }
            path.push_str("/namespaces");
            push_segment(&mut path, "namespace", namespace)?;
        }
        push_segment(&mut path, "plural", &self.plural)?;
        Ok(path)
    }

    /// The path of one object. It has a namespace exactly when the resource is namespaced.
    pub fn object(&self, namespace: Option<&str>, name: &str) -> Result<String, PathError> {
        if self.namespaced && namespace.is_none() {
            return Err(PathError::MissingNamespace { plural: self.plural.clone() });
        }
        let mut path = self.collection(namespace)?;
        push_segment(&mut path, "name", name)?;
        Ok(path)
    }

    /// The path of an object's subresource, such as `status`, `scale` or `log`.
    pub fn subresource(&self, namespace: Option<&str>, name: &str, subresource: &str) -> Result<String, PathError> {
        if !self.namespaced && self.plural == "namespaces" && !matches!(subresource, "status" | "finalize") {
            return Err(PathError::NamespaceSubresource { subresource: subresource.into() });
        }
        let mut path = self.object(namespace, name)?;
        push_segment(&mut path, "subresource", subresource)?;
        Ok(path)
    }
}

/// The path of an object, from its own metadata. Like a server, it ignores a namespace on a cluster-scoped object.
///
/// ```
/// let mut node = k8s_types::api::core::v1::Node::default();
/// node.metadata.name = "n1".into();
/// assert_eq!(k8s_types::url::object_path(&node)?, "/api/v1/nodes/n1");
/// # Ok::<(), k8s_types::url::PathError>(())
/// ```
pub fn object_path<T: Resource>(object: &T) -> Result<String, PathError> {
    ResourcePath::of::<T>().object(object.namespace().filter(|_| T::Scope::NAMESPACED), object.name())
}

fn push_segment(path: &mut String, part: &'static str, text: &str) -> Result<(), PathError> {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    // Escaping would not do: servers and proxies decode a path before they split and clean it.
    check_path_segment(text).map_err(|problem| PathError::Segment { part, text: text.into(), problem })?;
    path.push('/');
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~:@".contains(&byte) {
            path.push(byte.into());
        } else {
            path.extend([b'%', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]].map(char::from));
        }
    }
    Ok(())
}
