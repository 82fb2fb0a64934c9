#![no_main]

#[path = "../../tests/mutations/checks/time.rs"]
mod target;

include!("../harness.rs");
