//! What Kubernetes' objects mean. It knows nothing of bytes or parsing.

#[cfg(feature = "admission")]
pub mod admission;
pub mod conditions;
pub mod constructors;
#[cfg(feature = "batch")]
mod jobs;
#[cfg(feature = "schemars")]
pub mod json_schema;
pub mod metadata;
#[cfg(feature = "core")]
pub mod pods;
#[cfg(feature = "apps")]
mod rollout;
#[cfg(feature = "apps")]
pub mod rollout_status;
pub mod selector;
mod status;
pub mod url;
