//! The one equality of values, the one identity of list items, and the parts of two values side by side.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;

use super::schema::{Schema, View, zero};
use crate::schema::Type;
use crate::syntax::{FieldPath, Step};
use crate::values::Quantity;

/// What picks a part of a value. `text` is what FieldsV1 has after the prefix.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id<'a> {
    pub(crate) sort: Sort,
    pub(crate) text: Cow<'a, str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sort {
    Field,
    Keys,
    Value,
    Index,
}

impl<'a> Id<'a> {
    pub(crate) fn field(name: &'a str) -> Self {
        Self { sort: Sort::Field, text: name.into() }
    }

    pub(crate) fn index(at: usize) -> Self {
        Self { sort: Sort::Index, text: at.to_string().into() }
    }

    pub(crate) fn to_value(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    pub(crate) fn to_step(&self) -> Step<'a> {
        match self.sort {
            Sort::Field => Step::Key(self.text.clone()),
            Sort::Index => Step::Index(self.text.parse().unwrap_or_default()),
            Sort::Value => Step::Item(self.to_value()),
            Sort::Keys => match self.to_value() {
                Value::Object(keys) => Step::ItemWith(keys.into_iter().collect()),
                other => Step::Item(other),
            },
        }
    }
}

/// The text of the path that these lead along.
pub(crate) fn path_of(ids: &[Id<'_>]) -> String {
    FieldPath { steps: ids.iter().map(Id::to_step).collect() }.to_string()
}

/// A part of the old value and of the new one, each with its position.
pub(crate) struct Pair<'a> {
    pub(crate) id: Id<'a>,
    pub(crate) old: Option<(usize, &'a Value)>,
    pub(crate) new: Option<(usize, &'a Value)>,
}

impl<'a> Pair<'a> {
    pub(crate) fn values(&self) -> (Option<&'a Value>, Option<&'a Value>) {
        (self.old.map(|(_, value)| value), self.new.map(|(_, value)| value))
    }
}

impl Schema<'_> {
    /// What tells an item of this list from the others: its keys with their defaults, or else its whole value.
    pub(crate) fn id_of(self, item: &Value) -> Id<'static> {
        let mut keys: Vec<&str> = self.list_keys().collect();
        if keys.is_empty() || !item.is_object() {
            return Id { sort: Sort::Value, text: canonical(item).into() };
        }
        keys.sort_unstable();
        let values = keys.into_iter().filter_map(|key| {
            let assumed = || self.item().default_of(key).or_else(|| self.item().required_zero(key)).map(Cow::Owned);
            Some((key, item.get(key).map(Cow::Borrowed).or_else(assumed)?))
        });
        let mut text = Vec::with_capacity(48);
        write_members(values, &mut text);
        Id { sort: Sort::Keys, text: String::from_utf8(text).unwrap_or_default().into() }
    }

    /// Kubernetes' OpenAPI gives a field that Go always writes its zero as a default.
    fn required_zero(self, name: &str) -> Option<Value> {
        self.field_info(name).filter(|field| !field.omit_empty).and_then(zero)
    }

    /// The members or the items of a value, in its order.
    pub(crate) fn parts(self, value: &Value) -> impl Iterator<Item = (Id<'_>, &Value)> {
        let members = value.as_object().into_iter().flatten().map(|(name, member)| (Id::field(name), member));
        members.chain(value.as_array().into_iter().flatten().map(move |item| (self.id_of(item), item)))
    }

    pub(crate) fn part(self, id: &Id<'_>) -> Self {
        if id.sort == Sort::Field { self.member(&id.text) } else { self.item() }
    }

    /// The parts of both values, sorted by id. Parts that share an id pair up in their order.
    pub(crate) fn pairs<'v>(self, old: Option<&'v Value>, new: Option<&'v Value>) -> Vec<Pair<'v>> {
        let sorted = |value: Option<&'v Value>| {
            let parts = value.into_iter().flat_map(|value| self.parts(value)).enumerate();
            let mut parts: Vec<_> = parts.map(|(at, (id, part))| (id, (at, part))).collect();
            parts.sort_by(|left, right| left.0.cmp(&right.0));
            parts.into_iter().peekable()
        };
        let (old, mut new) = (sorted(old), sorted(new));
        let mut pairs = Vec::with_capacity(old.len().max(new.len()));
        for (id, part) in old {
            while let Some((id, part)) = new.next_if(|(other, _)| *other < id) {
                pairs.push(Pair { id, old: None, new: Some(part) });
            }
            let partner = new.next_if(|(other, _)| *other == id).map(|(_, part)| part);
            pairs.push(Pair { id, old: Some(part), new: partner });
        }
        pairs.extend(new.map(|(id, part)| Pair { id, old: None, new: Some(part) }));
        pairs
    }

    /// For each item of the list `new`, the item of `old` with the same keys, or in a set the same value. The items of
    /// any other list have no partner.
    pub fn partners<'v>(self, old: &'v Value, new: &'v Value) -> Vec<Option<&'v Value>> {
        let mut partners = vec![None; new.as_array().map_or(0, Vec::len)];
        if self.merges_items() && old.is_array() && new.is_array() {
            for pair in self.pairs(Some(old), Some(new)) {
                pair.new.into_iter().for_each(|(at, _)| partners[at] = pair.values().0);
            }
        }
        partners
    }

    /// The positions in a keyed list or a set of the items that repeat an earlier one.
    pub fn repeated_items(self, list: &Value) -> Vec<usize> {
        let items = list.as_array().filter(|items| items.len() > 1 && self.merges_items());
        let mut seen = BTreeSet::new();
        let repeated = items.into_iter().flatten().enumerate().filter(|(_, item)| !seen.insert(self.id_of(item)));
        repeated.map(|(at, _)| at).collect()
    }

    /// Whether two values mean the same to a server. The spelling of a number or a built-in quantity does not count,
    /// and a built-in list or map that is missing is an empty one.
    pub fn is_equivalent(self, left: &Value, right: &Value) -> bool {
        let is_empty = |value: &Value| self.parts(value).next().is_none();
        match (self.0, left, right) {
            _ if is_same(left, right) => true,
            (View::Scalar(Type::Quantity), Value::String(left), Value::String(right)) if left != right => {
                left.parse::<Quantity>().is_ok_and(|left| right.parse::<Quantity>().is_ok_and(|right| left == right))
            }
            (View::List(_) | View::Map(_), Value::Null, other) | (View::List(_) | View::Map(_), other, Value::Null) => {
                is_empty(other)
            }
            (View::List(_), Value::Array(left), Value::Array(right)) => {
                left.len() == right.len() && left.iter().zip(right).all(|(it, to)| self.item().is_equivalent(it, to))
            }
            (View::Message { .. } | View::Map(_), Value::Object(ours), Value::Object(theirs)) => {
                let mut names = ours.keys().chain(theirs.keys().filter(|name| !ours.contains_key(*name)));
                names.all(|name| self.member(name).is_equivalent(&left[name], &right[name]))
            }
            _ => false,
        }
    }
}

