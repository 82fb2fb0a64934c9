//! Counting the outcomes of one check.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::{Result, ensure};

use crate::exemptions;

const MISMATCHES_SHOWN: usize = 10;

/// How one result of ours compares with Go's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The same result, or both refuse.
    Equal,
    /// The deliberate difference whose row in `docs/differences.md` names this test.
    ///
    /// A cause in the input is not enough for it: our result must be the one that the row promises. The wording of
    /// our errors is no evidence.
    Explained(&'static str),
    /// Anything else.
    Mismatch,
}

/// The outcomes of one check.
#[derive(Default)]
pub struct Tally {
    equal: usize,
    explained: BTreeMap<String, usize>,
    mismatched: usize,
}

impl Tally {
    /// Counts a result that is Go's.
    pub fn equal(&mut self) {
        self.equal += 1;
    }

    /// Counts a result that is [`Verdict::Explained`].
    pub fn explained(&mut self, test: &str) {
        *self.explained.entry(test.into()).or_default() += 1;
    }

    /// Counts a failure, and prints the first few.
    pub fn mismatch(&mut self, details: impl Display) {
        self.mismatched += 1;
        if self.mismatched <= MISMATCHES_SHOWN {
            eprintln!("mismatch: {details}");
        }
    }

    /// Counts any verdict.
    pub fn record(&mut self, verdict: Verdict, details: impl FnOnce() -> String) {
        match verdict {
            Verdict::Equal => self.equal(),
            Verdict::Explained(test) => self.explained(test),
            Verdict::Mismatch => self.mismatch(details()),
        }
    }

    /// Prints the counts. Fails on a mismatch, on fewer than `at_least` cases, and on a difference that has no row in
    /// the docs or another count than the pinned one.
    pub fn finish(self, check: &str, at_least: usize) -> Result<()> {
        let compared = self.equal + self.explained.values().sum::<usize>() + self.mismatched;
        println!("{check}: {compared} compared, {} equal, {} mismatched", self.equal, self.mismatched);
        for (test, count) in &self.explained {
            println!("  {count} explained by: {}", exemptions::description(test)?);
        }
        ensure!(self.mismatched == 0, "{check} differs from Go");
        ensure!(compared >= at_least, "{check} compared fewer than {at_least} cases");
        exemptions::sync_counts(check, &self.explained)
    }
}
