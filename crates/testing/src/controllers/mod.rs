//! What a cluster does by itself after a write. It is all done before the next request is served.

mod definitions;
mod garbage;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use k8s_types::Str;
use serde_json::Value;

use crate::cluster::{Cluster, DEFINITIONS};
use crate::store::Object;

/// The graph of owners, and the changes that have yet to be looked at.
#[derive(Default)]
pub(crate) struct Work {
    /// Whether there is no garbage collector.
    pub(crate) is_bare: bool,
    changes: VecDeque<[Option<Arc<Object>>; 2]>,
    by_uid: HashMap<Str, Arc<Object>>,
    dependents: HashMap<Str, BTreeSet<Str>>,
    /// An owner that was never here is taken to exist outside the test.
    gone: HashSet<Str>,
}

impl Work {
    pub(crate) fn has_uid(&self, uid: &str) -> bool {
        self.by_uid.contains_key(uid)
    }

    pub(crate) fn note(&mut self, old: Option<&Arc<Object>>, new: Option<&Arc<Object>>) {
        if let Some(old) = old {
            for (owner, _) in &old.owners {
                if self.dependents.get_mut(owner).is_some_and(|all| all.remove(&old.uid) && all.is_empty()) {
                    self.dependents.remove(owner);
                }
            }
            self.by_uid.remove(&old.uid);
            self.gone.extend(new.is_none().then(|| old.uid.clone()));
        }
        if let Some(new) = new {
            new.owners
                .iter()
                .for_each(|(owner, _)| _ = self.dependents.entry(owner.clone()).or_default().insert(new.uid.clone()));
            self.by_uid.insert(new.uid.clone(), new.clone());
            self.gone.remove(&new.uid);
        }
        self.changes.push_back([old.cloned(), new.cloned()]);
    }

    fn dependents_of<'a>(&'a self, uid: &str) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        self.dependents.get(uid).into_iter().flatten().filter_map(|uid| self.by_uid.get(uid))
    }
}

impl Cluster {
    pub(crate) fn settle(&mut self) {
        while let Some([old, new]) = self.work.changes.pop_front() {
            let Some(subject) = new.as_ref().or(old.as_ref()) else { continue };
            if subject.resource.collection == DEFINITIONS {
                self.follow_definition(subject);
            } else if new.is_none() {
                self.finish_definition(&subject.resource.collection);
            }
            if !self.work.is_bare {
                self.collect(old.as_deref(), new.as_deref());
            }
        }
    }

    /// A write of the cluster's own to the object as it is now. Nothing validates it.
    fn edit(&mut self, uid: &str, change: impl FnOnce(&mut Value)) {
        let Some(live) = self.work.by_uid.get(uid).cloned() else { return };
        let old = live.to_value();
        let mut new = old.clone();
        change(&mut new);
        // The model keeps the managedFields right. It does not let anyone finalize a namespace.
        let write = self.write_by("kube-controller-manager");
        let write = if new["status"] == old["status"] { write } else { write.to_status() };
        if new["spec"] == old["spec"] {
            new = self.validator.schemas().update(&old, &new, &write).unwrap_or(new);
        }
        match self.kind(&live.resource).is_ok_and(|kind| kind.is_finalized(&new)) {
            true => self.remove(&live, &old),
            false if new != old => _ = self.commit(&live.resource, Some(&old), &mut new),
            false => {}
        }
    }

    /// `None` is the object's own way of propagation.
    fn discard(&mut self, uid: &str, propagation: Option<&str>) {
        let Some(live) = self.work.by_uid.get(uid).filter(|it| it.ending.is_none()).cloned() else { return };
        let propagation = propagation.or(Some("Background").filter(|_| !live.untyped.contains(r#""finalizers":["#)));
        let options = k8s_types::api::meta::v1::DeleteOptions {
            propagation_policy: propagation.map(Into::into),
            ..Default::default()
        };
        _ = self.delete(&live, live.to_value(), &options, false);
    }
}

/// Takes items out of a list, and the list itself once it is empty.
fn remove_items(object: &mut Value, holder: &str, list: &str, is_meant: impl Fn(&Value) -> bool) {
    let Some(holder) = object.get_mut(holder).and_then(Value::as_object_mut) else { return };
    let Some(items) = holder.get_mut(list).and_then(Value::as_array_mut) else { return };
    items.retain(|item| !is_meant(item));
    if items.is_empty() {
        holder.remove(list);
    }
}
