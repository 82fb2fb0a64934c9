//! Where a walk is: for errors, for JSON pointers, and for finding the same place in an object's tidy JSON.

use std::borrow::Cow;

use serde_json::Value;

use super::{Node, Shape};
use crate::patch::PatchError;
use crate::path;

pub(in crate::patch) enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

/// Gives the modified object without its zero fields. Most diffs never ask.
pub(in crate::patch) type TidyText<'a> = &'a dyn Fn() -> Result<&'a [u8], PatchError>;

#[derive(Default)]
pub(in crate::patch) struct Trail<'a> {
    pub(in crate::patch) steps: Vec<Step<'a>>,
    tidy_text: Option<TidyText<'a>>,
    tidy: Option<Node<'a>>,
}

impl<'a> Trail<'a> {
    pub(in crate::patch) fn with_tidy(tidy_text: TidyText<'a>) -> Self {
        Self { tidy_text: Some(tidy_text), ..Self::default() }
    }

    /// Whether the diff is one of typed objects.
    pub(in crate::patch) fn is_typed(&self) -> bool {
        self.tidy_text.is_some()
    }

    pub(in crate::patch) fn enter_key(&mut self, key: impl Into<Cow<'a, str>>) {
        self.steps.push(Step::Key(key.into()));
    }

    pub(in crate::patch) fn enter_index(&mut self, at: usize) {
        self.steps.push(Step::Index(at));
    }

    pub(in crate::patch) fn leave(&mut self) {
        self.steps.pop();
    }

    pub(in crate::patch) fn path(&self) -> String {
        let mut text = String::new();
        for step in &self.steps {
            match step {
                Step::Key(key) => path::push_key(&mut text, key),
                Step::Index(at) => path::push_index(&mut text, *at),
            }
        }
        text
    }

    #[cold]
    pub(in crate::patch) fn invalid(&self, message: impl Into<String>) -> PatchError {
        PatchError::Invalid { path: self.path(), message: message.into() }
    }

    #[cold]
    pub(in crate::patch) fn inexpressible(&self, message: impl Into<String>) -> PatchError {
        PatchError::Inexpressible { path: self.path(), message: message.into() }
    }

    /// Copies `node`, which is here in the modified object, for a patch. A typed diff takes its tidy form.
    pub(in crate::patch) fn copy(&mut self, node: &Node<'a>) -> Result<Value, PatchError> {
        let tidy = if matches!(node.shape(), Shape::Object | Shape::List) { self.find_tidy()? } else { None };
        let copied = tidy.map_or_else(|| node.to_value(), |tidy| tidy.to_value());
        copied.map_err(|error| PatchError::without_position(error.within(&self.path(), 0)))
    }

    fn find_tidy(&mut self) -> Result<Option<&mut Node<'a>>, PatchError> {
        if let (Some(text), None) = (self.tidy_text, &self.tidy) {
            self.tidy = Some(Node::Text(text()?));
        }
        Ok(self.tidy.as_mut().and_then(|root| {
            self.steps.iter().try_fold(root, |node, step| match (node.open(), step) {
                (Node::Object(members), Step::Key(key)) => members.get_mut(&**key),
                (Node::List(items), Step::Index(at)) => items.get_mut(*at),
                _ => None,
            })
        }))
    }
}
