//! Which differences from Go are deliberate. Each needs its cause in the input and its own check of the result.

use k8s_types::patch::PatchError;
use serde_json::Value;

use crate::Verdict::{self, Equal, Explained, Mismatch};
use crate::{Case, Operation, Outcome};

pub fn applied(case: &Case, ours: &Result<Value, PatchError>) -> Verdict {
    let mut results = case.outcomes.iter().filter_map(|outcome| outcome.result.as_ref());
    let go = &case.outcomes[0];
    match ours {
        Ok(ours) if results.clone().any(|result| result == ours) => match case.outcomes.len() {
            1 => Equal,
            _ => Explained("apply: Go adds to and deletes from a scalar list in random turn; we delete last"),
        },
        Ok(ours) if !results.any(|result| sorted(result) == sorted(ours)) => Mismatch,
        Ok(_) if case.has("empty order") => Explained("apply: Go shuffles new items under an empty order directive"),
        Ok(_) if case.has("repeated value") => {
            Explained("apply: in a set with a repeated value, Go's order depends on the slice's capacity")
        }
        Ok(_) => Mismatch,
        Err(_) if go.panic => Explained("apply: an error where Go panics"),
        Err(_) if case.outcomes.iter().any(|outcome| outcome.result.is_none()) => Equal,
        Err(PatchError::Invalid { path, .. }) if path.contains("$deleteFromPrimitiveList/") => {
            Explained("apply: $deleteFromPrimitiveList takes only a list of scalars")
        }
        Err(PatchError::Invalid { message, .. }) if message.contains("is no scalar") => {
            Explained("apply: a merge key must be a scalar, even where Go does not come to compare it")
        }
        Err(_) => Mismatch,
    }
}

/// `applied` is what Go made of our patch.
pub fn diff(case: &Case, ours: &Value, applied: &Outcome) -> Verdict {
    let go = &case.outcomes[0];
    let is_right = |applied: &Outcome| applied.result.as_ref().is_some_and(|result| is_modified(case, result));
    if case.operation == Operation::TwoWay && !is_right(applied) {
        return Mismatch;
    }
    if go.result.as_ref() == Some(ours) {
        return Equal;
    }
    if case.operation == Operation::TwoWay {
        return match &go.result {
            None if cannot_look_up(go) => Explained("two-way: a map or raw JSON that Go cannot enter is replaced"),
            None if lacks_key(go) => Explained("two-way: a list that had an item without a key is replaced or skipped"),
            None => Mismatch,
            Some(_) if !is_right(&case.applied) => Explained("two-way: Go's patch does not give the modified object"),
            Some(_) => needless_parts(case),
        };
    }
    if !applied.result.as_ref().is_some_and(|result| includes(result, &case.modified)) {
        // Go's own patch fails too if the current object has null for a list that is to be ordered.
        return if go.result.is_some() && case.applied.result.is_none() { needless_parts(case) } else { Mismatch };
    }
    match (&go.result, &case.applied.result, &applied.result) {
        (None, ..) if !case.overwrite && (cannot_look_up(go) || has_no_element_type(go)) => {
            Explained("three-way: no conflict, where Go's search for one fails on a directive, a map or empty lists")
        }
        (None, ..) if lacks_key(go) => Explained("three-way: an unchanged list may have items without a key"),
        _ if case.has("repeated key") || case.has("repeated value") => {
            Explained("three-way: items that share a key are paired in order")
        }
        (Some(_), Some(theirs), Some(result)) if sorted(theirs) == sorted(result) => needless_parts(case),
        _ => Mismatch,
    }
}

/// Whether `result` has everything that `wanted` has, with list items in the same sequence.
fn includes(result: &Value, wanted: &Value) -> bool {
    match (result, wanted) {
        (_, Value::Null) => true,
        (Value::Object(_), Value::Object(wanted)) => wanted.iter().all(|(key, wanted)| includes(&result[key], wanted)),
        (Value::Array(items), Value::Array(wanted)) => {
            let mut rest = items.iter();
            wanted.iter().all(|wanted| rest.any(|item| includes(item, wanted)))
        }
        _ => result == wanted,
    }
}

/// For two patches with the same effect.
fn needless_parts(case: &Case) -> Verdict {
    if case.has("repeated key") || case.has("repeated value") {
        Explained("diff: the same effect by another patch, where items share a key")
    } else if case.has("unsorted set") {
        Explained("diff: a set gets an order directive if its order changed, not if it is unsorted")
    } else if case.has("replaced object") {
        Explained("diff: an unchanged field tagged `replace` is left out")
    } else {
        Mismatch
    }
}

pub fn refused_diff(case: &Case, error: &PatchError) -> Verdict {
    let go = &case.outcomes[0];
    let go_conflicts = go.error.starts_with("patch:");
    let repeats = case.has("repeated key") || case.has("repeated value");
    match (error, &go.result) {
        (_, None) if go.panic => Explained("diff: an error where Go panics"),
        (PatchError::Conflict { .. }, None) if go_conflicts => Equal,
        // Which failure Go meets first depends on the order of its maps, which is random.
        (PatchError::Conflict { .. }, None) => Explained("three-way: a conflict, where Go fails before it finds one"),
        (PatchError::Inexpressible { .. }, None) if !go_conflicts => Equal,
        (PatchError::Inexpressible { .. }, Some(_)) if case.operation == Operation::TwoWay => {
            match case.applied.result.as_ref().is_some_and(|result| *result == case.modified) {
                true => Mismatch,
                false => Explained("two-way: refused, where Go's patch does not give the modified object"),
            }
        }
        (PatchError::Inexpressible { message, .. }, _) if repeats && is_about_repeats(message) => {
            Explained("three-way: a change that involves items with the same key is refused")
        }
        (PatchError::Inexpressible { message, .. }, _) if message.contains("no scalar for its merge key") => {
            Explained("three-way: a new item without a key is refused")
        }
        (PatchError::Inexpressible { .. }, None) => Explained("three-way: refused, where Go finds a conflict first"),
        (PatchError::Conflict { .. }, Some(_)) if case.has("repeated key") => {
            Explained("three-way: items that share a key are paired in order")
        }
        _ => Mismatch,
    }
}

fn is_about_repeats(message: &str) -> bool {
    message.contains("share a merge key") || message.contains("repeated values")
}

fn cannot_look_up(go: &Outcome) -> bool {
    ["is not struct", "unable to find api field", "expected slice or array"].iter().any(|text| go.error.contains(text))
}

fn has_no_element_type(go: &Outcome) -> bool {
    go.error.starts_with("no elements") || go.error.starts_with("list element types are not identical")
}

fn lacks_key(go: &Outcome) -> bool {
    go.error.starts_with("map: map[") || go.error.starts_with("cannot find merge key")
}

fn is_modified(case: &Case, result: &Value) -> bool {
    *result == case.modified || without_nulls(result) == without_nulls(&case.modified)
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            let kept = members.iter().filter(|(_, member)| !member.is_null());
            kept.map(|(key, member)| (key.clone(), without_nulls(member))).collect()
        }
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        scalar => scalar.clone(),
    }
}

/// The value with every list in one order.
fn sorted(value: &Value) -> Value {
    match value {
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), sorted(member))).collect(),
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(sorted).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        scalar => scalar.clone(),
    }
}
