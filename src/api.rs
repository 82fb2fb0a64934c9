//! The Kubernetes API: `api::<group>::<version>::<Type>`, generated from `proto/`.
//!
//! Structs gain fields with each Kubernetes release, so write literals inside [`new!`](crate::new) and end every
//! pattern in `..`.
//!
//! ```
//! use k8s_types::api::core::v1::{Container, Pod, PodPhase};
//!
//! let mut pod = Pod::default();
//! pod.spec.containers.push(k8s_types::new!(Container { name: "web".into(), image: "nginx".into() }));
//! match pod.status.phase.as_str() {
//!     PodPhase::RUNNING => println!("up"),
//!     _ => println!("not yet"),
//! }
//! ```

// Only re-exports: each message, with its view beside it.
include!(concat!(env!("OUT_DIR"), "/api.rs"));
