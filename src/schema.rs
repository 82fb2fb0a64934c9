//! Static tables that describe every message. Code off the hot path reads them instead of being generated.

use crate::KindInfo;

/// One message. `fields` are in JSON order, with the fields of inline structs in their place.
pub struct MessageInfo {
    pub name: &'static str,
    pub fields: &'static [FieldInfo],
    /// Inline struct `n` is at `n - 1`; scope 0 is the message itself.
    pub inline: &'static [InlineInfo],
    pub form: Form,
    /// Server-side apply treats the message as one value.
    pub atomic: bool,
    pub kind: Option<&'static KindInfo>,
}

/// A struct that is flat in Rust and JSON, and nested in protobuf.
pub struct InlineInfo {
    pub number: u32,
    pub parent_scope: u8,
}

/// What a message looks like in JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Object,
    /// Field 0, a list of strings.
    Array,
    /// Field 1, a schema, or else field 0, a boolean.
    SchemaOrBool,
    /// Field 1, a list, or else field 0, a schema.
    SchemaOrList,
    /// Fields 0 and 1 as `group/version`.
    GroupVersion,
    /// The JSON in the field `raw`.
    RawBody,
}

pub struct FieldInfo {
    pub json_name: &'static str,
    pub rust_name: &'static str,
    pub number: u32,
    /// The inline struct that holds the field on the wire, or 0.
    pub scope: u8,
    pub shape: Shape,
    /// The type of the value, or of a list's items or a map's values.
    pub ty: Type,
    /// Go leaves it out of JSON when it is empty.
    pub omit_empty: bool,
    pub required: bool,
    pub rules: &'static Rules,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Value,
    Pointer,
    List,
    Map,
}

#[derive(Clone, Copy)]
pub enum Type {
    Bool,
    Int32,
    Int64,
    Double,
    Str,
    Bytes,
    Time,
    MicroTime,
    Duration,
    Quantity,
    IntOrString,
    Raw,
    Message(&'static MessageInfo),
}

/// The facts that few fields have.
pub struct Rules {
    /// Strategic merge: the list merges instead of being replaced.
    pub merge: bool,
    pub retain_keys: bool,
    pub replace: bool,
    pub merge_key: Option<&'static str>,
    /// Server-side apply: `atomic`, `set` or `map`.
    pub list_type: Option<&'static str>,
    pub list_keys: &'static [&'static str],
    /// Server-side apply: `atomic` or `granular`.
    pub map_type: Option<&'static str>,
    pub default_json: Option<&'static str>,
    /// `Debug` hides the value.
    pub secret: bool,
}

impl Rules {
    pub const NONE: Self = Self {
        merge: false,
        retain_keys: false,
        replace: false,
        merge_key: None,
        list_type: None,
        list_keys: &[],
        map_type: None,
        default_json: None,
        secret: false,
    };
}

pub static NO_RULES: Rules = Rules::NONE;

impl MessageInfo {
    /// The position of a JSON key. The search starts at `hint`, since keys mostly come in order.
    #[inline]
    pub fn position(&self, key: &str, hint: usize) -> Option<usize> {
        let (before, after) = self.fields.split_at_checked(hint)?;
        let is_key = |field: &FieldInfo| field.json_name == key;
        after.iter().position(is_key).map(|at| hint + at).or_else(|| before.iter().position(is_key))
    }

    pub fn field(&self, json_name: &str) -> Option<&'static FieldInfo> {
        self.fields.iter().find(|field| field.json_name == json_name)
    }

    pub fn numbered(&self, scope: u8, number: u32) -> Option<&'static FieldInfo> {
        self.fields.iter().find(|field| field.scope == scope && field.number == number)
    }

    /// The scope that a field number opens, if it is an inline struct.
    pub fn inline_scope(&self, scope: u8, number: u32) -> Option<u8> {
        let at = self.inline.iter().position(|inline| inline.parent_scope == scope && inline.number == number)?;
        Some(at as u8 + 1)
    }
}

impl FieldInfo {
    pub fn message(&self) -> Option<&'static MessageInfo> {
        match self.ty {
            Type::Message(info) => Some(info),
            _ => None,
        }
    }
}
