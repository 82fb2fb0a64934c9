//! One line of a verdict.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde_json::Value;

use crate::patch::managed_fields::Manager;
use crate::syntax::FieldPath;

/// What an apply would do at one path. `Display` gives a line for a log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Such as `spec.containers[name="web"].image`, in the [syntax](crate::patch::apply#paths) that `claim` takes.
    pub path: String,
    /// What happens there.
    pub action: Action,
    /// The value that is changed or removed, or the keys in their order. A Secret's is never given.
    pub live: Option<Value>,
    /// The value that the server would store, or the keys in their new order. A Secret's is never given.
    pub wanted: Option<Value>,
    /// The other managers that own it. If there are any, the apply fails unless it is forced.
    pub conflicts: Vec<Manager>,
}

/// The sorts of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// The object gains a value.
    Add,
    /// A value is replaced.
    Change,
    /// The object loses a value.
    Remove,
    /// The items of a keyed list or a set change places.
    Reorder,
    /// The value stays, and the manager becomes its owner.
    Claim,
    /// The manager no longer sends it. The value stays, since it is a default or has another owner.
    Release,
}

impl Change {
    /// Whether only the managedFields would change.
    pub fn is_ownership_only(&self) -> bool {
        matches!(self.action, Action::Claim | Action::Release)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", format!("{:?}", self.action).to_lowercase(), self.path)?;
        match (&self.live, &self.wanted) {
            (Some(live), Some(wanted)) => write!(f, ": {live} -> {wanted}")?,
            (Some(value), None) | (None, Some(value)) => write!(f, ": {value}")?,
            (None, None) if self.is_ownership_only() => f.write_str(": ownership only")?,
            (None, None) => f.write_str(": the value is hidden")?,
        }
        let names: Vec<_> = self.conflicts.iter().map(|manager| format!("{:?}", &*manager.name)).collect();
        if names.is_empty() { Ok(()) } else { write!(f, " (conflicts with {})", names.join(", ")) }
    }
}

/// A change, with the paths of the values around it.
pub(super) struct Found {
    pub(super) change: Change,
    outer_paths: Vec<String>,
}

impl Found {
    pub(super) fn new(path: &FieldPath<'_>, action: Action) -> Self {
        let outer = |len| FieldPath { steps: path.steps[..len].to_vec() }.to_string();
        let change = Change { path: path.to_string(), action, live: None, wanted: None, conflicts: Vec::new() };
        Self { change, outer_paths: (1..path.steps.len()).map(outer).collect() }
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.outer_paths.iter().chain([&self.change.path])
    }
}

/// A change of owner is listed only where no value changes. Otherwise the changed value takes over its conflicts.
pub(super) fn combine(mut values: Vec<Found>, ownership: Vec<Found>) -> Vec<Change> {
    let is_edit = |found: &&Found| found.change.action != Action::Reorder;
    let around_edits: HashSet<_> = values.iter().filter(is_edit).flat_map(Found::paths).cloned().collect();
    let edited: BTreeMap<_, _> =
        (0..).zip(&values).filter(|it| is_edit(&it.1)).map(|(at, it)| (it.change.path.clone(), at)).collect();
    let (mut changes, mut contested) = (Vec::new(), BTreeMap::new());
    for found in ownership {
        let outer_edit = found.paths().find_map(|path| edited.get(path));
        match outer_edit {
            Some(&at) => add_conflicts(&mut values[at], &found.change.conflicts),
            None if around_edits.contains(&found.change.path) => {
                _ = contested.insert(found.change.path, found.change.conflicts)
            }
            None => changes.push(found.change),
        }
    }
    for mut found in values {
        let owners: Vec<_> = found.paths().filter_map(|path| contested.get(path)).flatten().cloned().collect();
        add_conflicts(&mut found, &owners);
        changes.push(found.change);
    }
    changes.sort_by(|left, right| left.path.cmp(&right.path));
    changes
}

fn add_conflicts(found: &mut Found, managers: &[Manager]) {
    for manager in managers {
        if !found.change.conflicts.contains(manager) {
            found.change.conflicts.push(manager.clone());
        }
    }
}
