//! Deep, large and self-multiplying input.

use k8s_types::patch::{self, Patch, PatchError, PatchType, strategic};
use k8s_types::{Error, Limit};
use serde_json::{Map, Value, json};

use crate::{TYPES, applied};

fn limit_of<T>(outcome: Result<T, PatchError>) -> Option<Limit> {
    match outcome {
        Err(PatchError::Codec(Error::Limit { limit, .. })) => Some(limit),
        _ => None,
    }
}

fn nest(levels: usize, key: &str, leaf: Value) -> Value {
    (0..levels).fold(leaf, |inner, level| match key {
        "" if level % 2 == 0 => Value::Array(vec![inner]),
        _ => Map::from_iter([(key.to_owned(), inner)]).into(),
    })
}

fn revision(levels: usize, key: &str, leaf: i32) -> Value {
    let mut revision = json!({"apiVersion": "apps/v1", "kind": "ControllerRevision"});
    revision["data"] = nest(levels - 1, key, leaf.into());
    revision
}

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn assert_round_trips(original: &Value, modified: &Value) {
    for patch_type in TYPES {
        let patch = patch::diff_values(patch_type, original, modified).unwrap();
        assert!(applied(&patch, original).unwrap() == *modified);
        let [original, modified] = [original, modified].map(Value::to_string);
        assert!(patch::diff_slices(patch_type, original.as_bytes(), modified.as_bytes()).unwrap() == patch);
    }
}

#[test]
fn the_deepest_documents_fit_the_stack() {
    on_a_small_stack(|| {
        assert_round_trips(&revision(128, "a", 1), &revision(128, "a", 2));
        assert_round_trips(&revision(1, "a", 1), &revision(128, "a", 2));
        assert_round_trips(&revision(127, "", 1), &revision(127, "", 2));
    });
}

#[cfg(feature = "apiextensions")]
#[test]
fn the_deepest_schema_fits_the_stack() {
    on_a_small_stack(|| {
        let [original, modified, current] = ["a", "b", "c"].map(|title| {
            let version = json!({"schema": {"openAPIV3Schema": nest(122, "not", json!({"title": title}))}});
            json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {"versions": [version]}})
        });
        assert_round_trips(&original, &modified);
        assert!(matches!(
            strategic::three_way(&original, &modified, &current, false),
            Err(PatchError::Conflict { .. })
        ));
    });
}

#[test]
fn deeper_ones_are_over_the_limit() {
    on_a_small_stack(|| {
        for levels in [129, 100_000] {
            // Dropping such a value would overflow the stack.
            let deep = Box::leak(Box::new(revision(levels, "a", 1)));
            let mut shallow = revision(1, "a", 1);
            for patch_type in TYPES {
                let empty = patch::diff_values(patch_type, &shallow, &shallow).unwrap();
                assert_eq!(limit_of(patch::diff(patch_type, deep, &shallow)), Some(Limit::Depth));
                assert_eq!(limit_of(patch::diff_values(patch_type, &shallow, deep)), Some(Limit::Depth));
                assert_eq!(limit_of(empty.apply_to(deep)), Some(Limit::Depth));

                let patch = Box::leak(Box::new(Patch::new(patch_type, nest(levels + 2, "a", 1.into()))));
                assert_eq!(limit_of(patch.apply_to_value(&mut shallow)), Some(Limit::Depth));
                assert_eq!(limit_of(empty.apply_to_slice(&patch.to_vec())), Some(Limit::Depth));
                assert!(serde_json::to_vec(patch).is_err());
            }
            assert_eq!(limit_of(strategic::three_way(&shallow, &shallow, deep, true)), Some(Limit::Depth));
        }
    });
}

#[test]
fn a_json_patch_cannot_deepen_a_document_past_the_limit() {
    let original = json!({"a": nest(100, "a", 1.into()), "b": nest(100, "a", 1.into())});
    for name in ["add", "copy", "move"] {
        let operation = json!({"op": name, "from": "/b", "path": "/a".repeat(29), "value": original["b"]});
        assert_eq!(limit_of(applied(&Patch::new(PatchType::Json, json!([operation])), &original)), Some(Limit::Depth));
    }
}

#[test]
fn copies_cannot_multiply_past_the_limit() {
    let doubling = json!({"op": "copy", "from": "/a", "path": "/a/-"});
    let patch = Patch::new(PatchType::Json, vec![doubling; 60].into());
    assert_eq!(limit_of(applied(&patch, &json!({"a": ["x".repeat(10_000)]}))), Some(Limit::DecodedSize));
}

/// Quadratic code would take 10^8 steps here.
#[test]
fn lists_of_ten_thousand() {
    let pod = |numbers: Vec<usize>, value: &str| {
        let names: Vec<_> = numbers.iter().map(usize::to_string).collect();
        let env: Vec<_> = names.iter().map(|name| json!({"name": name, "value": value})).collect();
        let spec = json!({"containers": [{"name": "a", "env": env}]});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"finalizers": names}, "spec": spec})
    };
    let mut shuffled: Vec<_> = (5_000..15_000).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    let (original, modified) = (pod((0..10_000).collect(), "old"), pod(shuffled, "new"));
    let three_way = strategic::three_way(&original, &modified, &original, false);
    for patch in
        TYPES.map(|patch_type| patch::diff_values(patch_type, &original, &modified)).into_iter().chain([three_way])
    {
        let mut target = original.clone();
        patch.unwrap().apply_to_value(&mut target).unwrap();
        assert!(target == modified);
    }
}
