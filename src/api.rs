//! The Kubernetes API: `api::<group>::<version>::<Type>`, generated from `proto/`.
//!
//! Structs gain fields with each Kubernetes release, so end every literal in `..Default::default()` and every
//! pattern in `..`.
//!
//! ```
//! use k8s_types::api::core::v1::{Container, Pod, PodPhase};
//!
//! let mut pod = Pod::default();
//! pod.spec.containers.push(Container { name: "web".into(), image: "nginx".into(), ..Default::default() });
//! match pod.status.phase.as_str() {
//!     PodPhase::RUNNING => println!("up"),
//!     _ => println!("not yet"),
//! }
//! ```

/// What every generated module uses.
mod support {
    pub(crate) use crate::json::writer::Writer as JsonWriter;
    pub(crate) use crate::protobuf::prost_glue;
    pub(crate) use crate::protobuf::reader::{Fields, Reader};
    pub(crate) use crate::protobuf::writer::Writer;
    pub(crate) use crate::reflect::{Mut, Ref, Reflect};
    pub(crate) use crate::schema::{self, FieldInfo, MessageInfo};
}

/// The impls that every message has, and that need nothing but its tables.
macro_rules! message_impls {
    ($name:ident) => {
        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                crate::reflect::compare::hash(Ref::Message(self), state)
            }
        }

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::reflect::debug::message(self, f)
            }
        }

        crate::visit::serde_impls!($name, message);
        #[cfg(feature = "schemars")]
        crate::json_schema::schema_impl!($name);
    };
}

include!(concat!(env!("OUT_DIR"), "/api.rs"));
