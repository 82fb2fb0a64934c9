//! What a write does to the owners of an object's fields.

use serde_json::Value;

use super::stored::{Owner, names};
use crate::patch::managed_fields::Manager;
use crate::patch::structured::{Comparison, FieldSet, Schema, is_same, merge, remove};

const NEVER_OWNED: [&str; 9] = [
    "apiVersion",
    "kind",
    "metadata.name",
    "metadata.namespace",
    "metadata.creationTimestamp",
    "metadata.selfLink",
    "metadata.uid",
    "metadata.generation",
    "metadata.resourceVersion",
];
const MOST_UPDATERS: usize = 10;

/// The owners of one object during a write.
pub(super) struct Ledger<'a> {
    pub(super) owners: Vec<Owner>,
    pub(super) schema: Schema<'a>,
    /// The paths that this write cannot change, and so cannot own.
    pub(super) ignored: &'a [&'a str],
}

pub(super) struct Applied {
    /// `None` if it is the live value.
    pub(super) value: Option<Value>,
    /// The fields that were taken, with those who had them.
    pub(super) conflicts: Vec<Owner>,
}

impl Ledger<'_> {
    /// A forced apply.
    pub(super) fn apply(&mut self, live: &Value, wanted: &Value, manager: Manager) -> Applied {
        let last = self.take_entry(&manager);
        let sent = self.without_ignored(FieldSet::of(wanted, self.schema));
        let mut merged = live.clone();
        merge(&mut merged, wanted, self.schema);
        if let Some(last) = last.as_ref().filter(|last| !last.fields.is_subset(&sent)) {
            self.prune(&mut merged, &last.fields, &sent);
        }
        let value = Some(merged).filter(|merged| !is_same(merged, live));
        let conflicts = value.as_ref().map_or(Vec::new(), |merged| self.take_changes(live, merged).1);
        let time = if value.is_some() { manager.time } else { last.and_then(|last| last.manager.time) };
        self.add(Manager { time, ..manager }, ownable(sent));
        Applied { value, conflicts }
    }

    pub(super) fn update(&mut self, live: &Value, new: &Value, manager: Manager) {
        let written = ownable(self.take_changes(live, new).0);
        if !written.is_empty() {
            let earlier = self.take_entry(&manager).map(|owner| owner.fields).unwrap_or_default();
            self.add(manager, FieldSet::union([&earlier, &written]));
        }
        self.pool_old_updates();
    }

    /// Removes what the manager no longer sends, unless someone owns it.
    fn prune(&self, value: &mut Value, last: &FieldSet, sent: &FieldSet) {
        let present = |value: &Value| FieldSet::of(value, self.schema).with_structs(self.schema);
        let lost_by_removing = |all: &FieldSet, set: &FieldSet| {
            let mut rest = value.clone();
            remove(&mut rest, set, self.schema);
            all.difference(&present(&rest))
        };
        let (all, last) = (present(value), last.clone().with_structs(self.schema));
        let owned = FieldSet::union(self.owners.iter().map(|it| &it.fields).chain([sent])).with_structs(self.schema);
        let unowned = lost_by_removing(&all, &last).difference(&owned);
        // What the manager never had goes only along with something that it had.
        let gone = lost_by_removing(&all, &unowned).intersection(&last);
        remove(value, &gone, self.schema);
    }

    /// Everyone loses what is changed or removed. Gives what was written, and who had owned a part of that.
    fn take_changes(&mut self, live: &Value, new: &Value) -> (FieldSet, Vec<Owner>) {
        let Comparison { written, removed } = Comparison::new(Some(live), Some(new), self.schema);
        let (written, removed) = (self.without_ignored(written), self.without_ignored(removed));
        let mut conflicts = Vec::new();
        for Owner { manager, fields } in &mut self.owners {
            let taken = fields.intersection(&written);
            fields.subtract(&taken);
            fields.subtract(&removed);
            conflicts.extend((!taken.is_empty()).then(|| Owner { manager: manager.clone(), fields: taken }));
        }
        self.owners.retain(|owner| !owner.fields.is_empty());
        (written, conflicts)
    }

    pub(super) fn without_ignored(&self, mut set: FieldSet) -> FieldSet {
        self.ignored.iter().for_each(|path| set.cut(names(path)));
        set
    }

    fn take_entry(&mut self, manager: &Manager) -> Option<Owner> {
        let at = self.owners.iter().position(|owner| is_same_entry(&owner.manager, manager))?;
        Some(self.owners.remove(at))
    }

    fn add(&mut self, manager: Manager, fields: FieldSet) {
        self.owners.extend((!fields.is_empty()).then_some(Owner { manager, fields }));
    }

    /// Past ten updaters, the oldest of each version share one entry.
    fn pool_old_updates(&mut self) {
        let mut updates: Vec<Owner> = self.owners.extract_if(.., |it| it.manager.operation == "Update").collect();
        let (mut excess, mut kept) = (updates.len().saturating_sub(MOST_UPDATERS), Vec::<Owner>::new());
        updates.sort_by(|left, right| {
            (left.manager.time, &left.manager.name).cmp(&(right.manager.time, &right.manager.name))
        });
        for Owner { manager, fields } in updates {
            match kept.iter_mut().find(|pool| excess > 0 && pool.manager.api_version == manager.api_version) {
                Some(pool) => {
                    pool.manager = Manager { name: "ancient-changes".into(), subresource: "".into(), ..manager };
                    pool.fields = FieldSet::union([&pool.fields, &fields]);
                    excess -= 1;
                }
                None => kept.push(Owner { manager, fields }),
            }
        }
        self.owners.append(&mut kept);
    }
}

/// An applier has one entry whatever version it writes in, and an updater has one for each.
pub(super) fn is_same_entry(left: &Manager, right: &Manager) -> bool {
    (&left.name, &left.operation, &left.subresource) == (&right.name, &right.operation, &right.subresource)
        && (left.operation == "Apply" || left.api_version == right.api_version)
}

/// Without what identifies the object.
pub(super) fn ownable(mut set: FieldSet) -> FieldSet {
    NEVER_OWNED.iter().for_each(|path| set.cut(names(path)));
    set.is_member = false;
    set.subtract(&FieldSet::of_path(names("metadata")));
    set
}
