//! What server-side apply objects to in a configuration, before it merges anything.

use std::fmt;

use serde_json::Value;

use super::schema::{Schema, View};
use crate::syntax::FieldPath;

/// Of one object.
const MOST_FLAWS: usize = 1000;

/// One place that does not fit its schema. It displays as `path: problem`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    /// Such as `spec.containers[0].env[2]`.
    pub path: String,
    /// The same as a JSON pointer.
    pub pointer: String,
    /// What is wrong there.
    pub kind: FlawKind,
}

/// The sorts of flaw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum FlawKind {
    /// The schema has no such field.
    #[error("unknown field")]
    UnknownField,
    /// Two items of a keyed list or a set are the same item.
    #[error("an earlier item has the same key")]
    DuplicateItem,
    /// An item of a keyed list or a set cannot be told from the others.
    #[error("the item has no key")]
    MissingKey,
    /// A custom resource has a `null` that its schema neither allows nor has a default for. Other writes drop it.
    #[error("the field cannot be null")]
    Null,
    /// A value in a custom resource is not of its field's type.
    #[error("the value is not of the field's type")]
    WrongType,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.kind)
    }
}

impl Schema<'_> {
    /// The first 1,000 places of a value that server-side apply objects to.
    pub fn flaws(self, value: &Value) -> Vec<Flaw> {
        let mut search = Search::default();
        search.value(value, self, false);
        search.found
    }
}

#[derive(Default)]
struct Search<'v> {
    path: FieldPath<'v>,
    found: Vec<Flaw>,
}

impl<'v> Search<'v> {
    /// `is_open` holds for the items of a list that keeps unknown fields.
    fn value(&mut self, value: &'v Value, schema: Schema<'_>, is_open: bool) {
        if !has_type(value, schema) {
            return self.note(FlawKind::WrongType);
        }
        let is_open = match schema.0 {
            View::Raw | View::Untyped | View::Unknown => return,
            View::Custom(it) => is_open || it.keeps_unknown,
            _ => schema.message().is_none(),
        };
        for (name, member) in value.as_object().into_iter().flatten() {
            // Most members are scalars of a built-in kind, which have no flaw if they have a field.
            let is_scalar = !member.is_object() && !member.is_array();
            if is_scalar && (matches!(schema.0, View::Map(_)) || schema.field_info(name).is_some()) {
                continue;
            }
            self.path.enter_key(name.as_str());
            let is_type =
                schema.message().is_some_and(|it| it.kind.is_some()) && matches!(&**name, "apiVersion" | "kind");
            match schema.field(name).or_else(|| schema.values()) {
                _ if schema.is_standard(name) => self.value(member, schema.member(name), false),
                None if is_open || is_type => {}
                None => self.note(FlawKind::UnknownField),
                Some(Schema(View::Custom(it))) if member.is_null() && !it.is_nullable && it.default_bytes == 0 => {
                    self.note(FlawKind::Null)
                }
                Some(inner) => self.value(member, inner, false),
            }
            self.path.leave();
        }
        let mut repeated = schema.repeated_items(value).into_iter().peekable();
        for (at, item) in value.as_array().into_iter().flatten().enumerate() {
            self.path.enter_index(at);
            let has_key = || schema.list_keys().any(|key| !item[key].is_null()) || schema.id_of(item).text != "{}";
            if repeated.next_if_eq(&at).is_some() {
                self.note(FlawKind::DuplicateItem);
            } else if schema.merges_items() && (item.is_null() || (schema.list_keys().next().is_some() && !has_key())) {
                self.note(FlawKind::MissingKey);
            }
            self.value(item, schema.item(), is_open && schema.custom().is_some());
            self.path.leave();
        }
    }

    fn note(&mut self, kind: FlawKind) {
        if self.found.len() < MOST_FLAWS {
            self.found.push(Flaw { path: self.path.to_string(), pointer: self.path.to_pointer(), kind });
        }
    }
}

/// An apply takes any number for an integer. A built-in kind's types are checked when it is decoded.
fn has_type(value: &Value, schema: Schema<'_>) -> bool {
    match schema.keyword("type").as_str().filter(|_| !value.is_null()) {
        Some("array") => value.is_array(),
        Some("object") => value.is_object(),
        Some("string") => value.is_string(),
        Some("boolean") => value.is_boolean(),
        Some("integer" | "number") => value.is_number(),
        _ => true,
    }
}
