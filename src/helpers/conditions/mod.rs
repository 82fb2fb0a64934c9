//! Reading and writing status conditions, the same way for every kind.
//!
//! [`StatusCondition`] covers `meta::v1::Condition` and each kind's own condition struct. [`HasConditions`] covers
//! the kinds, their status structs and a plain `Vec`. Nothing here reads the clock.
//!
//! ```
//! use k8s_types::Time;
//! use k8s_types::api::apps::v1::{Deployment, DeploymentCondition};
//! use k8s_types::prelude::*;
//!
//! let mut deployment = Deployment::default();
//! let available = DeploymentCondition::new("Available", true, "EnoughReplicas", "3 of 3 are up");
//! assert!(deployment.set_condition(available.clone(), Time::now()));
//! assert!(deployment.is_condition_true("Available"));
//! // Nothing changed, so there is nothing to write.
//! assert!(!deployment.set_condition(available, Time::now()));
//! ```

mod generated;
pub(crate) mod parts;

use crate::messages::traits::{ApiMessage, HasMetadata};
use crate::values::{Str, Time};

/// A condition of any kind. It cannot be implemented outside this crate: use `meta::v1::Condition` in your own status.
///
/// ```
/// use k8s_types::api::core::v1::PodCondition;
/// use k8s_types::prelude::*;
///
/// let ready = PodCondition::new("Ready", false, "Starting", "the cache is cold").with_observed_generation(4);
/// assert_eq!((ready.type_(), ready.status(), ready.reason()), ("Ready", "False", "Starting"));
/// assert!(ready.is_false());
/// assert_eq!(ready.observed_generation(), Some(4));
/// assert_eq!(ready.last_transition_time(), None);
/// ```
pub trait StatusCondition: ApiMessage + parts::Access {
    /// A condition with no times yet. The status is `true`, `false`, or `None` for `Unknown`.
    ///
    /// `ComponentCondition` has no field for the reason.
    fn new(
        type_: impl Into<Str>,
        status: impl Into<Option<bool>>,
        reason: impl Into<Str>,
        message: impl Into<Str>,
    ) -> Self {
        let mut condition = Self::default();
        let parts = condition.parts_mut();
        *parts.type_ = type_.into();
        *parts.status = Str::from_static(match status.into() {
            Some(true) => "True",
            Some(false) => "False",
            None => "Unknown",
        });
        *parts.message = message.into();
        if let Some(field) = parts.reason {
            *field = reason.into();
        }
        condition
    }

    /// Records the `metadata.generation` that the condition describes, if the struct has a field for it.
    #[must_use]
    fn with_observed_generation(mut self, generation: i64) -> Self {
        if let Some(field) = self.parts_mut().generation {
            field.record(generation);
        }
        self
    }

    /// What the condition is about, such as `Ready`.
    fn type_(&self) -> &str {
        self.parts().type_
    }

    /// `True`, `False` or `Unknown`.
    fn status(&self) -> &str {
        self.parts().status
    }

    /// The cause, for programs. It is empty if there is none.
    fn reason(&self) -> &str {
        self.parts().reason.map_or("", Str::as_str)
    }

    /// The cause, for people.
    fn message(&self) -> &str {
        self.parts().message
    }

    /// When the status last changed, if that is recorded.
    fn last_transition_time(&self) -> Option<Time> {
        self.parts().transition.copied().filter(|time| !time.is_zero())
    }

    /// The generation that the condition describes, if that is recorded.
    fn observed_generation(&self) -> Option<i64> {
        self.parts().generation?.recorded()
    }

    /// Whether the status is `True`.
    fn is_true(&self) -> bool {
        self.status() == "True"
    }

    /// Whether the status is `False`.
    fn is_false(&self) -> bool {
        self.status() == "False"
    }

    /// Whether the status is neither `True` nor `False`.
    fn is_unknown(&self) -> bool {
        !self.is_true() && !self.is_false()
    }
}

/// A kind, a status or a `Vec` that holds conditions.
///
/// ```
/// use k8s_types::Time;
/// use k8s_types::api::meta::v1::Condition;
/// use k8s_types::prelude::*;
///
/// let mut conditions: Vec<Condition> = Vec::new();
/// conditions.set_condition(Condition::new("Ready", false, "Waiting", "").with_observed_generation(2), Time::now());
/// assert!(conditions.is_condition_false("Ready"));
/// assert!(conditions.is_condition_unknown("Degraded"));
/// assert_eq!(conditions.condition("Ready").unwrap().reason, "Waiting");
/// assert!(!conditions.is_condition_current_for("Ready", 3));
/// assert!(conditions.remove_condition("Ready"));
/// ```
pub trait HasConditions {
    /// The struct of one condition.
    type Condition: StatusCondition;

