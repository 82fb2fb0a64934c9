//! From the static tables to a structural schema.
//!
//! Nothing here uses `anyOf` or its kin: kube rewrites those in ways that the server refuses for int-or-string.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use super::patterns;
use crate::schema::{FieldInfo, Form, MessageInfo, Shape, Type};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

pub(crate) fn schema_of(ty: Type) -> Schema {
    Builder::default().value(ty)
}

/// What a strategic merge patch of the type may hold.
pub(super) fn override_schema_of(ty: Type) -> Schema {
    Builder { is_override: true, ..Builder::default() }.value(ty)
}

#[derive(Default)]
struct Builder {
    is_override: bool,
    /// The messages being described. Without `$ref`, one that holds itself has to be left open.
    enclosing: Vec<&'static MessageInfo>,
}

impl Builder {
    fn value(&mut self, ty: Type) -> Schema {
        match ty {
            Type::Bool => json_schema!({"type": "boolean"}),
            // Older servers do not check the format.
            Type::Int32 => {
                json_schema!({"type": "integer", "format": "int32", "minimum": i32::MIN, "maximum": i32::MAX})
            }
            Type::Int64 => json_schema!({"type": "integer", "format": "int64"}),
            Type::Double => json_schema!({"type": "number", "format": "double"}),
            Type::Str => json_schema!({"type": "string"}),
            Type::Bytes => json_schema!({"type": "string", "pattern": patterns::BASE64}),
            Type::Time => time(patterns::ANY_FRACTION),
            Type::MicroTime => time(patterns::SIX_DIGIT_FRACTION),
            // The server's `duration` format is another language, with days and weeks.
            Type::Duration => json_schema!({"type": "string", "pattern": patterns::duration()}),
            Type::Quantity => json_schema!({"x-kubernetes-int-or-string": true, "pattern": patterns::quantity()}),
            Type::IntOrString => {
                json_schema!({"x-kubernetes-int-or-string": true, "minimum": i32::MIN, "maximum": i32::MAX})
            }
            Type::Raw => json_schema!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true}),
            Type::Message(message) => match message.form {
                Form::Object => self.object(message),
                Form::Array => nullable(json_schema!({"type": "array", "items": self.value(Type::Str)})),
                Form::GroupVersion => json_schema!({"type": "string", "pattern": patterns::GROUP_VERSION}),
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
        if let Some(kind) = message.kind {
            for (key, own, is_free) in [("kind", kind.kind, false), ("apiVersion", kind.api_version, kind.any_version)]
            {
                let mut schema = self.value(Type::Str);
                // The decoder checks these only where the kind is not inside another of our structs.
                if self.enclosing.is_empty() && !is_free {
                    schema.insert("pattern".into(), format!("^({})?$", own.replace('.', r"\.")).into());
                }
                properties.insert(key.into(), schema.into());
            }
        }
        self.enclosing.push(message);
        properties.extend(message.fields.iter().map(|field| (field.json_name.into(), self.field(field).into())));
        self.enclosing.pop();

        let mut schema = json_schema!({"type": "object"});
        if !properties.is_empty() {
            schema.insert("properties".into(), properties.into());
        }
        for field in message.fields.iter().filter(|field| !self.is_override && is_required(message, field)) {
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
            Shape::Value if matches!(field.ty, Type::Bytes) => formatted_string("byte"),
            Shape::Value | Shape::Pointer => value,
            Shape::List if self.is_override => self.overriding_list(field, value),
            Shape::List => list(field, value),
            Shape::Map if self.is_override => json_schema!({"type": "object", "additionalProperties": nullable(value)}),
            Shape::Map => json_schema!({"type": "object", "additionalProperties": value}),
        };
        if let Some(map_type) = field.rules.map_type.filter(|_| schema.get("type").is_some_and(|ty| ty == "object")) {
            schema.insert(MAP_TYPE.into(), map_type.into());
        }
        // The server drops a `null` that is not allowed, and then misses the field if it is required.
        let is_nil_when_zero = field.shape != Shape::Value || matches!(field.ty, Type::Bytes);
        if self.is_override || (is_nil_when_zero && !field.omit_empty) { nullable(schema) } else { schema }
    }

    /// Items need the key that they merge by. A further key would need a default, which would then override, as
    /// `protocol: TCP` would a UDP port; so such a list is atomic.
    fn overriding_list(&mut self, field: &FieldInfo, mut items: Schema) -> Schema {
        let mut schema = json_schema!({"type": "array", LIST_TYPE: "atomic"});
        if let Some(key) =
            field.rules.merge_key.filter(|_| field.rules.merge).and_then(|key| field.message()?.field(key))
            && let Some(properties) = items.get_mut("properties")
        {
            properties[key.json_name] = self.value(key.ty).into();
            properties["$patch"] = json!({"type": "string", "enum": ["delete"]});
            require(&mut items, key.json_name);
            if field.rules.list_keys == [key.json_name] {
                schema = json_schema!({"type": "array", LIST_TYPE: "map", LIST_KEYS: [key.json_name]});
            }
        }
        schema.insert("items".into(), items.into());
        schema
    }
}

/// Plain serde leaves out a zero that was not written, so a field is required only if no valid object has it at zero.
fn is_required(message: &MessageInfo, field: &FieldInfo) -> bool {
    const MAY_BE_EMPTY: [&str; 7] =
        ["description", "devicePath", "format", "group", "image", "imageID", "singularName"];
    let rules_out_zero = match (field.shape, field.ty) {
        (Shape::Value, Type::Str) if message.name == "NodeSystemInfo" => false,
        (Shape::Value, Type::Str) => message.name.ends_with("Source") || !MAY_BE_EMPTY.contains(&field.json_name),
        (Shape::Value, ty) => matches!(ty, Type::IntOrString),
        _ => true,
    };
    field.required && rules_out_zero
}

/// The server takes a list for a string that has a format, so this asks for a list of impossible length.
fn formatted_string(format: &str) -> Schema {
    json_schema!({"type": "string", "format": format, "minItems": 1, "maxItems": 0})
}

fn time(fraction: &str) -> Schema {
    let mut schema = formatted_string("date-time");
    schema.insert("pattern".into(), patterns::time(fraction).into());
    nullable(schema)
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
                    schema.insert(LIST_KEYS.into(), field.rules.list_keys.into());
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
