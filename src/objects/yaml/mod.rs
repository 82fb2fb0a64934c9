//! YAML as kubectl reads and writes it, for any serde type.
//!
//! As in Go, YAML passes through JSON in both directions, so the rules of [`json`](crate::json) apply too.
//!
//! ```
//! use k8s_types::api::core::v1::ConfigMap;
//! use k8s_types::yaml;
//!
//! let map: ConfigMap = yaml::from_str("metadata: {name: app}\ndata:\n  debug: 'on'\n")?;
//! assert_eq!(
//!     yaml::to_string(&map)?,
//!     "apiVersion: v1\ndata:\n  debug: \"on\"\nkind: ConfigMap\nmetadata:\n  name: app\n"
//! );
//! # Ok::<(), k8s_types::Error>(())
//! ```

mod document;
mod pieces;
mod stream;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use document::Document;
pub(crate) use document::Whole;
pub use pieces::Pieces;
pub use stream::Documents;

use crate::codecs::yaml::write;
use crate::objects::{Error, json};
use crate::schema::{DecodeOptions, EncodeOptions, Format};

/// Decodes one document, which may be JSON too.
///
/// # Errors
/// Those of [`json::from_slice`], with lines and columns in the YAML. Several documents are an error: read them
/// with [`Documents`].
pub fn from_str<T: DeserializeOwned>(input: &str) -> Result<T, Error> {
    from_slice(input.as_bytes())
}

/// [`from_str`] for UTF-8, or UTF-16 with a byte order mark.
pub fn from_slice<T: DeserializeOwned>(input: &[u8]) -> Result<T, Error> {
    from_slice_with(input, &DecodeOptions::new())
}

/// [`from_str`] in strict mode, with other limits, or with parts left out.
pub fn from_str_with<T: DeserializeOwned>(input: &str, options: &DecodeOptions) -> Result<T, Error> {
    from_slice_with(input.as_bytes(), options)
}

/// [`from_slice`] in strict mode, with other limits, or with parts left out.
pub fn from_slice_with<T: DeserializeOwned>(input: &[u8], options: &DecodeOptions) -> Result<T, Error> {
    let mut documents = Documents::with_options(input, options);
    let first = documents.next().ok_or_else(|| Error::syntax("the input has no document", 0))??;
    match documents.next().transpose()? {
        None => first.decode(),
        Some(second) => Err(Error::Syntax {
            message: "one document was expected, and this is another; read the input as a stream".into(),
            location: second.location(),
        }),
    }
}

/// Encodes one document as kubectl does: sorted keys, block style, and no `---`.
///
/// Every string reads back as itself, in YAML 1.1 and 1.2.
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> Result<String, Error> {
    to_string_with(value, &EncodeOptions::new())
}

/// [`to_string`], tidy.
pub fn to_string_with<T: Serialize + ?Sized>(value: &T, options: &EncodeOptions) -> Result<String, Error> {
    Ok(write::from_json(&json::to_vec_with(value, &options.pretty(false))?)?)
}

/// Encodes several documents, with `---` between them.
///
/// ```
/// assert_eq!(k8s_types::yaml::stream_to_string(["a", "no"])?, "a\n---\n\"no\"\n");
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub fn stream_to_string<T: Serialize>(documents: impl IntoIterator<Item = T>) -> Result<String, Error> {
    stream_to_string_with(documents, &EncodeOptions::new())
}

/// [`stream_to_string`], tidy.
pub fn stream_to_string_with<T: Serialize>(
    documents: impl IntoIterator<Item = T>,
    options: &EncodeOptions,
) -> Result<String, Error> {
    let texts = documents.into_iter().map(|document| to_string_with(&document, options));
    Ok(texts.collect::<Result<Vec<_>, _>>()?.join("---\n"))
}

/// The error for input that is no text at all.
fn refuse_binary(start: &[u8]) -> Option<Error> {
    let is_protobuf = Format::detect(start) == Format::Protobuf;
    Error::for_wrapped(start).or_else(|| is_protobuf.then(|| Error::syntax("this is protobuf, not YAML", 0)))
}
