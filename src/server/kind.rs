//! What a server knows of one version of a kind.

use serde_json::{Value, json};

use crate::patch::structured::Schema;
use crate::schema::KindInfo;

/// The schema, scope and subresources of one version of a kind, built in or custom.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KindSchema<'a> {
    /// The group and version, such as `apps/v1`.
    pub api_version: &'a str,
    /// The name of the kind.
    pub kind: &'a str,
    /// The name in URLs, for a kind with a URL of its own.
    pub plural: Option<&'a str>,
    /// Whether its objects live in namespaces.
    pub is_namespaced: bool,
    /// Whether it has the `status` subresource, so that other writes leave the status alone.
    pub has_status: bool,
    /// Where the `scale` subresource keeps the wanted and the actual count, such as `.spec.replicas`.
    pub scale_paths: Option<(&'a str, &'a str)>,
    /// What a server warns of, if the definition marks this version as deprecated.
    pub deprecation: Option<&'a str>,
    /// The schema of the whole object.
    pub schema: Schema<'a>,
    /// The fields that a definition makes selectable.
    pub(super) selectable: &'a [String],
    pub(super) built_in: Option<&'static KindInfo>,
}

impl KindSchema<'_> {
    pub(super) fn of_built_in(info: &'static KindInfo) -> Self {
        Self {
            api_version: info.api_version,
            kind: info.kind,
            plural: info.plural,
            is_namespaced: info.namespaced,
            has_status: info.subresources.contains(&"status"),
            scale_paths: info.subresources.contains(&"scale").then_some((".spec.replicas", ".status.replicas")),
            deprecation: None,
            schema: Schema::of_message(info.message),
            selectable: &[],
            built_in: Some(info),
        }
    }

    /// Whether it comes from a definition.
    pub fn is_custom(&self) -> bool {
        self.built_in.is_none()
    }

    /// Its name if it is built in, so that a custom kind of the same name gets no built-in rule.
    pub(super) fn built_in_name(&self) -> &'static str {
        self.built_in.map_or("", |info| info.kind)
    }

    /// What a first write is compared with.
    pub(super) fn empty(&self) -> Value {
        let zero = self.built_in.and_then(|info| super::stored::go_value(&info.new_object()).ok());
        zero.unwrap_or_else(|| json!({"apiVersion": self.api_version, "kind": self.kind}))
    }
}
