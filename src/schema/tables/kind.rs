//! What is known of a kind at run time.

use std::fmt;

use super::MessageInfo;
use crate::schema::{TypeName, UnknownFields};

/// The facts about a kind that is compiled in.
///
/// ```
/// use k8s_types::KindInfo;
///
/// let info = KindInfo::find("apps/v1", "Deployment").unwrap();
/// assert_eq!(info.plural, Some("deployments"));
/// assert_eq!(info.short_names, ["deploy"]);
/// ```
#[non_exhaustive]
pub struct KindInfo {
    /// The group and version, such as `apps/v1`.
    pub api_version: &'static str,
    /// The name of the kind.
    pub kind: &'static str,
    /// The name in URLs, for a kind with a URL of its own.
    pub plural: Option<&'static str>,
    /// Whether that URL has a namespace.
    pub namespaced: bool,
    /// What kubectl takes for the plural.
    pub short_names: &'static [&'static str],
    /// Such as `status` and `scale`.
    pub subresources: &'static [&'static str],
    /// The Kubernetes release that first served this version of the kind.
    pub introduced_in: Option<&'static str>,
    /// The release that deprecates it.
    pub deprecated_in: Option<&'static str>,
    /// The release that stops serving it.
    pub removed_in: Option<&'static str>,
    /// The apiVersion and kind to use instead, such as `("apps/v1", "Deployment")`.
    pub replacement: Option<(&'static str, &'static str)>,
    /// False for Table, which exists only as JSON.
    pub has_protobuf: bool,
    /// Status and the request options go by any apiVersion.
    pub(crate) any_version: bool,
    pub(crate) message: &'static MessageInfo,
    /// Its position in the registry.
    pub(crate) position: usize,
    /// As [`Kind::DEFINITION`](crate::Kind::DEFINITION).
    pub(crate) definition: &'static str,
}

impl KindInfo {
    /// Whether input with this apiVersion and kind is of this kind. Input may leave either out.
    pub(crate) fn accepts(&self, api_version: &str, kind: &str) -> bool {
        (kind.is_empty() || kind == self.kind)
            && (api_version.is_empty() || api_version == self.api_version || self.any_version)
    }

    /// The apiVersion to write for an object of this kind that stands by itself.
    pub(crate) fn written_version<'a>(&self, unknown: &'a UnknownFields) -> &'a str {
        match unknown.extras() {
            Some(extras) if self.any_version && !extras.api_version.is_empty() => &extras.api_version,
            // A server's `/api` reply has no apiVersion.
            _ if self.kind == "APIVersions" => "",
            _ => self.api_version,
        }
    }

    /// Keeps the apiVersion that a kind of any version came with, unless it is the usual one.
    pub(crate) fn keep_version(&self, unknown: &mut UnknownFields, api_version: &str) {
        if self.any_version && api_version != self.written_version(unknown) && !api_version.is_empty() {
            unknown.extras_mut().api_version = api_version.into();
        }
    }

    /// False for such as APIGroupList, whose list has another name.
    pub(crate) fn has_items(&self) -> bool {
        self.message.field("items").is_some()
    }

    pub(crate) fn type_name(&self) -> TypeName {
        TypeName::new(self.api_version, self.kind)
    }
}

impl PartialEq for KindInfo {
    fn eq(&self, other: &Self) -> bool {
        (self.api_version, self.kind) == (other.api_version, other.kind)
    }
}

impl Eq for KindInfo {}

impl fmt::Debug for KindInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KindInfo")
            .field("api_version", &self.api_version)
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}
