//! A place in an object, from which rules move on and at which they report.
//!
//! The object is the JSON that Go would write, so an unset pointer and most zero values are absent.

mod changes;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::cell::{Cell, RefCell};
use std::fmt::{Display, Write};

use k8s_types::Quantity;
use k8s_types::server::{KindSchema, Schema};
use serde_json::Value;

use crate::finding::{Finding, Level, Reason};

/// Unlike the library's steps, these tell a field from a map's key.
#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    /// A server writes a map's key in brackets.
    Entry(&'a str),
    Index(usize),
}

/// One more than a position in [`Walk::steps`], or 0 for the top.
type Trail = usize;

/// One check of one object. Paths become text only for a finding.
struct Walk<'a> {
    prefix: &'a str,
    schema: Schema<'a>,
    is_update: bool,
    names: typed_arena::Arena<u8>,
    steps: RefCell<Vec<(Trail, Step<'a>)>>,
    findings: RefCell<Vec<Finding>>,
    /// How many more errors are kept, and how many more findings of other levels.
    room: [Cell<usize>; 2],
}

/// Of one object, for errors and for the rest.
pub(crate) const MOST_FINDINGS: usize = 500;

/// What `rules` find in a value. `prefix` starts each field and path.
pub(crate) fn walk(value: &Value, prefix: &str, rules: impl FnOnce(At<'_>)) -> Vec<Finding> {
    walk_with(Schema::default(), value, prefix, rules)
}

pub(crate) fn walk_with(schema: Schema<'_>, value: &Value, prefix: &str, rules: impl FnOnce(At<'_>)) -> Vec<Finding> {
    let walk = Walk { schema, ..Walk::new(prefix, MOST_FINDINGS) };
    rules(walk.top(value, None));
    walk.finish()
}

/// For a whole object, which in an update has an old one.
pub(crate) fn walk_object(
    kind: &KindSchema<'_>,
    value: &Value,
    old: Option<&Value>,
    rules: impl for<'a> FnOnce(&KindSchema<'a>, At<'a>),
) -> Vec<Finding> {
    let walk = Walk { schema: kind.schema, is_update: old.is_some(), ..Walk::new("", MOST_FINDINGS) };
    rules(kind, walk.top(value, old));
    #[cfg(test)]
    tests::note_unknown_names(&walk);
    walk.finish()
}

/// The first error that `rules` find in a value, and the first other finding.
pub(crate) fn probe(value: &Value, rules: impl FnOnce(At<'_>)) -> Vec<Finding> {
    let walk = Walk::new("", 1);
    rules(walk.top(value, None));
    walk.findings.take()
}

impl<'a> Walk<'a> {
    fn new(prefix: &'a str, room: usize) -> Self {
        let (schema, room) = (Schema::default(), [room, room].map(Cell::new));
        Self {
            prefix,
            schema,
            is_update: false,
            names: typed_arena::Arena::with_capacity(0),
            steps: RefCell::default(),
            findings: RefCell::default(),
            room,
        }
    }

    fn top(&'a self, value: &'a Value, old: Option<&'a Value>) -> At<'a> {
        At { walk: self, value, old, path: 0, field: 0, is_settled: false }
    }

    fn finish(&'a self) -> Vec<Finding> {
        if self.room.iter().any(|room| room.replace(1) == 0) {
            self.room[1].set(1);
            let message = format!("only the first {MOST_FINDINGS} findings of this object are given");
            self.top(&Value::Null, None).report(Reason::CannotRun, message);
        }
        self.findings.take()
    }

    /// From the top.
    fn steps_of(&self, mut trail: Trail) -> Vec<Step<'a>> {
        let (steps, mut backwards) = (self.steps.borrow(), Vec::new());
        while let Some(&(outer, step)) = trail.checked_sub(1).map(|position| &steps[position]) {
            backwards.push(step);
            trail = outer;
        }
        backwards.reverse();
        backwards
    }

    fn schema_at(&self, trail: Trail) -> Schema<'a> {
        self.steps_of(trail).into_iter().fold(self.schema, |schema, step| match step {
            Step::Field(name) | Step::Entry(name) => schema.member(name),
            Step::Index(_) => schema.item(),
        })
    }

    fn choices_at(&self, trail: Trail) -> &'static [&'static str] {
        match trail.checked_sub(1).map(|position| self.steps.borrow()[position]) {
            Some((outer, Step::Field(name))) => self.schema_at(outer).choices(name),
            Some((outer, _)) => self.choices_at(outer),
            None => &[],
        }
    }

    fn extend(&self, trail: Trail, step: Step<'a>) -> Trail {
        let mut steps = self.steps.borrow_mut();
        steps.push((trail, step));
        steps.len()
    }

    fn spell(&self, trail: Trail, mut text: String, write: impl Fn(&mut String, Step<'a>)) -> String {
        self.steps_of(trail).into_iter().for_each(|step| write(&mut text, step));
        text
    }
}

