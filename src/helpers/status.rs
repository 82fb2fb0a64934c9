//! What a server's Status says went wrong.

use std::time::Duration;

use crate::messages::meta::v1::{Status, StatusCause};

macro_rules! reasons {
    ($($(#[$doc:meta])* $test:ident: $reason:literal $(, unless_known $code:literal)? $(, always $sure:literal)?;)*) => {
        /// With one of these the reason decides, and not the code: a 409 may be a conflict or an existing object.
        const KNOWN_REASONS: &[&str] = &[$($reason),*];

        /// What went wrong. The reason decides; the HTTP code does only when the reason is missing or not a known one.
        ///
        /// ```
        /// use k8s_types::api::meta::v1::Status;
        ///
        /// let status = k8s_types::new!(Status { reason: "AlreadyExists".into(), code: 409 });
        /// assert!(status.is_already_exists() && !status.is_conflict());
        /// assert!(k8s_types::new!(Status { code: 404 }).is_not_found());
        /// ```
        impl Status {$(
            $(#[$doc])*
            pub fn $test(&self) -> bool {
                self.reason == $reason $(|| self.code == $sure)?
                    $(|| (self.code == $code && !KNOWN_REASONS.contains(&self.reason.as_str())))?
            }
        )*}
    };
}

reasons! {
    /// The object or the resource does not exist (404).
    is_not_found: "NotFound", unless_known 404;
    /// An object of that name exists (reason `AlreadyExists`).
    is_already_exists: "AlreadyExists";
    /// The object changed since it was read, or another manager owns a field (409).
    is_conflict: "Conflict", unless_known 409;
    /// The object failed validation; [`causes`](Self::causes) says where (422).
    is_invalid: "Invalid", unless_known 422;
    /// The resource version or continue token is too old, so list again (reason `Expired`).
    is_expired: "Expired";
    /// What was asked for is no longer there (410).
    is_gone: "Gone", unless_known 410;
    /// The request makes no sense (400).
    is_bad_request: "BadRequest", unless_known 400;
    /// The credentials are missing or wrong (401).
    is_unauthorized: "Unauthorized", unless_known 401;
    /// The request is not allowed (403).
    is_forbidden: "Forbidden", unless_known 403;
    /// The resource does not support the verb (405).
    is_method_not_allowed: "MethodNotAllowed", unless_known 405;
    /// The server cannot answer in any format that was asked for (406).
    is_not_acceptable: "NotAcceptable", unless_known 406;
    /// The server cannot read the body's format (415).
    is_unsupported_media_type: "UnsupportedMediaType", unless_known 415;
    /// The server failed, and the outcome is unknown (500).
    is_internal_error: "InternalError", unless_known 500;
    /// The service is down for now (503).
    is_service_unavailable: "ServiceUnavailable", unless_known 503;
    /// The request's time ran out, and it may still take effect (504).
    is_timeout: "Timeout", unless_known 504;
    /// The server could not finish in time, and asks for a retry (reason `ServerTimeout`).
    is_server_timeout: "ServerTimeout";
    /// The server could not read the object from its storage (reason `StorageReadError`).
    is_storage_read_error: "StorageReadError";
    /// The client must slow down; see [`retry_after`](Self::retry_after) (429, whatever the reason).
    is_too_many_requests: "TooManyRequests", always 429;
    /// The body is too large (413, whatever the reason).
    is_request_entity_too_large: "RequestEntityTooLarge", always 413;
}

impl Status {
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
}
