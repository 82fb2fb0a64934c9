//! Field selectors.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::labels::write_terms;
use super::{RequirementError, SelectorError};
use crate::values::{Map, Str};

const ESCAPED: [char; 3] = ['\\', ',', '='];

/// A field selector: requirements that must all be met. The default is empty, and matches everything.
///
/// ```
/// use k8s_types::Map;
/// use k8s_types::selector::{FieldRequirement, FieldSelector};
///
/// let selector = FieldSelector::default()
///     .and(FieldRequirement::equals("metadata.name", "a,b=c")?)
///     .and(FieldRequirement::not_equals("status.phase", "Failed")?);
/// assert_eq!(selector.to_string(), r"metadata.name=a\,b\=c,status.phase!=Failed");
/// assert_eq!(selector.to_string().parse(), Ok(selector.clone()));
/// assert!(selector.matches(&Map::from([("metadata.name", "a,b=c")])));
/// # Ok::<(), k8s_types::selector::RequirementError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldSelector {
    requirements: Vec<FieldRequirement>,
}

/// A test of one field. The value may be any text; it is escaped in print.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldRequirement {
    field: Str,
    value: Str,
    negated: bool,
}

impl FieldRequirement {
    /// `field=value`. A field's name cannot be escaped, so one that would need it is an error.
    pub fn equals(field: impl Into<Str>, value: impl Into<Str>) -> Result<Self, RequirementError> {
        Self::checked(field.into(), value.into(), false)
    }

    /// `field!=value`
    pub fn not_equals(field: impl Into<Str>, value: impl Into<Str>) -> Result<Self, RequirementError> {
        Self::checked(field.into(), value.into(), true)
    }

    fn checked(field: Str, value: Str, negated: bool) -> Result<Self, RequirementError> {
        if field.is_empty() || field.contains(ESCAPED) || field.contains('!') {
            return Err(RequirementError::FieldName { field });
        }
        Ok(Self { field, value, negated })
    }

    /// The field's name, such as `spec.nodeName`.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// The value, without escapes.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Whether the operator is `!=`.
    pub fn is_negated(&self) -> bool {
        self.negated
    }

    /// `start` is where the term begins in the selector.
    fn parse(term: &str, start: usize) -> Result<Self, SelectorError> {
        let end = start + term.len();
        let (left, right) =
            term.split_once('=').ok_or(SelectorError::Syntax { offset: end, expected: "=, == or !=" })?;
        let (field, escaped, negated) = match left.strip_suffix('!') {
            Some(field) => (field, right, true),
            None => (left, right.strip_prefix('=').unwrap_or(right), false),
        };
        Ok(Self { field: field.into(), value: unescape(escaped, end - escaped.len())?, negated })
    }
}

fn unescape(text: &str, start: usize) -> Result<Str, SelectorError> {
    let mut value = String::with_capacity(text.len());
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        let expected = |expected| SelectorError::Syntax { offset: start + at, expected };
        value.push(match character {
            '\\' => match characters.next() {
                Some((_, escaped)) if ESCAPED.contains(&escaped) => escaped,
                _ => return Err(expected(r"one of the escapes \\, \, and \=")),
            },
            '=' => return Err(expected("a backslash before '=' in a value")),
            plain => plain,
        });
    }
    Ok(value.into())
}

impl FieldSelector {
    /// Whether there are no requirements, so that every object matches.
    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty()
    }

    /// The requirements, in the order they were added. Parsing sorts them by their text.
    pub fn requirements(&self) -> &[FieldRequirement] {
        &self.requirements
    }

    /// Adds a requirement.
    #[must_use]
    pub fn and(mut self, requirement: FieldRequirement) -> Self {
        self.requirements.push(requirement);
        self
    }

    /// Whether the fields meet every requirement. A missing field counts as empty.
    pub fn matches(&self, fields: &Map<Str>) -> bool {
        self.matches_with(|field| fields.get(field).map(Str::as_str))
    }

    /// Like [`matches`](Self::matches), with a function that gives a field's value.
    ///
    /// ```
    /// let pod = k8s_types::api::core::v1::Pod::default();
    /// let unscheduled: k8s_types::selector::FieldSelector = "spec.nodeName=".parse()?;
    /// assert!(unscheduled.matches_with(|field| (field == "spec.nodeName").then_some(&pod.spec.node_name)));
    /// # Ok::<(), k8s_types::selector::SelectorError>(())
    /// ```
    pub fn matches_with<'a>(&self, mut field: impl FnMut(&str) -> Option<&'a str>) -> bool {
        self.requirements.iter().all(|term| (field(&term.field).unwrap_or_default() == term.value()) != term.negated)
    }
}

impl FromStr for FieldSelector {
    type Err = SelectorError;

    fn from_str(text: &str) -> Result<Self, SelectorError> {
        let mut escaping = false;
        let is_separator = |character| {
            let escaped = escaping;
            escaping = !escaped && character == '\\';
            !escaped && character == ','
        };
        let (mut terms, mut start) = (Vec::new(), 0);
        for term in text.split(is_separator) {
            // A server skips a term that has neither a field nor a value.
            if !matches!(term, "" | "=" | "==" | "!=") {
                terms.push((term, FieldRequirement::parse(term, start)?));
            }
            start += term.len() + 1;
        }
        terms.sort_by_key(|(term, _)| *term);
        Ok(terms.into_iter().map(|(_, requirement)| requirement).collect())
    }
}

impl From<FieldRequirement> for FieldSelector {
    fn from(requirement: FieldRequirement) -> Self {
        Self { requirements: vec![requirement] }
    }
}

impl FromIterator<FieldRequirement> for FieldSelector {
    fn from_iter<I: IntoIterator<Item = FieldRequirement>>(requirements: I) -> Self {
        Self { requirements: requirements.into_iter().collect() }
    }
}

impl fmt::Display for FieldRequirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.field, if self.negated { "!=" } else { "=" })?;
        self.value.chars().try_for_each(|character| {
            if ESCAPED.contains(&character) {
                f.write_char('\\')?;
            }
            f.write_char(character)
        })
    }
}

impl fmt::Display for FieldSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_terms(f, &self.requirements)
    }
}
