//! Objects that a test puts in place.

use k8s_types::yaml::Documents;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::failure::{Failure, Outcome};
use crate::request::{Request, Verb};
use crate::verbs::Call;
use crate::{Server, text};

/// Why objects could not be loaded. Those before the one at fault have been.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The input is malformed.
    #[error(transparent)]
    Unreadable(#[from] k8s_types::Error),
    /// The server refuses one of the objects.
    #[error("{message}")]
    #[non_exhaustive]
    Refused {
        /// Its position among them, from 0.
        index: usize,
        /// What the server says, after the object's kind and name.
        message: String,
    },
}

impl Server {
    /// Creates the objects of a YAML or JSON bundle, the definitions and namespaces first.
    ///
    /// An object keeps its `status` and its `uid`, so a test can start from any state. One that is there already is
    /// replaced. Nothing goes into the log of requests.
    ///
    /// # Errors
    /// If the text is malformed, or an object is invalid or has an unknown field.
    pub fn load(&self, yaml: &str) -> Result<(), LoadError> {
        let documents = Documents::new(yaml.as_bytes()).flatten_lists();
        self.load_objects(documents.map(|document| document?.decode()).collect::<Result<Vec<Value>, _>>()?)
    }

    /// [`Self::load`] for objects of any type, such as the definition that kube derives for a custom resource.
    ///
    /// # Errors
    /// As for that.
    pub fn load_objects<T: Serialize>(&self, objects: impl IntoIterator<Item = T>) -> Result<(), LoadError> {
        let value = |object: T| k8s_types::json::from_slice::<Value>(&k8s_types::json::to_vec(&object)?);
        let mut all: Vec<(usize, Value)> =
            objects.into_iter().map(value).collect::<Result<Vec<_>, _>>()?.into_iter().enumerate().collect();
        all.sort_by_key(|(_, it)| !matches!(text(&it["kind"]), "CustomResourceDefinition" | "Namespace"));
        let mut cluster = self.cluster();
        for (index, object) in all {
            let subject = format!("{} {:?}", text(&object["kind"]), text(&object["metadata"]["name"]));
            cluster.load(object).map_err(|failure| LoadError::Refused {
                index,
                message: format!("cannot load {subject}: {}", failure.0.message),
            })?;
        }
        Ok(())
    }
}

impl Cluster {
    pub(crate) fn create_first_namespaces(&mut self) {
        for name in ["default", "kube-node-lease", "kube-public", "kube-system"] {
            _ = self.load(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}));
        }
    }

    fn load(&mut self, mut object: Value) -> Outcome<()> {
        let unknown =
            || Failure::bad_request("this apiVersion has no such kind; for a custom resource, load its definition too");
        let resource = self
            .catalog
            .of_kind(text(&object["apiVersion"]), text(&object["kind"]))
            .filter(|it| it.is_stored)
            .ok_or_else(unknown)?
            .clone();
        let metadata = object
            .get_mut("metadata")
            .and_then(Value::as_object_mut)
            .ok_or_else(|| Failure::bad_request("it has no metadata"))?;
        let (uid, _) = (metadata.remove("uid").unwrap_or_default(), metadata.remove("resourceVersion"));
        let namespace =
            metadata.get("namespace").and_then(Value::as_str).filter(|it| !it.is_empty()).unwrap_or("default");
        let request = Request {
            verb: Verb::Create,
            api_version: resource.api_version.clone(),
            resource: resource.plural.clone(),
            subresource: String::new(),
            namespace: if resource.is_namespaced { namespace.into() } else { String::new() },
            name: String::new(),
            parameters: vec![("fieldValidation".into(), "Strict".into())],
            code: 0,
        };
        // A definition's status is the server's business.
        let status = object
            .get("status")
            .filter(|_| resource.subresources.contains(&"status") && resource.collection != crate::cluster::DEFINITIONS)
            .cloned();
        let mut call = Call::new(self, resource, &request, "load");
        let live = call.cluster.find(&call.resource, &request.namespace, text(&object["metadata"]["name"]))?;
        let mut stored = match live {
            Some(live) => call.replace(&live, object)?,
            None => call.create(object, Some(text(&uid)).filter(|uid| !uid.is_empty()))?,
        };
        if let Some(status) = status.filter(|it| it.as_object().is_some_and(|members| !members.is_empty())) {
            let request = Request { subresource: "status".into(), ..request.clone() };
            let mut call = Call::new(call.cluster, call.resource, &request, "load");
            let live = call.cluster.find(&call.resource, &request.namespace, text(&stored["metadata"]["name"]))?;
            stored["status"] = status;
            live.map(|live| call.replace(&live, stored)).transpose()?;
        }
        self.settle();
        Ok(())
    }
}
