//! What a Pod asks of a Node, and which port a name stands for.
//!
//! The helpers are methods: [`Pod::requests`](crate::api::core::v1::Pod::requests),
//! [`Pod::limits`](crate::api::core::v1::Pod::limits), [`Pod::resolve_port`](crate::api::core::v1::Pod::resolve_port),
//! and those of a resource list, which is a [`Map<Quantity>`](crate::Map::add_resources).
//!
//! ```
//! use k8s_types::api::core::v1::Pod;
//! use k8s_types::{Map, Quantity, json};
//!
//! let pod: Pod = json::from_str(r#"{"spec":{
//!     "initContainers":[{"name":"proxy","restartPolicy":"Always","resources":{"requests":{"cpu":"100m"}}}],
//!     "containers":[{"name":"web","resources":{"requests":{"cpu":"1"}}}]}}"#)?;
//! assert_eq!(pod.requests()["cpu"].to_string(), "1100m");
//! assert!(pod.requests().fits_within(&Map::from([("cpu", Quantity::from(2))])));
//! # Ok::<(), k8s_types::Error>(())
//! ```

mod lists;
mod options;
mod ports;
mod totals;

pub use options::ResourceOptions;
pub use ports::PortError;

use crate::messages::core::v1::Container;

/// Whether an init container keeps running beside the others.
fn is_sidecar(container: &Container) -> bool {
    container.restart_policy.as_deref() == Some("Always")
}
