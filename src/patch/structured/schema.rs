//! One view of what is known about a place in an object.

use std::fmt;

use serde_json::Value;

use super::structural::Structural;
use crate::messages::meta::v1::TABLE_ObjectMeta;
use crate::schema::{FieldInfo, Form, KindInfo, MessageInfo, Shape, Type};

/// The schema of a value: a part of a built-in kind, a part of a CustomResourceDefinition's schema, or nothing known.
///
/// It is a cheap view that can be copied. The default knows nothing.
#[derive(Clone, Copy, Default)]
pub struct Schema<'a>(pub(crate) View<'a>);

#[derive(Clone, Copy, Default)]
pub(crate) enum View<'a> {
    Message {
        info: &'static MessageInfo,
        is_atomic: bool,
    },
    List(&'static FieldInfo),
    Map(&'static FieldInfo),
    Scalar(Type),
    /// A built-in field that holds any JSON, and everything in it.
    Raw,
    Custom(&'a Structural),
    /// The top of an object whose kind has no schema here. Only its metadata is known.
    Resource,
    /// What a definition keeps without describing it.
    Untyped,
    #[default]
    Unknown,
}

/// What is known of built-in kinds.
impl Schema<'static> {
    pub(crate) fn of_kind(api_version: &str, kind: &str) -> Self {
        KindInfo::find(api_version, kind).map_or(Self(View::Resource), |info| Self::of_message(info.message))
    }

    pub(crate) fn of_object(object: &Value) -> Self {
        Self::of_kind(object["apiVersion"].as_str().unwrap_or(""), object["kind"].as_str().unwrap_or(""))
    }

    pub(crate) fn of_message(info: &'static MessageInfo) -> Self {
        Self::of_type(Type::Message(info))
    }

    pub(crate) fn of_type(ty: Type) -> Self {
        Self(match ty {
            Type::Message(info) if info.form == Form::Object => View::Message { info, is_atomic: info.atomic },
            Type::Message(_) | Type::Raw => View::Raw,
            _ => View::Scalar(ty),
        })
    }

    fn of_field(field: &'static FieldInfo) -> Self {
        match (field.shape, Self::of_type(field.ty).0, field.rules.map_type) {
            (Shape::List, ..) => Self(View::List(field)),
            (Shape::Map, ..) => Self(View::Map(field)),
            (_, View::Message { info, .. }, Some(name)) => Self(View::Message { info, is_atomic: name == "atomic" }),
            (_, view, _) => Self(view),
        }
    }
}

/// Moving.
impl<'a> Schema<'a> {
    /// The field that the schema declares under this name.
    pub fn field(self, name: &str) -> Option<Self> {
        match self.0 {
            View::Message { info, .. } => info.field(name).map(Schema::of_field),
            View::Custom(it) => it.properties.get(name).map(Structural::view),
            _ => None,
        }
    }

    /// Every field that it declares.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let built_in = self.message().into_iter().flat_map(|info| info.fields);
        let custom = self.custom().into_iter().flat_map(|it| it.properties.iter());
        let built_in = built_in.map(|field| (field.json_name, Schema::of_field(field)));
        custom.map(|(name, it)| (&**name, it.view())).chain(built_in.map(|(name, it)| (name, Self(it.0))))
    }

    /// That of the values, if this is a map.
    pub fn values(self) -> Option<Self> {
        match self.0 {
            View::Map(field) => Some(Schema::of_type(field.ty)),
            View::Custom(it) => it.values.as_deref().map(Structural::view),
            _ => None,
        }
    }

    /// That of a field or of a map's value. An object's `metadata` is always an ObjectMeta, whatever it declares.
    pub fn member(self, name: &str) -> Self {
        if name == "metadata" && self.is_resource() {
            return Schema::of_message(&TABLE_ObjectMeta);
        }
        self.field(name).or_else(|| self.values()).unwrap_or_else(|| self.undescribed())
    }

    /// That of a list's items.
    pub fn item(self) -> Self {
        match self.0 {
            View::List(field) => Schema::of_type(field.ty),
            View::Custom(Structural { items: Some(items), .. }) => items.view(),
            _ => self.undescribed(),
        }
    }

    /// The schemas under a definition's `allOf`, `anyOf`, `oneOf` or `not`, with that keyword.
    pub fn junctors(self) -> impl Iterator<Item = (&'static str, impl Iterator<Item = Self>)> {
        let junctors = self.custom().into_iter().flat_map(|it| &it.junctors);
        junctors.map(|(name, branches)| (*name, branches.iter().map(Structural::view)))
    }

    fn undescribed(self) -> Self {
        Self(match self.0 {
            View::Raw => View::Raw,
            View::Untyped | View::Custom(Structural { is_inferred: false, .. }) => View::Untyped,
            _ => View::Unknown,
        })
    }
}

