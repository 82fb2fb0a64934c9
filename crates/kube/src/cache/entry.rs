//! What a cache holds for one object.

use super::compression::Recipe;

/// The keyed hash of a label with its value, or of a value in one of the user's indexes.
pub(super) type Term = u64;

/// With few sizes, the hole that an entry leaves fits a later one. With exact sizes, glibc's heap doubles under updates.
const SIZE_STEP: usize = 128;
const ALLOCATOR_HEADER: usize = 8;

pub(super) fn key(namespace: &str, name: &str) -> String {
    [namespace, "/", name].concat()
}

pub(super) struct Entry {
    recipe: Recipe,
    /// The key, the terms, the compressed object, and padding.
    bytes: Box<[u8]>,
    key_end: u32,
    terms_end: u32,
    padding: u8,
}

impl Entry {
    /// `None` if the key and the terms take 4 GiB.
    pub(super) fn new(key: &[u8], terms: &[Term], recipe: Recipe, compressed: &[u8]) -> Option<Self> {
        let terms_end = key.len() + size_of_val(terms);
        let end = terms_end + compressed.len();
        let size = (end + ALLOCATOR_HEADER).next_multiple_of(SIZE_STEP) - ALLOCATOR_HEADER;
        let mut bytes = Vec::with_capacity(size);
        bytes.extend_from_slice(key);
        bytes.extend(terms.iter().flat_map(|term| term.to_ne_bytes()));
        bytes.extend_from_slice(compressed);
        bytes.resize(size, 0);
        let (key_end, terms_end) = (key.len().try_into().ok()?, terms_end.try_into().ok()?);
        Some(Self { recipe, bytes: bytes.into(), key_end, terms_end, padding: (size - end) as u8 })
    }

    pub(super) fn with_terms(&self, terms: &[Term]) -> Option<Self> {
        Self::new(self.key(), terms, self.recipe.clone(), self.compressed())
    }

    /// The namespace, a slash and the name.
    pub(super) fn key(&self) -> &[u8] {
        &self.bytes[..self.key_end as usize]
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = Term> {
        let (terms, _) = self.bytes[self.key_end as usize..self.terms_end as usize].as_chunks();
        terms.iter().map(|term| Term::from_ne_bytes(*term))
    }

    fn compressed(&self) -> &[u8] {
        &self.bytes[self.terms_end as usize..self.bytes.len() - usize::from(self.padding)]
    }

    pub(super) fn body(&self) -> Result<Vec<u8>, lz4_flex::block::DecompressError> {
        self.recipe.expand(self.compressed())
    }

    pub(super) fn has_body(&self, body: &[u8]) -> bool {
        self.recipe.expanded_len() == body.len() && self.body().is_ok_and(|own| own == body)
    }
}
