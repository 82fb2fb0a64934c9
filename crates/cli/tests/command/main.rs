//! The `k8s-types` binary, run as a user runs it.

mod check;
mod convert;
mod limits;
mod patch;
mod secrets;
mod support;
mod usage;
