//! From the static tables to a structural schema.
//!
//! Nothing here uses `anyOf` or its kin: kube rewrites those in ways that the server refuses for int-or-string.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use crate::schema::{FieldInfo, Form, MessageInfo, Shape, Type};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_TYPE: &str = "x-kubernetes-map-type";

// The patterns keep out text that would be stored and then fail to decode for every reader.
const QUANTITY: &str = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][+-]?[0-9]{1,18})?$";
const DURATION: &str = r"^[+-]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)([nuµμm]?s|m|h))+)$";
const BASE64: &str = r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$";
const SIX_DIGIT_FRACTION: &str = r"\.[0-9]{6}(Z|[+-][0-9]{2}:[0-9]{2})$";

pub(crate) fn schema_of(ty: Type) -> Schema {
    Builder::default().value(ty)
}

#[derive(Default)]
struct Builder {
    /// The messages being described. Without `$ref`, one that holds itself has to be left open.
    enclosing: Vec<&'static MessageInfo>,
}

impl Builder {
    fn value(&mut self, ty: Type) -> Schema {
        match ty {
            Type::Bool => json_schema!({"type": "boolean"}),
            Type::Int32 => formatted("integer", "int32"),
            Type::Int64 => formatted("integer", "int64"),
            Type::Double => formatted("number", "double"),
            Type::Str => json_schema!({"type": "string"}),
            // The server's `byte` format refuses the empty string.
            Type::Bytes => json_schema!({"type": "string", "pattern": BASE64}),
            Type::Time => nullable(formatted("string", "date-time")),
            Type::MicroTime => {
                nullable(json_schema!({"type": "string", "format": "date-time", "pattern": SIX_DIGIT_FRACTION}))
            }
            // The server's `duration` format is another language, with days and weeks.
            Type::Duration => json_schema!({"type": "string", "pattern": DURATION}),
            Type::Quantity => json_schema!({"x-kubernetes-int-or-string": true, "pattern": QUANTITY}),
            Type::IntOrString => {
                json_schema!({"x-kubernetes-int-or-string": true, "minimum": i32::MIN, "maximum": i32::MAX})
            }
            Type::Raw => json_schema!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true}),
            Type::Message(message) => match message.form {
                Form::Object => self.object(message),
                Form::Array => nullable(json_schema!({"type": "array", "items": self.value(Type::Str)})),
                Form::GroupVersion => self.value(Type::Str),
                Form::SchemaOrBool | Form::SchemaOrList | Form::RawBody => self.value(Type::Raw),
            },
        }
    }

    fn object(&mut self, message: &'static MessageInfo) -> Schema {
        if self.enclosing.iter().any(|outer| std::ptr::eq(*outer, message)) {
            return json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        }
        let mut properties = serde_json::Map::new();
        // Not `x-kubernetes-embedded-resource`: that demands both, and a nested kind may have neither.
        if message.kind.is_some() {
            properties.extend(["kind", "apiVersion"].map(|key| (key.into(), self.value(Type::Str).into())));
        }
        self.enclosing.push(message);
        properties.extend(message.fields.iter().map(|field| (field.json_name.into(), self.field(field).into())));
        self.enclosing.pop();

        let mut schema = json_schema!({"type": "object"});
        if !properties.is_empty() {
            schema.insert("properties".into(), properties.into());
        }
        for field in message.fields.iter().filter(|field| field.required) {
            require(&mut schema, field.json_name);
        }
        if message.atomic {
            schema.insert(MAP_TYPE.into(), "atomic".into());
        }
        schema
    }

    fn field(&mut self, field: &FieldInfo) -> Schema {
        let value = self.value(field.ty);
        let mut schema = match field.shape {
            // Empty bytes are left out of a struct, or are `null` there.
            Shape::Value if matches!(field.ty, Type::Bytes) => formatted("string", "byte"),
            Shape::Value | Shape::Pointer => value,
            Shape::List => list(field, value),
            Shape::Map => json_schema!({"type": "object", "additionalProperties": value}),
        };
        if let Some(map_type) = field.rules.map_type.filter(|_| schema.get("type").is_some_and(|ty| ty == "object")) {
            schema.insert(MAP_TYPE.into(), map_type.into());
        }
        // The server drops a `null` that is not allowed, and then misses the field if it is required.
        let is_nil_when_zero = field.shape != Shape::Value || matches!(field.ty, Type::Bytes);
        if is_nil_when_zero && !field.omit_empty { nullable(schema) } else { schema }
    }
}

fn formatted(ty: &str, format: &str) -> Schema {
    json_schema!({"type": ty, "format": format})
}

/// As schemars does for `Option`: its OpenAPI settings turn the second type into `nullable`.
fn nullable(mut schema: Schema) -> Schema {
    match schema.get_mut("type") {
        Some(ty) if ty.is_string() => *ty = json!([ty.take(), "null"]),
        Some(_) => {}
        None => drop(schema.insert("nullable".into(), true.into())),
    }
    schema
}

fn require(object: &mut Schema, name: &str) {
    if let Value::Array(names) = object.ensure_object().entry("required").or_insert_with(|| json!([]))
        && !names.iter().any(|listed| listed == name)
    {
        names.push(name.into());
    }
}

/// A set or a map that the server would refuse becomes atomic, which any list may be.
fn list(field: &FieldInfo, mut items: Schema) -> Schema {
    let mut schema = json_schema!({"type": "array"});
    if let Some(declared) = field.rules.list_type {
        let list_type = match declared {
            "set" if is_plain_scalar(field.ty) => "set",
            "map" => match with_keys(field, items.clone()) {
                Some(keyed) => {
                    items = keyed;
                    schema.insert("x-kubernetes-list-map-keys".into(), field.rules.list_keys.into());
                    "map"
                }
                None => "atomic",
            },
            _ => "atomic",
        };
        schema.insert(LIST_TYPE.into(), list_type.into());
    }
    schema.insert("items".into(), items.into());
    schema
}

/// Makes each key of a list's items required or gives it a default, as the server demands.
fn with_keys(list: &FieldInfo, mut items: Schema) -> Option<Schema> {
    let message = list.message().filter(|_| !list.rules.list_keys.is_empty())?;
    for name in list.rules.list_keys {
        let key = message.field(name).filter(|key| is_plain_scalar(key.ty))?;
        let property = items.get_mut("properties")?.get_mut(name)?.as_object_mut()?;
        let default = match (key.shape, key.omit_empty, key.rules.default_json) {
            (Shape::Value | Shape::Pointer, true, Some(default)) => Some(serde_json::from_str(default).ok()?),
            (Shape::Value | Shape::Pointer, true, None) if key.required => None,
            // An empty string is left out, and reads back the same from this default.
            (Shape::Value, true, None) if matches!(key.ty, Type::Str) => Some(json!("")),
            (Shape::Value, false, _) => None,
            // A default would turn an unset pointer into a set one.
            _ => return None,
        };
        match default {
            Some(default) => drop(property.insert("default".into(), default)),
            None => require(&mut items, name),
        }
    }
    Some(items)
}

fn is_plain_scalar(ty: Type) -> bool {
    matches!(ty, Type::Bool | Type::Int32 | Type::Int64 | Type::Str)
}
