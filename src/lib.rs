//! The Kubernetes API as Rust structs.

mod int_or_string;
pub mod quantity;
mod string;
pub mod time;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use int_or_string::*;
pub use quantity::Quantity;
pub use string::Str;
pub use time::{Duration, MicroTime, Time};
