//! The `scale` subresource.

use k8s_types::api::meta::v1::LabelSelector;
use k8s_types::patch::{Patch, PatchType};
use k8s_types::selector::Selector;
use serde_json::{Value, json};

use super::Call;
use super::body::Sent;
use super::write::patched;
use crate::failure::{Failure, Outcome};
use crate::{Verb, text};

impl Call<'_> {
    pub(super) fn scale(&mut self, body: &Sent<'_>) -> Outcome<Value> {
        let (live, name) = (self.live()?, &self.request.name);
        let old = live.to_value();
        let (mut sent, is_apply) = match self.request.verb {
            Verb::Get => return self.scale_of(&old),
            Verb::Update => (self.decode(body)?, false),
            _ => match self.decode_patch(body)? {
                patch if patch.patch_type() == PatchType::Apply => (patch.into_value(), true),
                patch => (patched(self.scale_of(&old)?, &patch)?, false),
            },
        };
        self.identify(&mut sent, "autoscaling/v1", "Scale")?;
        let is_stale =
            |part: &&str| !text(&sent["metadata"][part]).is_empty() && sent["metadata"][part] != old["metadata"][part];
        if let Some(part) = ["uid", "resourceVersion"].into_iter().find(is_stale) {
            return Err(self.resource.stale(name, part));
        }
        let count: Option<i32> =
            serde_json::from_value(sent["spec"]["replicas"].clone()).map_err(|error| self.undecodable(error))?;
        if count.is_some_and(|count| count < 0) {
            let own = self.cluster.kind(&self.resource)?.scale_paths.filter(|_| self.resource.is_custom);
            return Err(Failure::invalid(
                "Scale",
                name,
                own.map_or("spec.replicas", |it| it.0),
                "FieldValueInvalid",
                "must be at least 0",
            ));
        }
        let schemas = self.cluster.validator.schemas();
        let new = match is_apply {
            true => schemas.patch(&old, &Patch::new(PatchType::Apply, sent), &self.write()),
            false => schemas.scale(&old, count.unwrap_or(0), &self.write()),
        };
        let new = self.update(&live, old, new.map_err(|error| self.refusal(error))?)?;
        self.scale_of(&new)
    }

    fn scale_of(&self, object: &Value) -> Outcome<Value> {
        let (wanted, actual) = self.cluster.kind(&self.resource)?.scale_paths.ok_or_else(Failure::no_route)?;
        let at = |path: &str| path.split('.').skip(1).fold(object, |value, name| &value[name]);
        if at(wanted).is_null() && self.request.verb == Verb::Get {
            return Err(Failure::new(500, format_args!("the object has no {wanted}")).with_cause("", "", wanted));
        }
        let metadata = ["name", "namespace", "uid", "resourceVersion", "creationTimestamp"].into_iter();
        let metadata: Value = metadata.filter_map(|name| Some((name, object["metadata"].get(name)?.clone()))).collect();
        let mut scale = json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": metadata, "spec": {},
            "status": {"replicas": at(actual).as_i64().unwrap_or(0)}});
        if at(wanted).as_i64().is_some_and(|count| count != 0) {
            scale["spec"]["replicas"] = at(wanted).clone();
        }
        let selector = if self.resource.is_custom {
            text(at(&self.resource.selector_path)).into()
        } else {
            spell(at(".spec.selector"))
        };
        if !selector.is_empty() {
            scale["status"]["selector"] = selector.into();
        }
        Ok(scale)
    }
}

/// A selector, or a plain map of labels.
fn spell(selector: &Value) -> String {
    let is_plain = selector.as_object().is_some_and(|it| it.values().all(Value::is_string));
    let whole = serde_json::from_value::<LabelSelector>(if is_plain {
        json!({"matchLabels": selector})
    } else {
        selector.clone()
    });
    whole.ok().and_then(|it| Selector::try_from(&it).ok()).map(|it| it.to_string()).unwrap_or_default()
}
