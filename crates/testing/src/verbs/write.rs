//! Creates, replaces and patches: the model's write, the validator's verdict, and then the store.

use std::sync::Arc;

use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::patch::{Patch, PatchType};
use k8s_types::server::{Write, WriteError};
use k8s_types_validate::Reason;
use serde_json::Value;

use super::Call;
use super::body::Sent;
use crate::cluster::{DEFINITIONS, NAMESPACES};
use crate::failure::{Failure, Outcome};
use crate::store::Object;
use crate::text;

/// What etcd takes by default.
const MAX_STORED_BYTES: usize = 3 << 19;

impl Call<'_> {
    pub(super) fn write(&self) -> Write {
        let write = self.cluster.write_by(self.manager);
        let write = if self.request.flag("force") == Some(true) { write.force() } else { write };
        if self.request.subresource == "status" { write.to_status() } else { write }
    }

    fn prepare(&mut self, object: &mut Value) -> Outcome<()> {
        self.identify(object, &self.resource.api_version, &self.resource.kind)?;
        self.drop_unknown(object)
    }

    pub(super) fn refusal(&self, error: WriteError) -> Failure {
        match error {
            WriteError::Codec(error) => self.undecodable(error),
            other => self.resource.refusal(&self.request.name, other),
        }
    }

    pub(crate) fn create(&mut self, mut sent: Value, uid: Option<&str>) -> Outcome<Value> {
        self.prepare(&mut sent)?;
        let prefix: String = text(&sent["metadata"]["generateName"]).chars().take(58).collect();
        if text(&sent["metadata"]["name"]).is_empty() && !prefix.is_empty() {
            let mut name = prefix.clone() + &self.cluster.new_suffix();
            while self.cluster.stored(&self.resource.collection, &self.request.namespace, &name).is_some() {
                name = prefix.clone() + &self.cluster.new_suffix();
            }
            sent["metadata"]["name"] = name.into();
        }
        let has_version =
            self.request.verb == crate::Verb::Create && !matches!(text(&sent["metadata"]["resourceVersion"]), "" | "0");
        let uid = uid.map_or_else(|| self.cluster.new_uid(), String::from);
        let new = self.cluster.validator.schemas().create(&sent, &self.write().with_uid(&uid));
        self.insert(new.map_err(|error| self.refusal(error))?, has_version)
    }

    fn insert(&mut self, mut new: Value, has_version: bool) -> Outcome<Value> {
        self.check_room()?;
        self.admit(&mut new, None)?;
        let name = text(&new["metadata"]["name"]);
        if has_version {
            return Err(Failure::unforeseen("resourceVersion should not be set on objects to be created"));
        }
        if self.cluster.stored(&self.resource.collection, &self.request.namespace, name).is_some() {
            return Err(self.resource.failure(409, name, "already exists").because("AlreadyExists"));
        }
        if self.cluster.work.has_uid(text(&new["metadata"]["uid"])) {
            return Err(self.resource.failure(409, name, "has the uid of another object"));
        }
        self.code = 201;
        if !self.is_dry {
            self.cluster.commit(&self.resource, None, &mut new);
        }
        Ok(new)
    }

    /// Nothing is created in a namespace, or of a definition, that is missing or going.
    fn check_room(&self) -> Outcome<()> {
        let namespace = &self.request.namespace;
        let definition = self.cluster.stored(DEFINITIONS, "", &self.resource.collection);
        if definition.is_some_and(|it| it.ending.is_some()) {
            return Err(Failure::new(
                403,
                "nothing can be created while the CustomResourceDefinition is being deleted",
            ));
        }
        match (self.cluster.stored(NAMESPACES, "", namespace), self.cluster.catalog.find("v1", "namespaces")) {
            (None, Some(namespaces)) if !namespace.is_empty() => Err(namespaces.not_found(namespace)),
            (Some(it), _) if it.ending.is_some() => {
                let message =
                    format!("nothing can be created in the namespace {namespace}, since it is being terminated");
                Err(Failure::new(403, &message).with_cause("metadata.namespace", "NamespaceTerminating", message))
            }
            _ => Ok(()),
        }
    }

    fn admit(&mut self, new: &mut Value, old: Option<&Value>) -> Outcome<()> {
        let report = self.cluster.validator.validate_stored(new, old);
        if let Some(status) = report.to_status() {
            return Err(Failure(status.into()));
        }
        let doubts = report.unchecked().filter(|it| it.reason() == Reason::CannotRun && self.resource.is_custom);
        self.warnings.extend(doubts.map(ToString::to_string));
        let name = text(&new["metadata"]["name"]).to_owned();
        let assigned = self.cluster.allocator.assign(new, old);
        assigned
            .map_err(|it| Failure::invalid(&self.resource.kind, &name, &it.field, "FieldValueInvalid", it.problem))?;
        if self.resource.collection == DEFINITIONS {
            self.cluster.check_definition(new)?;
        }
        if stored_size(new) > MAX_STORED_BYTES {
            return Err(Failure::unforeseen("etcdserver: request is too large"));
        }
        Ok(())
    }

    pub(super) fn put(&mut self, body: &Sent<'_>) -> Outcome<Value> {
        let sent = self.decode(body)?;
        let kind = self.cluster.kind(&self.resource)?;
        let (creates, needs_version) = (kind.is_created_by_replace(), kind.needs_version_to_replace());
        let (name, has) = (&self.request.name, |field: &str| !text(&sent["metadata"][field]).is_empty());
        match self.find()? {
            _ if text(&sent["metadata"]["name"]) != name => {
                Err(Failure::bad_request("the name of the object is not that of the URL"))
            }
            None if has("uid") => Err(self.resource.stale(name, "uid")),
            None if creates && self.request.subresource.is_empty() => self.create(sent, None),
            None => Err(self.resource.not_found(name)),
            Some(_) if needs_version && !has("resourceVersion") => Err(Failure::invalid(
                &self.resource.plural,
                name,
                "metadata.resourceVersion",
                "FieldValueInvalid",
                "must be specified for an update",
            )),
            Some(live) => self.replace(&live, sent),
        }
    }

    pub(crate) fn replace(&mut self, live: &Arc<Object>, mut sent: Value) -> Outcome<Value> {
        self.prepare(&mut sent)?;
        let old = live.to_value();
        let new = self.cluster.validator.schemas().update(&old, &sent, &self.write());
        self.update(live, old, new.map_err(|error| self.refusal(error))?)
    }

    pub(super) fn patch(&mut self, body: &Sent<'_>) -> Outcome<Value> {
        let patch = self.decode_patch(body)?;
        if patch.patch_type() == PatchType::Apply {
            return self.apply(patch.into_value());
        }
        let live = self.live()?;
        let sent = patched(live.to_value(), &patch)?;
        if !matches!(text(&sent["metadata"]["uid"]), uid if uid.is_empty() || live.uid == uid) {
            return Err(Failure::invalid(
                &self.resource.kind,
                &self.request.name,
                "metadata.uid",
                "FieldValueInvalid",
                "cannot be changed",
            ));
        }
        self.replace(&live, sent)
    }

    fn apply(&mut self, mut sent: Value) -> Outcome<Value> {
        if text(&sent["apiVersion"]).is_empty()
            || text(&sent["kind"]).is_empty()
            || !sent["metadata"]["managedFields"].is_null()
        {
            return Err(Failure::bad_request(
                "an apply needs `apiVersion` and `kind`, and cannot have `metadata.managedFields`",
            ));
        }
        let is_named = !text(&sent["metadata"]["name"]).is_empty();
        self.identify(&mut sent, &self.resource.api_version, &self.resource.kind)?;
        // A value of the wrong type is one more thing that the schema does not allow.
        let refusal = |call: &Self, error| {
            if let WriteError::Codec(it) = error { Failure::unforeseen(it) } else { call.refusal(error) }
        };
        if let Some(live) = self.find()? {
            let old = live.to_value();
            let new = self.cluster.validator.schemas().patch(&old, &Patch::new(PatchType::Apply, sent), &self.write());
            return self.update(&live, old, new.map_err(|error| refusal(self, error))?);
        }
        if !is_named {
            return Err(Failure::bad_request("an apply that creates an object needs `metadata.name`"));
        }
        if !text(&sent["metadata"]["uid"]).is_empty() {
            return Err(self.resource.stale(&self.request.name, "uid"));
        }
        let (wanted, uid) =
            (ApplyConfiguration::from_manifest(sent).map_err(Failure::bad_request)?, self.cluster.new_uid());
        let new = self.cluster.validator.schemas().apply(None, &wanted, &self.write().with_uid(&uid));
        self.insert(new.map_err(|error| refusal(self, error))?, false)
    }

    /// An object whose last finalizer is taken away goes, and its last state is never stored.
    pub(super) fn update(&mut self, live: &Arc<Object>, old: Value, mut new: Value) -> Outcome<Value> {
        self.admit(&mut new, Some(&old))?;
        if self.is_dry || new == old {
            return Ok(new);
        }
        match self.cluster.kind(&self.resource)?.is_finalized(&new) {
            true => self.cluster.remove(live, &old),
            false => _ = self.cluster.commit(&self.resource, Some(&old), &mut new),
        }
        Ok(new)
    }
}

pub(super) fn patched(mut value: Value, patch: &Patch) -> Outcome<Value> {
    let is_shaped =
        if patch.patch_type() == PatchType::Json { patch.as_value().is_array() } else { patch.as_value().is_object() };
    match patch.apply_to_value(&mut value) {
        _ if !is_shaped => Err(Failure::bad_request("a JSON patch is a list, and any other patch is an object")),
        Ok(_) => Ok(value),
        Err(error) if patch.patch_type() == PatchType::Json => Err(Failure::new(422, error)),
        Err(error) => Err(Failure::unforeseen(error)),
    }
}

/// About its size in etcd. A server drops the managedFields of an object that is too large with them.
fn stored_size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() * 3 / 4,
        Value::Array(items) => items.iter().map(stored_size).sum(),
        Value::Object(members) => {
            members.iter().filter(|(name, _)| *name != "managedFields").map(|(_, it)| 1 + stored_size(it)).sum()
        }
        _ => 1,
    }
}
