//! Between a [`Selector`] and the API's `LabelSelector`.

use std::str::FromStr;

use super::{Operator, Requirement, RequirementError, Selector, SelectorError};
use crate::messages::meta::v1::{LabelSelector, LabelSelectorRequirement};
use crate::values::{Map, Str};

impl LabelSelector {
    /// Checks the selector and matches it against labels. To match many objects, convert it to a [`Selector`] once.
    ///
    /// ```
    /// use k8s_types::{Map, api::meta::v1::LabelSelector};
    ///
    /// let selector: LabelSelector = "app=shop".parse()?;
    /// selector.validate()?;
    /// assert!(selector.matches(&Map::from([("app", "shop"), ("tier", "web")]))?);
    /// # Ok::<(), k8s_types::selector::SelectorError>(())
    /// ```
    pub fn matches(&self, labels: &Map<Str>) -> Result<bool, SelectorError> {
        Ok(Selector::try_from(self)?.matches(labels))
    }

    /// Checks every key, operator and value.
    pub fn validate(&self) -> Result<(), SelectorError> {
        Selector::try_from(self).map(drop)
    }
}

/// Requires each label to have its value. An empty map matches everything, although a Service with an empty
/// selector selects no Pods.
impl TryFrom<&Map<Str>> for Selector {
    type Error = SelectorError;

    fn try_from(labels: &Map<Str>) -> Result<Self, SelectorError> {
        equalities(labels, "").collect()
    }
}

fn equalities(labels: &Map<Str>, field: &str) -> impl Iterator<Item = Result<Requirement, SelectorError>> {
    labels.iter().map(move |(key, value)| {
        Requirement::equals(key, value)
            .map_err(|problem| SelectorError::InField { path: format!("{field}[{key:?}]"), problem })
    })
}

/// An empty `LabelSelector` matches everything.
impl TryFrom<&LabelSelector> for Selector {
    type Error = SelectorError;

    fn try_from(selector: &LabelSelector) -> Result<Self, SelectorError> {
        let expressions = selector.match_expressions.iter().enumerate().map(|(at, expression)| {
            requirement(expression)
                .map_err(|problem| SelectorError::InField { path: format!("matchExpressions[{at}]"), problem })
        });
        equalities(&selector.match_labels, "matchLabels").chain(expressions).collect()
    }
}

fn requirement(expression: &LabelSelectorRequirement) -> Result<Requirement, RequirementError> {
    let operator = Operator::from_set_name(&expression.operator).ok_or_else(|| RequirementError::Operator {
        operator: expression.operator.clone(),
        allowed: "In, NotIn, Exists and DoesNotExist",
    })?;
    Requirement::checked(expression.key.clone(), operator, expression.values.clone())
}

/// An absent `LabelSelector` matches nothing.
impl TryFrom<Option<&LabelSelector>> for Selector {
    type Error = SelectorError;

    fn try_from(selector: Option<&LabelSelector>) -> Result<Self, SelectorError> {
        selector.map_or_else(|| Ok(Self::nothing()), Self::try_from)
    }
}

/// The result matches the same objects. It fails only on `>` and `<`.
impl TryFrom<&Selector> for LabelSelector {
    type Error = SelectorError;

    fn try_from(selector: &Selector) -> Result<Self, SelectorError> {
        let mut converted = Self::default();
        for requirement in selector.requirements() {
            let key = requirement.key();
            let operator = match (requirement.operator(), requirement.values()) {
                (Operator::Equals | Operator::DoubleEquals, [value])
                    if converted.match_labels.get(key).is_none_or(|earlier| earlier == value) =>
                {
                    converted.match_labels.insert(key, value.clone());
                    continue;
                }
                (Operator::Equals | Operator::DoubleEquals | Operator::In, _) => "In",
                (Operator::NotEquals | Operator::NotIn, _) => "NotIn",
                (Operator::Exists, _) => "Exists",
                (Operator::DoesNotExist, _) => "DoesNotExist",
                (Operator::GreaterThan | Operator::LessThan, _) => {
                    return Err(SelectorError::Comparison { key: key.into() });
                }
            };
            converted.match_expressions.push(LabelSelectorRequirement {
                key: key.into(),
                operator: operator.into(),
                values: requirement.values().to_vec(),
                ..Default::default()
            });
        }
        Ok(converted)
    }
}

impl FromStr for LabelSelector {
    type Err = SelectorError;

    fn from_str(text: &str) -> Result<Self, SelectorError> {
        Self::try_from(&text.parse::<Selector>()?)
    }
}
