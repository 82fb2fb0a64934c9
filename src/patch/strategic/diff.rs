//! Finding the strategic patch between two objects.
//!
//! The patch is right by construction: each change takes a form that a server is known to carry out, or is refused.

use serde_json::Value;

use super::apply::Members;
use super::lookup::{Field, PATCH, RETAIN_KEYS, Schema, is_directive};
use crate::patch::{draft::Draft, draft::Shape, draft::Trail, error::PatchError};
use crate::schema::{FieldInfo, Form, KindInfo, MessageInfo, tables};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::patch) enum Mode {
    /// Everything that turns one object into the other.
    TwoWay,
    /// The half of a three-way patch that adds and changes.
    Changes,
    /// The half that deletes.
    Deletions,
    /// What others did to the live object. It is compared and never applied, so nothing in it is refused.
    Drift,
}

pub(in crate::patch) fn diff<'a>(
    kind: &KindInfo,
    old: &Draft<'a>,
    new: &Draft<'a>,
    mode: Mode,
    trail: Trail<'a>,
) -> Result<Members, PatchError> {
    if old.shape() != Shape::Object || new.shape() != Shape::Object {
        return Err(trail.invalid("only objects have a strategic merge patch"));
    }
    Differ { trail, mode }.object(old, new, Schema::of_message(kind.message), false)
}

/// The trail follows the modified object.
pub(super) struct Differ<'a> {
    pub(super) trail: Trail<'a>,
    pub(super) mode: Mode,
}

impl<'a> Differ<'a> {
    pub(super) fn takes_changes(&self) -> bool {
        self.mode != Mode::Deletions
    }

    pub(super) fn takes_deletions(&self) -> bool {
        self.mode != Mode::Changes
    }

    pub(super) fn refuse(&self, message: &str) -> Result<(), PatchError> {
        if self.mode == Mode::Drift { Ok(()) } else { Err(self.trail.inexpressible(message)) }
    }

    pub(super) fn object(
        &mut self,
        old: &Draft<'a>,
        new: &Draft<'a>,
        schema: Schema,
        retain_keys: bool,
    ) -> Result<Members, PatchError> {
        let mut patch = Members::new();
        let (old, new) = (old.members(), new.members());
        for (key, after) in new.iter() {
            let before = old.get(key);
            if !before.is_some_and(|before| before.is_identical(after)) {
                self.trail.enter_key(key.clone());
                self.member(key, before, after, schema, &mut patch)?;
                self.trail.leave();
            }
        }
        let mut loses_a_value = false;
        for (key, before) in old.iter().filter(|(key, _)| !new.contains_key(*key)) {
            loses_a_value |= before.shape() != Shape::Null;
            if self.takes_deletions() {
                self.trail.enter_key(key.clone());
                self.check_key(key)?;
                self.trail.leave();
                patch.insert(key.to_string(), Value::Null);
            }
        }
        // The directive is for switching a union to another member, and a typed patch leaves it out otherwise.
        let is_needless = self.trail.is_typed() && old.keys().eq(new.keys());
        if retain_keys && (loses_a_value || !patch.is_empty()) && !is_needless {
            let retained = new.iter().filter(|(_, value)| value.shape() != Shape::Null);
            let retained: Vec<Value> = retained.map(|(key, _)| Value::from(&**key)).collect();
            if !retained.is_empty() {
                patch.insert(RETAIN_KEYS.into(), retained.into());
            }
        }
        Ok(patch)
    }

