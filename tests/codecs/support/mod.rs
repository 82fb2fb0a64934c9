//! What the suites `codecs`, `limits` and `views` share.
#![allow(dead_code, reason = "each suite uses a part")]

pub mod heap;
pub mod streams;
pub mod wire;

use std::hash::{DefaultHasher, Hash, Hasher};

use k8s_types::api::core::v1::Pod;
use k8s_types::{Error, Limit, json};
use serde_json::Value;

pub fn capture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/captures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

/// What serde_json reads, less the spelling of numbers that its `arbitrary_precision` feature keeps.
pub fn serde_jsons_value(json: &[u8]) -> Value {
    fn plain(value: Value) -> Value {
        match value {
            Value::Number(number) if number.is_u64() || number.as_i64().is_some_and(i64::is_negative) => number.into(),
            Value::Number(number) => number.as_f64().unwrap().into(),
            Value::Array(items) => items.into_iter().map(plain).collect(),
            Value::Object(members) => members.into_iter().map(|(key, member)| (key, plain(member))).collect(),
            other => other,
        }
    }
    plain(serde_json::from_slice(json).unwrap())
}

pub fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn path_of(error: &Error) -> &str {
    error.location().unwrap_or_else(|| panic!("no location: {error}")).path()
}

/// The limit that was passed and its value, or `None` on success.
#[track_caller]
pub fn limit_of<T>(outcome: Result<T, Error>) -> Option<(Limit, usize)> {
    match outcome {
        Ok(_) => None,
        Err(Error::Limit { limit, max, .. }) => Some((limit, max)),
        Err(other) => panic!("not a limit: {other:?}"),
    }
}

/// A Pod with every shape of field.
pub fn pod() -> Pod {
    json::from_str(include_str!("pod.json")).unwrap()
}