    /// The conditions.
    fn conditions(&self) -> &[Self::Condition];

    /// The conditions, for editing.
    fn conditions_mut(&mut self) -> &mut Vec<Self::Condition>;

    /// `status.observedGeneration`, if it is recorded.
    fn observed_generation(&self) -> Option<i64> {
        None
    }

    /// The first condition of a type.
    fn condition(&self, type_: &str) -> Option<&Self::Condition> {
        self.conditions().iter().find(|condition| condition.type_() == type_)
    }

    /// Whether the condition is present and `True`.
    fn is_condition_true(&self, type_: &str) -> bool {
        self.condition(type_).is_some_and(StatusCondition::is_true)
    }

    /// Whether the condition is present and `False`.
    fn is_condition_false(&self, type_: &str) -> bool {
        self.condition(type_).is_some_and(StatusCondition::is_false)
    }

    /// Whether the condition is neither `True` nor `False`. An absent one is unknown.
    fn is_condition_unknown(&self, type_: &str) -> bool {
        self.condition(type_).is_none_or(StatusCondition::is_unknown)
    }

    /// Whether the condition is present and describes the object's present `metadata.generation`.
    ///
    /// A condition with no generation of its own goes by `status.observedGeneration`. If neither is recorded, as
    /// on a Job or a Node, nothing marks it as stale and it is current.
    ///
    /// ```
    /// use k8s_types::api::apps::v1::{Deployment, DeploymentCondition};
    /// use k8s_types::prelude::*;
    ///
    /// let mut deployment = Deployment::default();
    /// deployment.status.conditions.push(DeploymentCondition::new("Available", true, "", ""));
    /// (deployment.metadata.generation, deployment.status.observed_generation) = (5, 4);
    /// assert!(!deployment.is_condition_current("Available"));
    /// ```
    fn is_condition_current(&self, type_: &str) -> bool
    where
        Self: HasMetadata,
    {
        self.is_condition_current_for(type_, self.metadata().generation)
    }

    /// Like [`is_condition_current`](Self::is_condition_current), for a status or a list without its object.
    fn is_condition_current_for(&self, type_: &str, generation: i64) -> bool {
        self.condition(type_).is_some_and(|condition| {
            condition.observed_generation().or(self.observed_generation()).is_none_or(|seen| seen >= generation)
        })
    }

    /// Adds the condition, or replaces the first of its type. Says whether anything changed.
    ///
    /// | Field, where the struct has it | Becomes |
    /// |---|---|
    /// | `lastTransitionTime` | the one given, or else `now`; but only if the status is new or changes |
    /// | `lastUpdateTime` | the one given if that is a different time, or else `now` if anything changes |
    /// | `lastProbeTime`, `lastHeartbeatTime` | the one given; it stays if none is |
    ///
    /// Unknown fields of the stored condition are kept.
    fn set_condition(&mut self, mut condition: Self::Condition, now: Time) -> bool {
        use parts::Access;

        let conditions = self.conditions_mut();
        let Some(stored) = conditions.iter_mut().find(|stored| stored.type_() == condition.type_()) else {
            condition.parts_mut().stamp(None, now);
            conditions.push(condition);
            return true;
        };
        condition.parts_mut().inherit(&stored.parts());
        let changed = condition != *stored;
        if changed {
            condition.parts_mut().stamp(Some(&stored.parts()), now);
            *stored = condition;
        }
        changed
    }

    /// Removes every condition of a type, and says whether there was one.
    fn remove_condition(&mut self, type_: &str) -> bool {
        // Looking first leaves an absent status absent.
        let present = self.condition(type_).is_some();
        if present {
            self.conditions_mut().retain(|condition| condition.type_() != type_);
        }
        present
    }
}

impl<C: StatusCondition> HasConditions for Vec<C> {
    type Condition = C;

    fn conditions(&self) -> &[C] {
        self
    }

    fn conditions_mut(&mut self) -> &mut Vec<C> {
        self
    }
}
