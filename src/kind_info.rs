//! What is known of a kind at run time.

use std::fmt;

use crate::api::{ABSENT_KINDS, KINDS};
use crate::reflect::{NewMessage, Reflect};
use crate::schema::MessageInfo;
use crate::{AnyObject, Error, TypeName};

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
    pub(crate) new: NewMessage,
}

impl KindInfo {
    /// Every kind that is compiled in, sorted by kind and then apiVersion.
    pub fn all() -> impl ExactSizeIterator<Item = &'static Self> {
        KINDS.iter().copied()
    }

    /// Looks a kind up.
    pub fn find(api_version: &str, kind: &str) -> Option<&'static Self> {
        let from = KINDS.partition_point(|info| info.kind < kind);
        KINDS[from..].iter().copied().take_while(|info| info.kind == kind).find(|info| {
            // A custom resource may be called Status too.
            info.api_version == api_version
                || (info.any_version && (api_version.is_empty() || Self::is_built_in(api_version)))
        })
    }

    /// An object of this kind with no field set.
    pub fn new_object(&'static self) -> AnyObject {
        AnyObject::typed((self.new)(), self)
    }

    fn is_built_in(api_version: &str) -> bool {
        KINDS.iter().any(|info| info.api_version == api_version) || ABSENT_KINDS.iter().any(|row| row.0 == api_version)
    }

    /// Whether input with this apiVersion and kind is of this kind. Input may leave either out.
    pub(crate) fn accepts(&self, api_version: &str, kind: &str) -> bool {
        (kind.is_empty() || kind == self.kind)
            && (api_version.is_empty() || api_version == self.api_version || self.any_version)
    }

    /// The apiVersion to write for an object of this kind that stands by itself.
    pub(crate) fn written_version<'a>(&self, message: &'a dyn Reflect) -> &'a str {
        match message.kept_fields().kept() {
            Some(kept) if self.any_version && !kept.api_version.is_empty() => &kept.api_version,
            // A server's `/api` reply has no apiVersion.
            _ if self.kind == "APIVersions" => "",
            _ => self.api_version,
        }
    }

    /// Keeps the apiVersion that a kind of any version came with, unless it is the usual one.
    pub(crate) fn keep_version(&self, message: &mut dyn Reflect, api_version: &str) {
        if self.any_version && api_version != self.written_version(message) && !api_version.is_empty() {
            message.kept_fields_mut().kept_mut().api_version = api_version.into();
        }
    }

    /// False for such as APIGroupList, whose list has another name.
    pub(crate) fn has_items(&self) -> bool {
        self.message.field("items").is_some()
    }

    pub(crate) fn type_name(&self) -> TypeName {
        TypeName::new(self.api_version, self.kind)
    }

    /// The error for a kind that [`Self::find`] does not have.
    pub(crate) fn not_found(api_version: &str, kind: &str) -> Error {
        let features = ABSENT_KINDS.iter().find(|row| row.0 == api_version && row.1.contains(&kind)).map(|row| row.2);
        Error::UnknownKind { found: TypeName::new(api_version, kind), features: features.unwrap_or_default() }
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
