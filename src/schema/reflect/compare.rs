//! Equality and hashing of messages. Floats go by their bits.

use std::hash::{Hash, Hasher};

use super::{Ref, fields, items, match_leaves};

pub fn equal(left: Ref<'_>, right: Ref<'_>) -> bool {
    match_leaves! { (left, right);
        left, right => left == right,
        (Ref::Double(left), Ref::Double(right)) => left.to_bits() == right.to_bits(),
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

pub fn hash(value: Ref<'_>, mut state: &mut dyn Hasher) {
    match_leaves! { value;
        leaf => leaf.hash(&mut state),
        Ref::Double(value) => value.to_bits().hash(&mut state),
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
