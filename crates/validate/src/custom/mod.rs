//! Custom resources, against their definition.

mod extensions;
mod formats;
mod keywords;
mod schema;
mod stored;

use std::collections::HashMap;

use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use schema::Schema;
use serde_json::Value;

use crate::cel::Budget;
use crate::cursor::{At, walk, walk_with};
use crate::finding::{Finding, Reason};
use crate::rules;
use crate::syntax::{subdomain, version_of};

/// Why a definition cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DefinitionError {
    /// `spec.group` or `spec.names.kind` is empty.
    #[error("the definition needs `spec.group` and `spec.names.kind`")]
    Unnamed,
    /// A version's schema is past a [limit](crate#limits), or has raw JSON that is malformed.
    #[error("the schema of the version {version:?} {problem}")]
    #[non_exhaustive]
    Schema {
        /// The version's name.
        version: String,
        /// What is wrong with it.
        problem: &'static str,
    },
}

pub(crate) struct Definition {
    is_namespaced: bool,
    /// The served ones, with their subresources.
    versions: HashMap<String, (Schema, Value)>,
}

impl Definition {
    pub(crate) fn new(crd: &CustomResourceDefinition) -> Result<Self, DefinitionError> {
        if crd.spec.group.is_empty() || crd.spec.names.kind.is_empty() {
            return Err(DefinitionError::Unnamed);
        }
        let mut versions = HashMap::new();
        for version in crd.spec.versions.iter().filter(|version| version.served) {
            let refuse = |problem| DefinitionError::Schema { version: version.name.to_string(), problem };
            let mut value = crate::go_value(version).map_err(|_| refuse("has malformed JSON in it"))?;
            let schema = Schema::root(value["schema"]["openAPIV3Schema"].take()).map_err(refuse)?;
            versions.insert(version.name.to_string(), (schema, value["subresources"].take()));
        }
        Ok(Self { is_namespaced: crd.spec.scope != "Cluster", versions })
    }

    pub(crate) fn check(&self, mut object: Value) -> Vec<Finding> {
        let Some(version @ (schema, subresources)) =
            self.versions.get(version_of(object["apiVersion"].as_str().unwrap_or_default()))
        else {
            return walk(&object, "", |it| {
                _ = it.at("apiVersion").invalid("the definition does not serve this version")
            });
        };
        let budget = Budget::new();
        let mut findings = walk(&object, "", |it| stored::unknown_fields(schema, it, false));
        let is_whole = stored::set_defaults(schema, &mut object, &budget);
        let dropped =
            [("", "status", !subresources["status"].is_null()), ("/metadata", "namespace", !self.is_namespaced)];
        for (holder, name, _) in dropped.into_iter().filter(|(.., is_dropped)| *is_dropped) {
            object.pointer_mut(holder).and_then(Value::as_object_mut).and_then(|members| members.remove(name));
        }
        findings.extend(walk_with(&object, "", version, |(schema, subresources), it| {
            rules::metadata(it.at("metadata"), subdomain);
            if !is_whole {
                it.report(Reason::CannotRun, "not checked beyond its metadata: its defaults are too large");
                return;
            }
            keywords::check(schema, it, &budget);
            extensions::check(schema, it, &budget);
            scale(it, &subresources["scale"]);
        }));
        findings
    }
}

fn scale<'a>(object: At<'a>, paths: &'a Value) {
    for path in ["specReplicasPath", "statusReplicasPath"].iter().filter_map(|key| paths[key].as_str()) {
        let count = object.at(path).named(object.member(path));
        count.with(|count| count.invalid_if(!count.value.is_i64(), "must be an integer").within(0, i32::MAX.into()));
    }
}
