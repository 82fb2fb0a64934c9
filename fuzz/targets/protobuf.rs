#![no_main]

#[path = "../../tests/mutations/checks/protobuf.rs"]
mod target;

include!("../harness.rs");
