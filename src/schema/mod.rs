//! The tables that describe messages, and access to any message by them. It knows no codec.

mod bits_or_box;
pub(crate) mod marks;
pub(crate) mod options;
pub(crate) mod reflect;
pub(crate) mod tables;
pub(crate) mod type_name;
pub(crate) mod unknown;

pub(crate) use marks::{Marks, Written};
pub(crate) use options::{DecodeOptions, EncodeOptions, Format, MAGIC};
pub(crate) use reflect::{Mut, NewMessage, Ref, Reflect, Value};
pub(crate) use tables::{FieldInfo, Form, KindInfo, MessageInfo, Shape, Type};
pub(crate) use type_name::{ApiVersion, TypeName};
pub(crate) use unknown::UnknownFields;
