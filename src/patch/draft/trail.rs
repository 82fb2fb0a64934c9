//! Where a walk is: for errors, for JSON pointers, and for finding the same place in an object's tidy JSON.

use std::ops::{Deref, DerefMut};

use serde_json::Value;

use super::{Draft, Shape};
use crate::patch::error::PatchError;
use crate::syntax::{FieldPath, Step};

/// Gives the modified object without its zero fields. Most diffs never ask.
pub(in crate::patch) type TidyText<'a> = &'a dyn Fn() -> Result<&'a [u8], PatchError>;

#[derive(Default)]
pub(in crate::patch) struct Trail<'a> {
    here: FieldPath<'a>,
    tidy_text: Option<TidyText<'a>>,
    tidy: Option<Draft<'a>>,
}

impl<'a> Trail<'a> {
    pub(in crate::patch) fn with_tidy(tidy_text: TidyText<'a>) -> Self {
        Self { tidy_text: Some(tidy_text), ..Self::default() }
    }

    /// Whether the diff is one of typed objects.
    pub(in crate::patch) fn is_typed(&self) -> bool {
        self.tidy_text.is_some()
    }

    #[cold]
    pub(in crate::patch) fn invalid(&self, message: impl Into<String>) -> PatchError {
        PatchError::Invalid { path: self.to_string(), message: message.into() }
    }

    #[cold]
    pub(in crate::patch) fn inexpressible(&self, message: impl Into<String>) -> PatchError {
        PatchError::Inexpressible { path: self.to_string(), message: message.into() }
    }

    /// Copies `node`, which is here in the modified object, for a patch. A typed diff takes its tidy form.
    pub(in crate::patch) fn copy(&mut self, node: &Draft<'a>) -> Result<Value, PatchError> {
        let tidy = if matches!(node.shape(), Shape::Object | Shape::List) { self.find_tidy()? } else { None };
        let copied = tidy.map_or_else(|| node.to_value(), |tidy| tidy.to_value());
        copied.map_err(|error| PatchError::without_position(error.within(&self.to_string(), 0)))
    }

    fn find_tidy(&mut self) -> Result<Option<&mut Draft<'a>>, PatchError> {
        if let (Some(text), None) = (self.tidy_text, &self.tidy) {
            self.tidy = Some(Draft::Text(text()?));
        }
        Ok(self.tidy.as_mut().and_then(|root| {
            self.here.steps.iter().try_fold(root, |node, step| match (node.open(), step) {
                (Draft::Object(members), Step::Key(key)) => members.get_mut(&**key),
                (Draft::List(items), Step::Index(at)) => items.get_mut(*at),
                _ => None,
            })
        }))
    }
}

impl<'a> Deref for Trail<'a> {
    type Target = FieldPath<'a>;

    fn deref(&self) -> &FieldPath<'a> {
        &self.here
    }
}

impl DerefMut for Trail<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.here
    }
}
