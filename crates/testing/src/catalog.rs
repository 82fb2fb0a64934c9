//! The resources that are served: the stable built-in ones, and those of the stored definitions.

use std::collections::BTreeMap;
use std::sync::Arc;

use k8s_types::server::{KindSchema, Schemas};
use k8s_types::{ApiVersion, KindInfo, Str};
use serde_json::Value;

use crate::{items, text};

/// One version of a kind.
pub(crate) struct Resource {
    pub(crate) api_version: String,
    pub(crate) kind: String,
    pub(crate) list_kind: String,
    pub(crate) plural: String,
    pub(crate) singular: String,
    pub(crate) short_names: Vec<String>,
    pub(crate) categories: Vec<String>,
    /// What its versions share in the store. For a custom resource it is the definition's name.
    pub(crate) collection: Str,
    pub(crate) is_custom: bool,
    pub(crate) is_namespaced: bool,
    pub(crate) is_stored: bool,
    /// All that a real server has.
    pub(crate) subresources: Vec<&'static str>,
    /// Where a custom resource has the selector of its scale.
    pub(crate) selector_path: String,
}

impl Resource {
    fn new(kind: &KindSchema<'_>) -> Self {
        let plural = kind.plural.unwrap_or_default();
        let subresources = [("scale", kind.scale_paths.is_some()), ("status", kind.has_status)];
        Self {
            api_version: kind.api_version.into(),
            kind: kind.kind.into(),
            list_kind: format!("{}List", kind.kind),
            plural: plural.into(),
            singular: kind.kind.to_lowercase(),
            short_names: Vec::new(),
            categories: Vec::from_iter(kind.is_in_category_all().then(|| "all".into())),
            collection: format!("{plural}.{}", kind.storage_group()).into(),
            is_custom: kind.is_custom(),
            is_namespaced: kind.is_namespaced,
            is_stored: kind.is_stored(),
            subresources: subresources.into_iter().filter_map(|(name, has)| has.then_some(name)).collect(),
            selector_path: String::new(),
        }
    }
}

/// By apiVersion, and then by plural.
#[derive(Default)]
pub(crate) struct Catalog(pub(crate) BTreeMap<String, BTreeMap<String, Arc<Resource>>>);

impl Catalog {
    pub(crate) fn built_in() -> Self {
        let (mut it, schemas) = (Self::default(), Schemas::new());
        // The metrics come from another server.
        let is_served = |version: ApiVersion<'_>| version.is_stable() && !version.group.ends_with("metrics.k8s.io");
        for info in KindInfo::all().filter(|info| info.plural.is_some() && is_served(ApiVersion::new(info.api_version)))
        {
            let Some(kind) = schemas.find(info.api_version, info.kind) else { continue };
            let short_names = info.short_names.iter().map(|name| name.to_string()).collect();
            it.add(Resource { short_names, subresources: info.subresources.into(), ..Resource::new(&kind) });
        }
        it
    }

    pub(crate) fn find(&self, api_version: &str, plural: &str) -> Option<&Arc<Resource>> {
        self.0.get(api_version)?.get(plural)
    }

    pub(crate) fn of_kind(&self, api_version: &str, kind: &str) -> Option<&Arc<Resource>> {
        self.0.get(api_version)?.values().find(|resource| resource.kind == kind)
    }

    fn add(&mut self, resource: Resource) {
        self.0.entry(resource.api_version.clone()).or_default().insert(resource.plural.clone(), resource.into());
    }

    /// `schemas` has the definition already.
    pub(crate) fn define(&mut self, definition: &Value, schemas: &Schemas) {
        let (spec, names) = (&definition["spec"], &definition["spec"]["names"]);
        let texts = |name: &str| items(&names[name]).iter().map(|it| text(it).into()).collect();
        self.forget(text(&definition["metadata"]["name"]));
        for version in items(&spec["versions"]) {
            let api_version = format!("{}/{}", text(&spec["group"]), text(&version["name"]));
            let Some(kind) = schemas.find(&api_version, text(&names["kind"])) else { continue };
            self.add(Resource {
                list_kind: text(&names["listKind"]).into(),
                singular: text(&names["singular"]).into(),
                short_names: texts("shortNames"),
                categories: texts("categories"),
                selector_path: text(&version["subresources"]["scale"]["labelSelectorPath"]).into(),
                ..Resource::new(&kind)
            });
        }
    }

    pub(crate) fn forget(&mut self, definition: &str) {
        self.0.values_mut().for_each(|all| all.retain(|_, it| !it.is_custom || it.collection != definition));
        self.0.retain(|_, all| !all.is_empty());
    }
}
