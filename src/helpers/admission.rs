//! Admission webhooks: from the server's AdmissionReview to the one that answers it.
//!
//! ```
//! use k8s_types::admission::Request;
//! use k8s_types::api::admission::v1::AdmissionReview;
//! use k8s_types::api::core::v1::Pod;
//! use k8s_types::json;
//!
//! let review: AdmissionReview =
//!     json::from_str(r#"{"request": {"uid": "7", "operation": "CREATE", "object": {"metadata": {"name": "web"}}}}"#)?;
//! let request = Request::new(&review)?;
//! let mut pod = request.edit::<Pod>()?;
//! pod.metadata.labels.insert("a/b", "c".into());
//!
//! let response = request.allow_edited(&pod)?.warn("labelled for you").into_review().response.unwrap();
//! assert_eq!(response.uid, "7");
//! assert_eq!(response.patch.as_slice(), br#"[{"op":"add","path":"/metadata/labels","value":{"a/b":"c"}}]"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::ops::Deref;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::messages::admission::v1::{AdmissionRequest, AdmissionResponse, AdmissionReview};
use crate::messages::meta::v1::Status;
use crate::messages::runtime::RawExtension;
use crate::objects::{Error, json};
use crate::patch::edit::{EditError, Editor};
use crate::values::Str;

/// Why a review could not be read or answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AdmissionError {
    /// The review has no request.
    #[error("the AdmissionReview has no `request`")]
    MissingRequest,
    /// The request has no object, as for a DELETE.
    #[error("the request has no `object`; a DELETE has only an `oldObject`")]
    MissingObject,
    /// The request has no old object, as for a CREATE or a CONNECT.
    #[error("the request has no `oldObject`; only an UPDATE and a DELETE have one")]
    MissingOldObject,
    /// The editor was made from another document, so its patch would not fit the request's object.
    #[error("the editor does not hold this request's object; make it with `Request::edit`")]
    ForeignEditor,
    /// The object or the old object does not decode. The path starts at the review.
    #[error(transparent)]
    Decode(Error),
    /// The edit could not be turned into a patch.
    #[error(transparent)]
    Edit(#[from] EditError),
}

/// The request in an AdmissionReview. It dereferences to the [`AdmissionRequest`], for `operation` and the rest.
#[derive(Clone, Copy)]
pub struct Request<'a>(&'a AdmissionRequest);

impl<'a> Request<'a> {
    /// Takes the request from a review.
    ///
    /// # Errors
    /// [`AdmissionError::MissingRequest`].
    pub fn new(review: &'a AdmissionReview) -> Result<Self, AdmissionError> {
        review.request.as_deref().map(Self).ok_or(AdmissionError::MissingRequest)
    }

    /// Decodes the object as it would be stored.
    ///
    /// # Errors
    /// [`AdmissionError::MissingObject`] for a DELETE, and [`AdmissionError::Decode`].
    pub fn object<T: DeserializeOwned>(&self) -> Result<T, AdmissionError> {
        json::from_slice(self.object_json()?).map_err(|error| decode_error(error, "request.object"))
    }

    /// Decodes the object as it is stored now.
    ///
    /// # Errors
    /// [`AdmissionError::MissingOldObject`] for a CREATE or a CONNECT, and [`AdmissionError::Decode`].
    pub fn old_object<T: DeserializeOwned>(&self) -> Result<T, AdmissionError> {
        let text = present(&self.0.old_object).ok_or(AdmissionError::MissingOldObject)?;
        json::from_slice(text).map_err(|error| decode_error(error, "request.oldObject"))
    }

