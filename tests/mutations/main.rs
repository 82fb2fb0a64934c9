//! The checks of the fuzz targets, on seeded mutations of the project's data and on every kept finding.
//!
//! Each file in `checks/` has `seeds()`, and `check(input)`, which panics if a law is broken and says whether the
//! input decoded. `MUTATION_SCALE=100` runs a hundred times as many mutations.
#![cfg(all(feature = "apiextensions", feature = "apps"))]

mod mutate;
mod support;

mod checks {
    pub mod json;
    pub mod patches;
    pub mod protobuf;
    pub mod quantity;
    pub mod selectors;
    pub mod time;
    #[cfg(feature = "views")]
    pub mod views;
    pub mod watch;
    #[cfg(feature = "defaults")]
    pub mod writes;
    #[cfg(feature = "yaml")]
    pub mod yaml;
}

use std::collections::BTreeMap;
use std::panic::catch_unwind;

type Check = fn(&[u8]) -> bool;

/// The error is the first line of the panic.
fn attempt(check: Check, input: &[u8]) -> Result<bool, String> {
    catch_unwind(|| check(input)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.unwrap_or_default().lines().next().unwrap_or_default().to_owned()
    })
}

/// `name` is that of the fuzz target, and of the directory in `findings/`.
fn run(name: &str, check: Check, seeds: &[Vec<u8>], rounds: usize) {
    let scale: usize = std::env::var("MUTATION_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    let findings = std::fs::read_dir(format!("tests/mutations/findings/{name}")).into_iter().flatten();
    let findings = findings.map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let mutants = (0..rounds * scale).map(|round| {
        (0..rng.usize(1..4)).fold(seeds[round % seeds.len()].clone(), |input, _| mutate::mutate(&mut rng, &input))
    });
    let (mut decoded, mut failures) = (0, BTreeMap::<String, Vec<u8>>::new());
    for input in findings.chain(seeds.iter().cloned()).chain(mutants) {
        match attempt(check, &input) {
            Ok(is_decoded) => decoded += usize::from(is_decoded),
            Err(law) if failures.get(&law).is_some_and(|shortest| shortest.len() <= input.len()) => {}
            Err(law) => _ = failures.insert(law, input),
        }
    }
    let report: Vec<_> =
        failures.iter().map(|(law, input)| format!("{law}\n  b\"{}\"", input.escape_ascii())).collect();
    assert!(report.is_empty(), "the shortest input for each broken law:\n{}", report.join("\n"));
    assert!(decoded > seeds.len() + rounds * scale / 20, "only {decoded} inputs decoded, so little was checked");
}

macro_rules! laws_hold {
    ($($(#[$condition:meta])* $test:ident: $target:ident, $rounds:literal;)*) => {$(
        #[test]
        $(#[$condition])*
        fn $test() {
            run(stringify!($target), checks::$target::check, &checks::$target::seeds(), $rounds);
        }
    )*};
}

laws_hold! {
    protobuf_round_trips: protobuf, 1000;
    a_watch_gives_the_same_events_in_any_chunks: watch, 500;
    #[cfg(feature = "views")]
    views_agree_with_the_decoder: views, 3000;
    json_round_trips_and_agrees_with_serde_json: json, 1000;
    #[cfg(feature = "yaml")]
    yaml_round_trips: yaml, 1000;
    quantities_round_trip_and_add_up: quantity, 5000;
    times_and_durations_round_trip: time, 10_000;
    selectors_round_trip: selectors, 5000;
    patches_do_all_or_nothing: patches, 1000;
    #[cfg(feature = "defaults")]
    what_a_write_stores_can_be_written_again: writes, 500;
}
