#![no_main]

#[path = "../../tests/mutations/checks/selectors.rs"]
mod target;

include!("../harness.rs");
