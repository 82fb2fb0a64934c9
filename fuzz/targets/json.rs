#![no_main]

#[path = "../../tests/mutations/checks/json.rs"]
mod target;

include!("../harness.rs");
