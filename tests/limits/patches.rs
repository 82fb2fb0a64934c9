//! The exact edges; `tests/patches` has the input that is far over a limit.

use k8s_types::api::core::v1::{Container, Pod};
use k8s_types::patch::{Patch, PatchError, PatchType};
use k8s_types::{Error, Limit};
use serde_json::{Value, json};

use crate::MIB;

#[track_caller]
fn limit_of<T>(outcome: Result<T, PatchError>) -> Option<Limit> {
    match outcome {
        Ok(_) => None,
        Err(PatchError::Codec(Error::Limit { limit, .. })) => Some(limit),
        Err(other) => panic!("not a limit: {other:?}"),
    }
}

fn nest(levels: usize) -> Value {
    (0..levels).fold(json!(1), |inner, _| Value::Object([("a".to_owned(), inner)].into_iter().collect()))
}

#[test]
fn a_patch_may_deepen_a_document_up_to_the_limit_and_no_more() {
    for (levels, expected) in [(128, None), (129, Some(Limit::Depth))] {
        let add = json!([{"op": "add", "path": "/a".repeat(100), "value": nest(levels - 100)}]);
        assert_eq!(limit_of(Patch::new(PatchType::Json, add).apply_to_value(&mut nest(100))), expected);
        assert_eq!(limit_of(Patch::new(PatchType::Merge, nest(levels)).apply_to_value(&mut nest(100))), expected);
    }
}

#[test]
fn a_patched_object_is_decoded_under_the_size_limit() {
    let fitting = 64 * MIB / size_of::<Container>();
    for (count, expected) in [(fitting - 10, None), (fitting + 1, Some(Limit::DecodedSize))] {
        let patch = Patch::new(PatchType::Merge, json!({"spec": {"containers": vec![json!({}); count]}}));
        assert_eq!(limit_of(patch.apply_to(&mut Pod::default())), expected);
    }
}
