//! Which differences from Go are deliberate. Each needs its cause in the input and its own check of the result.
//!
//! Of several faults, Go reports one at random. So that the counts do not vary, no class depends on which.

use k8s_types::patch::PatchError;
use k8s_types_conformance::Verdict::{self, Equal, Explained, Mismatch};
use serde_json::Value;

use crate::laws::{Merge, Versions, plain};
use crate::rules::{Oddity, Rules, items};
use crate::{Case, Operation, Outcome};

const ACCIDENT: Verdict = Explained("gos_accidents_have_one_plain_outcome");
const MALFORMED: Verdict = Explained("a_malformed_patch_has_a_path_and_changes_nothing");
const UNSORTED_SET: Verdict = Explained("every_row_of_gos_table");
const REPLACED_OBJECT: Verdict = Explained("a_field_tagged_replace_is_sent_whole_and_only_if_it_changed");
const SHARED_KEY: Verdict = Explained("items_that_share_a_key_are_replaced_only_if_a_merge_cannot_reach_them");
const REGROUPED: Verdict = Explained("a_list_that_a_server_would_regroup_is_refused");
const NO_KEY: Verdict = Explained("items_without_a_key");
const RAW_JSON: Verdict = Explained("raw_json_is_replaced_where_it_cannot_be_merged");
const PAIRED_IN_ORDER: Verdict = Explained("zero_fields_do_not_undo_defaults_and_shared_keys_pair_in_order");
const NO_CONFLICT: Verdict = Explained("deleting_the_same_finalizer_is_no_conflict");
const NO_OBSTACLE: Verdict = Explained("empty_lists_and_items_without_a_key_are_no_obstacle_if_unchanged");

impl Case {
    fn documents(&self) -> [&Value; 3] {
        [&self.original, &self.modified, &self.current]
    }

    fn has(&self, oddity: Oddity) -> bool {
        self.documents().iter().any(|document| self.rules.anywhere(document, oddity))
    }

    fn has_at(&self, path: &str, oddity: Oddity) -> bool {
        let mut found = self.documents().into_iter().flat_map(|document| self.rules.follow(document, path, false));
        found.any(|(rules, value)| oddity(rules, value))
    }

    /// Whether a diff had the effect that it is for.
    fn is_met_by(&self, applied: &Outcome) -> bool {
        let [original, modified, current] = self.documents();
        applied.result.as_ref().is_some_and(|result| match self.operation {
            Operation::TwoWay => plain(result) == plain(modified),
            _ => Versions { rules: &self.rules, original, modified, current, overwrite: self.overwrite }
                .are_reconciled_in(result),
        })
    }

