//! The API server's rules, over every kind that is compiled in. The shapes are in `tests/json_schema.rs`.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::schema_of;
use crate::objects::AnyObject;
use crate::schema::{KindInfo, Type};

const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

fn openapi(kind: &KindInfo) -> Value {
    let mut schema = schema_of(Type::Message(kind.message));
    for mut transform in SchemaSettings::openapi3().transforms {
        transform.transform(&mut schema);
    }
    schema.to_value()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|name| name.as_str().unwrap()).collect()
}

/// `keys` are those of the list that the schema is the item of.
fn assert_structural(schema: &Value, path: &str, keys: &[&str]) {
    let allowed: &[&str] = match schema.get("type").map(|ty| ty.as_str().unwrap()) {
        Some("object") => &["properties", "additionalProperties", "required", MAP_TYPE, PRESERVE],
        Some("array") => &["items", LIST_TYPE, LIST_KEYS],
        Some("string") => &["format", "pattern", "default", "minItems", "maxItems"],
        Some("integer" | "number" | "boolean") => &["format", "default", "minimum", "maximum"],
        None if schema[INT_OR_STRING] == true => &[INT_OR_STRING, "pattern", "minimum", "maximum"],
        None if schema[PRESERVE] == true => &[PRESERVE],
        other => panic!("{path} has the type {other:?}"),
    };
    for keyword in schema.as_object().unwrap().keys().map(String::as_str) {
        assert!(allowed.contains(&keyword) || ["type", "nullable"].contains(&keyword), "{path} has {keyword}");
    }
    let (ty, format) = (&schema["type"], &schema["format"]);
    assert!(format != "int32" || schema["maximum"] == i32::MAX, "{path} has no bounds");
    assert!(ty != "string" || format.is_null() || schema["maxItems"] == 0, "{path} admits a list");
    assert!(schema.get(MAP_TYPE).is_none_or(|ty| ty == "atomic" || ty == "granular"), "{path}");

    let (properties, required) = (&schema["properties"], names(&schema["required"]));
    for name in &required {
        assert!(properties.get(name).is_some(), "{path} requires {name}, which it prunes");
    }
    for name in keys {
        let key = &properties[name];
        assert!(is_scalar(key), "{path}.{name} cannot be a key");
        assert!(required.contains(name) || key.get("default").is_some(), "the key {path}.{name} may be missing");
    }
    for (name, property) in properties.as_object().into_iter().flatten() {
        assert!(property.get("default").is_none() || keys.contains(&name.as_str()), "{path}.{name} has a default");
        assert_structural(property, &format!("{path}.{name}"), &[]);
    }
    if let Some(values) = schema.get("additionalProperties") {
        assert!(properties.is_null(), "{path} is both a struct and a map");
        assert_structural(values, &format!("{path}.*"), &[]);
    }
    if schema["type"] == "array" {
        let (items, keys) = (&schema["items"], names(&schema[LIST_KEYS]));
        match schema[LIST_TYPE].as_str() {
            Some("map") => {
                assert!(!keys.is_empty() && items["type"] == "object" && items["nullable"] != true, "{path}")
            }
            Some("set") => assert!(keys.is_empty() && is_scalar(items), "{path}"),
            other => assert!(keys.is_empty() && matches!(other, None | Some("atomic")), "{path}"),
        }
        assert_structural(items, &format!("{path}[]"), &keys);
    }
}

fn is_scalar(schema: &Value) -> bool {
    matches!(schema["type"].as_str(), Some("string" | "integer" | "number" | "boolean")) && schema["nullable"] != true
}

/// Fails on what the server would prune, or refuse for its type.
fn assert_kept(value: &Value, schema: &Value, path: &str) {
    let ty = match value {
        Value::Null => return assert_eq!(schema["nullable"], true, "{path} is null"),
        _ if schema[PRESERVE] == true => return,
        Value::String(_) | Value::Number(_) if schema[INT_OR_STRING] == true => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) if schema["type"] == "number" => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    assert_eq!(schema["type"], ty, "{path}");
    assert!(value != "" || schema.get("format").is_none(), "{path} is empty, which its format refuses");
    for item in value.as_array().into_iter().flatten() {
        assert_kept(item, &schema["items"], &format!("{path}[]"));
    }
    for (name, member) in value.as_object().into_iter().flatten() {
        let described = schema["properties"].get(name).or(schema.get("additionalProperties"));
        assert_kept(member, described.unwrap_or_else(|| panic!("{path}.{name} is pruned")), &format!("{path}.{name}"));
    }
}

/// Every struct, list and map down to `depth`, with all else left at zero.
fn skeleton(schema: &Value, depth: usize) -> Option<Value> {
    let inner = |schema| skeleton(schema, depth.checked_sub(1)?);
    match (schema["type"].as_str()?, schema.get("additionalProperties")) {
        ("array", _) => Some(json!([skeleton(&schema["items"], depth)])),
        ("object", Some(values)) => Some(json!({"key": skeleton(values, depth)})),
        ("object", None) => {
            let properties = schema["properties"].as_object().into_iter().flatten();
            Some(Value::Object(properties.filter_map(|(name, schema)| Some((name.clone(), inner(schema)?))).collect()))
        }
        _ => None,
    }
}

#[test]
fn every_kind_is_structural() {
    assert!(KindInfo::all().len() > 10);
    for kind in KindInfo::all() {
        assert_structural(&openapi(kind), kind.kind, &[]);
    }
}

#[test]
fn zero_values_are_kept_at_every_depth_of_every_kind() {
    for kind in KindInfo::all() {
        let schema = openapi(kind);
        let mut inputs: Vec<_> = (0..16).filter_map(|depth| skeleton(&schema, depth)).collect();
        inputs.dedup();
        for mut input in inputs {
            input["kind"] = kind.kind.into();
            input["apiVersion"] = kind.api_version.into();
            let object = AnyObject::from_slice(input.to_string().as_bytes()).unwrap();
            assert!(object.kind_info().is_some() && object.list_unknown_fields().is_empty(), "{kind:?}");
            let ours = serde_json::from_slice(&crate::objects::json::to_vec(&object).unwrap()).unwrap();
            assert_kept(&ours, &schema, kind.kind);
            assert_kept(&serde_json::to_value(&object).unwrap(), &schema, kind.kind);
        }
    }
}

#[test]
#[cfg(feature = "apps")]
fn objects_from_a_server_are_kept() {
    for name in ["deployment", "daemonset", "service", "configmap", "api-resources", "status-invalid"] {
        let capture = std::fs::read(format!("{}/tests/data/captures/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let object = AnyObject::from_slice(&capture).unwrap();
        assert_kept(&serde_json::to_value(&object).unwrap(), &openapi(object.kind_info().unwrap()), name);
    }
}
