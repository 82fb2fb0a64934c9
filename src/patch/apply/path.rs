//! The paths that callers write: `spec.containers[name=web].ports[0].hostPort`.

use serde_json::Value;

use crate::patch::structured::Schema;
use crate::syntax::{FieldPath, Step, json::scan};

const MAX_STEPS: usize = 128;

/// Why a path leads nowhere.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {problem}")]
#[non_exhaustive]
pub struct FieldPathError {
    /// The path as it was given, up to the step that is wrong.
    pub path: String,
    /// What is wrong with that step.
    pub problem: FieldPathProblem,
}

/// What can be wrong with a step of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldPathProblem {
    /// It cannot be read.
    #[error(r#"expected a step such as `.field`, `["map/key"]`, `[0]`, `[name=web]` or `[=value]`"#)]
    Syntax,
    /// It is past the limit of 128 steps.
    #[error("the path is over the limit of {MAX_STEPS} steps")]
    TooDeep,
    /// The type has no field of that name.
    #[error("there is no such field")]
    UnknownField,
    /// It picks an item of something that is not a list.
    #[error("this is not a list")]
    NotAList,
    /// The list has no such item.
    #[error("the list has no such item")]
    NoSuchItem,
    /// Several items of the list fit.
    #[error("several items fit; add a key, or use an index")]
    AmbiguousItem,
    /// It names an unset `Option`, a missing map key, or a field that your own type did not write.
    #[error("the object has no value here; set one, or give one to `claim_as`")]
    Unset,
    /// The field is the server's, or is on the other side of the line between status and the rest.
    #[error("this apply cannot set the field")]
    OutOfScope,
}

/// A path with the text that it was read from, for errors. The values that pick its items are all strings.
pub(crate) struct GivenPath<'a> {
    text: &'a str,
    path: FieldPath<'static>,
    /// Where each step ends in `text`.
    ends: Vec<usize>,
}

impl<'a> GivenPath<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, FieldPathError> {
        let (mut given, mut reader) = (Self { text, path: FieldPath::default(), ends: Vec::new() }, Reader(text));
        while given.ends.is_empty() || !reader.0.is_empty() {
            if given.ends.len() == MAX_STEPS {
                return Err(given.error(MAX_STEPS - 1, FieldPathProblem::TooDeep));
            }
            let step = reader.step(given.ends.is_empty());
            let end = text.len() - reader.0.len();
            let Some(step) = step else {
                let end = end + reader.0.chars().next().map_or(0, char::len_utf8);
                return Err(FieldPathError { path: text[..end].into(), problem: FieldPathProblem::Syntax });
            };
            given.path.enter(step);
            given.ends.push(end);
        }
        Ok(given)
    }

    pub(crate) fn steps(&self) -> &[Step<'static>] {
        &self.path.steps
    }

    pub(crate) fn error(&self, step: usize, problem: FieldPathProblem) -> FieldPathError {
        FieldPathError { path: self.text[..self.ends[step]].into(), problem }
    }

    pub(crate) fn member(&self, step: usize) -> Option<&str> {
        match self.steps().get(step)? {
            Step::Key(key) => Some(key),
            _ => None,
        }
    }
}

/// The text that is left to read.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn eat(&mut self, sign: char) -> bool {
        self.0.strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn bare(&mut self, stops: &[char]) -> Option<String> {
        let word;
        (word, self.0) = self.0.split_at(self.0.find(stops).unwrap_or(self.0.len()));
        (!word.is_empty()).then(|| word.into())
    }

    fn word(&mut self) -> Option<String> {
        if !self.0.starts_with('"') {
            return self.bare(&['=', ',', '[', ']', '"']);
        }
        let (word, end) = scan::string(self.0.as_bytes(), 1).ok()?;
        self.0 = self.0.get(end..)?;
        Some(word.into_owned())
    }

    fn step(&mut self, is_first: bool) -> Option<Step<'static>> {
        if self.eat('[') {
            let step = self.bracketed()?;
            return self.eat(']').then_some(step);
        }
        if !is_first && !self.eat('.') {
            return None;
        }
        self.bare(&['.', '[', ']', '"', '=', ' ']).map(|key| Step::Key(key.into()))
    }

    fn bracketed(&mut self) -> Option<Step<'static>> {
        if self.eat('=') {
            return Some(Step::Item(self.word()?.into()));
        }
        let is_quoted = self.0.starts_with('"');
        let mut key = self.word()?;
        if !self.0.starts_with('=') {
            return Some(if is_quoted { Step::Key(key.into()) } else { Step::Index(key.parse().ok()?) });
        }
        let mut keys = Vec::new();
        while self.eat('=') {
            keys.push((key, self.word()?.into()));
            if !self.eat(',') {
                return Some(Step::ItemWith(keys));
            }
            key = self.word()?;
        }
        None
    }
}

/// The position of the one item that a step picks. `schema` is that of an item.
pub(crate) fn find_item(step: &Step<'_>, items: &[Value], schema: Schema<'_>) -> Result<usize, FieldPathProblem> {
    if let Step::ItemWith(keys) = step
        && keys.iter().any(|(key, _)| schema.lacks_member(key) && items.iter().all(|item| item.get(key).is_none()))
    {
        return Err(FieldPathProblem::UnknownField);
    }
    let mut fitting = items.iter().enumerate().filter(|(at, item)| match step {
        Step::Index(index) => index == at,
        Step::Item(given) => is_spelled(item, given),
        Step::ItemWith(keys) => keys.iter().all(|(key, given)| match item.get(key) {
            Some(value) => is_spelled(value, given),
            None => schema.default_of(key).is_some_and(|value| is_spelled(&value, given)),
        }),
        Step::Key(_) | Step::Number(_) => false,
    });
    match (fitting.next(), fitting.next()) {
        (Some((at, _)), None) => Ok(at),
        (Some(_), Some(_)) => Err(FieldPathProblem::AmbiguousItem),
        (None, _) => Err(FieldPathProblem::NoSuchItem),
    }
}

fn is_spelled(value: &Value, given: &Value) -> bool {
    match value {
        Value::String(_) => value == given,
        Value::Number(_) | Value::Bool(_) => given.as_str() == Some(&value.to_string()),
        _ => false,
    }
}
