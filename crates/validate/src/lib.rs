#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod cel;
mod cursor;
mod custom;
mod finding;
mod pattern;
mod rules;
mod syntax;

use std::collections::HashMap;
use std::fmt;

use cursor::walk;
use custom::Definition;
pub use custom::DefinitionError;
pub use finding::{Finding, Level, Reason, Report};
use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::api::core::v1::PodTemplateSpec;
use k8s_types::defaults::SetDefaults;
use k8s_types::{AnyObject, json};
use serde_json::Value;

/// Checks an object of a built-in kind as a server checks a create. For custom resources, see [`Validator`].
///
/// ```
/// use k8s_types::api::core::v1::Namespace;
///
/// let mut namespace = Namespace::default();
/// namespace.metadata.name = "North".into();
/// let report = k8s_types_validate::validate(namespace);
/// assert_eq!(report.errors().next().unwrap().field(), "metadata.name");
/// ```
pub fn validate(object: impl Into<AnyObject>) -> Report {
    Validator::new().validate(object)
}

/// Checks a template inside a type of your own. `path` leads to it, as in `spec.workers[0].template`, and starts each
/// finding's field and path.
///
/// ```
/// use k8s_types::api::core::v1::PodTemplateSpec;
///
/// let report = k8s_types_validate::validate_pod_template(&PodTemplateSpec::default(), "spec.workers[0].template");
/// assert_eq!(report.errors().next().unwrap().path(), "spec.workers[0].template.spec.containers");
/// ```
pub fn validate_pod_template(template: &PodTemplateSpec, path: &str) -> Report {
    let mut template = template.clone();
    _ = template.set_defaults();
    Report::new("", "", "", check(&template, |value| walk(&value, path, rules::pod_template)))
}

/// Checks objects, and custom resources against the definitions that it has been given. Threads can share one.
#[derive(Default)]
pub struct Validator {
    /// By group and kind.
    definitions: HashMap<(String, String), Definition>,
}

impl Validator {
    /// A validator that knows the built-in kinds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Learns a kind of custom resource. It replaces an earlier definition of the same group and kind.
    ///
    /// # Errors
    /// If the definition names no kind, or its schemas are past a [limit](crate#limits).
    pub fn add_crd(&mut self, crd: &CustomResourceDefinition) -> Result<(), DefinitionError> {
        let name = (crd.spec.group.to_string(), crd.spec.names.kind.to_string());
        self.definitions.insert(name, Definition::new(crd)?);
        Ok(())
    }

    /// Checks an object as a server with the default feature gates checks a create, after it has set the defaults.
    ///
    /// It takes any kind of `k8s_types`, an `AnyObject` or a `DynamicObject`. Pass the items of a list one by one.
    pub fn validate(&self, object: impl Into<AnyObject>) -> Report {
        let mut object = object.into();
        let name = object.metadata().map(|metadata| metadata.name.clone()).unwrap_or_default();
        // A server adds nothing to the `generateName` of an IPAddress.
        let suffix = if object.kind() == "IPAddress" { "" } else { "bcdfg" };
        if let Some(metadata) = object.metadata_mut().filter(|it| it.name.is_empty() && !it.generate_name.is_empty()) {
            metadata.name = metadata.generate_name.chars().take(58).chain(suffix.chars()).collect::<String>().into();
        }
        // A Secret's defaults would hide whether a key was written in `data` or `stringData`. A kind that has no known
        // defaults has no rules either, and the report says that.
        if object.kind() != "Secret" {
            _ = object.set_defaults();
        }
        let (group, kind) = (syntax::group_of(object.api_version()), object.kind());
        let findings =
            check(&object, |value| match (object.kind_info(), self.definitions.get(&(group.into(), kind.into()))) {
                (Some(info), _) => walk(&value, "", |it| rules::built_in(it, info)),
                (None, Some(definition)) => definition.check(value),
                (None, None) => walk(&value, "", rules::unknown_kind),
            });
        Report::new(group, kind, &name, findings)
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").field("definitions", &self.definitions.keys()).finish()
    }
}

fn check(object: &impl serde::Serialize, rules: impl FnOnce(Value) -> Vec<Finding>) -> Vec<Finding> {
    let unreadable =
        |_| walk(&Value::Null, "", |it| _ = it.invalid("the object holds raw JSON that is malformed or too deep"));
    go_value(object).map_or_else(unreadable, rules)
}

/// The rules are written for what a server has after decoding, which is Go's JSON.
fn go_value(object: &impl serde::Serialize) -> Result<Value, k8s_types::Error> {
    json::from_slice(&json::to_vec(object)?)
}
