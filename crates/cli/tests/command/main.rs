//! The `k8s-types` binary, run as a user runs it.

mod cases;
mod check;
mod convert;
mod drift;
mod limits;
mod patch;
mod secrets;
mod support;
mod usage;
