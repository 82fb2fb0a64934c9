#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod budget;
mod cel;
mod cursor;
mod custom;
mod finding;
mod memo;
mod object;
mod pattern;
mod rules;
mod syntax;
mod validator;

pub use finding::{Finding, Level, Reason, Report};
use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::api::core::v1::PodTemplateSpec;
use k8s_types::defaults::SetDefaults;
use k8s_types::json;
pub use k8s_types::server::DefinitionError;
pub use object::IntoObject;
use serde::Serialize;
pub use validator::Validator;

/// Checks an object of a built-in or generated kind as a server checks a create. For other custom resources, see [`Validator`].
///
/// ```
/// use k8s_types::api::core::v1::Namespace;
///
/// let mut namespace = Namespace::default();
/// namespace.metadata.name = "North".into();
/// let report = k8s_types_validate::validate(namespace);
/// assert_eq!(report.errors().next().unwrap().field(), "metadata.name");
/// ```
pub fn validate<Side>(object: impl IntoObject<Side>) -> Report {
    Validator::new().validate(object)
}

/// Checks the replacement of one object of a built-in kind by another. For custom resources, see [`Validator`].
///
/// ```
/// use k8s_types::api::core::v1::Secret;
///
/// let old: Secret = k8s_types::json::from_str(r#"{"metadata": {"name": "a"}, "type": "Opaque"}"#)?;
/// let new = Secret { type_: "example.com/token".into(), ..old.clone() };
/// let report = k8s_types_validate::validate_update(&old, &new);
/// assert_eq!(report.errors().next().unwrap().to_string(), "type: cannot be changed");
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub fn validate_update<T: Serialize + ?Sized>(old: &T, new: &T) -> Report {
    Validator::new().validate_update(old, new)
}

/// Checks a CustomResourceDefinition of any type, such as the one that kube derives from a Rust type.
///
/// The cost of rules in CEL is never checked, so ask whether it [is refused](Report::is_refused).
///
/// ```
/// let crd = serde_json::json!({"metadata": {"name": "hives.example.com"}, "spec": {
///     "group": "example.com", "scope": "Cluster", "names": {"kind": "Hive", "plural": "hives"},
///     "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {
///         "type": "object", "x-kubernetes-validations": [{"rule": "self.spec.frames > 0"}]}}}]}});
/// let report = k8s_types_validate::validate_crd(&crd);
/// assert_eq!(report.errors().next().unwrap().message(), "there is no field `spec` here");
/// ```
pub fn validate_crd<T: Serialize + ?Sized>(crd: &T) -> Report {
    match json::to_vec(crd).and_then(|text| json::from_slice::<CustomResourceDefinition>(&text)) {
        Ok(crd) => validate(crd),
        Err(error) => {
            let findings = cursor::walk(&serde_json::Value::Null, "", |it| _ = it.invalid(error.without_position()));
            Report::new("apiextensions.k8s.io", "CustomResourceDefinition", "", findings)
        }
    }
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
    let schemas = k8s_types::server::Schemas::new();
    let schema = schemas.find("v1", "PodTemplate").map(|kind| kind.schema.member("template")).unwrap_or_default();
    let findings =
        validator::go_value(&template).map(|value| cursor::walk_with(schema, &value, path, rules::pod_template));
    Report::new("", "", "", findings.unwrap_or_else(|finding| finding))
}
