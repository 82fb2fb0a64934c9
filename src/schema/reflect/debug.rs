//! `Debug` for every message, in the derived style but without what may be secret.

use std::fmt::{self, Debug, Formatter};

use super::{Ref, Reflect, fields, items, match_leaves};
use crate::values::last_applied::LAST_APPLIED_ANNOTATION;

pub fn message(message: &dyn Reflect, f: &mut Formatter<'_>) -> fmt::Result {
    Shown { value: Ref::Message(message), in_secret: false, hidden: false }.fmt(f)
}

#[derive(Clone, Copy)]
struct Shown<'a> {
    value: Ref<'a>,
    in_secret: bool,
    hidden: bool,
}

impl<'a> Shown<'a> {
    fn inner(self, value: Ref<'a>) -> Self {
        Self { value, ..self }
    }

    /// Metadata may have been cut loose from its Secret, so the annotation's own text counts too.
    fn entry(self, key: &str, value: Ref<'a>) -> Self {
        let names_secret = || matches!(value, Ref::Str(text) if text.contains("\"Secret\""));
        let is_secret_copy = key == LAST_APPLIED_ANNOTATION && (self.in_secret || names_secret());
        Self { value, hidden: self.hidden || is_secret_copy, ..self }
    }

    fn fields(self, message: &'a dyn Reflect, f: &mut Formatter<'_>) -> fmt::Result {
        let info = message.message_info();
        let in_secret = self.in_secret || info.name == "Secret";
        let mut shown = f.debug_struct(info.name);
        for (field, value) in fields(message) {
            shown.field(field.rust_name, &Shown { value, in_secret, hidden: field.rules.secret });
        }
        if !message.unknown_fields().is_empty() {
            shown.field("unknown_fields", message.unknown_fields());
        }
        shown.finish()
    }
}

impl Debug for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let (Ref::Str(text), true) = (self.value, self.hidden) {
            return write!(f, "<{} bytes>", text.len());
        }
        match_leaves! { self.value;
            leaf => leaf.fmt(f),
            Ref::Double(value) => value.fmt(f),
            Ref::Message(message) => self.fields(message, f),
            Ref::Pointer(pointer) => pointer.target().map(|value| self.inner(value)).fmt(f),
            Ref::List(list) => f.debug_list().entries(items(list).map(|item| self.inner(item))).finish(),
            Ref::Map(map) => {
                f.debug_map().entries(map.entries().map(|(key, value)| (key, self.entry(key, value)))).finish()
            }
        }
    }
}
