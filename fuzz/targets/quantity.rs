#![no_main]

#[path = "../../tests/mutations/checks/quantity.rs"]
mod target;

include!("../harness.rs");
