//! What Kubernetes' objects mean. It knows nothing of bytes or parsing.

#[cfg(feature = "admission")]
pub mod admission;
pub mod conditions;
#[cfg(feature = "schemars")]
pub mod json_schema;
pub mod metadata;
#[cfg(feature = "core")]
pub mod pods;
#[cfg(feature = "apps")]
mod rollout;
pub mod selector;
mod status;
pub mod url;
