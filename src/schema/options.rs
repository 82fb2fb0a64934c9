//! The options of every codec.

use crate::syntax::json::without_bom;

/// What a protobuf body starts with.
pub(crate) const MAGIC: &[u8] = b"k8s\0";

const MIB: usize = 1 << 20;

/// A way to write an object down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Kubernetes' protobuf, with its envelope.
    Protobuf,
    /// JSON.
    Json,
    /// YAML.
    Yaml,
}

impl Format {
    /// Guesses from the first bytes. What is neither protobuf nor a JSON object is taken for YAML.
    ///
    /// ```
    /// use k8s_types::Format;
    ///
    /// assert_eq!(Format::detect(b" {\"kind\":\"Pod\"}"), Format::Json);
    /// assert_eq!(Format::detect(b"kind: Pod"), Format::Yaml);
    /// ```
    pub fn detect(input: &[u8]) -> Self {
        if input.starts_with(MAGIC) {
            Self::Protobuf
        } else if without_bom(input).trim_ascii_start().starts_with(b"{") {
            Self::Json
        } else {
            Self::Yaml
        }
    }

    /// The value for `Content-Type` and `Accept`.
    pub const fn content_type(self) -> &'static str {
        match self {
            Self::Protobuf => "application/vnd.kubernetes.protobuf",
            Self::Json => "application/json",
            Self::Yaml => "application/yaml",
        }
    }
}

/// Limits and choices for decoding, the same in protobuf, JSON and YAML.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::{DecodeOptions, json};
///
/// let options = DecodeOptions::new().strict(true);
/// let error = json::from_slice_with::<Pod>(br#"{"spec":{"nodename":"a"}}"#, &options).unwrap_err();
/// assert!(error.to_string().contains("did you mean `nodeName`?"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct DecodeOptions {
    pub(crate) max_depth: usize,
    pub(crate) max_decoded_size: Option<usize>,
    pub(crate) max_frame_size: usize,
    pub(crate) strict: bool,
    pub(crate) skip_managed_fields: bool,
    pub(crate) skip_last_applied: bool,
    /// In a manifest `3.0` fits an integer field, since kubectl respells it before a server sees it.
    pub(crate) takes_whole_floats: bool,
    /// A manifest's JSON has had its repeated keys taken out, so strict mode need not look for them.
    pub(crate) has_unique_keys: bool,
}

impl DecodeOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            max_depth: 128,
            max_decoded_size: None,
            max_frame_size: 16 * MIB,
            strict: false,
            skip_managed_fields: false,
            skip_last_applied: false,
            takes_whole_floats: false,
            has_unique_keys: false,
        }
    }

    /// How many messages, objects or lists may be open at once; 128 by default, which fits a 2 MiB stack.
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = levels;
        self
    }

    /// How much memory the decoded structs may take; by default 64 MiB, or 64 times the input if that is more.
    pub const fn max_decoded_size(mut self, bytes: usize) -> Self {
        self.max_decoded_size = Some(bytes);
        self
    }

    /// How long one watch event, or one item of a list that is read item by item, may be; 16 MiB by default.
    pub const fn max_frame_size(mut self, bytes: usize) -> Self {
        self.max_frame_size = bytes;
        self
    }

    /// Makes unknown fields, and duplicate keys in JSON and YAML, an [`Error::Strict`](crate::Error::Strict).
    pub const fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Passes over the `metadata.managedFields` of an object, or of a list's items, without allocating them.
    ///
    /// The object is safe to write back: a server keeps its own managedFields when an update has none.
    pub const fn skip_managed_fields(mut self, skip: bool) -> Self {
        self.skip_managed_fields = skip;
        self
    }

    /// Passes over the [`LAST_APPLIED_ANNOTATION`](crate::LAST_APPLIED_ANNOTATION) of an object, or of a list's items, without allocating it.
    ///
    /// Patch such an object; do not replace it. A replace would delete the annotation, and the next `kubectl apply`
    /// would no longer remove fields.
    pub const fn skip_last_applied(mut self, skip: bool) -> Self {
        self.skip_last_applied = skip;
        self
    }

    pub(crate) fn skips_parts(&self) -> bool {
        self.skip_managed_fields || self.skip_last_applied
    }

    /// For reading just enough of an object to name it.
    pub(crate) fn for_salvage(self) -> Self {
        self.strict(false).skip_managed_fields(true)
    }

    pub(crate) fn size_limit(&self, input_len: usize) -> usize {
        self.max_decoded_size.unwrap_or_else(|| input_len.saturating_mul(64).max(64 * MIB))
    }
}

impl Default for DecodeOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Choices for writing JSON and YAML. The default gives Go's bytes.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::{EncodeOptions, json};
///
/// let text = json::to_string_with(&Pod::default(), &EncodeOptions::new().tidy(true))?;
/// assert_eq!(text, r#"{"kind":"Pod","apiVersion":"v1"}"#);
/// # Ok::<(), k8s_types::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct EncodeOptions {
    pub(crate) pretty: bool,
    pub(crate) tidy: bool,
}

impl EncodeOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self { pretty: false, tidy: false }
    }

    /// Indents JSON by two spaces. YAML is always indented.
    pub const fn pretty(mut self, pretty: bool) -> Self {
        self.pretty = pretty;
        self
    }

    /// Leaves out the fields of this crate's structs that are at their zero value, such as `status: {}`.
    ///
    /// What means something by being present stays: set pointers (`emptyDir: {}`, `replicas: 0`), list items, map
    /// entries and empty selectors. The text decodes to the same object.
    pub const fn tidy(mut self, tidy: bool) -> Self {
        self.tidy = tidy;
        self
    }
}