/// Equality as JSON. A server holds a number as an `i64` if it is written as one, and else as a float.
pub(crate) fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => match (left.as_i64(), right.as_i64()) {
            (Some(left), Some(right)) => left == right,
            _ => left.as_f64() == right.as_f64(),
        },
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            // Both mostly have their keys in the same order.
            let mut both = left.iter().zip(right);
            left.len() == right.len()
                && both.all(|((name, ours), (other, theirs))| {
                    (if name == other { Some(theirs) } else { right.get(name) }).is_some_and(|it| is_same(ours, it))
                })
        }
        _ => left == right,
    }
}

/// Text that is the same for values that [are the same](is_same).
pub(super) fn canonical(value: &Value) -> String {
    let mut text = Vec::new();
    write_canonical(value, &mut text);
    String::from_utf8(text).unwrap_or_default()
}

fn write_canonical(value: &Value, text: &mut Vec<u8>) {
    let whole = |float: f64| (float.fract() == 0.0 && float.abs() < 2_f64.powi(63)).then_some(float as i64);
    match value {
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().map(|(name, it)| (&**name, Cow::Borrowed(it))).collect();
            members.sort_by_key(|(name, _)| *name);
            write_members(members.into_iter(), text);
        }
        Value::Array(items) => {
            text.push(b'[');
            for (at, item) in items.iter().enumerate() {
                text.extend((at > 0).then_some(b','));
                write_canonical(item, text);
            }
            text.push(b']');
        }
        Value::Number(number) if number.is_f64() => {
            _ = serde_json::to_writer(text, &number.as_f64().and_then(whole).map_or(value.clone(), Value::from));
        }
        _ => _ = serde_json::to_writer(text, value),
    }
}

fn write_members<'a>(members: impl Iterator<Item = (&'a str, Cow<'a, Value>)>, text: &mut Vec<u8>) {
    text.push(b'{');
    for (at, (name, value)) in members.enumerate() {
        text.extend((at > 0).then_some(b','));
        _ = serde_json::to_writer(&mut *text, name);
        text.push(b':');
        write_canonical(&value, text);
    }
    text.push(b'}');
}