/// Reading.
impl<'a> Schema<'a> {
    /// A keyword of a definition's schema that holds no schema, such as `maxLength`. It is `null` if it is not there.
    pub fn keyword(self, name: &str) -> &'a Value {
        self.custom().and_then(|it| it.keywords.get(name)).unwrap_or(&Value::Null)
    }

    /// The only values that the strings of a built-in field take. It is empty if the API does not list them.
    pub fn choices(self, field: &str) -> &'static [&'static str] {
        self.field_info(field).map_or(&[], |it| it.rules.choices)
    }

    /// The Rust type of a part of a built-in kind, such as `i32`, `Quantity` or `api::core::v1::Probe`. For a list it is
    /// `Vec`, and for a map `Map`.
    pub fn rust_type(self) -> Option<String> {
        let name = match self.0 {
            View::Message { info, .. } => return Some(format!("api::{}::{}", info.module, info.name)),
            View::List(_) => "Vec",
            View::Map(_) => "Map",
            View::Scalar(Type::Bool) => "bool",
            View::Scalar(Type::Int32) => "i32",
            View::Scalar(Type::Int64) => "i64",
            View::Scalar(Type::Double) => "f64",
            View::Scalar(Type::Str) => "Str",
            View::Scalar(Type::Bytes) => "ByteString",
            View::Scalar(Type::Time) => "Time",
            View::Scalar(Type::MicroTime) => "MicroTime",
            View::Scalar(Type::Duration) => "Duration",
            View::Scalar(Type::Quantity) => "Quantity",
            View::Scalar(Type::IntOrString) => "IntOrString",
            View::Raw => "api::runtime::RawExtension",
            _ => return None,
        };
        Some(name.into())
    }

    /// Whether a built-in struct writes this field even if it is not set.
    pub fn always_sends(self, field: &str) -> bool {
        self.field_info(field).is_some_and(|it| it.rules.always_sent)
    }

    /// Whether it is a custom resource or an embedded one, and so has an apiVersion, a kind and metadata.
    pub fn is_resource(self) -> bool {
        matches!(self.0, View::Resource | View::Custom(Structural { is_resource: true, .. }))
    }

    /// Whether it is a list whose items are told apart: by their [keys](Self::list_keys), or in a set by their values.
    pub fn merges_items(self) -> bool {
        match self.0 {
            View::List(field) => field.rules.list_type.map_or(field.rules.merge, |name| name != "atomic"),
            View::Custom(it) => it.merges_items,
            _ => false,
        }
    }

    /// The fields that tell a list's items apart.
    pub fn list_keys(self) -> impl Iterator<Item = &'a str> + Clone {
        let custom = self.custom().map_or(&[][..], |it| &it.list_keys);
        custom.iter().map(|key| &**key).chain(self.built_in_keys().iter().map(|key| &**key))
    }

    pub(crate) fn built_in_keys(self) -> &'static [&'static str] {
        match self.0 {
            View::List(field) if field.rules.list_keys.is_empty() => field.rules.merge_key.as_slice(),
            View::List(field) => field.rules.list_keys,
            _ => &[],
        }
    }

    pub(crate) fn merges_members(self) -> bool {
        match self.0 {
            View::Message { is_atomic, .. } => !is_atomic,
            View::Map(field) => field.rules.map_type != Some("atomic"),
            View::Custom(it) => it.merges_members,
            View::Resource | View::Untyped | View::Unknown => true,
            View::List(_) | View::Scalar(_) | View::Raw => false,
        }
    }

    /// Whether an apply takes this value part by part, and not as a whole.
    pub(crate) fn splits(self, value: &Value) -> bool {
        match value {
            Value::Object(members) => !members.is_empty() && self.merges_members(),
            Value::Array(items) => !items.is_empty() && self.merges_items(),
            _ => false,
        }
    }

    /// A map's entry is owned besides what is in it, and a struct's field is not.
    pub(crate) fn has_entry(self, name: &str) -> bool {
        match self.0 {
            View::Map(_) | View::Untyped => true,
            View::Custom(it) if it.is_inferred => it.properties.get(name).is_some_and(|it| it.is_entry),
            View::Custom(it) => !it.properties.contains_key(name) && !self.is_standard(name),
            _ => false,
        }
    }

    /// Whether it is one of the members that every resource has.
    pub(crate) fn is_standard(self, name: &str) -> bool {
        self.is_resource() && matches!(name, "apiVersion" | "kind" | "metadata")
    }

    pub(crate) fn message(self) -> Option<&'static MessageInfo> {
        if let View::Message { info, .. } = self.0 { Some(info) } else { None }
    }

    pub(crate) fn custom(self) -> Option<&'a Structural> {
        if let View::Custom(it) = self.0 { Some(it) } else { None }
    }

    pub(crate) fn field_info(self, name: &str) -> Option<&'static FieldInfo> {
        self.message()?.field(name)
    }

    /// Whether the tables rule out a member of this name.
    pub(crate) fn lacks_member(self, name: &str) -> bool {
        match self.0 {
            View::Message { info, .. } => info.field(name).is_none(),
            View::List(_) | View::Scalar(_) => true,
            _ => false,
        }
    }

    /// Whether the tables rule out a list here.
    pub(crate) fn lacks_items(self) -> bool {
        self.is_resource() || matches!(self.0, View::Message { .. } | View::Map(_) | View::Scalar(_))
    }

    /// The value that the server assumes for a member that is left out.
    pub(crate) fn default_of(self, name: &str) -> Option<Value> {
        match self.0 {
            View::Custom(it) => it.properties.get(name)?.keywords.get("default").cloned(),
            _ => serde_json::from_str(self.field_info(name)?.rules.default_json?).ok(),
        }
    }
}

impl fmt::Debug for Schema<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<&str> = self.fields().map(|(name, _)| name).collect();
        f.debug_struct("Schema").field("fields", &fields).finish_non_exhaustive()
    }
}

/// The JSON of a field at zero. A pointer has none.
pub(crate) fn zero(field: &FieldInfo) -> Option<Value> {
    Some(match (field.shape, field.ty) {
        (Shape::Pointer, _) => return None,
        (Shape::List, _) => Value::Array(Vec::new()),
        (Shape::Value, Type::Message(info)) if info.form == Form::Array => Value::Array(Vec::new()),
        (Shape::Map, _) | (_, Type::Message(_)) => Value::Object(serde_json::Map::new()),
        (_, Type::Bool) => false.into(),
        (_, Type::Int32 | Type::Int64 | Type::Double | Type::IntOrString) => 0.into(),
        (_, Type::Str | Type::Bytes) => "".into(),
        (_, Type::Quantity) => "0".into(),
        (_, Type::Duration) => "0s".into(),
        (_, Type::Time | Type::MicroTime | Type::Raw) => Value::Null,
    })
}