/// Most objects have a few members, and lack the one that is asked for. Lengths tell that sooner than a search does.
fn member_of<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let members = object.as_object()?;
    if members.len() > 4 {
        return members.get(name);
    }
    members.iter().find(|(key, _)| *key == name).map(|(_, member)| member)
}

fn write_field(text: &mut String, step: Step<'_>) {
    _ = match step {
        Step::Field(name) if text.is_empty() => write!(text, "{name}"),
        Step::Field(name) => write!(text, ".{name}"),
        Step::Entry(key) => write!(text, "[{key}]"),
        Step::Index(index) => write!(text, "[{index}]"),
    };
}

/// As `k8s_types::Location` has it.
fn write_path(text: &mut String, step: Step<'_>) {
    let is_plain =
        |key: &str| !key.is_empty() && key.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_$".contains(&it));
    match step {
        Step::Field(key) | Step::Entry(key) if is_plain(key) => write_field(text, Step::Field(key)),
        Step::Field(key) | Step::Entry(key) => _ = write!(text, "[{key:?}]"),
        Step::Index(_) => write_field(text, step),
    }
}

fn write_pointer(text: &mut String, step: Step<'_>) {
    _ = match step {
        Step::Field(key) | Step::Entry(key) => write!(text, "/{}", key.replace('~', "~0").replace('/', "~1")),
        Step::Index(index) => write!(text, "/{index}"),
    };
}

/// A value, which may be absent, with its true path and the name that a server has for it.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    walk: &'a Walk<'a>,
    pub(crate) value: &'a Value,
    /// What the old object has at this place, in an update.
    pub(crate) old: Option<&'a Value>,
    path: Trail,
    field: Trail,
    /// A chain of checks ends at its first finding.
    is_settled: bool,
}

/// Moving.
impl<'a> At<'a> {
    fn step(self, step: Step<'a>, value: &'a Value) -> Self {
        let path = self.walk.extend(self.path, step);
        let field = if self.field == self.path { path } else { self.walk.extend(self.field, step) };
        let old = self.old.and_then(|old| match step {
            Step::Field(name) | Step::Entry(name) => member_of(old, name),
            Step::Index(index) => old.get(index),
        });
        Self { walk: self.walk, value, old, path, field, is_settled: false }
    }

    /// A field, or several with dots between them. With no name it stays.
    pub(crate) fn at(mut self, mut names: &'a str) -> Self {
        // This is most of what rules do, and `split` is slow to start.
        while !names.is_empty() {
            let len = names.bytes().position(|byte| byte == b'.').unwrap_or(names.len());
            self = if len == 0 { self } else { self.member(&names[..len]) };
            names = names.get(len + 1..).unwrap_or_default();
        }
        self
    }

    /// A field whose name may have a dot.
    pub(crate) fn member(self, name: &'a str) -> Self {
        self.step(Step::Field(name), member_of(self.value, name).unwrap_or(&Value::Null))
    }

    pub(crate) fn entry(self, key: &'a str) -> Self {
        self.step(Step::Entry(key), &self.value[key])
    }

    /// A place to report at, under a name that does not last.
    pub(crate) fn missing(self, name: &str) -> Self {
        self.step(Step::Field(self.walk.names.alloc_str(name)), &Value::Null)
    }

    pub(crate) fn missing_entry(self, key: &str) -> Self {
        self.step(Step::Entry(self.walk.names.alloc_str(key)), &Value::Null)
    }

