//! A write, and then the rules.

use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::defaults::SetDefaults;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::server::{DefinitionError, Flaw, FlawKind, KindSchema, Schemas, Write, WriteError};
use k8s_types::{ApiVersion, Error, json};
use serde::Serialize;
use serde_json::Value;

use crate::cursor::{MOST_FINDINGS, walk, walk_object};
use crate::finding::{Finding, Reason, Report};
use crate::object::IntoObject;
use crate::{custom, rules};

/// What is found instead, where the rules cannot be reached.
type Checked<T> = Result<T, Vec<Finding>>;

/// Checks objects, and custom resources against the definitions that it has been given. Threads can share one.
#[derive(Debug, Default)]
pub struct Validator {
    schemas: Schemas,
}

impl From<Schemas> for Validator {
    fn from(schemas: Schemas) -> Self {
        Self { schemas }
    }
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
        self.schemas.add_crd(crd)
    }

    /// The kinds that it knows, for writes and drift.
    pub fn schemas(&self) -> &Schemas {
        &self.schemas
    }

    /// The same, to add definitions of any type to.
    pub fn schemas_mut(&mut self) -> &mut Schemas {
        &mut self.schemas
    }

    /// Runs only the rules, on the result of a write that [`Self::schemas`] has made. `old` is the object before it.
    pub fn validate_stored(&self, new: &Value, old: Option<&Value>) -> Report {
        report_on(new, kind_of(&self.schemas, new).map(|kind| judge(&kind, new, old)))
    }

    /// Checks an object as a server with the default feature gates checks a create, after it has set the defaults.
    /// What only server-side apply refuses is a warning.
    ///
    /// A generated custom resource brings its own definition, for which `add_crd` can give another. Pass the items of a
    /// list one by one.
    pub fn validate<Side>(&self, object: impl IntoObject<Side>) -> Report {
        let mut object = match object.into_object() {
            Ok(object) => object,
            Err(error) => return report_on(&Value::Null, Err(refusal(error.into()))),
        };
        let is_known = self.schemas.has_crd(ApiVersion::new(object.api_version()).group, object.kind());
        let schemas = if is_known { &self.schemas } else { object.own_schemas().unwrap_or(&self.schemas) };
        let name = object.metadata().map(|metadata| metadata.name.clone()).unwrap_or_default();
        // A server makes its own.
        object.metadata_mut().into_iter().for_each(|metadata| metadata.uid = Default::default());
        // A server adds nothing to the `generateName` of an IPAddress.
        let suffix = if object.kind() == "IPAddress" { "" } else { "bcdfg" };
        if let Some(metadata) = object.metadata_mut().filter(|it| it.name.is_empty() && !it.generate_name.is_empty()) {
            metadata.name = metadata.generate_name.chars().take(58).chain(suffix.chars()).collect::<String>().into();
        }
        // A Secret's defaults would hide whether a key was written in `data` or `stringData`. A kind that has no known
        // defaults has no rules either, and the report says that.
        if object.kind() != "Secret" && object.kind_info().is_some() {
            _ = object.set_defaults();
        }
        // They are a third of a live object, and no rule of a built-in kind reads them.
        if object.kind_info().is_some() {
            object.metadata_mut().into_iter().for_each(|metadata| metadata.managed_fields = Vec::new());
        }
        let findings = go_value(&object).and_then(|sent| {
            let kind = kind_of(schemas, &sent)?;
            let created = object.kind_info().is_none().then(|| schemas.create(&sent, &Write::default()));
            let created = created.transpose().map_err(refusal)?;
            let mut findings = flaws(&kind, &sent, true);
            findings.extend(judge(&kind, created.as_ref().unwrap_or(&sent), None));
            findings.extend(gated(&kind, &sent, None));
            // A duplicate that every write refuses needs no second word.
            let is_refused = findings.iter().any(|finding| finding.reason == Reason::Duplicate);
            findings.retain(|finding| !is_refused || finding.reason != Reason::RefusedByApply);
            Ok(findings)
        });
        let findings = findings.unwrap_or_else(|instead| instead);
        Report::new(ApiVersion::new(object.api_version()).group, object.kind(), &name, findings)
    }

    /// Checks the replacement of `old`, an object as a server has it, by `new`. They may be of any type.
    pub fn validate_update<T: Serialize + ?Sized>(&self, old: &T, new: &T) -> Report {
        self.change(old, new, |kind, old, new| {
            let stored = self.schemas.update(&old, new, &Write::default()).map_err(refusal)?;
            Ok((flaws(kind, new, false), old, stored))
        })
    }

    /// Checks a forced server-side apply over `old`.
    ///
    /// `old` is a live object or, if it has no `uid`, `resourceVersion` or `managedFields`, the manifest that was applied
    /// before. Without a `manager`, the apply comes from whoever applied `old`.
    ///
    /// ```
    /// use k8s_types::patch::apply::ApplyConfiguration;
    /// use serde_json::json;
    ///
    /// let map = |mode| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"},
    ///     "immutable": true, "data": {"mode": mode}});
    /// let wanted = ApplyConfiguration::from_manifest(map("fast"))?;
    /// let report = k8s_types_validate::Validator::new().validate_apply(&map("slow"), &wanted, None);
    /// assert_eq!(report.errors().next().unwrap().field(), "data");
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn validate_apply<T>(&self, old: &T, wanted: &ApplyConfiguration, manager: Option<&str>) -> Report
    where
        T: Serialize + ?Sized,
    {
        self.change(old, wanted, |_, old, _| {
            let is_live = ["uid", "resourceVersion", "managedFields"].iter().any(|it| !old["metadata"][it].is_null());
            let is_tracked = is_live && old["metadata"]["managedFields"].is_array();
            let write = match manager.filter(|name| is_tracked && *name != "kubectl-client-side-apply") {
                Some("kubectl") => Write::by("kubectl").like_kubectl(),
                Some(name) => Write::by(name),
                None => Write::default(),
            };
            let old = if is_live { old } else { self.as_applied(old).map_err(refusal)? };
            let stored = self.schemas.apply(Some(&old), wanted, &write.force()).map_err(refusal)?;
            Ok((Vec::new(), old, stored))
        })
    }

    fn as_applied(&self, manifest: Value) -> Result<Value, WriteError> {
        let write = Write::by("earlier").with_uid("00000000-0000-0000-0000-000000000000");
        let applied = self.schemas.apply(None, &ApplyConfiguration::from_manifest(manifest.clone())?, &write);
        let mut stored = applied.or_else(|_| self.schemas.create(&manifest, &write))?;
        // A claim may have been bound since.
        stored.pointer_mut("/status/phase").into_iter().for_each(|phase| *phase = rules::UNKNOWN_PHASE.into());
        Ok(stored)
    }

    /// `write` gives what it has found so far, the old object and the new one.
    fn change(
        &self,
        old: &(impl Serialize + ?Sized),
        sent: &(impl Serialize + ?Sized),
        write: impl FnOnce(&KindSchema<'_>, Value, &Value) -> Checked<(Vec<Finding>, Value, Value)>,
    ) -> Report {
        let sent = go_value(sent);
        let findings = sent.as_ref().map_err(Vec::clone).and_then(|sent| {
            let kind = kind_of(&self.schemas, sent)?;
            let (mut findings, old, new) = write(&kind, go_value(old)?, sent)?;
            let old = kind.with_defaults(old).map_err(|error| refusal(error.into()))?;
            findings.extend(judge(&kind, &new, Some(&old)));
            findings.extend(gated(&kind, sent, Some(&old)));
            Ok(findings)
        });
        report_on(&sent.unwrap_or_default(), findings)
    }
}

