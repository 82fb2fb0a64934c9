//! Strategic merge, JSON merge and JSON patches.
#![cfg(feature = "apps")]

mod custom_resources;
mod json_patch;
mod laws;
mod limits;
mod merge;
mod overrides;
mod partial;
mod strategic;
mod three_way;
mod typed;
mod unknown_fields;
mod written_zeros;

use k8s_types::KindInfo;
use k8s_types::patch::{Patch, PatchError, PatchType};
use serde_json::Value;

const TYPES: [PatchType; 3] = [PatchType::Strategic, PatchType::Merge, PatchType::Json];

fn kind(name: &str) -> &'static KindInfo {
    KindInfo::find(if name == "Deployment" { "apps/v1" } else { "v1" }, name).unwrap()
}

/// Applies to a value and to its text, which must agree. A failure must leave the value alone.
fn applied(patch: &Patch, original: &Value) -> Result<Value, PatchError> {
    let mut target = original.clone();
    let changed = patch.apply_to_value(&mut target);
    assert_eq!(matches!(changed, Ok(true)), target != *original);
    match patch.apply_to_slice(original.to_string().as_bytes()) {
        Ok(text) => assert_eq!(k8s_types::json::from_slice::<Value>(&text).unwrap(), target),
        Err(error) => assert_eq!(error.to_string(), changed.as_ref().unwrap_err().to_string()),
    }
    changed.map(|_| target)
}

fn invalid_at(error: PatchError) -> String {
    match error {
        PatchError::Invalid { path, .. } => path,
        other => panic!("expected a malformed patch: {other}"),
    }
}

fn inexpressible_at(error: PatchError) -> String {
    match error {
        PatchError::Inexpressible { path, .. } => path,
        other => panic!("expected an inexpressible change: {other}"),
    }
}
