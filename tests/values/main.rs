//! Quantity, Time, MicroTime, Duration and IntOrString, apart from their codecs.

mod duration;
mod int_or_string;
mod quantity;
mod quantity_laws;
mod time;
mod time_conversions;

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

/// The rows of a table of Go's results.
fn table(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/data/cases/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Integers of every width, not just the widest.
fn any_i64(rng: &mut fastrand::Rng) -> i64 {
    if rng.u8(..50) == 0 { rng.choice([i64::MIN, i64::MAX]).unwrap() } else { rng.i64(..) >> rng.u8(..64) }
}