    /// Whether someone else changed the field, and to something that is not wanted.
    fn conflicts_at(&self, path: &str) -> bool {
        // A list whose items go by position is one value.
        let position = path.match_indices('[').find(|(at, _)| path[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
        let path = position.map_or(path, |(at, _)| &path[..at]);
        // Item by item, since it matters which of two with one key has the field.
        let (item, field) = path.split_at(path.rfind("].").map_or(0, |at| at + 1));
        let [original, modified, current] = self.documents().map(|document| {
            let twins = self.rules.follow(document, item, true).into_iter();
            twins.map(|(rules, twin)| Some(rules.follow(twin, field, true).first()?.1)).collect::<Vec<_>>()
        });
        !self.overwrite && current != original && current != modified
    }
}

pub fn applied(case: &Case, ours: &Result<Value, PatchError>) -> Verdict {
    let mut results = case.outcomes.iter().filter_map(|outcome| outcome.result.as_ref());
    let merge = Merge { rules: &case.rules, live: &case.original, patch: &case.patch, order: &Value::Null };
    match ours {
        Ok(ours) if case.outcomes.len() == 1 && case.outcomes[0].result.as_ref() == Some(ours) => Equal,
        Ok(ours) if results.any(|go| merge.differs_by_accident(ours, go)) && deletes_last(&case.patch, ours) => {
            ACCIDENT
        }
        Err(_) if case.outcomes.iter().any(|outcome| outcome.result.is_none()) => Equal,
        Err(PatchError::Invalid { path, .. }) if is_malformed_at(case, path) => MALFORMED,
        _ => Mismatch,
    }
}

/// Whether no value is left that the patch deletes, outside list items.
fn deletes_last(patch: &Value, result: &Value) -> bool {
    patch.as_object().into_iter().flatten().all(|(key, member)| match key.strip_prefix("$deleteFromPrimitiveList/") {
        Some(name) => result.get(key).is_some() || !items(member).iter().any(|it| items(&result[name]).contains(it)),
        None => deletes_last(member, &result[key]),
    })
}

/// Go lets two faults pass where it does not come to use them: a deletion of no scalars, and a merge key that is none.
fn is_malformed_at(case: &Case, path: &str) -> bool {
    let is_scalar = |value: &Value| !value.is_object() && !value.is_array();
    case.rules.follow(&case.patch, path, true).into_iter().any(|(rules, value)| {
        match path.split_once("[\"$deleteFromPrimitiveList/") {
            Some((_, rest)) if rest.ends_with("\"]") => !value.is_array(),
            Some(_) => !is_scalar(value),
            None => !is_scalar(rules.key(value)),
        }
    })
}

/// `applied` is what Go made of our patch.
pub fn diff(case: &Case, ours: &Value, applied: &Outcome) -> Verdict {
    let is_two_way = case.operation == Operation::TwoWay;
    let go = &case.outcomes[0];
    if go.result.as_ref() == Some(ours) && (!is_two_way || case.is_met_by(applied)) {
        return Equal;
    }
    let repeats = case.has(Rules::repeats_a_key);
    let is_gos_patch = case.unchecked.result.as_ref() == Some(ours);
    // A three-way patch may share Go's faults, since kubectl's result is the promise there.
    let is_right = case.is_met_by(applied) || is_gos_patch && !is_two_way;
    if !is_right || go.conflict && !repeats {
        return Mismatch;
    }
    match &case.unchecked.result {
        None if is_two_way && case.has(Rules::lacks_a_key) => NO_KEY,
        None if is_two_way && cannot_look_up(go) => RAW_JSON,
        _ if repeats && is_two_way => SHARED_KEY,
        _ if repeats => PAIRED_IN_ORDER,
        None if !is_two_way && case.has(Rules::lacks_a_key) => NO_OBSTACLE,
        None => Mismatch,
        Some(_) if is_gos_patch && !is_two_way && case.is_met_by(applied) => NO_CONFLICT,
        Some(theirs) if is_two_way || applied.result.is_some() => needless_parts(case, ours, theirs),
        Some(_) => Mismatch,
    }
}

/// Our patch has the right effect, but Go's has more or fewer parts.
fn needless_parts(case: &Case, ours: &Value, theirs: &Value) -> Verdict {
    if essence(&case.rules, ours) != essence(&case.rules, theirs) {
        Mismatch
    } else if case.has(Rules::is_unsorted_set) {
        UNSORTED_SET
    } else if case.has(Rules::is_replaced_object) {
        REPLACED_OBJECT
    } else {
        Mismatch
    }
}

/// A patch without its order directives and its fields tagged `replace`, nor what was there only to hold them.
fn essence(rules: &Rules, patch: &Value) -> Value {
    match patch {
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, member)| {
                !key.starts_with("$setElementOrder/") && !rules.of(key).is_replaced_object(member)
            });
            let kept = kept.map(|(key, member)| (key.clone(), essence(rules.of(key), member)));
            let is_hollow = |it: &Value| it.as_object().is_some_and(|it| it.is_empty()) || *it == Value::Array(vec![]);
            kept.filter(|(_, member)| !is_hollow(member)).collect()
        }
        Value::Array(items) if rules.has("merge") => {
            let items = items.iter().map(|item| essence(rules, item));
            items.filter(|item| item.as_object().is_none_or(|members| members.len() > 1)).collect()
        }
        whole => whole.clone(),
    }
}

pub fn refused_diff(case: &Case, error: &PatchError) -> Verdict {
    let go_refuses = case.outcomes[0].result.is_none();
    match error {
        PatchError::Conflict { paths, .. } if !paths.is_empty() && paths.iter().all(|path| case.conflicts_at(path)) => {
            if go_refuses {
                Equal
            } else if case.has(Rules::repeats_a_key) {
                PAIRED_IN_ORDER
            } else {
                Mismatch
            }
        }
        PatchError::Inexpressible { .. } if case.unchecked.result.is_none() => Equal,
        PatchError::Inexpressible { path, .. } => match case.operation {
            Operation::TwoWay if case.applied.result.as_ref() == Some(&case.modified) => Mismatch,
            Operation::TwoWay if case.has_at(path, Rules::repeats_a_key) => REGROUPED,
            Operation::ThreeWay if case.has_at(path, Rules::repeats_a_key) => PAIRED_IN_ORDER,
            _ if case.has_at(path, Rules::lacks_a_key) => NO_KEY,
            _ => Mismatch,
        },
        _ => Mismatch,
    }
}

fn cannot_look_up(go: &Outcome) -> bool {
    ["is not struct", "unable to find api field", "expected slice or array"].iter().any(|text| go.error.contains(text))
}
