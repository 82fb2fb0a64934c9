//! JSON text to YAML, as kubectl writes it.

mod layout;
mod order;
mod style;

#[cfg(test)]
mod tests;

pub use layout::one_line;

use crate::syntax::{Fault, Tree, json::locate};

/// Writing recurses; this many levels fit a 2 MiB stack in a debug build.
const MAX_DEPTH: usize = 1000;

/// One YAML document, which ends in a newline and has no `---`.
///
/// The text is that of `sigs.k8s.io/yaml`, except where that would not read back as the same strings in both YAML 1.1
/// and 1.2. Of repeated keys the last wins. Malformed JSON, a number beyond `f64` and nesting past 1,000 levels are
/// errors, which have only a path: the caller never saw the JSON.
pub fn from_json(json: &[u8]) -> Result<String, Fault> {
    let text = Tree::parse(json, MAX_DEPTH).and_then(|tree| layout::document(json, tree.root()));
    text.map_err(|fault| locate::place_unseen(fault, json))
}
