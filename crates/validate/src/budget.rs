//! A bound on the work that one object may take. It counts steps and not time, so that each run gives the same answer.

use std::cell::Cell;

pub(crate) struct Budget(Cell<usize>);

impl Default for Budget {
    /// What a server allows all the rules of one object.
    fn default() -> Self {
        Self(Cell::new(10_000_000))
    }
}

impl Budget {
    pub(crate) fn left(&self) -> usize {
        self.0.get()
    }

    pub(crate) fn pays(&self, steps: usize) -> bool {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.is_some()
    }
}