    pub(crate) fn item(self, index: usize) -> Self {
        self.step(Step::Index(index), &self.value[index])
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.value.as_array().map_or(0, Vec::len)).map(move |index| self.item(index))
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let entries = self.value.as_object().into_iter().flatten();
        entries.map(move |(key, value)| (key.as_str(), self.step(Step::Entry(key), value)))
    }

    /// The fields of a list of names with spaces between them.
    pub(crate) fn all(self, names: &'a str) -> impl Iterator<Item = Self> + Clone {
        names.split_ascii_whitespace().map(move |name| self.at(name))
    }

    /// A server reports this value, and what is in it, under the name of `other`.
    pub(crate) fn named(self, other: Self) -> Self {
        Self { field: other.field, ..self }
    }

    /// The schema of a built-in value.
    pub(crate) fn schema(self) -> Schema<'a> {
        self.walk.schema_at(self.path)
    }

    /// Rules for a value that is there.
    pub(crate) fn with<R>(self, rules: impl FnOnce(Self) -> R) -> Self {
        if self.exists() {
            rules(Self { is_settled: false, ..self });
        }
        self
    }

    pub(crate) fn each<R>(self, mut rules: impl FnMut(Self) -> R) -> Self {
        self.items().for_each(|item| drop(rules(item)));
        self
    }

    /// The same rules for each of several fields.
    pub(crate) fn each_of<R>(self, names: &'a str, mut rules: impl FnMut(Self) -> R) -> Self {
        self.all(names).for_each(|field| drop(rules(field)));
        self
    }
}

/// Reading. An absent value reads as zero.
impl<'a> At<'a> {
    pub(crate) fn exists(self) -> bool {
        !self.value.is_null()
    }

    /// Whether it is there, and is not an empty text or list.
    pub(crate) fn is_set(self) -> bool {
        match self.value {
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            other => !other.is_null(),
        }
    }

    pub(crate) fn has(self, names: &'a str) -> bool {
        self.at(names).is_set()
    }

    pub(crate) fn is_true(self) -> bool {
        *self.value == true
    }

    pub(crate) fn text(self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub(crate) fn int(self) -> i64 {
        self.value.as_i64().unwrap_or_default()
    }

    pub(crate) fn quantity(self) -> Option<Quantity> {
        self.value.as_str()?.parse().ok()
    }

    /// Of a list's items or a map's entries.
    pub(crate) fn count(self) -> usize {
        self.value.as_array().map(Vec::len).or(self.value.as_object().map(|it| it.len())).unwrap_or_default()
    }

    /// As one of the library's types, for what the library already knows to do.
    pub(crate) fn typed<T: serde::Deserialize<'a> + Default>(self) -> T {
        T::deserialize(self.value).unwrap_or_default()
    }

    pub(crate) fn contains(self, text: &str) -> bool {
        self.value.as_array().is_some_and(|items| items.iter().any(|item| item == text))
    }
}

/// Reporting.
impl At<'_> {
    pub(crate) fn report(self, reason: Reason, message: impl Display) -> Self {
        let room = &self.walk.room[usize::from(reason.level() != Level::Error)];
        if !self.is_settled && room.get() > 0 {
            room.set(room.get() - 1);
            let Self { walk, path, field, .. } = self;
            let field = walk.spell(field, walk.prefix.into(), write_field);
            let outer = walk.prefix.split(['.', '[', ']']).filter(|step| !step.is_empty());
            walk.findings.borrow_mut().push(Finding {
                reason,
                // That is how Go prints the path of the object itself.
                field: if field.is_empty() { "<nil>".into() } else { field },
                path: walk.spell(path, walk.prefix.into(), write_path),
                pointer: walk.spell(path, outer.flat_map(|step| ["/", step]).collect(), write_pointer),
                message: message.to_string(),
            });
        }
        Self { is_settled: true, ..self }
    }

    /// The rest of the chain holds only on this condition.
    pub(crate) fn when(self, condition: bool) -> Self {
        Self { is_settled: self.is_settled || !condition, ..self }
    }

    /// Whether no further error would be kept.
    pub(crate) fn has_enough_errors(self) -> bool {
        self.walk.room[0].get() == 0
    }

    /// Whether any finding of the whole walk has such a reason.
    pub(crate) fn has_reported(self, is_meant: impl Fn(Reason) -> bool) -> bool {
        self.walk.findings.borrow().iter().any(|finding| is_meant(finding.reason))
    }
}
