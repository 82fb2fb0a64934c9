//! A real API server to ask, and seeded objects to ask it about.

mod client;
mod generator;
mod patterns;
pub mod real;
mod schema;
mod server;
mod spoil;
mod values;

use anyhow::Result;
pub use client::{Client, Reply, Resource};
pub use generator::Generator;
use k8s_types::yaml::Documents;
pub use schema::{Place, Schemas};
use serde_json::Value;
pub use server::{ISSUER, Server};

/// Valid objects, at least one of every stable kind that can be created.
pub fn seeds() -> Result<Vec<Value>> {
    read(concat!(include_str!("../data/workloads.yaml"), "---\n", include_str!("../data/others.yaml")))
}

/// The objects of a bundle, as they are written.
pub fn read(yaml: &str) -> Result<Vec<Value>> {
    Documents::new(yaml.as_bytes()).flatten_lists().map(|document| Ok(document?.decode()?)).collect()
}

/// Such as `apps/v1 Deployment`.
pub fn type_name(object: &Value) -> String {
    format!("{} {}", text(&object["apiVersion"]), text(&object["kind"]))
}

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
