//! Bytes and text: protobuf's records, JSON's tokens, and places in either. It knows nothing of Kubernetes.

pub(crate) mod fault;
pub(crate) mod float;
pub(crate) mod json;
pub(crate) mod location;
pub(crate) mod path;
pub(crate) mod text;
pub(crate) mod wire;

pub(crate) use fault::{Fault, Limit};
pub(crate) use json::tree::{Node, Tree};
pub(crate) use location::{Finding, Location, Problem};
pub(crate) use path::{FieldPath, Step};
