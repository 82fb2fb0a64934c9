//! Conversions to and from k8s-openapi's types, by way of JSON.

use k8s_types::{EncodeOptions, Error, json};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Converts any of our structs or values to its k8s-openapi twin. A value field at zero becomes `None`, except a selector.
///
/// k8s-openapi has no place for unknown fields, or for those newer than its version feature; they are left out.
///
/// ```
/// use k8s_openapi::api::core::v1 as theirs;
/// use k8s_types::api::core::v1::Container;
/// use k8s_types_kube::{from_openapi, to_openapi};
///
/// let ours = k8s_types::new!(Container { name: "web".into() });
/// let twin: theirs::Container = to_openapi(&ours)?;
/// assert_eq!((twin.name.as_str(), twin.image.as_ref()), ("web", None));
/// assert_eq!(from_openapi::<Container>(&twin)?, ours);
/// # Ok::<(), k8s_types::Error>(())
/// ```
///
/// # Errors
/// When the two are different kinds, or a value does not fit. k8s-openapi has no zero time, so a required one, such as
/// a condition's `last_transition_time`, has to be set.
pub fn to_openapi<Theirs: DeserializeOwned>(ours: &impl Serialize) -> Result<Theirs, Error> {
    json::from_slice(&json::to_vec_with(ours, &EncodeOptions::new().tidy(true))?).map_err(Error::without_position)
}

/// Converts a k8s-openapi struct or value to ours. Nothing is lost.
///
/// # Errors
/// When the two are different kinds, or a value is invalid, such as a quantity that does not parse.
pub fn from_openapi<Ours: DeserializeOwned>(theirs: &impl Serialize) -> Result<Ours, Error> {
    json::from_slice(&json::to_vec(theirs)?).map_err(Error::without_position)
}

pub(crate) fn status(ours: &k8s_types::api::meta::v1::Status) -> Box<kube::core::Status> {
    let summary =
        || kube::core::Status::failure(&ours.message, &ours.reason).with_code(ours.code.try_into().unwrap_or(0));
    Box::new(to_openapi(ours).unwrap_or_else(|_| summary()))
}

/// Our codecs' errors as the ones that kube gives for the same failure.
pub(crate) fn error(error: Error) -> kube::Error {
    match error {
        Error::Status(ours) => kube::Error::Api(status(&ours)),
        Error::Io(error) => error.downcast().unwrap_or_else(kube::Error::ReadEvents),
        other => undecodable(other),
    }
}

pub(crate) fn undecodable(message: impl std::fmt::Display) -> kube::Error {
    kube::Error::SerdeError(serde::de::Error::custom(message))
}

pub(crate) fn unwritable(message: impl std::fmt::Display) -> kube::Error {
    kube::Error::SerdeError(serde::ser::Error::custom(message))
}

/// What [`error`] turns back into this one.
pub(crate) fn our_error(error: kube::Error) -> Error {
    status_of(&error).map_or_else(|| Error::Io(std::io::Error::other(error)), |status| Error::Status(status.into()))
}

/// The server's refusal, if that is what the error is. It has `causes()` and `retry_after()`.
///
/// ```
/// fn refused_fields(error: &kube::Error) -> Vec<String> {
///     let status = k8s_types_kube::status_of(error).unwrap_or_default();
///     status.causes().iter().map(|cause| cause.field.to_string()).collect()
/// }
/// ```
pub fn status_of(error: &kube::Error) -> Option<k8s_types::api::meta::v1::Status> {
    if let kube::Error::Api(status) = error { from_openapi(status).ok() } else { None }
}
