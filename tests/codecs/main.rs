//! The protobuf and JSON codecs, as their users meet them.

mod any_object;
mod captures;
mod cases;
mod containers;
mod decode_options;
mod errors;
mod json_text;
mod kinds;
mod lists;
mod long_lists;
mod packed;
mod reuse;
mod serde_anywhere;
mod support;
mod unknown_fields;
mod upgrades;
mod watches;

use k8s_types::DecodeOptions;

const DEFAULTS: &DecodeOptions = &DecodeOptions::new();
const STRICT: &DecodeOptions = &DecodeOptions::new().strict(true);
