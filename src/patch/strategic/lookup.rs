//! How a server reads the schema while it merges, and the names of the directives.

use crate::patch::structured;
use crate::schema::tables::{FieldInfo, Form, Rules, Shape, Type};

pub(super) const PATCH: &str = "$patch";
pub(super) const RETAIN_KEYS: &str = "$retainKeys";
pub(super) const SET_ORDER: &str = "$setElementOrder";
pub(super) const DELETE_FROM: &str = "$deleteFromPrimitiveList";

pub(super) fn is_directive(key: &str) -> bool {
    key == PATCH || key == RETAIN_KEYS || key.starts_with(SET_ORDER) || key.starts_with(DELETE_FROM)
}

/// Only a struct has rules, so of maps and raw JSON only the scalars can be merged.
pub(super) type Schema = structured::Schema<'static>;

#[derive(Clone, Copy)]
pub(super) struct Field {
    /// That of the object, or of the list's items.
    pub(super) schema: Schema,
    pub(super) rules: &'static Rules,
}

impl Schema {
    pub(super) fn is_struct(self) -> bool {
        self.message().is_some()
    }

    /// This lookup ignores case in Go, though decoding does not.
    pub(super) fn field_in_any_case(self, key: &str) -> Option<&'static FieldInfo> {
        let fields = self.message()?.fields;
        self.field_info(key).or_else(|| fields.iter().find(|field| field.json_name.eq_ignore_ascii_case(key)))
    }

    /// Whether the member is a struct that Go writes even at zero.
    pub(super) fn holds_struct(self, key: &str) -> bool {
        self.field_info(key).is_some_and(|it| it.shape == Shape::Value && Self::of_type(it.ty).is_struct())
    }

    /// `None` where a server refuses to merge two objects.
    pub(super) fn object(self, key: &str) -> Option<Field> {
        let field = self.field_in_any_case(key)?;
        let is_single = matches!(field.shape, Shape::Value | Shape::Pointer);
        Some(Field { schema: if is_single { Self::of_type(field.ty) } else { Self::default() }, rules: field.rules })
    }

    /// `None` where a server refuses to merge or replace a list.
    pub(super) fn list(self, key: &str) -> Option<Field> {
        let field = self.field_in_any_case(key)?;
        let is_slice = matches!(field.ty, Type::Bytes) || field.message().is_some_and(|info| info.form == Form::Array);
        let takes_list = match field.shape {
            Shape::List => !is_slice,
            Shape::Value => is_slice,
            Shape::Pointer => true,
            Shape::Map => false,
        };
        takes_list.then(|| Field { schema: Self::of_type(field.ty), rules: field.rules })
    }
}
