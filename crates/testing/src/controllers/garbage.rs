//! The garbage collector, and the emptying of namespaces.

use k8s_types::Str;

use super::remove_items;
use crate::cluster::{Cluster, NAMESPACES};
use crate::store::Object;
use crate::text;

const ORPHAN: &str = "orphan";
const FOREGROUND: &str = "foregroundDeletion";

impl Cluster {
    /// After one change to an object.
    pub(super) fn collect(&mut self, old: Option<&Object>, new: Option<&Object>) {
        let Some(subject) = new.or(old) else { return };
        let dependents =
            |cluster: &Self| Vec::from_iter(cluster.work.dependents_of(&subject.uid).map(|it| it.uid.clone()));
        let starts = |finalizer: &str| {
            new.is_some_and(|it| it.is_held_by(finalizer)) && !old.is_some_and(|it| it.is_held_by(finalizer))
        };
        if starts(ORPHAN) {
            dependents(self).iter().for_each(|uid| self.disown(uid, std::slice::from_ref(&subject.uid)));
            self.release(&subject.uid, ORPHAN);
        }
        if new.is_none() || starts(FOREGROUND) {
            dependents(self).iter().for_each(|uid| self.check_owners(uid));
        }
        self.check_owners(&subject.uid);
        let owners = old.into_iter().flat_map(|it| &it.owners).map(|(uid, _)| uid);
        owners.chain([&subject.uid]).for_each(|uid| self.finish_foreground(uid));
        match (subject.namespace_and_name(), new) {
            (("", name), Some(new)) if new.resource.collection == NAMESPACES && new.ending.is_some() => {
                self.empty_namespace(name)
            }
            ((namespace, _), None) => self.finish_namespace(namespace),
            _ => {}
        }
    }

    /// An object goes once no owner is left that stays.
    fn check_owners(&mut self, uid: &str) {
        let Some(object) = self.work.by_uid.get(uid) else { return };
        let is_waiting = |owner: &Str| self.work.by_uid.get(owner).is_some_and(|it| it.is_held_by(FOREGROUND));
        let owners = object.owners.iter().map(|(owner, _)| owner);
        let going =
            Vec::from_iter(owners.filter(|owner| self.work.gone.contains(*owner) || is_waiting(owner)).cloned());
        let waits_too = going.iter().any(is_waiting) && self.work.dependents.contains_key(uid);
        match going.len() {
            0 => {}
            count if count < object.owners.len() => self.disown(uid, &going),
            _ => self.discard(uid, waits_too.then_some("Foreground")),
        }
    }

    fn finish_foreground(&mut self, uid: &str) {
        let blocks = |it: &Object| it.owners.iter().any(|(owner, blocks)| *blocks && owner == uid);
        let is_waiting = self.work.by_uid.get(uid).is_some_and(|it| it.is_held_by(FOREGROUND));
        if is_waiting && !self.work.dependents_of(uid).any(|it| blocks(it)) {
            self.release(uid, FOREGROUND);
        }
    }

    fn disown(&mut self, uid: &str, owners: &[Str]) {
        self.edit(uid, |it| {
            remove_items(it, "metadata", "ownerReferences", |it| owners.iter().any(|owner| owner == text(&it["uid"])))
        });
    }

    pub(super) fn release(&mut self, uid: &str, finalizer: &str) {
        self.edit(uid, |it| remove_items(it, "metadata", "finalizers", |name| name == finalizer));
    }

    fn empty_namespace(&mut self, name: &str) {
        let prefix = format!("{name}/");
        let contents =
            Vec::from_iter(self.collections.values().flat_map(|it| it.within(&prefix)).map(|it| it.uid.clone()));
        contents.iter().for_each(|uid| self.discard(uid, Some("Background")));
        self.finish_namespace(name);
    }

    fn finish_namespace(&mut self, name: &str) {
        let Some(uid) = self.stored(NAMESPACES, "", name).filter(|it| it.ending.is_some()).map(|it| it.uid.clone())
        else {
            return;
        };
        let prefix = format!("{name}/");
        if self.collections.values().all(|it| it.within(&prefix).next().is_none()) {
            self.edit(&uid, |it| remove_items(it, "spec", "finalizers", |name| name == "kubernetes"));
        }
    }
}
