//! The objects, and a bounded history of the changes to each collection.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;
use std::sync::Arc;

use k8s_types::{Map, Str, json};
use serde_json::Value;
use tokio::sync::watch;

use crate::catalog::Resource;
use crate::{items, text};

/// Of one collection.
const HISTORY_CHANGES: usize = 10_000;
const HISTORY_BYTES: usize = 64 << 20;

/// One version of an object. It is kept as text, with what lists and the collector look at beside it.
pub(crate) struct Object {
    pub(crate) resource: Arc<Resource>,
    /// `namespace/name`, which gives the order of a list.
    pub(crate) key: Str,
    pub(crate) uid: Str,
    pub(crate) labels: Map<Str>,
    /// The uid of each owner, and whether it waits for this object.
    pub(crate) owners: Box<[(Str, bool)]>,
    /// Its finalizers, once it is being deleted.
    pub(crate) ending: Option<Box<[Str]>>,
    /// Its JSON without its apiVersion and kind, as in a list.
    pub(crate) untyped: Box<str>,
}

pub(crate) fn key_of(namespace: &str, name: &str) -> Str {
    [namespace, name].join("/").into()
}

impl Object {
    pub(crate) fn new(resource: &Arc<Resource>, value: &Value) -> Self {
        let metadata = &value["metadata"];
        let members =
            value.as_object().into_iter().flatten().filter(|(name, _)| !matches!(&***name, "apiVersion" | "kind"));
        let owner = |it: &Value| (text(&it["uid"]).into(), it["blockOwnerDeletion"] == true);
        Self {
            resource: resource.clone(),
            key: key_of(text(&metadata["namespace"]), text(&metadata["name"])),
            uid: text(&metadata["uid"]).into(),
            labels: metadata["labels"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, it)| (&**key, Str::from(text(it))))
                .collect(),
            owners: items(&metadata["ownerReferences"]).iter().map(owner).collect(),
            ending: metadata
                .get("deletionTimestamp")
                .map(|_| items(&metadata["finalizers"]).iter().map(|it| text(it).into()).collect()),
            untyped: json::to_string(&BTreeMap::from_iter(members)).unwrap_or_default().into(),
        }
    }

    pub(crate) fn namespace_and_name(&self) -> (&str, &str) {
        self.key.split_once('/').unwrap_or_default()
    }

    pub(crate) fn is_held_by(&self, finalizer: &str) -> bool {
        self.ending.iter().flatten().any(|name| name == finalizer)
    }

    pub(crate) fn to_json(&self) -> String {
        let Resource { api_version, kind, .. } = &*self.resource;
        format!(r#"{{"kind":"{kind}","apiVersion":"{api_version}",{}"#, self.untyped.get(1..).unwrap_or("}"))
    }

    pub(crate) fn to_value(&self) -> Value {
        json::from_str(&self.to_json()).unwrap_or_default()
    }
}

#[derive(Clone)]
pub(crate) struct Change {
    pub(crate) version: u64,
    pub(crate) old: Option<Arc<Object>>,
    pub(crate) new: Option<Arc<Object>>,
}

impl Change {
    fn bytes(&self) -> usize {
        self.old.as_ref().map_or(0, |old| old.untyped.len())
    }
}

/// The objects of one kind.
#[derive(Default)]
pub(crate) struct Collection {
    pub(crate) objects: BTreeMap<Str, Arc<Object>>,
    history: VecDeque<Change>,
    history_bytes: usize,
    /// The history has every change after this version.
    horizon: u64,
    /// It wakes the watches at each change. They end when it is replaced.
    pub(crate) bell: watch::Sender<()>,
}

impl Collection {
    pub(crate) fn record(&mut self, key: &Str, version: u64, new: Option<Arc<Object>>) {
        let old = match &new {
            Some(new) => self.objects.insert(key.clone(), new.clone()),
            None => self.objects.remove(key),
        };
        let change = Change { version, old, new };
        self.history_bytes += change.bytes();
        self.history.push_back(change);
        while self.history.len() > HISTORY_CHANGES || self.history_bytes > HISTORY_BYTES {
            let Some(oldest) = self.history.pop_front() else { break };
            (self.horizon, self.history_bytes) = (oldest.version, self.history_bytes - oldest.bytes());
        }
        self.bell.send_replace(());
    }

    /// `None` if the history no longer has them all.
    pub(crate) fn changes_after(&self, version: u64) -> Option<impl DoubleEndedIterator<Item = &Change>> {
        (version >= self.horizon)
            .then(|| self.history.range(self.history.partition_point(|it| it.version <= version)..))
    }

    /// The objects whose keys start with `prefix` and come after `last`, in order, as they were at a version.
    pub(crate) fn as_of<'a>(
        &'a self,
        version: u64,
        prefix: &'a str,
        last: &str,
    ) -> Option<impl Iterator<Item = &'a Arc<Object>> + use<'a>> {
        // The earliest change to a key comes last, and has what was there.
        let undo = |it: &'a Change| Some((it.old.as_ref().or(it.new.as_ref())?.key.as_str(), it.old.as_ref()));
        let undone: BTreeMap<&str, Option<&Arc<Object>>> =
            self.changes_after(version)?.rev().filter_map(undo).collect();
        let range = (if last < prefix { Bound::Included(prefix) } else { Bound::Excluded(last) }, Bound::Unbounded);
        let mut earlier =
            Vec::from_iter(undone.range::<str, _>(range).filter_map(|(_, old)| *old)).into_iter().peekable();
        let current = self.objects.range::<str, _>(range).map(|(_, object)| object);
        let mut unchanged = current.filter(move |object| !undone.contains_key(&*object.key)).peekable();
        let merged = std::iter::from_fn(move || {
            earlier.next_if(|old| unchanged.peek().is_none_or(|other| old.key < other.key)).or_else(|| unchanged.next())
        });
        Some(merged.take_while(move |object| object.key.starts_with(prefix)))
    }

    /// The objects whose keys start with `prefix`.
    pub(crate) fn within<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a Arc<Object>> {
        let from = self.objects.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.take_while(move |(key, _)| key.starts_with(prefix)).map(|(_, object)| object)
    }

    pub(crate) fn forget_history(&mut self, version: u64) {
        (self.history, self.history_bytes, self.horizon) = (VecDeque::new(), 0, version);
    }
}
