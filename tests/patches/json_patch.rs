//! JSON patch.

use k8s_types::patch::{self, Patch, PatchError, PatchType};
use serde_json::{Value, json};

use crate::{applied, invalid_at};

fn run(operation: Value) -> Result<Value, PatchError> {
    let operations =
        json!([{"op": "add", "path": "/first", "value": 0}, operation, {"op": "remove", "path": "/first"}]);
    applied(&Patch::new(PatchType::Json, operations).strict(), &json!({"l": [1, 2], "o": {"a/~": null}}))
}

#[test]
fn each_operation() {
    for (operation, list, object) in [
        (json!({"op": "add", "path": "/l/0", "value": 0}), json!([0, 1, 2]), json!({"a/~": null})),
        (json!({"op": "add", "path": "/l/2", "value": null}), json!([1, 2, null]), json!({"a/~": null})),
        (json!({"op": "add", "path": "/l/-", "value": [3], "x": 1}), json!([1, 2, [3]]), json!({"a/~": null})),
        (json!({"op": "add", "path": "/o/~01", "value": 1}), json!([1, 2]), json!({"a/~": null, "~1": 1})),
        (json!({"op": "add", "path": "/o/", "value": 1}), json!([1, 2]), json!({"a/~": null, "": 1})),
        (json!({"op": "remove", "path": "/o/a~1~0"}), json!([1, 2]), json!({})),
        (json!({"op": "replace", "path": "/l/1", "value": 5}), json!([1, 5]), json!({"a/~": null})),
        (json!({"op": "move", "from": "/l/0", "path": "/l/1"}), json!([2, 1]), json!({"a/~": null})),
        (json!({"op": "move", "from": "/l", "path": "/l"}), json!([1, 2]), json!({"a/~": null})),
        (json!({"op": "copy", "from": "/l", "path": "/l/1"}), json!([1, [1, 2], 2]), json!({"a/~": null})),
        (json!({"op": "test", "path": "/l", "value": [1.0, 2]}), json!([1, 2]), json!({"a/~": null})),
    ] {
        assert_eq!(run(operation).unwrap(), json!({"l": list, "o": object}));
    }
    let whole = Patch::new(PatchType::Json, json!([{"op": "replace", "path": "", "value": [1]}]));
    assert_eq!(applied(&whole, &json!({})).unwrap(), json!([1]));
}

#[test]
fn a_bad_operation_has_a_path_and_undoes_the_others() {
    for (operation, path) in [
        (json!("hunter2"), "[1].op"),
        (json!({"op": "hunter2", "path": ""}), "[1].op"),
        (json!({"op": "add", "path": "/x"}), "[1].value"),
        (json!({"op": "add", "path": "x", "value": "hunter2"}), "[1].path"),
        (json!({"op": "add", "path": "/~2", "value": "hunter2"}), "[1].path"),
        (json!({"op": "copy", "path": "/x", "from": 1}), "[1].from"),
        (json!({"op": "add", "path": "/l/3", "value": "hunter2"}), "/l/3"),
        (json!({"op": "add", "path": "/x/y", "value": "hunter2"}), "/x/y"),
        (json!({"op": "replace", "path": "/x", "value": "hunter2"}), "/x"),
        (json!({"op": "remove", "path": "/l/-"}), "/l/-"),
        (json!({"op": "remove", "path": "/l/-1"}), "/l/-1"),
        (json!({"op": "remove", "path": "/l/01"}), "/l/01"),
        (json!({"op": "remove", "path": "/l/+1"}), "/l/+1"),
        (json!({"op": "remove", "path": ""}), ""),
        (json!({"op": "move", "from": "/o", "path": "/o/x"}), "/o/x"),
    ] {
        let error = run(operation).unwrap_err();
        assert!(!format!("{error} {error:?}").contains("hunter2"));
        assert_eq!(invalid_at(error), path);
    }
    for (path, value) in [("/l/0", json!("1")), ("/l/0", json!(1.5)), ("/absent", json!([])), ("/x/y", Value::Null)] {
        let error = run(json!({"op": "test", "path": path, "value": value})).unwrap_err();
        assert!(matches!(error, PatchError::TestFailed { path: found, operation: 1, .. } if found == path));
    }
}

#[test]
fn a_diff_follows_items_that_shift() {
    let original = json!([{"name": "a", "x": 1}, {"name": "b", "x": 1}, {"name": "c", "x": 1}, 4, 5]);
    let modified = json!([{"name": "b", "x": 2}, {"name": "d", "x": 1}, 4, 6, 5]);
    let expected = json!([
        {"op": "remove", "path": "/0"},
        {"op": "replace", "path": "/0/x", "value": 2},
        {"op": "replace", "path": "/1", "value": {"name": "d", "x": 1}},
        {"op": "add", "path": "/3", "value": 6},
    ]);
    assert_eq!(patch::diff_values(PatchType::Json, &original, &modified).unwrap().as_value(), &expected);
}

#[test]
fn edits_all_over_a_long_list() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut list: Vec<usize> = (0..1000).collect();
    let (original, mut operations) = (json!(list), Vec::new());
    for step in 0..6000 {
        if list.is_empty() || rng.u8(..10) < if step < 3000 { 2 } else { 7 } {
            let at = rng.usize(..=list.len());
            list.insert(at, step);
            operations.push(json!({"op": "add", "path": format!("/{at}"), "value": step}));
        } else {
            let at = rng.usize(..list.len());
            operations.push(json!({"op": "test", "path": format!("/{at}"), "value": list.remove(at)}));
            operations.push(json!({"op": "remove", "path": format!("/{at}")}));
        }
    }
    assert_eq!(applied(&Patch::new(PatchType::Json, operations.into()), &original).unwrap(), json!(list));
}

#[test]
fn an_absent_member_passes_the_test_for_null() {
    let steps = json!([{"op": "test", "path": "/a", "value": null}, {"op": "add", "path": "/a", "value": [1]}]);
    let patch = Patch::new(PatchType::Json, steps);
    assert_eq!(applied(&patch, &json!({})).unwrap(), json!({"a": [1]}));
    assert!(matches!(applied(&patch, &json!({"a": [2]})), Err(PatchError::TestFailed { .. })));
}

#[test]
fn what_a_server_forgives_is_forgiven() {
    let steps = json!([{"op": "replace", "path": "/a", "value": 1}, {"op": "remove", "path": "/l/-2"}]);
    assert_eq!(applied(&Patch::new(PatchType::Json, steps), &json!({"l": [1, 2]})).unwrap(), json!({"a": 1, "l": [2]}));
}
