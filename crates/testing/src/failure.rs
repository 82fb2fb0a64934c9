//! Refusals, as a server's Status.

use std::fmt::Display;

use k8s_types::ApiVersion;
use k8s_types::api::meta::v1::{Status, StatusCause, StatusDetails};
use k8s_types::server::WriteError;

use crate::catalog::Resource;

pub(crate) struct Failure(pub(crate) Box<Status>);

pub(crate) type Outcome<T> = Result<T, Failure>;

impl Failure {
    /// With the reason that goes with the code.
    pub(crate) fn new(code: u16, message: impl Display) -> Self {
        let reason = match code {
            400 => "BadRequest",
            401 => "Unauthorized",
            403 => "Forbidden",
            404 => "NotFound",
            405 => "MethodNotAllowed",
            406 => "NotAcceptable",
            409 => "Conflict",
            410 => "Expired",
            413 => "RequestEntityTooLarge",
            415 => "UnsupportedMediaType",
            422 => "Invalid",
            429 => "TooManyRequests",
            500 => "InternalError",
            501 => "NotImplemented",
            503 => "ServiceUnavailable",
            504 => "Timeout",
            _ => "",
        };
        let (status, message) = ("Failure".into(), message.to_string().into());
        Self(Box::new(Status { status, code: code.into(), reason: reason.into(), message, ..Status::default() }))
    }

    pub(crate) fn bad_request(message: impl Display) -> Self {
        Self::new(400, message)
    }

    /// A server gives no reason for an error that it did not foresee.
    pub(crate) fn unforeseen(message: impl Display) -> Self {
        Self::new(500, message).because("")
    }

    pub(crate) fn not_modelled(what: impl Display) -> Self {
        Self::new(501, format_args!("the in-memory API server does not model {what}"))
    }

    pub(crate) fn no_route() -> Self {
        Self::generic(404, "the server could not find the requested resource")
    }

    /// One that is about no object.
    pub(crate) fn generic(code: u16, message: &str) -> Self {
        let mut it = Self::new(code, message);
        it.0.details.get_or_insert_default();
        it
    }

    pub(crate) fn invalid(kind: &str, name: &str, field: &str, reason: &str, problem: impl Display) -> Self {
        let mut it = Self::new(422, format_args!("{kind} {name:?} is invalid: {field}: {problem}"))
            .with_cause(field, reason, problem);
        it.0.details.iter_mut().for_each(|details| (details.kind, details.name) = (kind.into(), name.into()));
        it
    }

    pub(crate) fn because(mut self, reason: &str) -> Self {
        self.0.reason = reason.into();
        self
    }

    pub(crate) fn with_cause(mut self, field: &str, reason: &str, message: impl Display) -> Self {
        let cause = StatusCause {
            field: field.into(),
            reason: reason.into(),
            message: message.to_string().into(),
            ..Default::default()
        };
        self.0.details.get_or_insert_default().causes.push(cause);
        self
    }
}

impl Resource {
    pub(crate) fn details(&self, name: &str) -> StatusDetails {
        let group = ApiVersion::new(&self.api_version).group.into();
        StatusDetails { group, kind: self.plural.as_str().into(), name: name.into(), ..Default::default() }
    }

    /// Such as `deployments.apps "web" not found`.
    pub(crate) fn failure(&self, code: u16, name: &str, problem: impl Display) -> Failure {
        let details = self.details(name);
        let whole = format!("{}.{}", self.plural, details.group);
        let mut failure = Failure::new(code, format_args!("{} {name:?} {problem}", whole.trim_end_matches('.')));
        failure.0.details = Some(details.into());
        failure
    }

    pub(crate) fn not_found(&self, name: &str) -> Failure {
        self.failure(404, name, "not found")
    }

    pub(crate) fn stale(&self, name: &str, part: &str) -> Failure {
        self.failure(409, name, format_args!("has been modified: its {part} is not the one in the request"))
    }

    pub(crate) fn refusal(&self, name: &str, error: WriteError) -> Failure {
        match &error {
            WriteError::Conflicts(all) => all.iter().fold(Failure::new(409, &error), |failure, it| {
                let message = format!("conflict with {:?}", &*it.manager.name);
                failure.with_cause(&format!(".{}", it.path), "FieldManagerConflict", message)
            }),
            WriteError::Stale(part) => self.stale(name, part),
            WriteError::Flaws(_) => Failure::unforeseen(error),
            WriteError::NoSubresource(_) => self.not_found(name),
            _ => Failure::bad_request(error),
        }
    }
}
