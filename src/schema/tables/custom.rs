//! The tables of generated custom resources, which follow from the Rust types of their fields.

use super::{FieldInfo, Form, KindInfo, MessageInfo, Rules, Shape, Type};
use crate::values::Map;

/// A type that a field can have.
pub trait Member {
    const SHAPE: Shape = Shape::Value;
    const TYPE: Type;
}

impl<T: Member> Member for Option<T> {
    const SHAPE: Shape = Shape::Pointer;
    const TYPE: Type = T::TYPE;
}

impl<T: Member> Member for Box<T> {
    const TYPE: Type = T::TYPE;
}

impl<T: Member> Member for Vec<T> {
    const SHAPE: Shape = Shape::List;
    const TYPE: Type = item_type::<T>();
}

impl<T: Member> Member for Map<T> {
    const SHAPE: Shape = Shape::Map;
    const TYPE: Type = item_type::<T>();
}

/// A table has no words for a list of lists.
const fn item_type<T: Member>() -> Type {
    if matches!(T::SHAPE, Shape::Value) { T::TYPE } else { Type::Raw }
}

/// The words that can follow a field in `custom_structs!`.
#[expect(non_upper_case_globals, reason = "they are spelt as in the macro")]
pub mod rules {
    use super::Rules;

    pub static nullable: Rules = Rules { nullable: true, ..Rules::NONE };
    pub static stays: Rules = Rules { stays: true, ..Rules::NONE };
    pub static always_sent: Rules = Rules { always_sent: true, ..Rules::NONE };
}

pub const fn field<T: Member>(json_name: &'static str, rust_name: &'static str, rules: &[&'static Rules]) -> FieldInfo {
    let rules = if let [given] = rules { *given } else { &super::NO_RULES };
    let (shape, ty) = (T::SHAPE, T::TYPE);
    FieldInfo { json_name, rust_name, number: 0, holder: 0, shape, ty, omit_empty: true, required: false, rules }
}

pub const fn message(name: &'static str, fields: &'static [FieldInfo], kind: Option<&'static KindInfo>) -> MessageInfo {
    MessageInfo { name, module: "", fields, inline: &[], form: Form::Object, atomic: false, kind }
}

/// Only the codecs see it, so it lacks what they do not read.
pub const fn kind([api_version, kind, definition]: [&'static str; 3], message: &'static MessageInfo) -> KindInfo {
    KindInfo {
        api_version,
        kind,
        plural: None,
        namespaced: false,
        short_names: &[],
        subresources: &[],
        introduced_in: None,
        deprecated_in: None,
        removed_in: None,
        replacement: None,
        has_protobuf: false,
        any_version: false,
        message,
        position: usize::MAX,
        definition,
    }
}
