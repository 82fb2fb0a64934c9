//! The generated code, and a list of its kinds.

use k8s_types::{ApiMessage, Error, Kind, json};
use serde_json::Value;

include!(concat!(env!("OUT_DIR"), "/crds/mod.rs"));

pub struct Generated {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub definition: &'static str,
    /// An object after it has been in the struct, by our JSON and by plain serde.
    pub round_trip: fn(&Value) -> Result<[Value; 2], Error>,
}

impl Generated {
    fn of<T: Kind + ApiMessage>() -> Self {
        let round_trip = |value: &Value| {
            let object: T = json::from_slice(&json::to_vec(value)?)?;
            Ok([json::from_slice(&json::to_vec(&object)?)?, serde_json::json!(object)])
        };
        Self { api_version: T::API_VERSION, kind: T::KIND, definition: T::DEFINITION, round_trip }
    }

    pub fn all() -> Vec<Self> {
        include!(concat!(env!("OUT_DIR"), "/kinds.rs"))
    }
}
