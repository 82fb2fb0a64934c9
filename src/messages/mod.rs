//! The generated structs, with their tables and codecs, and the traits that name `ObjectMeta`.

mod raw_holder;
mod string_array;
mod support;
pub(crate) mod traits;

include!(concat!(env!("OUT_DIR"), "/messages/mod.rs"));
