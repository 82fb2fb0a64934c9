//! The ways out of a draft: as text, as a new value, or as changes to the value that it borrows.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Draft;
use crate::codecs::{json::Style, json::writer::Writer};
use crate::objects::{Error, json};
use crate::patch::error::PatchError;

impl Draft<'_> {
    pub(in crate::patch) fn to_text(&self, expected_len: usize) -> Vec<u8> {
        let mut writer = Writer::new(Vec::with_capacity(expected_len), Style::Go);
        self.write(&mut writer);
        writer.into_text()
    }

    fn write(&self, writer: &mut Writer) {
        match self {
            Self::Text(text) => writer.verbatim(text),
            Self::Value(value) => write_value(value, writer),
            Self::Object(members) => {
                writer.literal("{");
                for (key, member) in members {
                    writer.key(key);
                    member.write(writer);
                }
                writer.close(b'}');
            }
            Self::List(items) => {
                writer.literal("[");
                items.iter().for_each(|item| item.write(writer));
                writer.close(b']');
            }
        }
    }

    /// Fails for a number that no float can hold.
    pub(in crate::patch) fn to_value(&self) -> Result<Value, Error> {
        match self {
            Self::Text(text) => json::from_slice(text),
            Self::Value(value) => Ok((*value).clone()),
            Self::Object(members) => {
                let mut object = serde_json::Map::new();
                for (key, member) in members {
                    object.insert(key.to_string(), member.to_value()?);
                }
                Ok(object.into())
            }
            Self::List(items) => items.iter().map(Self::to_value).collect(),
        }
    }
}

/// Does not recurse, so the value may have any depth.
pub(in crate::patch) fn write_value(value: &Value, writer: &mut Writer) {
    enum Task<'a> {
        Write(Option<&'a str>, &'a Value),
        Close(u8),
    }
    let mut tasks = vec![Task::Write(None, value)];
    while let Some(task) = tasks.pop() {
        let value = match task {
            Task::Close(bracket) => {
                writer.close(bracket);
                continue;
            }
            Task::Write(key, value) => {
                key.into_iter().for_each(|key| writer.key(key));
                value
            }
        };
        match value {
            Value::Object(members) => {
                writer.literal("{");
                tasks.push(Task::Close(b'}'));
                tasks.extend(members.iter().rev().map(|(key, value)| Task::Write(Some(key), value)));
            }
            Value::Array(items) => {
                writer.literal("[");
                tasks.push(Task::Close(b']'));
                tasks.extend(items.iter().rev().map(|item| Task::Write(None, item)));
            }
            Value::String(text) => writer.str(text),
            other => writer.literal(&format!("{other},")),
        }
    }
}

/// What makes a value equal to a draft that was edited from it. It borrows neither, so the value can then be edited.
pub(in crate::patch) enum Change {
    Replace(Value),
    Members { removed: BTreeSet<String>, changed: Vec<(String, Change)> },
    Items(Vec<(usize, Change)>),
}

impl Change {
    /// Makes the change, and says whether there was one.
    pub(in crate::patch) fn commit(change: Option<Self>, target: &mut Value) -> bool {
        change.map(|change| change.make(target)).is_some()
    }

    pub(in crate::patch) fn between(old: &Value, new: &Draft<'_>) -> Result<Option<Self>, PatchError> {
        Ok(match (old, new) {
            (Value::Object(old), Draft::Object(new)) => {
                let removed = BTreeSet::from_iter(old.keys().filter(|key| !new.contains_key(key.as_str())).cloned());
                let mut changed = Vec::new();
                for (key, member) in new {
                    let change = match old.get(&**key) {
                        Some(old) => Self::between(old, member)?,
                        None => Some(Self::Replace(member.to_value()?)),
                    };
                    changed.extend(change.map(|change| (key.to_string(), change)));
                }
                (!removed.is_empty() || !changed.is_empty()).then_some(Self::Members { removed, changed })
            }
            (Value::Array(old), Draft::List(new)) if old.len() == new.len() => {
                let mut changed = Vec::new();
                for (at, (old, new)) in old.iter().zip(new.iter()).enumerate() {
                    changed.extend(Self::between(old, new)?.map(|change| (at, change)));
                }
                (!changed.is_empty()).then_some(Self::Items(changed))
            }
            _ if Draft::Value(old).equals(new) => None,
            _ => Some(Self::Replace(new.to_value()?)),
        })
    }

    fn make(self, target: &mut Value) {
        match (self, target) {
            (Self::Replace(value), target) => *target = value,
            (Self::Members { removed, changed }, Value::Object(members)) => {
                // Under `preserve_order`, `remove` would move the last member.
                members.retain(|key, _| !removed.contains(key));
                changed.into_iter().for_each(|(key, change)| change.make(members.entry(key).or_insert(Value::Null)));
            }
            (Self::Items(changed), Value::Array(items)) => {
                changed.into_iter().for_each(|(at, change)| change.make(&mut items[at]));
            }
            _ => unreachable!("a change is made to the value that it was found in"),
        }
    }
}
