//! One line of a verdict.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use serde_json::Value;

use crate::patch::managed_fields::Manager;
use crate::patch::structured::{Id, Sort, path_of};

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
    pub(super) is_in_atomic_list: bool,
    outer_paths: Vec<String>,
    /// The positions of the managers that it conflicts with.
    rivals: BTreeSet<usize>,
}

impl Found {
    pub(super) fn new(ids: &[Id<'_>], action: Action, is_secret: bool) -> Self {
        // A key that no Secret can have is likely a value that was mistyped.
        let is_key = |id: &Id<'_>| id.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        let hides_key = is_secret && matches!(ids, [map, key] if map.text != "metadata" && !is_key(key));
        let ids = if hides_key { &ids[..1] } else { ids };
        Self {
            change: Change { path: path_of(ids), action, live: None, wanted: None, conflicts: Vec::new() },
            is_in_atomic_list: ids.iter().any(|id| id.sort == Sort::Index),
            outer_paths: (1..ids.len()).map(|len| path_of(&ids[..len])).collect(),
            rivals: BTreeSet::new(),
        }
    }

    pub(super) fn contested_by(self, manager: usize) -> Self {
        Self { rivals: [manager].into(), ..self }
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.outer_paths.iter().chain([&self.change.path])
    }
}

/// A change of owner is listed only where no value changes. Otherwise the changed value takes over its conflicts.
pub(super) fn combine(mut values: Vec<Found>, ownership: Vec<Found>, rivals: &[Manager]) -> Vec<Found> {
    let is_edit = |found: &&Found| found.change.action != Action::Reorder;
    let around_edits: HashSet<_> = values.iter().filter(is_edit).flat_map(Found::paths).cloned().collect();
    let edited: BTreeMap<_, _> =
        (0..).zip(&values).filter(|it| is_edit(&it.1)).map(|(at, it)| (it.change.path.clone(), at)).collect();
    let mut owned: BTreeMap<String, Found> = BTreeMap::new();
    for mut found in ownership {
        let contesters = std::mem::take(&mut found.rivals);
        let outer_edit: Option<usize> = found.paths().find_map(|path| edited.get(path)).copied();
        let holder = match outer_edit {
            Some(at) => &mut values[at],
            None => owned.entry(found.change.path.clone()).or_insert(found),
        };
        holder.rivals.extend(contesters);
    }
    for found in &mut values {
        let outer: Vec<usize> =
            found.paths().filter_map(|path| owned.get(path)).flat_map(|it| it.rivals.clone()).collect();
        found.rivals.extend(outer);
    }
    values.extend(owned.into_values().filter(|found| !around_edits.contains(&found.change.path)));
    values.iter_mut().for_each(|it| it.change.conflicts = it.rivals.iter().map(|at| rivals[*at].clone()).collect());
    values.sort_by(|left, right| left.change.path.cmp(&right.change.path));
    values
}
