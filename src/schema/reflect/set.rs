//! What counts as set: what plain serde, a partial patch and an apply send.

use super::{Ref, Reflect, fields};
use crate::schema::{FieldInfo, Marks, Written};
use crate::values::Time;

impl Ref<'_> {
    /// Whether its only JSON is `null`.
    #[inline]
    pub(crate) fn is_null(self) -> bool {
        match self {
            Ref::Time(time) => time.is_zero(),
            Ref::MicroTime(time) => time.is_zero(),
            Ref::Raw(raw) => raw.as_json() == b"null",
            _ => false,
        }
    }

    /// Whether it is not zero, or is a struct in which a zero was written.
    pub(crate) fn is_set(self) -> bool {
        match self {
            Ref::Message(message) => {
                let unknown = message.unknown_fields();
                unknown.marks() != Marks::NONE || !unknown.is_empty() || fields(message).any(|(_, it)| it.is_set())
            }
            Ref::Pointer(pointer) => pointer.target().is_some_and(|target| !target.is_null()),
            _ => !self.is_zero() && !self.is_null(),
        }
    }
}

/// The fields that are set or were written as zeros, in JSON order.
pub(crate) fn sent_fields(message: &dyn Reflect) -> impl Iterator<Item = (&'static FieldInfo, Ref<'_>)> {
    let (info, unknown) = message.table_and_unknown_fields();
    let marked = unknown.marks().fields();
    let (mut left, mut positions) = (!message.absent_in_json() | marked, 0..info.fields.len());
    std::iter::from_fn(move || {
        if info.is_custom() {
            return positions.find_map(|at| custom_field(message, at));
        }
        loop {
            let at = left.trailing_zeros() as usize;
            let (field, value) = (info.fields.get(at)?, message.field_at(at));
            left &= left - 1;
            let is_written = marked >> at & 1 == 1 && has_zero(value);
            if is_written || field.rules.always_sent || value.is_set() {
                return Some((field, value));
            }
        }
    })
}

/// The field of a custom resource's struct, if it is sent.
fn custom_field(message: &dyn Reflect, at: usize) -> Option<(&'static FieldInfo, Ref<'_>)> {
    let (field, value) = (&message.message_info().fields[at], message.field_at(at));
    let sent = match (message.unknown_fields().mark_of(at), value) {
        (Some(Written::Time(text)), Ref::Time(time)) if text.parse::<Time>().is_ok_and(|read| read == *time) => {
            Ref::Str(text)
        }
        _ if field.rules.always_sent || value.is_set() => value,
        (Some(Written::Zero), _) if has_zero(value) => value,
        (Some(Written::Null), _) => Ref::Pointer(&None::<bool>),
        _ => return None,
    };
    Some((field, sent))
}

#[inline]
fn has_zero(value: Ref<'_>) -> bool {
    !matches!(value, Ref::Pointer(_)) && !value.is_null()
}

/// Marks the zeros among the fields that a literal names, by their names in Rust.
pub fn mark_named(message: &mut dyn Reflect, names: &[&str]) {
    if names.is_empty() {
        message.unknown_fields_slot().mark(Marks::ITSELF);
    }
    for (at, field) in message.message_info().fields.iter().enumerate() {
        let value = message.field_at(at);
        if names.contains(&field.rust_name) && has_zero(value) && !value.is_set() {
            message.unknown_fields_slot().mark_field(at, Written::Zero);
        }
    }
}