fn kind_of<'a>(schemas: &'a Schemas, object: &Value) -> Checked<KindSchema<'a>> {
    let (api_version, kind) = (text(&object["apiVersion"]), text(&object["kind"]));
    schemas.find(api_version, kind).ok_or_else(|| {
        walk(object, "", |it| match schemas.has_crd(ApiVersion::new(api_version).group, kind) {
            true => _ = it.at("apiVersion").invalid("the definition does not serve this version"),
            false => rules::unknown_kind(it),
        })
    })
}

fn report_on(object: &Value, findings: Checked<Vec<Finding>>) -> Report {
    let [api_version, kind, name] = [&object["apiVersion"], &object["kind"], &object["metadata"]["name"]].map(text);
    Report::new(ApiVersion::new(api_version).group, kind, name, findings.unwrap_or_else(|instead| instead))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn judge(kind: &KindSchema<'_>, new: &Value, old: Option<&Value>) -> Vec<Finding> {
    walk_object(
        kind,
        new,
        old,
        |kind, it| if kind.is_custom() { custom::check(kind, it) } else { rules::built_in(kind, it) },
    )
}

fn gated(kind: &KindSchema<'_>, sent: &Value, old: Option<&Value>) -> Vec<Finding> {
    if kind.is_custom() {
        Vec::new()
    } else {
        walk_object(kind, sent, old, |kind, it| rules::gates::check(it, kind.schema))
    }
}

/// The unknown fields of a custom resource, and with `warns` what only an apply refuses.
fn flaws(kind: &KindSchema<'_>, sent: &Value, warns: bool) -> Vec<Finding> {
    let finding = |flaw: Flaw| match flaw.kind {
        // Strict decoding finds those of the types.
        FlawKind::WrongType => None,
        FlawKind::UnknownField => (kind.is_custom() && !flaw.path.starts_with("metadata.")).then(|| flaw.into()),
        _ => warns.then(|| Finding {
            reason: Reason::RefusedByApply,
            message: format!("server-side apply refuses this: {}", flaw.kind),
            ..flaw.into()
        }),
    };
    kind.schema.flaws(sent).into_iter().filter_map(finding).take(MOST_FINDINGS).collect()
}

fn refusal(error: WriteError) -> Vec<Finding> {
    let (reason, path, message) = match &error {
        WriteError::Flaws(flaws) => return flaws.iter().take(MOST_FINDINGS).cloned().map(Finding::from).collect(),
        WriteError::Codec(Error::Limit { .. }) => (Reason::CannotRun, "", format!("not checked: {error}")),
        WriteError::Prerelease(_) => (Reason::NoRules, "", "not checked: there are no rules for this kind".into()),
        WriteError::OtherObject("apiVersion") => {
            (Reason::CannotRun, "apiVersion", "not checked: the old object is in another version".into())
        }
        WriteError::Stale(path) | WriteError::OtherObject(path) => (Reason::Invalid, *path, error.to_string()),
        _ => (Reason::Invalid, "", error.to_string()),
    };
    walk(&Value::Null, path, |it| _ = it.report(reason, message))
}

/// The rules are written for what a server has after decoding, which is Go's JSON.
pub(crate) fn go_value(object: &(impl Serialize + ?Sized)) -> Checked<Value> {
    let unreadable =
        |_| walk(&Value::Null, "", |it| _ = it.invalid("the object holds raw JSON that is malformed or too deep"));
    json::to_vec(object).and_then(|text| json::from_slice(&text)).map_err(unreadable)
}
