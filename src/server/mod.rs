#![doc = include_str!("../../docs/writes.md")]

mod allocation;
mod applier;
mod custom;
pub mod defaults;
mod deletion;
pub mod drift;
mod error;
mod gates;
mod generated;
mod habits;
mod kind;
mod kubectl;
mod owners;
mod prepare;
mod request;
mod scale;
mod schemas;
mod services;
mod steps;
mod stored;

pub use allocation::{AllocationError, Allocator};
pub use deletion::Deletion;
pub use error::{Conflict, DefinitionError, WriteError};
pub use kind::KindSchema;
pub use request::Write;
pub use schemas::Schemas;

pub use crate::patch::structured::{Flaw, FlawKind, Schema};
