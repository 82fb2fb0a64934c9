//! Serving the kind of a CustomResourceDefinition, and ending that.

use std::sync::Arc;

use k8s_types::server::Schemas;
use serde_json::{Value, json};

use crate::cluster::{Cluster, DEFINITIONS};
use crate::failure::{Failure, Outcome};
use crate::store::Object;
use crate::{items, text};

const CLEANUP: &str = "customresourcecleanup.apiextensions.k8s.io";

impl Cluster {
    /// A real server would store these, and leave them unserved.
    pub(crate) fn check_definition(&self, definition: &Value) -> Outcome<()> {
        Schemas::new()
            .add_crd(definition)
            .map_err(|error| Failure::not_modelled(format_args!("this definition: {error}")))?;
        let (name, spec) = (text(&definition["metadata"]["name"]), &definition["spec"]);
        let mut others =
            self.catalog.0.values().flat_map(|all| all.values()).filter(|it| !it.is_custom || it.collection != name);
        let group = |api_version| k8s_types::ApiVersion::new(api_version).group;
        match others.find(|it| {
            spec["group"] == group(&it.api_version)
                && (spec["names"]["kind"] == *it.kind || spec["names"]["plural"] == *it.plural)
        }) {
            Some(other) => {
                Err(Failure::not_modelled(format_args!("a definition whose names clash with those of {}", other.kind)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn follow_definition(&mut self, subject: &Object) {
        let name = subject.namespace_and_name().1;
        let Some(live) = self.stored(DEFINITIONS, "", name).cloned() else {
            self.catalog.forget(name);
            // Its watches end.
            return self.collections.get_mut(name).into_iter().for_each(|it| it.bell = Default::default());
        };
        let definition = live.to_value();
        if self.validator.schemas_mut().add_crd(&definition).is_err() {
            return;
        }
        self.catalog.define(&definition, self.validator.schemas());
        self.default_again(name);
        let now = self.now();
        self.edit(&live.uid, |it| {
            it["status"]["acceptedNames"] = it["spec"]["names"].clone();
            if items(&it["status"]["conditions"]).is_empty() {
                let condition = |name, reason, message| json!({"type": name, "status": "True", "reason": reason, "message": message, "lastTransitionTime": now});
                it["status"]["conditions"] = json!([
                    condition("NamesAccepted", "NoConflicts", "no other kind has these names"),
                    condition("Established", "InitialNamesAccepted", "the kind is served"),
                ]);
            }
        });
        if live.is_held_by(CLEANUP) {
            let objects = self.collections.get(name).into_iter().flat_map(|it| it.objects.values());
            Vec::from_iter(objects.map(|it| it.uid.clone())).iter().for_each(|uid| self.discard(uid, None));
            self.finish_definition(name);
        }
    }

    /// A server prunes and fills in defaults when it reads, so a new schema shows with no new version.
    fn default_again(&mut self, name: &str) {
        for object in self.collections.get_mut(name).into_iter().flat_map(|it| it.objects.values_mut()) {
            let kind = self.validator.schemas().find(&object.resource.api_version, &object.resource.kind);
            if let Some(value) = kind.and_then(|kind| kind.with_defaults(object.to_value()).ok()) {
                *object = Arc::new(Object::new(&object.resource, &value));
                self.work.by_uid.insert(object.uid.clone(), object.clone());
            }
        }
    }

    pub(super) fn finish_definition(&mut self, name: &str) {
        let ending = self.stored(DEFINITIONS, "", name).filter(|it| it.is_held_by(CLEANUP)).map(|it| it.uid.clone());
        if let Some(uid) = ending.filter(|_| self.collections.get(name).is_none_or(|it| it.objects.is_empty())) {
            self.release(&uid, CLEANUP);
        }
    }
}
