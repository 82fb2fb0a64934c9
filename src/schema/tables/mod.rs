//! Static tables that describe every message. Code off the hot path reads them instead of being generated.
#![allow(missing_docs, reason = "what is public here is so only for generated code")]
#![allow(dead_code, reason = "which facts occur, and which are read, depends on the features")]

pub mod custom;
mod kind;

pub use kind::KindInfo;

/// One message. `fields` are in JSON order, with the fields of inline structs in their place.
pub struct MessageInfo {
    pub(crate) name: &'static str,
    /// Such as `apps::v1`. It is empty for a part of a custom resource.
    pub(crate) module: &'static str,
    pub(crate) fields: &'static [FieldInfo],
    /// On the wire a field has a holder: 0 is the message itself, and `n` is the inline struct at `n - 1`.
    pub(crate) inline: &'static [InlineInfo],
    pub(crate) form: Form,
    /// Server-side apply treats the message as one value.
    pub(crate) atomic: bool,
    pub(crate) kind: Option<&'static KindInfo>,
}

/// A struct that is flat in Rust and JSON, and nested in protobuf.
pub struct InlineInfo {
    pub(crate) number: u32,
    pub(crate) parent: u8,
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
    pub(crate) json_name: &'static str,
    pub(crate) rust_name: &'static str,
    pub(crate) number: u32,
    /// See [`MessageInfo::inline`].
    pub(crate) holder: u8,
    pub(crate) shape: Shape,
    /// The type of the value, or of a list's items or a map's values.
    pub(crate) ty: Type,
    /// Go leaves it out of JSON when it is empty.
    pub(crate) omit_empty: bool,
    pub(crate) required: bool,
    pub(crate) rules: &'static Rules,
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
    pub(crate) merge: bool,
    pub(crate) retain_keys: bool,
    pub(crate) replace: bool,
    pub(crate) merge_key: Option<&'static str>,
    /// Server-side apply: `atomic`, `set` or `map`.
    pub(crate) list_type: Option<&'static str>,
    pub(crate) list_keys: &'static [&'static str],
    /// Server-side apply: `atomic` or `granular`.
    pub(crate) map_type: Option<&'static str>,
    pub(crate) default_json: Option<&'static str>,
    /// `Debug` hides the value.
    pub(crate) secret: bool,
    /// Plain serde writes it even if it is not set.
    pub(crate) always_sent: bool,
    /// A `null` that was read is written back.
    pub(crate) nullable: bool,
    /// Once it was read, it is sent even if it is then set to zero. Without it, a server would refuse or fill in a default.
    pub(crate) stays: bool,
    /// The only values that its strings take, if the API says so.
    pub(crate) choices: &'static [&'static str],
    pub(crate) feature_gates: &'static [&'static str],
}

impl Rules {
    pub(crate) const NONE: Self = Self {
        merge: false,
        retain_keys: false,
        replace: false,
        merge_key: None,
        list_type: None,
        list_keys: &[],
        map_type: None,
        default_json: None,
        secret: false,
        always_sent: false,
        nullable: false,
        stays: false,
        choices: &[],
        feature_gates: &[],
    };
}

pub static NO_RULES: Rules = Rules::NONE;

impl MessageInfo {
    #[inline]
    pub(crate) fn is_custom(&self) -> bool {
        self.module.is_empty()
    }

    /// The position of a JSON key. The search starts at `hint`, since keys mostly come in order.
    #[inline(always)]
    pub(crate) fn position(&self, key: &str, hint: usize) -> Option<usize> {
        let mut at = hint;
        while let Some(field) = self.fields.get(at) {
            if is_same_key(field.json_name.as_bytes(), key.as_bytes()) {
                return Some(at);
            }
            at += 1;
        }
        self.position_before(key, hint)
    }

    fn position_before(&self, key: &str, end: usize) -> Option<usize> {
        self.fields.iter().take(end).position(|field| field.json_name == key)
    }

    /// How many messages down the metadata of the object itself is, or that of a list's items.
    pub(crate) fn levels_to_own_metadata(&self) -> usize {
        self.kind.map_or(0, |kind| 1 + usize::from(kind.has_items()))
    }

    pub(crate) fn field(&self, json_name: &str) -> Option<&'static FieldInfo> {
        self.fields.iter().find(|field| is_same_key(field.json_name.as_bytes(), json_name.as_bytes()))
    }

    pub(crate) fn numbered(&self, holder: u8, number: u32) -> Option<&'static FieldInfo> {
        self.fields.iter().find(|field| field.holder == holder && field.number == number)
    }

    /// The holder that a field number opens, if it is an inline struct.
    pub(crate) fn inline_holder(&self, holder: u8, number: u32) -> Option<u8> {
        let at = self.inline.iter().position(|inline| inline.parent == holder && inline.number == number)?;
        Some(at as u8 + 1)
    }
}

impl FieldInfo {
    pub(crate) fn message(&self) -> Option<&'static MessageInfo> {
        match self.ty {
            Type::Message(info) => Some(info),
            _ => None,
        }
    }
}

/// `==` without a call to `memcmp`, for the lengths that most keys have.
#[inline(always)]
fn is_same_key(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
    }
    left.len() == right.len()
        && match left.len() {
            4..8 => same_ends::<4>(left, right),
            8..=16 => same_ends::<8>(left, right),
            _ => left == right,
        }
}
