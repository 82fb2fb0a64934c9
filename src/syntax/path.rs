//! The path to a value: `spec.containers[1].ports[name="http"]`.

use std::borrow::Cow;
use std::fmt::{self, Write};

use serde_json::Value;

#[derive(Clone, PartialEq)]
pub(crate) enum Step<'a> {
    /// A field, or a map's key.
    Key(Cow<'a, str>),
    Index(usize),
    /// The item whose members have these values.
    ItemWith(Vec<(String, Value)>),
    /// The item that is this value.
    Item(Value),
    /// A protobuf field that has no name here.
    Number(u32),
}

/// A walk keeps one as its stack. What users see is its text.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct FieldPath<'a> {
    pub(crate) steps: Vec<Step<'a>>,
}

impl<'a> FieldPath<'a> {
    pub(crate) fn enter(&mut self, step: Step<'a>) {
        self.steps.push(step);
    }

    pub(crate) fn enter_key(&mut self, key: impl Into<Cow<'a, str>>) {
        self.enter(Step::Key(key.into()));
    }

    pub(crate) fn enter_index(&mut self, at: usize) {
        self.enter(Step::Index(at));
    }

    pub(crate) fn leave(&mut self) {
        self.steps.pop();
    }

    /// For a search that builds its path on the way back.
    pub(crate) fn under(mut self, outer: Step<'a>) -> Self {
        self.steps.insert(0, outer);
        self
    }

    /// The text of the path to a part of this value.
    pub(crate) fn text_with(&mut self, step: Step<'a>) -> String {
        self.enter(step);
        let text = self.to_string();
        self.leave();
        text
    }

    /// A path of keys and indexes as RFC 6901 writes it.
    pub(crate) fn to_pointer(&self) -> String {
        let mut pointer = String::new();
        for step in &self.steps {
            _ = match step {
                Step::Key(key) => write!(pointer, "/{}", key.replace('~', "~0").replace('/', "~1")),
                Step::Index(at) => write!(pointer, "/{at}"),
                _ => Ok(()),
            };
        }
        pointer
    }
}

/// A key that could be misread goes in brackets: `labels["a.b/c"]`.
impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_$".contains(&byte);
        for (at, step) in self.steps.iter().enumerate() {
            let dot = if at == 0 { "" } else { "." };
            match step {
                Step::Key(key) if !key.is_empty() && key.bytes().all(is_plain) => write!(f, "{dot}{key}")?,
                Step::Key(key) => write!(f, "[{key:?}]")?,
                Step::Index(at) => write!(f, "[{at}]")?,
                Step::ItemWith(members) => {
                    let members: Vec<_> = members.iter().map(|(key, value)| format!("{key}={value}")).collect();
                    write!(f, "[{}]", members.join(","))?;
                }
                Step::Item(value) => write!(f, "[={value}]")?,
                Step::Number(number) => write!(f, "{dot}#{number}")?,
            }
        }
        Ok(())
    }
}

/// Puts `inner`, the text of a path from some value, after `outer`, that of the path to the value.
pub(crate) fn join(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() || inner.starts_with('[') { "" } else { "." };
    format!("{outer}{dot}{inner}")
}
