//! The kinds that a server knows, and the writes to them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::applier;
use super::error::{Conflict, DefinitionError, WriteError};
use super::kind::KindSchema;
use super::request::Write;
use super::steps::Outcome;
use super::stored::{Owner, Stored, get, go_value, items, take, text};
use crate::patch::structured::{FlawKind, Structural, path_of};
use crate::patch::{Patch, PatchType, apply::ApplyConfiguration};
use crate::schema::{ApiVersion, KindInfo, TypeName};

/// The built-in kinds, and the custom ones that it has been given. Threads can share one.
///
/// Each write takes objects of any type, from this crate's structs to a `serde_json::Value`, and gives the object that a
/// server would store. It does not [validate](https://docs.rs/k8s-types-validate) it.
#[derive(Clone, Default)]
pub struct Schemas {
    /// By group and kind, the served versions.
    custom: BTreeMap<String, BTreeMap<String, Vec<Version>>>,
}

#[derive(Clone)]
struct Version {
    api_version: String,
    plural: String,
    is_namespaced: bool,
    subresources: Value,
    deprecation: Option<String>,
    selectable: Vec<String>,
    schema: Structural,
}

impl Schemas {
    /// The built-in kinds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Learns a kind from a CustomResourceDefinition of any type. It replaces one of the same group and kind.
    ///
    /// # Errors
    /// If the definition names no kind, or a schema is past a [limit](crate::server#limits).
    pub fn add_crd<T: Serialize + ?Sized>(&mut self, crd: &T) -> Result<(), DefinitionError> {
        let refuse = |version: &str, problem| DefinitionError::Schema { version: version.into(), problem };
        let mut crd = go_value(crd).map_err(|_| refuse("", "has malformed JSON in it, or nests too deeply"))?;
        let mut versions = take(&mut crd, "spec.versions").unwrap_or_default();
        let [group, kind, plural] = ["group", "names.kind", "names.plural"].map(|path| text(get(&crd["spec"], path)));
        if group.is_empty() || kind.is_empty() {
            return Err(DefinitionError::Unnamed);
        }
        let mut served = Vec::with_capacity(items(&versions).len());
        for version in versions.as_array_mut().into_iter().flatten().filter(|version| version["served"] == true) {
            let schema = Structural::of_definition(take(version, "schema.openAPIV3Schema").unwrap_or_default());
            let usual = || format!("{group}/{} {kind} is deprecated", text(&version["name"]));
            served.push(Version {
                deprecation: (version["deprecated"] == true)
                    .then(|| version["deprecationWarning"].as_str().map_or_else(usual, String::from)),
                schema: schema.map_err(|problem| refuse(text(&version["name"]), problem))?,
                api_version: ApiVersion { group, version: text(&version["name"]) }.to_string(),
                plural: plural.into(),
                is_namespaced: crd["spec"]["scope"] != "Cluster",
                selectable: items(&version["selectableFields"])
                    .iter()
                    .map(|it| text(&it["jsonPath"]).trim_start_matches('.').into())
                    .collect(),
                subresources: version["subresources"].clone(),
            });
        }
        self.custom.entry(group.into()).or_default().insert(kind.into(), served);
        Ok(())
    }

    /// Whether it has been given a definition of this kind, whichever versions that serves.
    pub fn has_crd(&self, group: &str, kind: &str) -> bool {
        self.custom.get(group).is_some_and(|kinds| kinds.contains_key(kind))
    }

