//! Compares the controller helpers with Go on seeded inputs.

mod objects;
mod resources;
mod scheduling;
mod selectors;

use anyhow::Result;
use fastrand::Rng;
use k8s_types_conformance::{Tally, ask};
use serde_json::Value;

fn main() -> Result<()> {
    let suites = [
        (selectors::LABELS, 200_000),
        (selectors::FIELDS, 100_000),
        (scheduling::NODES, 20_000),
        (scheduling::TOLERATIONS, 20_000),
        (objects::NAMES, 50_000),
        (objects::CONDITIONS, 20_000),
        (objects::STATUSES, 10_000),
        (resources::RESOURCES, 20_000),
    ];
    suites.map(|(suite, count)| suite.run(count)).into_iter().collect()
}

struct Suite {
    title: &'static str,
    /// The oracle's argument.
    name: &'static str,
    generate: fn(&mut Rng) -> Value,
    /// Our answer in the oracle's form: null where the input is refused.
    answer: fn(&Value) -> Result<Value>,
    /// Given a request and Go's answer, the test of a deliberate difference and the answer that it leads to.
    difference: fn(&Value, &Value) -> Option<(&'static str, Value)>,
}

impl Suite {
    fn run(&self, count: usize) -> Result<()> {
        let mut rng = Rng::with_seed(3);
        let requests: Vec<_> = (0..count).map(|_| (self.generate)(&mut rng)).collect();
        let answers: Vec<Value> = ask("helpers", &[self.name], &requests)?;
        let mut tally = Tally::default();
        for (request, go) in requests.iter().zip(&answers) {
            let ours = (self.answer)(request)?;
            match (self.difference)(request, go) {
                _ if ours == *go => tally.equal(),
                Some((difference, expected)) if ours == expected => tally.explained(difference),
                _ => tally.mismatch(format!("{request}\n  ours {ours}\n  Go   {go}")),
            }
        }
        let refused = answers.iter().filter(|answer| answer.is_null()).count();
        let finished = tally.finish(self.title, count);
        if refused > 0 {
            println!("  {refused} refused by Go");
        }
        finished
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn several<T, C: FromIterator<T>>(rng: &mut Rng, at_most: usize, mut one: impl FnMut(&mut Rng) -> T) -> C {
    (0..rng.usize(..=at_most)).map(|_| one(rng)).collect()
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> Result<T> {
    Ok(T::deserialize(value)?)
}
