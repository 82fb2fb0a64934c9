//! A label selector that is known to be valid.

use std::fmt;

use super::Requirement;
use crate::values::{Map, Str};

/// A valid label selector: requirements that must all be met.
///
/// Parse one from text, build one from [`Requirement`]s, or convert one with `try_from` from a `LabelSelector`, an
/// optional one, or a map of labels.
///
/// ```
/// use k8s_types::api::{apps::v1::Deployment, meta::v1::LabelSelector};
/// use k8s_types::selector::{Requirement, Selector};
///
/// let selector = Selector::everything().and(Requirement::equals("app", "shop")?);
/// let mut deployment = Deployment::default();
/// assert_eq!(Selector::try_from(deployment.spec.selector.as_deref())?, Selector::nothing());
///
/// deployment.spec.selector = Some(LabelSelector::try_from(&selector)?.into());
/// assert_eq!(Selector::try_from(deployment.spec.selector.as_deref())?.to_string(), "app=shop");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector {
    /// Sorted by key.
    requirements: Vec<Requirement>,
}

impl Selector {
    /// The empty selector, which matches every object. It is also the default.
    pub fn everything() -> Self {
        Self::default()
    }

    /// What an absent `LabelSelector` means: it matches no object.
    ///
    /// It prints as a contradiction, so that it selects nothing on a server too.
    ///
    /// ```
    /// assert_eq!(k8s_types::selector::Selector::nothing().to_string(), "nothing,!nothing");
    /// ```
    pub fn nothing() -> Self {
        Self { requirements: Requirement::contradiction().into() }
    }

    /// Whether there are no requirements, so that every object matches.
    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty()
    }

    /// The requirements, sorted by key.
    pub fn requirements(&self) -> &[Requirement] {
        &self.requirements
    }

    /// Adds a requirement.
    #[must_use]
    pub fn and(mut self, requirement: Requirement) -> Self {
        let at = self.requirements.partition_point(|other| other.key() <= requirement.key());
        self.requirements.insert(at, requirement);
        self
    }

    /// Whether the labels meet every requirement.
    pub fn matches(&self, labels: &Map<Str>) -> bool {
        self.matches_with(|key| labels.get(key).map(Str::as_str))
    }

    /// Like [`matches`](Self::matches), for labels in another container.
    ///
    /// ```
    /// let labels = std::collections::HashMap::from([("rank", "7")]);
    /// let selector: k8s_types::selector::Selector = "rank>3".parse()?;
    /// assert!(selector.matches_with(|key| labels.get(key).copied()));
    /// # Ok::<(), k8s_types::selector::SelectorError>(())
    /// ```
    pub fn matches_with<'a>(&self, mut label: impl FnMut(&str) -> Option<&'a str>) -> bool {
        self.requirements.iter().all(|requirement| requirement.matches_value(label(requirement.key())))
    }
}

impl From<Requirement> for Selector {
    fn from(requirement: Requirement) -> Self {
        Self { requirements: vec![requirement] }
    }
}

impl Extend<Requirement> for Selector {
    fn extend<I: IntoIterator<Item = Requirement>>(&mut self, requirements: I) {
        self.requirements.extend(requirements);
        self.requirements.sort_by(|left, right| left.key().cmp(right.key()));
    }
}

impl FromIterator<Requirement> for Selector {
    fn from_iter<I: IntoIterator<Item = Requirement>>(requirements: I) -> Self {
        let mut selector = Self::default();
        selector.extend(requirements);
        selector
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_terms(f, &self.requirements)
    }
}

pub(super) fn write_terms(f: &mut fmt::Formatter<'_>, terms: &[impl fmt::Display]) -> fmt::Result {
    terms.iter().enumerate().try_for_each(|(at, term)| write!(f, "{}{term}", if at == 0 { "" } else { "," }))
}
