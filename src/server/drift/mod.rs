//! Whether a server-side apply would change a live object, with no request.
//!
//! [`ApplyConfiguration::drift`] gives the [`Verdict`]. [The manual](crate::server#drift) has the rules and limits.

mod change;
mod compare;
mod judge;
mod verdict;

use serde::Serialize;

pub use self::change::{Action, Change};
pub use self::verdict::{Reason, Verdict};
use super::schemas::Schemas;
use crate::objects::{Error, json};
use crate::patch::apply::ApplyConfiguration;

impl ApplyConfiguration {
    /// What applying this as `manager` would do to `live`, which may be of any type. For a custom resource,
    /// [`Schemas::drift`] with its definition is exact.
    ///
    /// ```
    /// use k8s_types::api::core::v1::ConfigMap;
    /// use k8s_types::json;
    /// use k8s_types::patch::apply::ApplyConfiguration;
    ///
    /// let live: ConfigMap = json::from_str(
    ///     r#"{"data": {"mode": "fast", "size": "3"},
    ///         "metadata": {"name": "app", "managedFields": [
    ///           {"manager": "us", "operation": "Apply", "apiVersion": "v1", "fieldsV1": {"f:data": {"f:mode": {}}}},
    ///           {"manager": "them", "operation": "Update", "fieldsV1": {"f:data": {"f:size": {}}}}]}}"#,
    /// )?;
    /// let mut wanted: ConfigMap = json::from_str(r#"{"metadata": {"name": "app"}, "data": {"mode": "fast"}}"#)?;
    /// assert!(ApplyConfiguration::new(&wanted)?.drift(&live, "us")?.is_in_sync());
    ///
    /// wanted.data.insert("size", "4".into());
    /// let verdict = ApplyConfiguration::new(&wanted)?.drift(&live, "us")?;
    /// assert_eq!(verdict.changes()[0].to_string(), r#"change data.size: "3" -> "4" (conflicts with "them")"#);
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `live` cannot be encoded or has malformed managedFields, or a value does not fit its field.
    pub fn drift<T: Serialize + ?Sized>(&self, live: &T, manager: &str) -> Result<Verdict, Error> {
        Schemas::new().drift(self, live, Some(manager))
    }

    /// The values that applying this would add, change or remove, if it came from whoever applied `live`. An empty list
    /// does not mean that the apply can be skipped: it may still change who owns a field.
    ///
    /// # Errors
    /// As for [`Self::drift`], and [`Error::WrongKind`] if `live` has another kind or apiVersion.
    pub fn changed_values<T: Serialize + ?Sized>(&self, live: &T) -> Result<Vec<Change>, Error> {
        Ok(Schemas::new().drift(self, live, None)?.changes().to_vec())
    }
}

impl Schemas {
    /// [`ApplyConfiguration::drift`] with the definitions that are known here. Without a manager it goes by whoever
    /// applied `live`, and counts only values, as [`ApplyConfiguration::changed_values`] does.
    ///
    /// # Errors
    /// As for those.
    pub fn drift<T>(&self, wanted: &ApplyConfiguration, live: &T, manager: Option<&str>) -> Result<Verdict, Error>
    where
        T: Serialize + ?Sized,
    {
        judge::verdict(self, wanted, &json::to_vec(live)?, manager)
    }
}