    fn member(
        &mut self,
        key: &str,
        before: Option<&Draft<'a>>,
        after: &Draft<'a>,
        schema: Schema,
        patch: &mut Members,
    ) -> Result<(), PatchError> {
        let shape = after.shape();
        let counterpart = before.filter(|before| before.shape() == shape);
        let field = match (counterpart, shape) {
            (Some(_), Shape::Object) => schema.object(key),
            (Some(_), Shape::List) => schema.list(key),
            _ => None,
        };
        let change = match (counterpart, field) {
            (Some(before), Some(field)) if shape == Shape::Object && !field.rules.replace => {
                self.nested(before, after, field)?
            }
            (Some(before), Some(field)) if shape == Shape::List && field.rules.merge => {
                return self.list(key, &before.items(), &after.items(), field, patch);
            }
            (Some(before), _) if before.equals(after) => None,
            (Some(_), None) if shape != Shape::Scalar => {
                self.refuse("the schema has no object or list here, so a server would not merge into it")?;
                Some(self.trail.copy(after)?)
            }
            _ if !self.takes_changes() => None,
            (_, Some(_)) => Some(self.trail.copy(after)?),
            (_, None) => Some(self.added(key, after, schema)?),
        };
        patch.extend(change.map(|change| (key.to_owned(), change)));
        Ok(())
    }

    fn nested(&mut self, old: &Draft<'a>, new: &Draft<'a>, field: Field) -> Result<Option<Value>, PatchError> {
        let depth = self.trail.steps.len();
        match self.object(old, new, field.schema, field.rules.retain_keys) {
            // A server merges only the scalars of a map or of raw JSON, but it can replace the whole.
            Err(PatchError::Inexpressible { .. })
                if self.mode == Mode::TwoWay && !field.schema.is_struct() && new.member(PATCH).is_none() =>
            {
                self.trail.steps.truncate(depth);
                let mut whole = self.trail.copy(new)?;
                whole[PATCH] = "replace".into();
                Ok(Some(whole))
            }
            patch => Ok(Some(patch?).filter(|patch| !patch.is_empty()).map(Value::Object)),
        }
    }

    /// A value that has nothing to merge into. A server strips nulls and directives from it.
    fn added(&mut self, key: &str, node: &Draft<'a>, schema: Schema) -> Result<Value, PatchError> {
        let value = self.trail.copy(node)?;
        self.check_key(key)?;
        self.check_member(
            &value,
            schema.is_struct(),
            schema.field_in_any_case(key).map(Content::of).unwrap_or_default(),
        )?;
        Ok(value)
    }

    fn check_key(&self, key: &str) -> Result<(), PatchError> {
        if is_directive(key) { self.refuse("a server would take this key for a directive") } else { Ok(()) }
    }

    /// In a struct, a field that is null is the same as an absent one. In a three-way patch, null asks for deletion.
    fn check_member(&mut self, value: &Value, in_struct: bool, content: Content) -> Result<(), PatchError> {
        if value.is_null() && !in_struct && self.mode == Mode::TwoWay {
            return self.refuse("a strategic merge patch cannot set a value to null");
        }
        self.check_inside(value, content)
    }

    fn check_inside(&mut self, value: &Value, content: Content) -> Result<(), PatchError> {
        for (at, item) in value.as_array().into_iter().flatten().enumerate() {
            self.trail.enter_index(at);
            self.check_inside(item, content)?;
            self.trail.leave();
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            self.trail.enter_key(key.clone());
            if key == PATCH {
                self.check_key(key)?;
            }
            self.check_member(member, content.message.is_some() && !content.is_map, content.inside(key))?;
            self.trail.leave();
        }
        Ok(())
    }
}

/// What decoding makes of a value, which is more than merging can look up.
#[derive(Clone, Copy, Default)]
struct Content {
    message: Option<&'static MessageInfo>,
    is_map: bool,
}

impl Content {
    fn of(field: &FieldInfo) -> Self {
        let message = field.message().and_then(|message| match message.form {
            Form::Object => Some(message),
            Form::SchemaOrBool | Form::SchemaOrList => message.fields.iter().find_map(FieldInfo::message),
            _ => None,
        });
        Self { message, is_map: field.shape == tables::Shape::Map }
    }

    fn inside(self, key: &str) -> Self {
        match self.message {
            Some(message) if !self.is_map => message.field(key).map(Self::of).unwrap_or_default(),
            message => Self { message, is_map: false },
        }
    }
}
