//! Defaults, neat and drift. The files of `tests/data/server` are answers of a real server, from `cargo xtask oracle`.

mod drift;
mod neat;
mod replay;
mod stored;
mod writes;

use k8s_types::{AnyObject, EncodeOptions, json};
use serde_json::Value;

fn data(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn answers(name: &str) -> Vec<Value> {
    let cases: Vec<_> = data(&format!("server/{name}.jsonl")).lines().map(|it| json::from_str(it).unwrap()).collect();
    assert!(cases.len() > 50);
    cases
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    json::from_str(&value.to_string()).unwrap()
}

fn tidy(object: &AnyObject) -> Value {
    json::from_slice(&json::to_vec_with(object, &EncodeOptions::new().tidy(true)).unwrap()).unwrap()
}
