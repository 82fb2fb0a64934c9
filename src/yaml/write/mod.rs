//! JSON text to YAML, as kubectl writes it.

mod json;
mod layout;
mod order;
mod style;

#[cfg(test)]
mod tests;

use crate::Error;
use crate::error::Place;
use crate::json::locate;

/// One YAML document, which ends in a newline and has no `---`.
///
/// The text is that of `sigs.k8s.io/yaml`, except where that would not read back as the same strings in both YAML 1.1
/// and 1.2. Of repeated keys the last wins. Malformed JSON, a number beyond `f64` and nesting past 1,000 levels are
/// errors, which have only a path: the caller never saw the JSON.
pub fn from_json(json: &[u8]) -> Result<String, Error> {
    let value = json::parse(json).map_err(|fault| {
        let path = locate::path_at(json, fault.offset());
        fault.into_error(Place { path, ..Place::default() }.into())
    })?;
    let mut text = String::with_capacity(json.len());
    layout::write_document(&value, &mut text);
    Ok(text)
}
