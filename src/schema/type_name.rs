//! What an object says it is.

use std::fmt;

use crate::values::Str;

/// An apiVersion and a kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeName(Box<(Str, Str)>);

impl TypeName {
    pub(crate) fn new(api_version: &str, kind: &str) -> Self {
        Self(Box::new((api_version.into(), kind.into())))
    }

    pub(crate) fn or_none(&self) -> String {
        if *self == Self::default() { "an object with no kind".into() } else { self.to_string() }
    }

    /// The apiVersion; empty if the input had none.
    pub fn api_version(&self) -> &str {
        &self.0.0
    }

    /// The kind; empty if the input had none.
    pub fn kind(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.api_version().escape_debug(), self.kind().escape_debug()).trim())
    }
}

/// The two parts of an apiVersion. It displays as one.
///
/// ```
/// use k8s_types::ApiVersion;
///
/// assert_eq!(ApiVersion::new("apps/v1"), ApiVersion { group: "apps", version: "v1" });
/// assert_eq!(ApiVersion::new("v1").group, "");
/// assert!(!ApiVersion::new("batch/v1beta1").is_stable());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ApiVersion<'a> {
    /// Empty for the core group.
    pub group: &'a str,
    /// Such as `v1` or `v2beta1`.
    pub version: &'a str,
}

impl<'a> ApiVersion<'a> {
    /// Splits the text at its slash. It checks nothing.
    pub fn new(text: &'a str) -> Self {
        let (group, version) = text.split_once('/').unwrap_or(("", text));
        Self { group, version }
    }

    /// Whether the version is `v` and a number, with no `alpha` or `beta`.
    pub fn is_stable(self) -> bool {
        self.version.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
    }
}

impl fmt::Display for ApiVersion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.group, if self.group.is_empty() { "" } else { "/" }, self.version)
    }
}
