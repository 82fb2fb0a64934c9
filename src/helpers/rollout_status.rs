//! How far a workload's rollout has come.

use std::fmt;

use crate::helpers::conditions::HasConditions;
use crate::messages::apps::v1::{DaemonSet, Deployment, StatefulSet};

const ROLLING_UPDATE: &str = "RollingUpdate";

/// The verdict of `kubectl rollout status` on an object from a server. `Display` suits a condition's message.
///
/// ```
/// use k8s_types::api::apps::v1::Deployment;
///
/// let web: Deployment = k8s_types::json::from_str(r#"{"spec":{"replicas":3},"status":{"updatedReplicas":1}}"#)?;
/// let status = web.rollout_status();
/// assert!(status.is_in_progress() && !status.is_complete());
/// assert_eq!(status.to_string(), "1 of 3 Pods are updated");
/// # Ok::<(), k8s_types::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RolloutStatus {
    /// The controller has not yet seen the latest spec.
    NotObserved,
    /// Too few Pods have the latest template.
    #[non_exhaustive]
    Updating {
        /// Those that have it.
        updated: i32,
        /// The replicas, less a StatefulSet's partition.
        wanted: i32,
    },
    /// A Deployment still has Pods of an earlier template.
    #[non_exhaustive]
    Terminating {
        /// How many.
        old: i32,
    },
    /// Too few Pods are available; for a StatefulSet, ready.
    #[non_exhaustive]
    Starting {
        /// Those that are.
        available: i32,
        /// Those that have to be.
        wanted: i32,
    },
    /// Nothing is left to wait for.
    Complete,
    /// A Deployment has made no progress within its `progressDeadlineSeconds`.
    DeadlineExceeded,
    /// A StatefulSet or DaemonSet has another strategy than `RollingUpdate`, so there is no rollout to follow.
    NotRolling,
}

impl RolloutStatus {
    /// Whether the rollout has succeeded.
    pub fn is_complete(self) -> bool {
        self == Self::Complete
    }

    /// Whether kubectl would go on waiting. If not, and the rollout is not complete, it would fail.
    pub fn is_in_progress(self) -> bool {
        !matches!(self, Self::Complete | Self::DeadlineExceeded | Self::NotRolling)
    }

    fn first(obstacles: impl IntoIterator<Item = Option<Self>>) -> Self {
        obstacles.into_iter().flatten().next().unwrap_or(Self::Complete)
    }

    fn updating(updated: i32, wanted: i32) -> Option<Self> {
        (updated < wanted).then_some(Self::Updating { updated, wanted })
    }

    fn starting(available: i32, wanted: i32) -> Option<Self> {
        (available < wanted).then_some(Self::Starting { available, wanted })
    }
}

impl fmt::Display for RolloutStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotObserved => f.write_str("the controller has not seen the latest spec"),
            Self::Updating { updated, wanted } => write!(f, "{updated} of {wanted} Pods are updated"),
            Self::Terminating { old } => write!(f, "old Pods are left: {old}"),
            Self::Starting { available, wanted } => write!(f, "{available} of {wanted} Pods are available"),
            Self::Complete => f.write_str("the rollout is complete"),
            Self::DeadlineExceeded => f.write_str("the rollout made no progress within its deadline"),
            Self::NotRolling => f.write_str("the update strategy is not RollingUpdate"),
        }
    }
}

impl Deployment {
    /// How far the rollout has come.
    pub fn rollout_status(&self) -> RolloutStatus {
        let (status, updated) = (&self.status, self.status.updated_replicas);
        let is_late = self.condition("Progressing").is_some_and(|it| it.reason == "ProgressDeadlineExceeded");
        let old = status.replicas.saturating_sub(updated);
        RolloutStatus::first([
            (status.observed_generation < self.metadata.generation).then_some(RolloutStatus::NotObserved),
            is_late.then_some(RolloutStatus::DeadlineExceeded),
            self.spec.replicas.and_then(|wanted| RolloutStatus::updating(updated, wanted)),
            (old > 0).then_some(RolloutStatus::Terminating { old }),
            RolloutStatus::starting(status.available_replicas, updated),
        ])
    }
}

impl DaemonSet {
    /// How far the rollout has come.
    pub fn rollout_status(&self) -> RolloutStatus {
        let (status, wanted) = (&self.status, self.status.desired_number_scheduled);
        RolloutStatus::first([
            (self.spec.update_strategy.type_ != ROLLING_UPDATE).then_some(RolloutStatus::NotRolling),
            (status.observed_generation < self.metadata.generation).then_some(RolloutStatus::NotObserved),
            RolloutStatus::updating(status.updated_number_scheduled, wanted),
            RolloutStatus::starting(status.number_available, wanted),
        ])
    }
}

impl StatefulSet {
    /// How far the rollout has come. With a partition, only the Pods from it upward have to be updated.
    pub fn rollout_status(&self) -> RolloutStatus {
        let (status, strategy, replicas) = (&self.status, &self.spec.update_strategy, self.spec.replicas);
        let (observed, updated) = (status.observed_generation, status.updated_replicas);
        let outdated = match &strategy.rolling_update {
            Some(update) => replicas
                .zip(update.partition)
                .and_then(|(replicas, partition)| RolloutStatus::updating(updated, replicas.saturating_sub(partition))),
            None => (status.current_revision != status.update_revision)
                .then_some(RolloutStatus::Updating { updated, wanted: replicas.unwrap_or(1) }),
        };
        RolloutStatus::first([
            (strategy.type_ != ROLLING_UPDATE).then_some(RolloutStatus::NotRolling),
            (observed == 0 || observed < self.metadata.generation).then_some(RolloutStatus::NotObserved),
            replicas.and_then(|wanted| RolloutStatus::starting(status.ready_replicas, wanted)),
            outdated,
        ])
    }
}
