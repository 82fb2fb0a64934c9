//! A rolling update's bounds as numbers of Pods.

use crate::messages::apps::v1::{Deployment, RollingUpdateDeployment};
use crate::values::int_or_string::{IntOrString, PercentError};

/// What a server gives both bounds when they are unset.
fn or_default(bound: Option<&IntOrString>) -> IntOrString {
    bound.cloned().unwrap_or_else(|| IntOrString::from_percent(25))
}

impl RollingUpdateDeployment {
    /// How many Pods there may be beyond `replicas`. A percentage rounds up, and unset means 25%.
    ///
    /// ```
    /// let update = k8s_types::api::apps::v1::RollingUpdateDeployment::default();
    /// assert_eq!(update.resolve_max_surge(10), Ok(3));
    /// assert_eq!(update.resolve_max_unavailable(10), Ok(2));
    /// ```
    pub fn resolve_max_surge(&self, replicas: i32) -> Result<i32, PercentError> {
        or_default(self.max_surge.as_ref()).scale_up(replicas)
    }

    /// How many of `replicas` may be unavailable. A percentage rounds down, and unset means 25%.
    ///
    /// If this and the surge both come to zero it is one, or the rollout could never start. It is at most `replicas`.
    pub fn resolve_max_unavailable(&self, replicas: i32) -> Result<i32, PercentError> {
        let unavailable = or_default(self.max_unavailable.as_ref()).scale_down(replicas)?;
        let is_stuck = (self.resolve_max_surge(replicas)?, unavailable) == (0, 0);
        Ok(if is_stuck { 1 } else { unavailable }.min(replicas))
    }
}

impl Deployment {
    /// [`RollingUpdateDeployment::resolve_max_surge`] for this Deployment's replicas, or zero under another strategy.
    ///
    /// Unset fields have a server's defaults: a rolling update of one replica.
    ///
    /// ```
    /// let mut deployment = k8s_types::api::apps::v1::Deployment::default();
    /// deployment.spec.replicas = Some(3);
    /// assert_eq!(deployment.resolve_max_surge(), Ok(1));
    /// assert_eq!(deployment.resolve_max_unavailable(), Ok(0));
    /// ```
    pub fn resolve_max_surge(&self) -> Result<i32, PercentError> {
        self.resolve_bound(RollingUpdateDeployment::resolve_max_surge)
    }

    /// [`RollingUpdateDeployment::resolve_max_unavailable`] in the same way.
    pub fn resolve_max_unavailable(&self) -> Result<i32, PercentError> {
        self.resolve_bound(RollingUpdateDeployment::resolve_max_unavailable)
    }

    fn resolve_bound(
        &self,
        bound: fn(&RollingUpdateDeployment, i32) -> Result<i32, PercentError>,
    ) -> Result<i32, PercentError> {
        let (strategy, replicas) = (&self.spec.strategy, self.spec.replicas.unwrap_or(1));
        match strategy.type_.as_str() {
            "" | "RollingUpdate" => bound(strategy.rolling_update.as_deref().unwrap_or(&Default::default()), replicas),
            _ => Ok(0),
        }
    }
}
