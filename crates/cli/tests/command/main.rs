//! The `k8s-types` binary, run as a user runs it.

mod bundles;
mod cases;
mod check;
mod ci;
mod convert;
mod drift;
mod generate;
mod limits;
mod long_lists;
mod patch;
mod piped;
mod secrets;
mod serve;
mod support;
mod trust;
mod usage;
mod validate;
