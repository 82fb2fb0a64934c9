//! JSON text to YAML, as kubectl writes it.

mod json;
mod layout;
mod order;
mod style;

#[cfg(test)]
mod tests;

use super::read::Fault;

/// Appends one YAML document, which ends in a newline and has no `---`.
///
/// The text is that of `sigs.k8s.io/yaml`, except where that would not read back as the same strings in both YAML 1.1
/// and 1.2. Of repeated keys the last wins. Malformed JSON, a number beyond `f64` and nesting past 1,000 levels are
/// errors, placed in the JSON, and leave `out` as it was.
pub fn from_json(json: &[u8], out: &mut String) -> Result<(), Fault> {
    let text = std::str::from_utf8(json).map_or_else(|_| String::from_utf8_lossy(json), Into::into);
    let value = json::parse(&text)?;
    out.reserve(json.len());
    layout::write_document(&value, out);
    Ok(())
}
