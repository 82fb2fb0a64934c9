//! kubectl's copy of an object, which for a Secret holds its data.

use std::fmt::{self, Debug, Formatter};

/// The annotation in which `kubectl apply` keeps a copy of the object.
pub const LAST_APPLIED_ANNOTATION: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The value of a map's key, as `Debug` shows it.
pub(crate) struct Shown<'a, V>(pub(crate) &'a str, pub(crate) &'a V);

impl<V: Debug> Debug for Shown<'_, V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A map does not know whose annotations it is, so the text has to say.
        if self.0 == LAST_APPLIED_ANNOTATION && format!("{:?}", self.1).contains(r#"\"Secret\""#) {
            return f.write_str("<hidden>");
        }
        self.1.fmt(f)
    }
}
