//! Keeping a Secret's data out of the output.

use std::collections::HashSet;

use k8s_types::{KindInfo, LAST_APPLIED_ANNOTATION};
use serde_json::Value;

use crate::objects::Identity;

/// Cuts a path before a key that no Secret may have. `{pw:hunter2}` is a value that was mistyped.
pub fn hide_key(path: &mut String) {
    let Some(start) = path.find("[\"") else { return };
    let key = path[start + 2..].trim_end_matches("\"]");
    let is_valid = key.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
    if !is_valid && !path[..start].contains("metadata") {
        path.truncate(start);
    }
}

/// The Secrets in `objects`, at any depth, of which `patch` has a value.
pub fn shown_by(patch: &Value, objects: [&Value; 2]) -> Vec<String> {
    let (mut texts, mut secrets, mut shown) = (HashSet::new(), Vec::new(), Vec::new());
    add_texts(patch, &mut texts);
    objects.into_iter().for_each(|object| find_secrets(object, &mut secrets));
    for secret in secrets {
        let mut own = HashSet::new();
        add_texts(&secret["metadata"]["annotations"][LAST_APPLIED_ANNOTATION], &mut own);
        for (field, value) in secret.as_object().into_iter().flatten() {
            if !["apiVersion", "kind", "metadata", "type", "immutable"].contains(&&**field) {
                add_texts(value, &mut own);
            }
        }
        let name = Identity { kind: "Secret".into(), ..Identity::of_patch(secret) }.to_string();
        if !own.is_disjoint(&texts) && !shown.contains(&name) {
            shown.push(name);
        }
    }
    shown
}

fn find_secrets<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
    match value {
        Value::Object(_) if may_be_secret(value) => found.push(value),
        // The items of a typed list need not say their kind.
        Value::Object(_) if value["kind"] == "SecretList" => {
            found.extend(value["items"].as_array().into_iter().flatten())
        }
        Value::Object(members) => members.values().for_each(|member| find_secrets(member, found)),
        Value::Array(items) => items.iter().for_each(|item| find_secrets(item, found)),
        _ => {}
    }
}

/// No CRD can add a kind to `v1`, so an unknown one with data may be a mistyped Secret.
fn may_be_secret(object: &Value) -> bool {
    let Some(kind) = object["kind"].as_str() else { return false };
    let has_data = object.get("data").or(object.get("stringData")).is_some();
    kind.eq_ignore_ascii_case("Secret")
        || has_data && object["apiVersion"] == "v1" && KindInfo::find("v1", kind).is_none()
}

/// Every string and number, and each key that may be a mistyped value.
fn add_texts(value: &Value, texts: &mut HashSet<String>) {
    match value {
        Value::Object(members) => {
            texts.extend(members.keys().filter(|key| key.contains([':', '=', ' '])).cloned());
            members.values().for_each(|member| add_texts(member, texts));
        }
        Value::Array(items) => items.iter().for_each(|item| add_texts(item, texts)),
        Value::String(text) => _ = texts.insert(text.clone()),
        Value::Number(number) => _ = texts.insert(number.to_string()),
        Value::Null | Value::Bool(_) => {}
    }
}

/// A finding with its path, which in a Secret stops short of the keys: an invalid one may be a mistyped value.
pub fn safely(finding: &k8s_types_validate::Finding, kind: &serde_json::Value) -> String {
    match finding.path().split_once(['.', '[']) {
        Some((map @ ("data" | "stringData"), _)) if kind == "Secret" => format!("{map}: {}", finding.message()),
        _ => finding.to_string(),
    }
}
