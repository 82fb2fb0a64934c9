//! Equality and hashing of messages. Floats go by their bits.

use std::hash::{Hash, Hasher};

use super::{Ref, fields, items};

pub(crate) fn equal(left: Ref<'_>, right: Ref<'_>) -> bool {
    match (left, right) {
        (Ref::Bool(left), Ref::Bool(right)) => left == right,
        (Ref::Int32(left), Ref::Int32(right)) => left == right,
        (Ref::Int64(left), Ref::Int64(right)) => left == right,
        (Ref::Double(left), Ref::Double(right)) => left.to_bits() == right.to_bits(),
        (Ref::Str(left), Ref::Str(right)) => left == right,
        (Ref::Bytes(left), Ref::Bytes(right)) => left == right,
        (Ref::Time(left), Ref::Time(right)) => left == right,
        (Ref::MicroTime(left), Ref::MicroTime(right)) => left == right,
        (Ref::Duration(left), Ref::Duration(right)) => left == right,
        (Ref::Quantity(left), Ref::Quantity(right)) => left == right,
        (Ref::IntOrString(left), Ref::IntOrString(right)) => left == right,
        (Ref::Raw(left), Ref::Raw(right)) => left == right,
        (Ref::Message(left), Ref::Message(right)) => {
            std::ptr::eq(left.message_info(), right.message_info())
                && fields(left).zip(fields(right)).all(|(left, right)| equal(left.1, right.1))
                && left.unknown_fields() == right.unknown_fields()
        }
        (Ref::Pointer(left), Ref::Pointer(right)) => match (left.target(), right.target()) {
            (Some(left), Some(right)) => equal(left, right),
            (left, right) => left.is_none() && right.is_none(),
        },
        (Ref::List(left), Ref::List(right)) => {
            left.count() == right.count() && items(left).zip(items(right)).all(|(left, right)| equal(left, right))
        }
        (Ref::Map(left), Ref::Map(right)) => {
            left.count() == right.count()
                && left.entries().zip(right.entries()).all(|(left, right)| left.0 == right.0 && equal(left.1, right.1))
        }
        _ => false,
    }
}

pub(crate) fn hash(value: Ref<'_>, mut state: &mut dyn Hasher) {
    match value {
        Ref::Bool(value) => value.hash(&mut state),
        Ref::Int32(value) => value.hash(&mut state),
        Ref::Int64(value) => value.hash(&mut state),
        Ref::Double(value) => value.to_bits().hash(&mut state),
        Ref::Str(value) => value.hash(&mut state),
        Ref::Bytes(value) => value.hash(&mut state),
        Ref::Time(value) => value.hash(&mut state),
        Ref::MicroTime(value) => value.hash(&mut state),
        Ref::Duration(value) => value.hash(&mut state),
        Ref::Quantity(value) => value.hash(&mut state),
        Ref::IntOrString(value) => value.hash(&mut state),
        Ref::Raw(value) => value.hash(&mut state),
        Ref::Message(message) => {
            fields(message).for_each(|(_, value)| hash(value, state));
            message.unknown_fields().hash(&mut state);
        }
        Ref::Pointer(pointer) => {
            state.write_u8(pointer.target().is_some().into());
            pointer.target().into_iter().for_each(|value| hash(value, state));
        }
        Ref::List(list) => {
            state.write_usize(list.count());
            items(list).for_each(|item| hash(item, state));
        }
        Ref::Map(map) => {
            state.write_usize(map.count());
            for (key, value) in map.entries() {
                key.hash(&mut state);
                hash(value, state);
            }
        }
    }
}