    /// Decodes the object for editing. Hand the editor to [`Self::allow_edited`].
    ///
    /// # Errors
    /// As for [`Self::object`].
    pub fn edit<T: Serialize + DeserializeOwned + 'static>(&self) -> Result<Editor<T>, AdmissionError> {
        Editor::from_slice(self.object_json()?).map_err(|error| decode_error(error, "request.object"))
    }

    fn object_json(&self) -> Result<&'a [u8], AdmissionError> {
        present(&self.0.object).ok_or(AdmissionError::MissingObject)
    }

    /// Lets the request through as it is.
    pub fn allow(&self) -> Response {
        Response(AdmissionResponse { uid: self.0.uid.clone(), allowed: true, ..Default::default() })
    }

    /// Lets the request through with a patch for what was edited, or with none if nothing was.
    ///
    /// # Errors
    /// [`AdmissionError::ForeignEditor`] and [`AdmissionError::Edit`].
    pub fn allow_edited<T>(&self, editor: &Editor<T>) -> Result<Response, AdmissionError>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        if editor.original_json() != self.object_json()? {
            return Err(AdmissionError::ForeignEditor);
        }
        let (patch, mut response) = (editor.to_patch()?, self.allow());
        if patch.as_value().as_array().is_some_and(|operations| !operations.is_empty()) {
            response.0.patch = json::to_vec(patch.as_value()).map_err(EditError::Codec)?.into();
            response.0.patch_type = Some("JSONPatch".into());
        }
        Ok(response)
    }

    /// Refuses the request as 403 Forbidden, with a message for its sender.
    pub fn deny(&self, message: impl Into<Str>) -> Response {
        let (status, reason) = ("Failure".into(), "Forbidden".into());
        self.deny_with(Status { status, reason, message: message.into(), code: 403, ..Default::default() })
    }

    /// Refuses the request with your own code, reason and causes.
    pub fn deny_with(&self, status: Status) -> Response {
        Response(AdmissionResponse { allowed: false, status: Some(Box::new(status)), ..self.allow().0 })
    }
}

fn present(object: &RawExtension) -> Option<&[u8]> {
    (!object.is_empty()).then(|| object.as_bytes())
}

fn decode_error(error: Error, field: &str) -> AdmissionError {
    AdmissionError::Decode(error.relocate(|place| {
        place.path = crate::syntax::path::join(field, &place.path);
        (place.offset, place.line_and_column) = (None, None);
    }))
}

impl Deref for Request<'_> {
    type Target = AdmissionRequest;

    fn deref(&self) -> &AdmissionRequest {
        self.0
    }
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("uid", &self.0.uid)
            .field("operation", &self.0.operation)
            .field("kind", &self.0.kind.kind)
            .finish_non_exhaustive()
    }
}

/// The answer to a [`Request`], with its uid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "send it with `into_review`"]
pub struct Response(AdmissionResponse);

impl Response {
    /// Adds a warning for the request's sender, whether it is allowed or not.
    ///
    /// Each control character, such as a line break, becomes a space: a server would drop the whole warning for it.
    pub fn warn(mut self, message: impl Into<Str>) -> Self {
        self.0.warnings.push(message.into().replace(char::is_control, " ").into());
        self
    }

    /// Adds an annotation to the request's audit event. The server puts the webhook's name before the key.
    ///
    /// A server drops the annotation unless the key is a name like a label's, with no prefix. So any character but ASCII
    /// letters, digits, `-`, `_` and `.` becomes `_`, and the key is cut to 63 characters that start and end with a
    /// letter or a digit; `unnamed` stands for nothing. Of two keys that come out the same, the later one counts.
    pub fn audit_annotation(mut self, key: impl Into<Str>, value: impl Into<Str>) -> Self {
        self.0.audit_annotations.insert(audit_key(&key.into()), value.into());
        self
    }

    /// The review to send back as JSON.
    pub fn into_review(self) -> AdmissionReview {
        AdmissionReview { response: Some(Box::new(self.0)), ..Default::default() }
    }
}

fn audit_key(key: &str) -> Str {
    const LONGEST: usize = 63;
    let is_punctuation = |c: char| !c.is_ascii_alphanumeric();
    let name = key.trim_start_matches(is_punctuation).replace(|c| is_punctuation(c) && !"-_.".contains(c), "_");
    match name[..name.len().min(LONGEST)].trim_end_matches(is_punctuation) {
        "" => "unnamed".into(),
        name => name.into(),
    }
}
