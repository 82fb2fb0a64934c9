//! What the generated tables say about a place in a JSON document.

use serde_json::Value;

use crate::messages::meta::v1::TABLE_ObjectMeta;
use crate::schema::{FieldInfo, Form, KindInfo, MessageInfo, Shape, Type};

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// The top of an object whose kind has no table. Only its metadata is known.
    CustomResource,
    Message(&'static MessageInfo),
    List(&'static FieldInfo),
    Map(&'static FieldInfo),
    Scalar,
    /// A field that holds any JSON, and everything in it.
    Raw,
    Unknown,
}

impl Layout {
    pub(crate) fn of_kind(api_version: &str, kind: &str) -> Self {
        KindInfo::find(api_version, kind).map_or(Self::CustomResource, |info| Self::Message(info.message))
    }

    pub(crate) fn of_object(object: &Value) -> Self {
        Self::of_kind(object["apiVersion"].as_str().unwrap_or(""), object["kind"].as_str().unwrap_or(""))
    }

    fn of_type(ty: Type) -> Self {
        match ty {
            Type::Message(info) if info.form == Form::Object => Self::Message(info),
            Type::Message(_) | Type::Raw => Self::Raw,
            _ => Self::Scalar,
        }
    }

    pub(crate) fn field(self, key: &str) -> Option<&'static FieldInfo> {
        match self {
            Self::Message(info) => info.field(key),
            _ => None,
        }
    }

    pub(crate) fn member(self, key: &str) -> Self {
        match (self, self.field(key)) {
            (_, Some(field)) => match field.shape {
                Shape::List => Self::List(field),
                Shape::Map => Self::Map(field),
                Shape::Value | Shape::Pointer => Self::of_type(field.ty),
            },
            (Self::CustomResource, _) if key == "metadata" => Self::Message(&TABLE_ObjectMeta),
            (Self::Map(field), _) => Self::of_type(field.ty),
            (Self::Raw, _) => Self::Raw,
            _ => Self::Unknown,
        }
    }

    pub(crate) fn item(self) -> Self {
        match self {
            Self::List(field) => Self::of_type(field.ty),
            Self::Raw => Self::Raw,
            _ => Self::Unknown,
        }
    }

    /// Whether the tables rule out a member of this name.
    pub(crate) fn lacks_member(self, key: &str) -> bool {
        match self {
            Self::Message(info) => info.field(key).is_none(),
            Self::List(_) | Self::Scalar => true,
            _ => false,
        }
    }

    /// Whether the tables rule out a list here.
    pub(crate) fn lacks_items(self) -> bool {
        !matches!(self, Self::List(_) | Self::Raw | Self::Unknown)
    }

    /// The fields that tell a list's items apart.
    pub(crate) fn list_keys(self) -> &'static [&'static str] {
        match self {
            Self::List(field) if field.rules.list_keys.is_empty() => field.rules.merge_key.as_slice(),
            Self::List(field) => field.rules.list_keys,
            _ => &[],
        }
    }

    /// The value that the server assumes for a member that is left out.
    pub(crate) fn default_of(self, key: &str) -> Option<Value> {
        serde_json::from_str(self.field(key)?.rules.default_json?).ok()
    }

    /// Whether server-side apply takes this place as one value, if the tables say. `field` is the one that holds it.
    pub(crate) fn is_atomic(self, field: Option<&FieldInfo>) -> Option<bool> {
        let map_type = field.and_then(|field| field.rules.map_type).map(|name| name == "atomic");
        match self {
            Self::Message(info) => Some(map_type.unwrap_or(info.atomic)),
            Self::Map(_) => Some(map_type.unwrap_or(false)),
            Self::List(list) => Some(list.rules.list_type.map_or(!list.rules.merge, |name| name == "atomic")),
            Self::Scalar => Some(true),
            Self::CustomResource | Self::Raw | Self::Unknown => map_type,
        }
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