    /// What is known of a kind in this version.
    ///
    /// ```
    /// let schemas = k8s_types::server::Schemas::new();
    /// let service = schemas.find("v1", "Service").unwrap();
    /// assert!(service.has_status);
    /// assert!(service.schema.member("spec").member("ports").list_keys().eq(["port", "protocol"]));
    /// ```
    pub fn find(&self, api_version: &str, kind: &str) -> Option<KindSchema<'_>> {
        if let Some(info) = KindInfo::find(api_version, kind) {
            return Some(KindSchema::of_built_in(info));
        }
        let (kind, versions) = self.custom.get(ApiVersion::new(api_version).group)?.get_key_value(kind)?;
        let it = versions.iter().find(|version| version.api_version == api_version)?;
        let scale = &it.subresources["scale"];
        Some(KindSchema {
            api_version: &it.api_version,
            kind,
            plural: Some(&it.plural),
            is_namespaced: it.is_namespaced,
            has_status: !it.subresources["status"].is_null(),
            scale_paths: scale["specReplicasPath"].as_str().zip(scale["statusReplicasPath"].as_str()),
            deprecation: it.deprecation.as_deref(),
            schema: it.schema.view(),
            selectable: &it.selectable,
            built_in: None,
        })
    }
}

/// Writes.
impl Schemas {
    /// A create.
    ///
    /// # Errors
    /// If the kind is not known, or a value does not fit its field.
    pub fn create<T: Serialize + DeserializeOwned + 'static>(&self, new: &T, write: &Write) -> Result<T, WriteError> {
        Ok(self.update_stored(None, Stored::of(new)?, write)?.into_object()?)
    }

    /// A replace of `live` by `new`.
    ///
    /// # Errors
    /// As for [`Self::create`], and if `new` is another object or has a stale `resourceVersion`.
    pub fn update<T>(&self, live: &T, new: &T, write: &Write) -> Result<T, WriteError>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        Ok(self.update_stored(Some(Stored::of(live)?), Stored::of(new)?, write)?.into_object()?)
    }

    /// A server-side apply, which creates the object if there is none. The configuration of a `Scale` goes to that
    /// subresource, and one [of a status](ApplyConfiguration::status) to that.
    ///
    /// # Errors
    /// As for [`Self::update`], and for conflicts and for flaws in the configuration.
    pub fn apply<T>(&self, live: Option<&T>, wanted: &ApplyConfiguration, write: &Write) -> Result<T, WriteError>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        let write = if wanted.is_status() { write.clone().to_status() } else { write.clone() };
        Ok(self.apply_stored(live.map(Stored::of).transpose()?, wanted.as_value(), &write)?.into_object()?)
    }

    /// A patch of any type.
    ///
    /// # Errors
    /// As for [`Self::apply`], and if the patch does not apply.
    pub fn patch<T>(&self, live: &T, patch: &Patch, write: &Write) -> Result<T, WriteError>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        let live = Stored::of(live)?;
        if patch.patch_type() == PatchType::Apply {
            return Ok(self.apply_stored(Some(live), patch.as_value(), write)?.into_object()?);
        }
        let mut new = live.clone().into_value();
        patch.apply_to_value(&mut new)?;
        Ok(self.update_stored(Some(live), Stored::of(&new)?, write)?.into_object()?)
    }

    /// An update of the `scale` subresource. It gives the whole object.
    ///
    /// # Errors
    /// If the kind is not known, or has no such subresource.
    pub fn scale<T>(&self, live: &T, replicas: i32, write: &Write) -> Result<T, WriteError>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        let live = Stored::of(live)?;
        let outcome = self.of_object(&live.value)?.scale(&live, &replicas.into(), false, write)?;
        Ok(finish(outcome, Some(live), write)?.into_object()?)
    }

    fn of_object(&self, object: &Value) -> Result<KindSchema<'_>, WriteError> {
        let (api_version, kind) = (text(&object["apiVersion"]), text(&object["kind"]));
        match self.find(api_version, kind) {
            Some(found) if found.is_custom() || ApiVersion::new(api_version).is_stable() => Ok(found),
            Some(_) => Err(WriteError::Prerelease(TypeName::new(api_version, kind))),
            None => Err(WriteError::UnknownKind(TypeName::new(api_version, kind))),
        }
    }

    /// The kind, and the live object as a server reads it from storage.
    #[inline]
    fn open(&self, live: Option<Stored>, sent: &Value, write: &Write) -> Result<Opened<'_>, WriteError> {
        let kind = self.of_object(sent)?;
        if write.subresource == "status" && !(kind.has_status && live.is_some()) {
            return Err(WriteError::NoSubresource("status"));
        }
        let Some(Stored { value, owners }) = live else { return Ok((kind, None)) };
        let differs = |path: &str| {
            let (ours, theirs) = (text(get(sent, path)), text(get(&value, path)));
            !ours.is_empty() && !theirs.is_empty() && ours != theirs
        };
        if let Some(path) =
            ["apiVersion", "kind", "metadata.name", "metadata.namespace"].into_iter().find(|it| differs(it))
        {
            return Err(WriteError::OtherObject(path));
        }
        if let Some(path) = ["metadata.uid", "metadata.resourceVersion"].into_iter().find(|path| differs(path)) {
            return Err(WriteError::Stale(path));
        }
        Ok((kind, Some(Stored { value: kind.with_defaults(value)?, owners })))
    }

    #[inline]
    fn update_stored(&self, live: Option<Stored>, new: Stored, write: &Write) -> Result<Stored, WriteError> {
        let (kind, live) = self.open(live, &new.value, write)?;
        Ok(kind.update(live.as_ref(), new, write)?.unless_same_as(live))
    }

    #[inline]
    fn apply_stored(&self, live: Option<Stored>, wanted: &Value, write: &Write) -> Result<Stored, WriteError> {
        if wanted["kind"] == "Scale" && wanted["apiVersion"] == "autoscaling/v1" {
            let live = live.ok_or(WriteError::NoSubresource("scale"))?;
            let outcome = self.of_object(&live.value)?.scale(&live, get(wanted, "spec.replicas"), true, write)?;
            return finish(outcome, Some(live), write);
        }
        crate::patch::draft::check_depth(wanted, crate::patch::draft::MAX_DEPTH)?;
        let (kind, live) = self.open(live, wanted, write)?;
        // A `null` may merge into something. If it does not, validation refuses it.
        let flaws: Vec<_> = kind.schema.flaws(wanted).into_iter().filter(|it| it.kind != FlawKind::Null).collect();
        if !flaws.is_empty() {
            return Err(WriteError::Flaws(flaws));
        }
        let Some(mut seen) = live.as_ref().filter(|_| write.manager.is_empty()).cloned() else {
            return finish(kind.apply(live.as_ref(), wanted, write)?, live, write);
        };
        let write = applier::stand_in(&kind, &mut seen, wanted, write.clone());
        finish(kind.apply(Some(&seen), wanted, &write)?, live, &write)
    }
}

type Opened<'a> = (KindSchema<'a>, Option<Stored>);

fn finish(outcome: Outcome, live: Option<Stored>, write: &Write) -> Result<Stored, WriteError> {
    let Outcome { value, owners, conflicts } = outcome;
    if !write.is_forced && !conflicts.is_empty() {
        let each = |Owner { manager, fields }: &Owner| {
            let paths = fields.paths().into_iter().map(|ids| path_of(&ids));
            Vec::from_iter(paths.map(|path| Conflict { path, manager: manager.clone() }))
        };
        return Err(WriteError::Conflicts(conflicts.iter().flat_map(each).collect()));
    }
    let value = value.or_else(|| Some(live.as_ref()?.value.clone())).unwrap_or_default();
    let owners =
        if write.manager.is_empty() { live.as_ref().map_or(Vec::new(), |it| it.owners.clone()) } else { owners };
    Ok(Stored { value, owners }.unless_same_as(live))
}

impl fmt::Debug for Schemas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: Vec<&String> = self.custom.values().flat_map(BTreeMap::keys).collect();
        f.debug_struct("Schemas").field("custom", &kinds).finish()
    }
}
