//! The limits on input through every way in, input that is large but allowed, and what must never be shown.

mod decoded_size;
mod frame_size;
mod large_input;
mod nesting;
mod patches;
mod secrets;
#[path = "../codecs/support/mod.rs"]
mod support;
mod ways;

use k8s_types::DecodeOptions;

const DEFAULTS: &DecodeOptions = &DecodeOptions::new();
const MIB: usize = 1 << 20;
