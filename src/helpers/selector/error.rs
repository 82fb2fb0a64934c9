//! What can be wrong with a selector, and where.

use crate::helpers::metadata::NameError;
use crate::values::Str;

/// Why a selector cannot be parsed or converted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum SelectorError {
    /// The text does not follow the grammar.
    #[error("invalid selector at byte {offset}: expected {expected}")]
    #[non_exhaustive]
    Syntax { offset: usize, expected: &'static str },
    /// The requirement that starts at this place in the text is not valid.
    #[error("invalid selector at byte {offset}: {problem}")]
    #[non_exhaustive]
    InText { offset: usize, problem: RequirementError },
    /// A requirement in a struct is not valid. The path is like `matchExpressions[1]`.
    #[error("invalid selector at {path}: {problem}")]
    #[non_exhaustive]
    InField { path: String, problem: RequirementError },
    /// A `LabelSelector` has no operator for `>` or `<`.
    #[error("a LabelSelector cannot compare {key:?} with a number")]
    #[non_exhaustive]
    Comparison { key: Str },
}

/// Why one requirement is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum RequirementError {
    /// The key is not a label key.
    #[error("{0}")]
    Key(NameError),
    /// A value is not a label value.
    #[error("{0}")]
    Value(NameError),
    /// The operator takes another number of values.
    #[error("the operator takes {expected}, and has {found}")]
    #[non_exhaustive]
    ValueCount { expected: &'static str, found: usize },
    /// The bound of a comparison is not a number.
    #[error("{value:?} is not a 64-bit integer")]
    #[non_exhaustive]
    NotAnInteger { value: Str },
    /// The operator is not one that is allowed there.
    #[error("the operator {operator:?} is not one of {allowed}")]
    #[non_exhaustive]
    Operator { operator: Str, allowed: &'static str },
    /// A field selector has no way to write this field's name.
    #[error("{field:?} is not a field name: it is empty, or has ',', '=', '!' or '\\'")]
    #[non_exhaustive]
    FieldName { field: Str },
}
