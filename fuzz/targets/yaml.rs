#![no_main]

#[path = "../../tests/mutations/checks/yaml.rs"]
mod target;

include!("../harness.rs");
