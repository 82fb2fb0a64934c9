//! YAML.

#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod write;
