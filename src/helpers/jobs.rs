//! Whether a Job is over.

use crate::helpers::conditions::HasConditions;
use crate::messages::batch::v1::Job;

impl Job {
    /// Whether it has succeeded or failed for good. `is_condition_true("Complete")` tells which.
    ///
    /// `SuccessCriteriaMet` and `FailureTarget` come earlier, while Pods may still run, and do not count.
    ///
    /// ```
    /// use k8s_types::api::batch::v1::Job;
    ///
    /// for (condition, status, is_finished) in
    ///     [("Complete", "True", true), ("Failed", "True", true), ("Failed", "False", false), ("FailureTarget", "True", false)]
    /// {
    ///     let text = format!(r#"{{"status":{{"conditions":[{{"type":"{condition}","status":"{status}"}}]}}}}"#);
    ///     assert_eq!(k8s_types::json::from_str::<Job>(&text)?.is_finished(), is_finished);
    /// }
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn is_finished(&self) -> bool {
        self.is_condition_true("Complete") || self.is_condition_true("Failed")
    }
}
