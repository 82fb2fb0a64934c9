#![no_main]

#[path = "../../tests/mutations/checks/writes.rs"]
mod target;

include!("../harness.rs");
