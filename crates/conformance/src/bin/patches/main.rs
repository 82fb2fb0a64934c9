//! Strategic merge against Go's strategicpatch: applying, two-way diffs and three-way diffs, for every kind.
//!
//! The argument is the number of cases of each operation for the smallest kinds.

mod judge;
mod laws;
mod rules;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use k8s_types::KindInfo;
use k8s_types::patch::{Patch, PatchError, strategic};
use k8s_types_conformance::{Tally, Verdict, ask, oracle, variation};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::rules::Rules;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    api_version: String,
    kind: String,
    operation: Operation,
    original: Value,
    #[serde(default)]
    patch: Value,
    #[serde(default)]
    modified: Value,
    #[serde(default)]
    current: Value,
    overwrite: bool,
    outcomes: Vec<Outcome>,
    /// Go's diff where it does not look for conflicts, and what Go makes of that.
    unchecked: Outcome,
    applied: Outcome,
    rules: Rules,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
enum Operation {
    Apply,
    TwoWay,
    ThreeWay,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Outcome {
    result: Option<Value>,
    error: String,
    conflict: bool,
}

impl Case {
    /// What the patch is applied to.
    fn target(&self) -> &Value {
        if self.operation == Operation::ThreeWay { &self.current } else { &self.original }
    }

    /// Works on values and, where there is a form for it, on text; the two must agree.
    fn run(&self, kind: &KindInfo) -> Result<Result<Value, PatchError>> {
        let text = |value: &Value| serde_json::to_vec_pretty(value);
        let (from_values, from_text) = match self.operation {
            Operation::Apply => {
                let mut target = self.original.clone();
                let changed = strategic::apply_to_value(kind, &mut target, &self.patch);
                ensure!(matches!(changed, Ok(true)) == (target != self.original), "wrong about a change: {self:?}");
                let from_text = strategic::apply_to_slice(kind, &text(&self.original)?, &self.patch);
                (changed.map(|_| target), from_text.ok().map(|text| serde_json::from_slice(&text)).transpose()?)
            }
            Operation::TwoWay => {
                let from_text = strategic::diff_slices(kind, &text(&self.original)?, &text(&self.modified)?);
                let from_values = strategic::diff_values(kind, &self.original, &self.modified);
                (from_values.map(Patch::into_value), from_text.ok().map(Patch::into_value))
            }
            Operation::ThreeWay => {
                let patch =
                    strategic::three_way_values(kind, &self.original, &self.modified, &self.current, self.overwrite);
                return Ok(patch.map(Patch::into_value));
            }
        };
        ensure!(from_values.as_ref().ok() == from_text.as_ref(), "values and text disagree: {self:?}");
        Ok(from_values)
    }
}

#[derive(Default)]
struct Report {
    tally: Tally,
    /// How often both sides gave a result, and how often not, so that errors cannot crowd out results unseen.
    counts: BTreeMap<Operation, [usize; 2]>,
}

impl Report {
    fn record(&mut self, case: &Case, ours: &Result<Value, PatchError>, verdict: Verdict) {
        let go = &case.outcomes[0];
        self.counts.entry(case.operation).or_default()[usize::from(ours.is_err() || go.result.is_none())] += 1;
        self.tally.record(verdict, || {
            let details = json!({
                "case": format!("{:?} {} {}, overwrite {}", case.operation, case.api_version, case.kind, case.overwrite),
                "inputs": [case.original, case.patch, case.modified, case.current],
                "go": go.result.clone().unwrap_or_else(|| go.error.clone().into()),
                "ours": ours.as_ref().map_or_else(|error| error.to_string().into(), Value::clone),
            });
            details.to_string()
        });
    }
}

fn main() -> Result<()> {
    let count = variation()?.unwrap_or(20).to_string();
    let (mut report, mut kinds, mut diffs) = (Report::default(), BTreeSet::new(), Vec::new());
    oracle("patches", &["cases", &count], &[(); 0], |case: Case| {
        let kind = KindInfo::find(&case.api_version, &case.kind);
        let kind = kind.with_context(|| format!("{} {} is not compiled in", case.api_version, case.kind))?;
        kinds.insert((kind.api_version, kind.kind));
        match (case.operation, case.run(kind)?) {
            (Operation::Apply, ours) => report.record(&case, &ours, judge::applied(&case, &ours)),
            (_, Ok(patch)) => diffs.push((case, patch)),
            (_, Err(error)) => {
                let verdict = judge::refused_diff(&case, &error);
                report.record(&case, &Err(error), verdict);
            }
        }
        Ok(())
    })?;

    // Go applies each of our diffs, as a server would.
    let request = |(case, patch): &(Case, Value)| json!({"apiVersion": case.api_version, "kind": case.kind, "original": case.target(), "patch": patch});
    for batch in diffs.chunks(10_000) {
        let requests: Vec<_> = batch.iter().map(request).collect();
        for ((case, patch), applied) in batch.iter().zip(ask::<Outcome>("patches", &["apply"], &requests)?) {
            report.record(case, &Ok(patch.clone()), judge::diff(case, patch, &applied));
        }
    }

    println!("patches: {} kinds", kinds.len());
    for (operation, [results, errors]) in &report.counts {
        println!("  {operation:?}: {results} with results, {errors} with an error on either side");
    }
    report.tally.finish("patches", kinds.len().max(300) * 3 * count.parse::<usize>()?)
}
