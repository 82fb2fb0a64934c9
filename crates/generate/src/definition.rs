//! One CustomResourceDefinition.

use std::cmp::Reverse;
use std::fmt::Display;

use k8s_types::metadata::{check_dns_subdomain, check_rfc1035_label};
use k8s_types::server::Schemas;
use serde_json::{Value, json};

use crate::{Error, items, text};

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(crate) struct Definition<'a> {
    index: usize,
    name: &'a str,
    approval: Option<&'a Value>,
    pub(crate) group: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) spec: &'a Value,
}

impl<'a> Definition<'a> {
    pub(crate) fn new(index: usize, object: &'a Value) -> Result<Self, Error> {
        let (spec, name) = (&object["spec"], text(&object["metadata"]["name"]));
        let approval = object["metadata"]["annotations"].get(APPROVAL);
        let it = Self { index, name, approval, group: text(&spec["group"]), kind: text(&spec["names"]["kind"]), spec };
        if object["apiVersion"] != "apiextensions.k8s.io/v1" {
            return Err(it.refuse("/apiVersion", "only apiextensions.k8s.io/v1 is read"));
        }
        check_dns_subdomain(it.group).map_err(|problem| it.refuse("/spec/group", problem))?;
        let check_label =
            |path: &str, name: &str| check_rfc1035_label(name).map_err(|problem| it.refuse(path, problem));
        check_label("/spec/names/kind", &it.kind.to_ascii_lowercase())?;
        check_label("/spec/names/plural", text(&spec["names"]["plural"]))?;
        for (at, version) in items(&spec["versions"]).iter().enumerate() {
            check_label(&format!("/spec/versions/{at}/name"), text(&version["name"]))?;
        }
        if !matches!(text(&spec["scope"]), "Cluster" | "Namespaced") {
            return Err(it.refuse("/spec/scope", "must be `Cluster` or `Namespaced`"));
        }
        // This bounds the depth and the size of what is walked from here on.
        Schemas::new().add_crd(object).map_err(|error| it.refuse("/spec/versions", error))?;
        Ok(it)
    }

    pub(crate) fn refuse(&self, pointer: &str, message: impl Display) -> Error {
        Error::Definition {
            index: self.index,
            name: self.name.into(),
            pointer: pointer.into(),
            message: message.to_string(),
        }
    }

    /// Each with its position among all the versions.
    pub(crate) fn served(&self) -> impl Iterator<Item = (usize, &'a Value)> + use<'a> {
        items(&self.spec["versions"]).iter().enumerate().filter(|(_, version)| version["served"] == true)
    }

    /// The JSON that a kind carries.
    pub(crate) fn without_descriptions(&self) -> String {
        let mut spec = self.spec.clone();
        for version in spec["versions"].as_array_mut().into_iter().flatten() {
            version.pointer_mut("/schema/openAPIV3Schema").into_iter().for_each(remove_descriptions);
        }
        // A group of the Kubernetes project is refused without its annotation.
        let mut metadata = json!({"name": format!("{}.{}", text(&spec["names"]["plural"]), self.group)});
        if let Some(approval) = self.approval {
            metadata["annotations"] = json!({APPROVAL: approval});
        }
        let kind = "CustomResourceDefinition";
        let mut whole =
            json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec});
        whole.sort_all_objects();
        whole.to_string()
    }
}

fn remove_descriptions(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.remove("description");
    for (keyword, inner) in keywords {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(all)) => all.values_mut().for_each(remove_descriptions),
            ("items" | "additionalProperties", inner) => remove_descriptions(inner),
            _ => {}
        }
    }
}

/// Those that any of the definitions serves, the most stable first, since the first defines what they share.
pub(crate) fn versions<'a>(definitions: &[Definition<'a>]) -> Vec<&'a str> {
    let mut all = Vec::from_iter(definitions.iter().flat_map(Definition::served).map(|(_, it)| text(&it["name"])));
    all.sort_by_key(|name| (name.contains("alpha"), name.contains("beta"), Reverse(*name)));
    all.dedup();
    all
}
