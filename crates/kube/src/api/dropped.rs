//! The fields that a server dropped from a protobuf write. It warns of unknown fields only in JSON.

use k8s_types::{EncodeOptions, json};
use serde::Serialize;
use serde_json::Value;

/// What a server takes in and never stores, or decides itself.
const NOT_STORED: [&str; 3] = ["metadata", "status", "stringData"];

/// A warning for each field that was sent and is not in the reply.
pub(super) fn fields<T: Serialize>(sent: &T, stored: &T, is_status: bool) -> Vec<String> {
    let (Some(Value::Object(sent)), Some(stored)) = (without_zeros(sent), without_zeros(stored)) else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for (key, value) in sent {
        if (is_status && key == "status") || (!is_status && !NOT_STORED.contains(&&*key)) {
            compare(&value, &stored[&key], &key, &mut paths);
        }
    }
    paths.iter().map(|path| format!("unknown field {path:?}, or one that does not apply: it was dropped")).collect()
}

fn without_zeros(object: &impl Serialize) -> Option<Value> {
    json::from_slice(&json::to_vec_with(object, &EncodeOptions::new().tidy(true)).ok()?).ok()
}

fn compare(sent: &Value, stored: &Value, path: &str, dropped: &mut Vec<String>) {
    match (sent, stored) {
        _ if sent == stored => {}
        // A struct is left out once all of its fields are gone, and then those are the ones to name.
        (Value::Object(members), Value::Object(_) | Value::Null) if !members.is_empty() => {
            for (key, member) in members {
                compare(member, &stored[key], &format!("{path}.{key}"), dropped);
            }
        }
        (Value::Array(items), Value::Array(stored)) => {
            for (at, item) in items.iter().enumerate() {
                // Admission may have added items, and then only a name tells which is which.
                let twin = match item.get("name") {
                    _ if items.len() == stored.len() => stored.get(at),
                    Some(name) => stored.iter().find(|other| other["name"] == *name),
                    None => None,
                };
                if let Some(twin) = twin {
                    compare(item, twin, &format!("{path}[{at}]"), dropped);
                }
            }
        }
        (_, Value::Null) => dropped.push(path.into()),
        _ => {}
    }
}
