#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod catalog;
mod cluster;
mod controllers;
mod discovery;
mod failure;
mod load;
mod reply;
mod request;
mod selection;
mod server;
mod store;
mod verbs;

pub use load::LoadError;
pub use reply::Body;
pub use request::{Request, Verb};
pub use server::{MAX_BODY_BYTES, Server};

/// A client for a new, empty [`Server`], which lives as long as the client and its clones do.
///
/// # Panics
/// Outside a tokio runtime, as every `kube::Client` does.
#[cfg(feature = "kube")]
pub fn client() -> kube::Client {
    Server::new().client()
}

fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &serde_json::Value) -> &[serde_json::Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
