//! What a check finds.

use std::fmt;

use k8s_types::api::meta::v1::{Status, StatusCause, StatusDetails};
use k8s_types::server::{Flaw, FlawKind};

/// What a finding means for the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// A server refuses it.
    Error,
    /// A server takes it, but not as it is written, or not from every client.
    Warning,
    /// Something was not checked, so a server may still refuse it.
    NotChecked,
}

/// The sort of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A value is missing.
    Required,
    /// A value is malformed, out of range or at odds with another.
    Invalid,
    /// A value is not among those that are allowed.
    NotSupported,
    /// A value that must be unique is repeated.
    Duplicate,
    /// A value cannot be set here.
    Forbidden,
    /// A name refers to nothing.
    NotFound,
    /// A text is too long.
    TooLong,
    /// A list or a map has too many items.
    TooMany,
    /// A custom resource's value has the wrong type or format.
    TypeInvalid,
    /// A custom resource's schema has no such field. kubectl has it refused; for other clients a server drops it.
    UnknownField,
    /// A server with the default feature gates drops the field.
    FeatureGate,
    /// A create takes it, and server-side apply does not: a duplicate key in a list, or a `null`.
    RefusedByApply,
    /// The definition marks the custom resource's version as deprecated.
    DeprecatedVersion,
    /// There are no rules for the kind, beyond its metadata.
    NoRules,
    /// No definition was given for the custom resource.
    NoDefinition,
    /// A CEL rule or a pattern cannot be run here, or is past a limit.
    CannotRun,
    /// Whether a server takes the value depends on how its cluster is set up.
    DependsOnCluster,
}

impl Reason {
    /// Every reason.
    pub const ALL: &[Self] = &[
        Self::Required,
        Self::Invalid,
        Self::NotSupported,
        Self::Duplicate,
        Self::Forbidden,
        Self::NotFound,
        Self::TooLong,
        Self::TooMany,
        Self::TypeInvalid,
        Self::UnknownField,
        Self::FeatureGate,
        Self::RefusedByApply,
        Self::DeprecatedVersion,
        Self::NoRules,
        Self::NoDefinition,
        Self::CannotRun,
        Self::DependsOnCluster,
    ];

    /// As in the causes of a server's Status, such as `FieldValueRequired`. From `UnknownField` on, a server has no
    /// such cause, and this is the variant's name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Required => "FieldValueRequired",
            Self::Invalid => "FieldValueInvalid",
            Self::NotSupported => "FieldValueNotSupported",
            Self::Duplicate => "FieldValueDuplicate",
            Self::Forbidden => "FieldValueForbidden",
            Self::NotFound => "FieldValueNotFound",
            Self::TooLong => "FieldValueTooLong",
            Self::TooMany => "FieldValueTooMany",
            Self::TypeInvalid => "FieldValueTypeInvalid",
            Self::UnknownField => "UnknownField",
            Self::FeatureGate => "FeatureGate",
            Self::RefusedByApply => "RefusedByApply",
            Self::DeprecatedVersion => "DeprecatedVersion",
            Self::NoRules => "NoRules",
            Self::NoDefinition => "NoDefinition",
            Self::CannotRun => "CannotRun",
            Self::DependsOnCluster => "DependsOnCluster",
        }
    }

    /// What findings of this sort mean for the object.
    pub fn level(self) -> Level {
        match self {
            Self::FeatureGate | Self::RefusedByApply | Self::DeprecatedVersion => Level::Warning,
            Self::NoRules | Self::NoDefinition | Self::CannotRun | Self::DependsOnCluster => Level::NotChecked,
            _ => Level::Error,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One thing that a server refuses or drops, or that was not checked. It displays as `path: message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub(crate) reason: Reason,
    pub(crate) field: String,
    pub(crate) path: String,
    pub(crate) pointer: String,
    pub(crate) message: String,
}

impl Finding {
    /// Whether it is a refusal.
    pub fn level(&self) -> Level {
        self.reason.level()
    }

    /// The reason of the server's cause.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The field of the server's cause. It may lack an index, or name a field that does not exist.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// Where the value is or belongs, such as `spec.containers[0].volumeMounts[1].subPath`; empty at the top.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The path as a JSON pointer, for `yaml::Document::locations_of`.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// What is wrong. It never quotes a Secret's data.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl From<Flaw> for Finding {
    fn from(flaw: Flaw) -> Self {
        let reason = match flaw.kind {
            FlawKind::UnknownField => Reason::UnknownField,
            FlawKind::DuplicateItem => Reason::Duplicate,
            FlawKind::WrongType => Reason::TypeInvalid,
            _ => Reason::Invalid,
        };
        Self {
            reason,
            field: flaw.path.clone(),
            path: flaw.path,
            pointer: flaw.pointer,
            message: flaw.kind.to_string(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.path, if self.path.is_empty() { "" } else { ": " }, self.message)
    }
}

/// Everything that was found in one object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Report {
    subject: StatusDetails,
    findings: Vec<Finding>,
}

impl Report {
    pub(crate) fn new(group: &str, kind: &str, name: &str, findings: Vec<Finding>) -> Self {
        let subject = StatusDetails { group: group.into(), kind: kind.into(), name: name.into(), ..Default::default() };
        Self { subject, findings }
    }

    /// The findings of every level.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The findings for which a server refuses the object.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.level() == Level::Error)
    }

    /// Whether a server takes the object: there is no error, and nothing was left unchecked.
    ///
    /// To tell a refusal from what could not be checked, ask [`Self::is_refused`].
    ///
    /// ```
    /// let mut gadget = k8s_types::DynamicObject::new("example.com/v1", "Gadget");
    /// k8s_types::HasMetadata::metadata_mut(&mut gadget).name = "a".into();
    /// let report = k8s_types_validate::validate(gadget);
    /// assert!(!report.is_valid() && !report.is_refused());
    /// assert_eq!(report.unchecked().next().unwrap().reason(), k8s_types_validate::Reason::NoDefinition);
    /// ```
    pub fn is_valid(&self) -> bool {
        !self.is_refused() && self.unchecked().next().is_none()
    }

    /// Whether there is an error, so that a server is known to refuse the object.
    pub fn is_refused(&self) -> bool {
        self.errors().next().is_some()
    }

    /// The findings that say what was not checked.
    pub fn unchecked(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.level() == Level::NotChecked)
    }

    /// The errors as a Status with the code 422, for a webhook's denial; `None` if there are none.
    ///
    /// ```
    /// let status = k8s_types_validate::validate(k8s_types::api::core::v1::ConfigMap::default()).to_status().unwrap();
    /// assert!(status.is_invalid());
    /// assert_eq!(status.cause("FieldValueRequired").unwrap().field, "metadata.name");
    /// ```
    pub fn to_status(&self) -> Option<Status> {
        self.errors().next()?;
        let cause = |finding: &Finding| StatusCause {
            reason: finding.reason.as_str().into(),
            field: finding.field().into(),
            message: finding.message().into(),
            ..Default::default()
        };
        let StatusDetails { kind, name, .. } = &self.subject;
        let subject = if kind.is_empty() { "the template".into() } else { format!("{kind} {:?}", &**name) };
        let errors: Vec<_> = self.errors().map(Finding::to_string).collect();
        Some(Status {
            status: "Failure".into(),
            reason: "Invalid".into(),
            code: 422,
            message: format!("{subject} is invalid: {}", errors.join("; ")).into(),
            details: Some(Box::new(StatusDetails {
                causes: self.errors().map(cause).collect(),
                ..self.subject.clone()
            })),
            ..Default::default()
        })
    }
}
