//! The cases in which we and the server differ, by class.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// By verdict and class: how many, and the shortest example.
#[derive(Default)]
pub struct Problems(BTreeMap<(String, String), (usize, String)>);

impl Problems {
    pub fn add(&mut self, verdict: &str, class: &str, example: String) {
        let (count, shortest) = self.0.entry((verdict.into(), class.into())).or_default();
        *count += 1;
        if shortest.is_empty() || example.len() < shortest.len() {
            *shortest = example;
        }
    }

    pub fn has(&self, verdict: &str) -> bool {
        self.0.keys().any(|(known, _)| known == verdict)
    }

    pub fn print(&self) {
        for ((verdict, class), (count, example)) in &self.0 {
            println!("{verdict}: {count} x {class}\n    {example}");
        }
    }
}

/// Its path, with both values there.
pub fn first_difference(ours: &Value, theirs: &Value) -> Option<(String, Value, Value)> {
    let inside = |step: &str, ours: &Value, theirs: &Value| {
        first_difference(ours, theirs).map(|(path, a, b)| (format!("/{step}{path}"), a, b))
    };
    match (ours, theirs) {
        _ if ours == theirs => None,
        (Value::Object(left), Value::Object(right)) => (left.keys().chain(right.keys()))
            .find_map(|key| inside(key.split('{').next().unwrap_or(key), &ours[key], &theirs[key]))
            .or_else(|| Some((String::new(), json!(left.len()), json!(right.len())))),
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            left.iter().zip(right).find_map(|(it, to)| inside("*", it, to))
        }
        _ => Some((String::new(), ours.clone(), theirs.clone())),
    }
}
