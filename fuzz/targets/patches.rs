#![no_main]

#[path = "../../tests/mutations/checks/patches.rs"]
mod target;

include!("../harness.rs");
