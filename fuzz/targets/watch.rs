#![no_main]

#[path = "../../tests/mutations/checks/watch.rs"]
mod target;

include!("../harness.rs");
