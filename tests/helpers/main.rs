//! The controller helpers: conditions, selectors, metadata, Pods, rollouts, statuses and paths.

mod conditions;
mod constructors;
mod field_selectors;
mod label_selectors;
mod metadata;
mod paths;
mod pods;
mod rollout;
mod scheduling;
mod status;

use serde_json::Value;

fn data(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The rows of a table of Go's results.
fn table(name: &str) -> Vec<Value> {
    data(&format!("cases/{name}.jsonl")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn read<T: serde::de::DeserializeOwned>(value: impl std::borrow::Borrow<Value>) -> T {
    k8s_types::json::from_str(&value.borrow().to_string()).unwrap()
}

/// Short text that is rich in the symbols of selectors and URLs.
fn awkward_text(rng: &mut fastrand::Rng) -> String {
    let pieces = ["a", "a", "b", "7", "in", ",", "=", "!", "\\", "(", ")", " ", "/", ".", "%", "?", "#", "é", "\0"];
    (0..rng.u8(..4)).map(|_| rng.choice(pieces).unwrap()).collect()
}
