//! YAML to JSON text and back, as kubectl does it.

pub(crate) mod read;
pub(crate) mod write;
