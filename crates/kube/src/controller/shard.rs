//! One replica's part of the objects, by Kubernetes' hash of their uids.

use std::hash::Hasher;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    start: u128,
    end: u128,
}

impl Shard {
    pub(crate) fn new(index: u32, count: u32) -> Self {
        assert!(index < count, "there is no shard {index} among {count}; they are counted from 0");
        let bound = |index: u32| (u128::from(index) << 64) / u128::from(count);
        Self { start: bound(index), end: bound(index + 1) }
    }

    pub(crate) fn has(self, uid: &str) -> bool {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(uid.as_bytes());
        (self.start..self.end).contains(&hasher.finish().into())
    }

    pub(crate) fn selector_in_url(self) -> String {
        format!("shardRange(object.metadata.uid%2C%270x{:016x}%27%2C%270x{:016x}%27)", self.start, self.end)
    }
}
