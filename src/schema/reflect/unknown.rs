//! Listing and dropping the unknown fields of a whole object.

use std::fmt;

use super::{Mut, Ref, Reflect, fields, items};
use crate::schema::{Form, Format};
use crate::syntax::{FieldPath, Step};

/// Where an object has an unknown field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct UnknownField {
    /// Its path. A protobuf field has only a number: `spec.containers[0].#99`.
    pub path: String,
    /// [`Format::Protobuf`] or [`Format::Json`]: where it came from, and the only way out. YAML counts as JSON.
    pub format: Format,
}

impl fmt::Display for UnknownField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

pub(crate) fn list(message: &dyn Reflect) -> Vec<UnknownField> {
    list_up_to(message, usize::MAX)
}

/// Stops once the paths take more than `max_bytes`.
pub(crate) fn list_up_to(message: &dyn Reflect, max_bytes: usize) -> Vec<UnknownField> {
    let mut search = Search { here: FieldPath::default(), found: Vec::new(), bytes_left: Some(max_bytes) };
    search.value(Ref::Message(message));
    search.found
}

struct Search<'a> {
    here: FieldPath<'a>,
    found: Vec<UnknownField>,
    bytes_left: Option<usize>,
}

impl<'a> Search<'a> {
    fn report(&mut self, step: Step<'a>, format: Format) {
        if let Some(bytes_left) = self.bytes_left {
            let path = self.here.text_with(step);
            self.bytes_left = bytes_left.checked_sub(path.len());
            self.found.push(UnknownField { path, format });
        }
    }

    fn descend(&mut self, step: Step<'a>, value: Ref<'a>) {
        self.here.enter(step);
        self.value(value);
        self.here.leave();
    }

    fn value(&mut self, value: Ref<'a>) {
        match value {
            Ref::Message(message) => {
                for (field, value) in fields(message) {
                    match message.message_info().form {
                        Form::Object => self.descend(Step::Key(field.json_name.into()), value),
                        _ => self.value(value),
                    }
                }
                for (key, _) in message.unknown_fields().members() {
                    self.report(Step::Key(key.as_str().into()), Format::Json);
                }
                for number in message.unknown_fields().protobuf_numbers() {
                    self.report(Step::Number(number), Format::Protobuf);
                }
            }
            Ref::Pointer(pointer) => pointer.target().into_iter().for_each(|value| self.value(value)),
            Ref::List(list) => items(list).enumerate().for_each(|(at, item)| self.descend(Step::Index(at), item)),
            Ref::Map(map) => map.entries().for_each(|(key, value)| self.descend(Step::Key(key.as_str().into()), value)),
            _ => {}
        }
    }
}

/// Returns whether there were any.
pub(crate) fn drop_all(slot: Mut<'_>) -> bool {
    let mut dropped = false;
    match slot {
        Mut::Message(message) => {
            dropped = !message.unknown_fields().is_empty();
            message.unknown_fields_slot().clear();
            (0..message.message_info().fields.len()).for_each(|at| dropped |= drop_all(message.slot_at(at)));
        }
        Mut::Pointer(pointer) if pointer.target().is_some() => dropped = drop_all(pointer.target_or_default()),
        Mut::List(list) => (0..list.count()).for_each(|at| dropped |= drop_all(list.item_or_push(at))),
        Mut::Map(map) => map.slots().for_each(|value| dropped |= drop_all(value)),
        _ => {}
    }
    dropped
}
