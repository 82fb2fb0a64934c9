#![no_main]

#[path = "../../tests/mutations/checks/views.rs"]
mod target;

include!("../harness.rs");
