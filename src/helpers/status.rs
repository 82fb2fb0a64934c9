//! What a server's Status says went wrong.

use std::time::Duration;

use crate::messages::meta::v1::{Status, StatusCause};

/// With one of these the reason decides, and not the code: a 409 may be a conflict or an existing object.
const KNOWN_REASONS: [&str; 19] = [
    "NotFound",
    "AlreadyExists",
    "Conflict",
    "Invalid",
    "Expired",
    "Gone",
    "BadRequest",
    "Unauthorized",
    "Forbidden",
    "MethodNotAllowed",
    "NotAcceptable",
    "UnsupportedMediaType",
    "InternalError",
    "ServiceUnavailable",
    "Timeout",
    "ServerTimeout",
    "StorageReadError",
    "TooManyRequests",
    "RequestEntityTooLarge",
];

/// What went wrong. The reason decides; the HTTP code does only when the reason is missing or not a known one.
///
/// ```
/// use k8s_types::api::meta::v1::Status;
///
/// let status = Status { reason: "AlreadyExists".into(), code: 409, ..Default::default() };
/// assert!(status.is_already_exists() && !status.is_conflict());
/// assert!(Status { code: 404, ..Default::default() }.is_not_found());
/// ```
impl Status {
    /// The object or the resource does not exist (404).
    pub fn is_not_found(&self) -> bool {
        self.is("NotFound", 404)
    }

    /// An object of that name exists (reason `AlreadyExists`).
    pub fn is_already_exists(&self) -> bool {
        self.reason == "AlreadyExists"
    }

    /// The object changed since it was read, or another manager owns a field (409).
    pub fn is_conflict(&self) -> bool {
        self.is("Conflict", 409)
    }

    /// The object failed validation; [`causes`](Self::causes) says where (422).
    pub fn is_invalid(&self) -> bool {
        self.is("Invalid", 422)
    }

    /// The resource version or continue token is too old, so list again (reason `Expired`).
    pub fn is_expired(&self) -> bool {
        self.reason == "Expired"
    }

    /// What was asked for is no longer there (410).
    pub fn is_gone(&self) -> bool {
        self.is("Gone", 410)
    }

    /// The request makes no sense (400).
    pub fn is_bad_request(&self) -> bool {
        self.is("BadRequest", 400)
    }

    /// The credentials are missing or wrong (401).
    pub fn is_unauthorized(&self) -> bool {
        self.is("Unauthorized", 401)
    }

    /// The request is not allowed (403).
    pub fn is_forbidden(&self) -> bool {
        self.is("Forbidden", 403)
    }

    /// The resource does not support the verb (405).
    pub fn is_method_not_allowed(&self) -> bool {
        self.is("MethodNotAllowed", 405)
    }

    /// The server cannot answer in any format that was asked for (406).
    pub fn is_not_acceptable(&self) -> bool {
        self.is("NotAcceptable", 406)
    }

    /// The server cannot read the body's format (415).
    pub fn is_unsupported_media_type(&self) -> bool {
        self.is("UnsupportedMediaType", 415)
    }

    /// The server failed, and the outcome is unknown (500).
    pub fn is_internal_error(&self) -> bool {
        self.is("InternalError", 500)
    }

    /// The service is down for now (503).
    pub fn is_service_unavailable(&self) -> bool {
        self.is("ServiceUnavailable", 503)
    }

    /// The request's time ran out, and it may still take effect (504).
    pub fn is_timeout(&self) -> bool {
        self.is("Timeout", 504)
    }

    /// The server could not finish in time, and asks for a retry (reason `ServerTimeout`).
    pub fn is_server_timeout(&self) -> bool {
        self.reason == "ServerTimeout"
    }

    /// The server could not read the object from its storage (reason `StorageReadError`).
    pub fn is_storage_read_error(&self) -> bool {
        self.reason == "StorageReadError"
    }

    /// The client must slow down; see [`retry_after`](Self::retry_after) (429, whatever the reason).
    pub fn is_too_many_requests(&self) -> bool {
        self.reason == "TooManyRequests" || self.code == 429
    }

    /// The body is too large (413, whatever the reason).
    pub fn is_request_entity_too_large(&self) -> bool {
        self.reason == "RequestEntityTooLarge" || self.code == 413
    }

    /// The details of the failure, such as each field that is invalid.
    ///
    /// ```
    /// use k8s_types::{api::meta::v1::Status, json};
    ///
    /// let status: Status = json::from_str(
    ///     r#"{"reason":"Invalid","details":{"causes":[{"reason":"FieldValueRequired","field":"spec.containers"}]}}"#,
    /// )?;
    /// assert_eq!(status.causes()[0].field, "spec.containers");
    /// assert!(status.cause("FieldValueRequired").is_some());
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn causes(&self) -> &[StatusCause] {
        self.details.as_ref().map_or(&[], |details| &details.causes)
    }

    /// The first cause with a reason, such as `NamespaceTerminating`.
    pub fn cause(&self, reason: &str) -> Option<&StatusCause> {
        self.causes().iter().find(|cause| cause.reason == reason)
    }

    /// How long the server asks the client to wait before it tries again, if it does.
    ///
    /// ```
    /// use k8s_types::{api::meta::v1::Status, json};
    ///
    /// let status: Status = json::from_str(r#"{"code":429,"details":{"retryAfterSeconds":3}}"#)?;
    /// assert_eq!(status.retry_after(), Some(std::time::Duration::from_secs(3)));
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn retry_after(&self) -> Option<Duration> {
        let seconds = u64::try_from(self.details.as_ref()?.retry_after_seconds).unwrap_or(0);
        (seconds > 0 || self.is_server_timeout()).then(|| Duration::from_secs(seconds))
    }

    fn is(&self, reason: &str, code: i32) -> bool {
        self.reason == reason || (self.code == code && !KNOWN_REASONS.contains(&self.reason.as_str()))
    }
}
