//! JSON text. [`scan`] defines what is valid, and everything else here reads through it.

pub(crate) mod compact;
pub(crate) mod field_set;
pub(crate) mod frame;
pub(crate) mod locate;
#[cfg(feature = "yaml")]
pub(crate) mod pointers;
pub(crate) mod repeats;
pub(crate) mod runs;
pub(crate) mod scan;
mod skim;
pub(crate) mod tokens;
pub(crate) mod tree;
pub(crate) mod window;

pub(crate) const BOM: &[u8] = b"\xef\xbb\xbf";

pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(BOM).unwrap_or(text)
}
