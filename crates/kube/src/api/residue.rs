//! What a custom resource seems to have drifted by right after an apply. Its defaults are not known here.
//!
//! For as long as the same configuration gives that same verdict, another apply would change nothing. An `Api` is often
//! made anew for each reconcile, so this is kept for the process, by uid.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use k8s_types::drift::Verdict;
use k8s_types::patch::apply::ApplyConfiguration;

/// Past this it starts again. An object takes 16 bytes.
const MOST_OBJECTS: usize = 1 << 20;

pub(super) struct Residue<'a> {
    pub(super) uid: &'a str,
    pub(super) manager: &'a str,
    pub(super) configuration: &'a ApplyConfiguration,
}

fn known() -> MutexGuard<'static, HashMap<u64, u64>> {
    static KNOWN: LazyLock<Mutex<HashMap<u64, u64>>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Residue<'_> {
    /// Whether the verdict is the one that the last apply left; `None` if there has been none.
    pub(super) fn is(&self, verdict: &Verdict) -> Option<bool> {
        let (key, digest) = self.digests(verdict);
        known().get(&key).map(|known| *known == digest)
    }

    pub(super) fn keep(&self, verdict: &Verdict) {
        let ((key, digest), mut known) = (self.digests(verdict), known());
        if known.len() >= MOST_OBJECTS {
            known.clear();
        }
        if matches!(verdict, Verdict::Unknown(_)) {
            known.remove(&key)
        } else {
            known.insert(key, digest)
        };
    }

    fn digests(&self, verdict: &Verdict) -> (u64, u64) {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let changes = Vec::from_iter(verdict.changes().iter().map(ToString::to_string));
        let key = (self.uid, self.manager, self.configuration.is_status());
        (HASHER.hash_one(key), HASHER.hash_one((self.configuration.as_value().to_string(), changes)))
    }
}
