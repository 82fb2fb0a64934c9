//! What has been compiled from a text, kept for the whole process within a bound.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

const MOST_BYTES: usize = 64 << 20;

/// The values by their texts, and their size in all.
pub(crate) struct Memo<T>(Mutex<(BTreeMap<String, T>, usize)>);

impl<T: Clone> Memo<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new((BTreeMap::new(), 0)))
    }

    /// `make` also gives the value's size. A memo that is full starts again.
    pub(crate) fn get(&self, text: &str, make: impl FnOnce() -> (T, usize)) -> T {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().0.get(text) {
            return known.clone();
        }
        let (value, bytes) = make();
        let mut kept = lock();
        if kept.1 + text.len() + bytes > MOST_BYTES {
            *kept = Default::default();
        }
        kept.1 += text.len() + bytes;
        kept.0.insert(text.into(), value.clone());
        value
    }
}
