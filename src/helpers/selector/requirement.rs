//! One term of a label selector.

use std::fmt;

use super::RequirementError;
use crate::helpers::metadata::{check_label_key, check_label_value};
use crate::values::Str;

/// How a [`Requirement`] tests a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operator {
    /// `key=value`
    Equals,
    /// `key==value`, which differs from [`Equals`](Self::Equals) only in print.
    DoubleEquals,
    /// `key!=value`, which also matches when the label is missing.
    NotEquals,
    /// `key in (a,b)`
    In,
    /// `key notin (a,b)`, which also matches when the label is missing.
    NotIn,
    /// `key`
    Exists,
    /// `!key`
    DoesNotExist,
    /// `key>1`, which matches only integers.
    GreaterThan,
    /// `key<1`, which matches only integers.
    LessThan,
}

impl Operator {
    /// The operators that a `LabelSelector` can name.
    pub(super) fn from_set_name(name: &str) -> Option<Self> {
        match name {
            "In" => Some(Self::In),
            "NotIn" => Some(Self::NotIn),
            "Exists" => Some(Self::Exists),
            "DoesNotExist" => Some(Self::DoesNotExist),
            _ => None,
        }
    }
}

/// A valid test of one label.
///
/// ```
/// use k8s_types::selector::{Operator, Requirement};
///
/// let tier = Requirement::new("tier", Operator::NotIn, ["web", "api"])?;
/// assert_eq!(tier.to_string(), "tier notin (api,web)");
/// assert!(tier.matches_value(Some("db")) && tier.matches_value(None));
/// assert_eq!(Requirement::exists("tier")?.operator(), Operator::Exists);
/// assert!(Requirement::equals("owner", "me,admin=true").is_err());
/// # Ok::<(), k8s_types::selector::RequirementError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requirement {
    key: Str,
    operator: Operator,
    /// Sorted.
    values: Vec<Str>,
}

impl Requirement {
    /// Checks the key, the values, and that the operator takes that many.
    pub fn new(
        key: impl Into<Str>,
        operator: Operator,
        values: impl IntoIterator<Item = impl Into<Str>>,
    ) -> Result<Self, RequirementError> {
        Self::checked(key.into(), operator, values.into_iter().map(Into::into).collect())
    }

    /// `key=value`
    pub fn equals(key: impl Into<Str>, value: impl Into<Str>) -> Result<Self, RequirementError> {
        Self::checked(key.into(), Operator::Equals, vec![value.into()])
    }

    /// `key!=value`
    pub fn not_equals(key: impl Into<Str>, value: impl Into<Str>) -> Result<Self, RequirementError> {
        Self::checked(key.into(), Operator::NotEquals, vec![value.into()])
    }

    /// `key`
    pub fn exists(key: impl Into<Str>) -> Result<Self, RequirementError> {
        Self::checked(key.into(), Operator::Exists, Vec::new())
    }

    /// `!key`
    pub fn does_not_exist(key: impl Into<Str>) -> Result<Self, RequirementError> {
        Self::checked(key.into(), Operator::DoesNotExist, Vec::new())
    }

    pub(super) fn checked(key: Str, operator: Operator, mut values: Vec<Str>) -> Result<Self, RequirementError> {
        check_label_key(&key).map_err(RequirementError::Key)?;
        let (fits, expected) = match operator {
            Operator::In | Operator::NotIn => (!values.is_empty(), "at least one value"),
            Operator::Exists | Operator::DoesNotExist => (values.is_empty(), "no values"),
            _ => (values.len() == 1, "one value"),
        };
        if !fits {
            return Err(RequirementError::ValueCount { expected, found: values.len() });
        }
        for value in &values {
            check_label_value(value).map_err(RequirementError::Value)?;
            if matches!(operator, Operator::GreaterThan | Operator::LessThan) && value.parse::<i64>().is_err() {
                return Err(RequirementError::NotAnInteger { value: value.clone() });
            }
        }
        values.sort();
        Ok(Self { key, operator, values })
    }

    /// Two requirements that nothing meets together.
    pub(super) fn contradiction() -> [Self; 2] {
        let key = Str::from_static("nothing");
        [Operator::Exists, Operator::DoesNotExist].map(|operator| Self {
            key: key.clone(),
            operator,
            values: Vec::new(),
        })
    }

    /// The label's key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The operator.
    pub fn operator(&self) -> Operator {
        self.operator
    }

    /// The values, sorted.
    pub fn values(&self) -> &[Str] {
        &self.values
    }

    /// Whether a label with this value, or a missing one, meets the requirement.
    pub fn matches_value(&self, value: Option<&str>) -> bool {
        let is_listed =
            || value.is_some_and(|value| self.values.binary_search_by(|own| own.as_str().cmp(value)).is_ok());
        let against_bound = || Some(value?.parse::<i64>().ok()?.cmp(&self.values.first()?.parse().ok()?));
        match self.operator {
            Operator::Equals | Operator::DoubleEquals | Operator::In => is_listed(),
            Operator::NotEquals | Operator::NotIn => !is_listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::GreaterThan => against_bound().is_some_and(|order| order.is_gt()),
            Operator::LessThan => against_bound().is_some_and(|order| order.is_lt()),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, values) = (&self.key, self.values.join(","));
        match self.operator {
            Operator::Equals => write!(f, "{key}={values}"),
            Operator::DoubleEquals => write!(f, "{key}=={values}"),
            Operator::NotEquals => write!(f, "{key}!={values}"),
            Operator::In => write!(f, "{key} in ({values})"),
            Operator::NotIn => write!(f, "{key} notin ({values})"),
            Operator::Exists => write!(f, "{key}"),
            Operator::DoesNotExist => write!(f, "!{key}"),
            Operator::GreaterThan => write!(f, "{key}>{values}"),
            Operator::LessThan => write!(f, "{key}<{values}"),
        }
    }
}
