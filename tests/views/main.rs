//! Views against the decoder.

mod agreement;
mod mutate;
mod property;
mod reading;
#[path = "../codecs/support/mod.rs"]
mod support;
