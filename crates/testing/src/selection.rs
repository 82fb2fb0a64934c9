//! The objects that a list, a watch or a delete of a collection means.

use std::cell::LazyCell;

use k8s_types::selector::{FieldRequirement, FieldSelector, Selector};
use k8s_types::server::KindSchema;
use serde_json::Value;

use crate::failure::{Failure, Outcome};
use crate::request::Request;
use crate::store::Object;

pub(crate) struct Selection {
    /// How their keys start.
    pub(crate) prefix: String,
    labels: Selector,
    fields: FieldSelector,
}

impl Selection {
    pub(crate) fn new(request: &Request, kind: &KindSchema<'_>) -> Outcome<Self> {
        let labels: Selector = request.parameter("labelSelector").parse().map_err(Failure::bad_request)?;
        let fields: FieldSelector = request.parameter("fieldSelector").parse().map_err(Failure::bad_request)?;
        if let Some(it) =
            fields.requirements().iter().find(|it| kind.selectable_field(&Value::Null, it.field()).is_none())
        {
            return Err(Failure::bad_request(format_args!("field label not supported: {}", it.field())));
        }
        // One object is often watched by its name, and need not be looked for among all the others.
        let name = fields.requirements().iter().find(|it| it.field() == "metadata.name" && !it.is_negated());
        let prefix = match request.namespace.is_empty() && kind.is_namespaced {
            true => String::new(),
            false => format!("{}/{}", request.namespace, name.map_or("", FieldRequirement::value)),
        };
        Ok(Self { prefix, labels, fields })
    }

    pub(crate) fn has_selector(&self) -> bool {
        !self.labels.is_empty() || !self.fields.is_empty()
    }

    pub(crate) fn has(&self, object: &Object, kind: &KindSchema<'_>) -> bool {
        let (value, (namespace, name)) = (LazyCell::new(|| object.to_value()), object.namespace_and_name());
        let holds = |it: &FieldRequirement| {
            let is_equal = match it.field() {
                "metadata.name" => name == it.value(),
                "metadata.namespace" => namespace == it.value(),
                // Its fields may have other names, so it is taken, and then refused as being of another version.
                _ if object.resource.api_version != kind.api_version => return true,
                other => kind.selectable_field(&value, other).is_some_and(|found| found == it.value()),
            };
            is_equal != it.is_negated()
        };
        object.key.starts_with(&self.prefix)
            && self.labels.matches(&object.labels)
            && self.fields.requirements().iter().all(holds)
    }
}
