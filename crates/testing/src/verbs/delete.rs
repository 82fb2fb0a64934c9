//! Deletes.

use std::sync::Arc;

use k8s_types::api::meta::v1::DeleteOptions;
use k8s_types::{AnyObject, Format, json};
use serde_json::{Value, json};

use super::Call;
use super::body::Sent;
use crate::cluster::{Cluster, NAMESPACES};
use crate::failure::{Failure, Outcome};
use crate::reply::Encoding;
use crate::selection::Selection;
use crate::store::Object;
use crate::text;

impl Call<'_> {
    pub(super) fn delete(&mut self, body: &Sent<'_>) -> Outcome<Value> {
        let (options, name) = (self.options(body)?, &self.request.name);
        if self.resource.collection == NAMESPACES && matches!(&**name, "default" | "kube-system" | "kube-public") {
            return Err(self.resource.failure(403, name, "may not be deleted"));
        }
        let (last, is_gone) = self.delete_one(&self.live()?, &options)?;
        if !is_gone || self.cluster.kind(&self.resource)?.is_given_when_deleted() {
            return Ok(last);
        }
        let mut details = self.resource.details(name);
        details.uid = text(&last["metadata"]["uid"]).into();
        Ok(json!({"apiVersion": "v1", "kind": "Status", "metadata": {}, "status": "Success", "details": details}))
    }

    /// The reply has the objects as they were.
    pub(super) fn delete_collection(&mut self, body: &Sent<'_>, encoding: Encoding) -> Outcome<String> {
        let (options, kind) = (self.options(body)?, self.cluster.kind(&self.resource)?);
        let (selection, collection) =
            (Selection::new(self.request, &kind)?, self.cluster.collections.get(&self.resource.collection));
        let candidates = collection.into_iter().flat_map(|it| it.within(&selection.prefix));
        let chosen = Vec::from_iter(candidates.filter(|object| selection.has(object, &kind)).cloned());
        chosen.iter().try_for_each(|object| self.resource.check_version(object))?;
        let metadata = self.list_metadata(self.cluster.version);
        chosen.iter().try_for_each(|object| self.delete_one(object, &options).map(drop))?;
        Ok(encoding.list(&self.resource, &metadata, chosen.iter().map(|object| &**object)))
    }

    fn delete_one(&mut self, live: &Arc<Object>, options: &DeleteOptions) -> Outcome<(Value, bool)> {
        let value = live.to_value();
        for (part, asked) in
            options.preconditions.iter().flat_map(|it| [("uid", &it.uid), ("resourceVersion", &it.resource_version)])
        {
            if asked.as_deref().is_some_and(|asked| value["metadata"][part] != asked) {
                let mut failure = self.resource.stale(live.namespace_and_name().1, part);
                failure.0.details.iter_mut().for_each(|details| details.kind = self.resource.kind.as_str().into());
                return Err(failure);
            }
        }
        self.cluster.delete(live, value, options, !options.dry_run.is_empty())
    }

    /// They are in the body, or failing one, in the query.
    fn options(&self, body: &Sent<'_>) -> Outcome<DeleteOptions> {
        let mut options = DeleteOptions::default();
        let given = |name: &str| Some(self.request.parameter(name)).filter(|it| !it.is_empty());
        if body.bytes.is_empty() {
            options.dry_run.extend(given("dryRun").map(Into::into));
            options.propagation_policy = given("propagationPolicy").map(Into::into);
            options.grace_period_seconds =
                given("gracePeriodSeconds").map(str::parse).transpose().map_err(Failure::bad_request)?;
        } else if body.media_type == Format::Protobuf.content_type() {
            let object = AnyObject::from_slice(body.bytes).map_err(Failure::bad_request)?;
            options =
                object.downcast().map_err(|_| Failure::bad_request("the body of a delete must be DeleteOptions"))?;
        } else {
            options = json::from_slice(body.bytes).map_err(Failure::bad_request)?;
        }
        if !matches!(options.propagation_policy.as_deref(), None | Some("Background" | "Foreground" | "Orphan")) {
            let problem = "must be `Background`, `Foreground` or `Orphan`";
            return Err(Failure::invalid("DeleteOptions", "", "propagationPolicy", "FieldValueNotSupported", problem));
        }
        Ok(options)
    }
}

impl Cluster {
    /// Gives the object's last state, and whether it is gone.
    pub(crate) fn delete(
        &mut self,
        live: &Arc<Object>,
        value: Value,
        options: &DeleteOptions,
        is_dry: bool,
    ) -> Outcome<(Value, bool)> {
        // A definition may have stopped serving the version that the object was stored in.
        let kind = self
            .kind(&live.resource)
            .or_else(|failure| self.validator.schemas().find("v1", "ConfigMap").ok_or(failure))?;
        let deletion = kind.delete(&value, options, self.now());
        let (mut object, mut last) = (live.clone(), deletion.marked.clone().unwrap_or_else(|| value.clone()));
        if deletion.marked.is_some() && !is_dry {
            object = self.commit(&live.resource, Some(&value), &mut last);
        }
        if deletion.is_final && !is_dry {
            self.remove(&object, &last);
            last["metadata"]["resourceVersion"] = self.version.to_string().into();
        }
        Ok((last, deletion.is_final))
    }
}
