//! The work of the rule that is running, and whether its answer can be trusted.
//!
//! The engine's functions get no context, so this belongs to the thread. Steps are counted more generously than a
//! server counts cost, so that a rule which ends here is within a server's limit too.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cel::{ExecutionError, ResolveResult};

use crate::budget::Budget;

/// A server's limit for one run of one rule.
const MOST_STEPS: usize = 1_000_000;

thread_local! {
    static LEFT: Cell<usize> = const { Cell::new(0) };
    static DOUBT: Cell<Option<&'static str>> = const { Cell::new(None) };
    static HAS_GUESSED_TYPE: Cell<bool> = const { Cell::new(false) };
}

/// An answer, and why a server's may differ.
pub(super) type Metered = (ResolveResult, Option<&'static str>);

pub(super) fn run(budget: &Budget, steps: usize, evaluate: impl FnOnce() -> ResolveResult) -> Metered {
    let allowed = budget.left().min(MOST_STEPS);
    LEFT.set(allowed);
    let answer = pay(steps).and_then(|()| {
        catch_unwind(AssertUnwindSafe(evaluate)).unwrap_or_else(|_| Err(doubt("the engine failed on it")))
    });
    budget.pays(allowed - LEFT.get());
    if HAS_GUESSED_TYPE.take() && answer.is_err() {
        doubt("the type of an empty list is not known here");
    }
    (answer, DOUBT.take())
}

pub(super) fn pay(steps: usize) -> Result<(), ExecutionError> {
    let left = LEFT.get().checked_sub(steps);
    LEFT.set(left.unwrap_or(0));
    left.map(drop).ok_or_else(|| doubt("it takes too long on a value of this size"))
}

/// Whatever the rule gives will not count. The error ends it at once.
pub(super) fn doubt(why: &'static str) -> ExecutionError {
    DOUBT.set(DOUBT.get().or(Some(why)));
    ExecutionError::Interrupted
}

/// An error of the rule will not count.
pub(super) fn guess_type() {
    HAS_GUESSED_TYPE.set(true);
}
