//! What a server can look up about a field while it merges, and the names of the directives.

use crate::schema::tables::{FieldInfo, Form, KindInfo, MessageInfo, Rules, Shape, Type};

pub(super) const PATCH: &str = "$patch";
pub(super) const RETAIN_KEYS: &str = "$retainKeys";
pub(super) const SET_ORDER: &str = "$setElementOrder";
pub(super) const DELETE_FROM: &str = "$deleteFromPrimitiveList";

pub(super) fn is_directive(key: &str) -> bool {
    key == PATCH || key == RETAIN_KEYS || key.starts_with(SET_ORDER) || key.starts_with(DELETE_FROM)
}

/// The struct behind an object. Maps and raw JSON have none, so only their scalars can be merged.
#[derive(Clone, Copy)]
pub(super) struct Schema(Option<&'static MessageInfo>);

#[derive(Clone, Copy)]
pub(super) struct Field {
    /// That of the object, or of the list's items.
    pub(super) schema: Schema,
    pub(super) rules: &'static Rules,
}

impl Schema {
    pub(super) const NONE: Self = Self(None);

    pub(super) fn of_kind(kind: &KindInfo) -> Self {
        Self::of_message(Some(kind.message))
    }

    pub(super) fn of_message(message: Option<&'static MessageInfo>) -> Self {
        Self(message.filter(|message| message.form == Form::Object))
    }

    pub(super) fn is_struct(self) -> bool {
        self.0.is_some()
    }

    /// This lookup ignores case in Go, though decoding does not.
    pub(super) fn field(self, key: &str) -> Option<&'static FieldInfo> {
        let message = self.0?;
        message.field(key).or_else(|| message.fields.iter().find(|field| field.json_name.eq_ignore_ascii_case(key)))
    }

    /// Whether the member is a struct that Go writes even at zero.
    pub(super) fn holds_struct(self, key: &str) -> bool {
        let field = self.0.and_then(|message| message.field(key));
        field.is_some_and(|it| it.shape == Shape::Value && Self::of_message(it.message()).is_struct())
    }

    /// `None` where a server refuses to merge two objects.
    pub(super) fn object(self, key: &str) -> Option<Field> {
        let field = self.field(key)?;
        let message = field.message().filter(|_| matches!(field.shape, Shape::Value | Shape::Pointer));
        Some(Field { schema: Self::of_message(message), rules: field.rules })
    }

    /// `None` where a server refuses to merge or replace a list.
    pub(super) fn list(self, key: &str) -> Option<Field> {
        let field = self.field(key)?;
        let is_slice = matches!(field.ty, Type::Bytes) || field.message().is_some_and(|info| info.form == Form::Array);
        let takes_list = match field.shape {
            Shape::List => !is_slice,
            Shape::Value => is_slice,
            Shape::Pointer => true,
            Shape::Map => false,
        };
        takes_list.then(|| Field { schema: Self::of_message(field.message()), rules: field.rules })
    }
}
