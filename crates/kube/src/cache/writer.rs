//! Filling a cache from a watcher's events.

use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, PoisonError, RwLockWriteGuard};

use futures::channel::oneshot;
use futures::{FutureExt, Stream, StreamExt};
use k8s_types::{ApiMessage, Error, Map, Resource, Str, prost, protobuf};
use kube::runtime::reflector::Lookup;
use kube::runtime::watcher::{self, Event};

use super::compression::{Compressed, Compressor};
use super::contents::Contents;
use super::entry::{Entry, Term, key};
use super::{Cache, Cached, Fact, Index, State};
use crate::api::forms::Outgoing;
use crate::object::Object;
use crate::wrapper::KubeScope;
use crate::{ApiObject, Kube, KubePacked, convert};

/// What the watchers of `T` give.
pub trait Cacheable<T: Clone>: Lookup<DynamicType = ()> {
    fn to_body(&self) -> Result<Vec<u8>, Error>;
    fn to_labels(&self) -> Result<Map<Str>, Error>;
    /// What has to be decoded first is decoded into `spare`.
    fn to_object<'a>(&'a self, spare: &'a mut Option<Box<T>>) -> Result<&'a T, Error>;
}

impl<T: Resource + ApiMessage + prost::Message> Cacheable<T> for KubePacked<T> {
    fn to_body(&self) -> Result<Vec<u8>, Error> {
        Ok(protobuf::to_vec(&**self))
    }

    fn to_labels(&self) -> Result<Map<Str>, Error> {
        Ok(self.decode_metadata()?.labels)
    }

    fn to_object<'a>(&'a self, spare: &'a mut Option<Box<T>>) -> Result<&'a T, Error> {
        let object = spare.get_or_insert_default();
        self.decode_into(object)?;
        Ok(object)
    }
}

impl<T: Resource<Scope: KubeScope> + ApiMessage> Cacheable<T> for Kube<T> {
    fn to_body(&self) -> Result<Vec<u8>, Error> {
        let mut outgoing = Outgoing::of::<T>(self);
        match (outgoing.protobuf.take(), &outgoing.lost_in_json) {
            (Some(body), _) => Ok(body),
            (None, None) => outgoing.to_json(&**self),
            (None, Some(_)) => Err(std::io::Error::other("it has unknown fields from both protobuf and JSON").into()),
        }
    }

    fn to_labels(&self) -> Result<Map<Str>, Error> {
        Ok(self.metadata().labels.clone())
    }

    fn to_object<'a>(&'a self, _: &'a mut Option<Box<T>>) -> Result<&'a T, Error> {
        Ok(self)
    }
}

impl<T: kube::Resource<DynamicType = ()> + Object> Cacheable<T> for T {
    fn to_body(&self) -> Result<Vec<u8>, Error> {
        serde_json::to_vec(self).map_err(|error| std::io::Error::other(error).into())
    }

    fn to_labels(&self) -> Result<Map<Str>, Error> {
        Ok(self.meta().labels.iter().flatten().collect())
    }

    fn to_object<'a>(&'a self, _: &'a mut Option<Box<T>>) -> Result<&'a T, Error> {
        Ok(self)
    }
}

type Indexer<T> = Box<dyn Fn(&T, &mut dyn FnMut(&str)) + Send + Sync>;

/// Fills a [`Cache`], which has an example.
pub struct CacheWriter<T> {
    cache: Cache<T>,
    indexers: Vec<Indexer<T>>,
    /// The object that was last decoded for the indexers.
    spare: Option<Box<T>>,
    compressor: Compressor,
    /// A list that is still arriving. Readers see none of it.
    next: Contents,
    first_list: Option<oneshot::Sender<()>>,
}

impl<T: Object> CacheWriter<T> {
    /// An empty cache.
    pub fn new() -> Self {
        let (sender, receiver) = oneshot::channel();
        let state = State { contents: Default::default(), first_list: receiver.shared(), hasher: Default::default() };
        let cache = Cache { state: state.into(), object: PhantomData };
        Self {
            cache,
            indexers: Vec::new(),
            spare: None,
            compressor: Compressor::default(),
            next: Contents::default(),
            first_list: Some(sender),
        }
    }

    /// The reading side.
    pub fn cache(&self) -> Cache<T> {
        self.cache.clone()
    }

    /// Indexes each object under the values that `values` gives for it, such as its node or its owners' uids.
    ///
    /// Objects that the cache already holds are decoded and indexed now.
    pub fn add_index<V, Side>(&mut self, values: impl Fn(&T) -> V + Send + Sync + 'static) -> Index<T>
    where
        V: IntoIterator<Item: AsRef<str>>,
        T: ApiObject<Side>,
    {
        self.indexers
            .push(Box::new(move |object, add| values(object).into_iter().for_each(|value| add(value.as_ref()))));
        let reindexed = |old: &Contents| {
            let mut new = Contents::default();
            for entry in old.with_prefix("") {
                let object = Cached::<T>::new(entry).decode();
                let indexed =
                    object.ok().and_then(|it| entry.with_terms(&self.with_indexed(entry.terms().collect(), &it)));
                new.insert(&indexed.map_or_else(|| Arc::clone(entry), Arc::new));
            }
            new
        };
        let (current, next) = (reindexed(&self.cache.contents()), reindexed(&self.next));
        *self.contents() = current;
        self.next = next;
        Index { cache: self.cache(), number: self.indexers.len() - 1 }
    }

    /// Applies each event, and passes it on with the cached object in place of its own.
    ///
    /// An object that cannot be cached becomes an error item, and its last good version stays.
    pub fn reflect<O: Cacheable<T>>(
        mut self,
        events: impl Stream<Item = watcher::Result<Event<O>>>,
    ) -> impl Stream<Item = watcher::Result<Event<Cached<T>>>> {
        events.map(move |event| self.apply(&event?).map_err(watcher::Error::WatchFailed))
    }

    /// [`Self::reflect`] for one event.
    pub fn apply<O: Cacheable<T>>(&mut self, event: &Event<O>) -> kube::Result<Event<Cached<T>>> {
        Ok(match event {
            Event::Init => {
                self.next = Contents::default();
                Event::Init
            }
            Event::InitApply(object) => {
                let entry = self.entry(object).inspect_err(|_| {
                    let last_good = self.cache.contents().get(&key_of(object)).cloned();
                    last_good.iter().for_each(|entry| self.next.insert(entry));
                })?;
                self.next.insert(&entry);
                Event::InitApply(Cached::new(&entry))
            }
            Event::InitDone => {
                let list = std::mem::take(&mut self.next);
                let old = std::mem::replace(&mut *self.contents(), list);
                // Freeing it takes long, so that waits until the lock is free.
                drop(old);
                _ = self.first_list.take().map(|sender| sender.send(()));
                Event::InitDone
            }
            Event::Apply(object) => {
                let entry = self.entry(object)?;
                self.contents().insert(&entry);
                Event::Apply(Cached::new(&entry))
            }
            Event::Delete(object) => {
                let last = self.entry(object);
                let removed = self.contents().remove(key_of(object).as_bytes());
                Event::Delete(Cached::new(&last.or_else(|error| removed.ok_or(error))?))
            }
        })
    }

    fn contents(&self) -> RwLockWriteGuard<'_, Contents> {
        self.cache.state.contents.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// An object that has not changed keeps its entry.
    fn entry<O: Cacheable<T>>(&mut self, object: &O) -> kube::Result<Arc<Entry>> {
        let key = key_of(object);
        let refuse =
            |error| convert::undecodable(format_args!("cannot cache {}: {error}", key.trim_start_matches('/')));
        let (body, old) = (object.to_body().map_err(refuse)?, self.cache.contents().get(&key).cloned());
        if let Some(old) = old.filter(|old| old.has_body(&body)) {
            return Ok(old);
        }
        let labels = object.to_labels().map_err(refuse)?;
        let terms: Vec<Term> = labels.iter().map(|(key, value)| self.cache.term(&Fact::Label(key, value))).collect();
        let mut spare = self.spare.take();
        let terms = if self.indexers.is_empty() {
            terms
        } else {
            self.with_indexed(terms, object.to_object(&mut spare).map_err(refuse)?)
        };
        // As a spare or a base, a Secret's data would outlive it.
        let is_secret = O::kind(&()) == "Secret";
        self.spare = spare.filter(|_| !is_secret);
        let object = if is_secret { Compressed::alone(&body) } else { self.compressor.compress(&body) };
        let entry = Entry::new(key.as_bytes(), &terms, object.recipe, &object.bytes);
        entry
            .map(Arc::new)
            .ok_or_else(|| convert::undecodable("cannot cache an object whose name and labels take 4 GiB"))
    }

    fn with_indexed(&self, mut terms: Vec<Term>, object: &T) -> Vec<Term> {
        for (number, indexer) in self.indexers.iter().enumerate() {
            indexer(object, &mut |value| terms.push(self.cache.term(&Fact::Indexed(number, value))));
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}

/// `Controller` asks for it. The object belongs to no cache.
impl<'de, T: ApiObject<Side, Watched: Cacheable<T>>, Side> serde::Deserialize<'de> for Cached<T, Side> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let object = T::deserialize(deserializer)?.into_watched();
        let entry = CacheWriter::<T>::new().entry(&object).map_err(serde::de::Error::custom)?;
        Ok(Self::new(&entry))
    }
}

fn key_of(object: &impl Lookup) -> String {
    key(&object.namespace().unwrap_or_default(), &object.name().unwrap_or_default())
}

impl<T: Object> Default for CacheWriter<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for CacheWriter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CacheWriter").field("cache", &self.cache).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use k8s_types::api::core::v1::{ConfigMap, Secret};
    use k8s_types::prost::Message;

    use super::*;

    fn object<T: Resource<Scope: KubeScope> + ApiMessage>(name: &str) -> Kube<T> {
        Kube::new(
            k8s_types::json::from_str(&format!(r#"{{"metadata":{{"name":"{name}"}},"data":{{"a":"c2VjcmV0"}}}}"#))
                .unwrap(),
        )
    }

    fn bases_while_held<T: Resource<Scope: KubeScope> + ApiMessage>() -> usize {
        let mut writer = CacheWriter::<T>::new();
        ["a", "b"].iter().for_each(|name| _ = writer.apply(&Event::Apply(object::<T>(name))).unwrap());
        let bases = writer.compressor.bases();
        ["a", "b"].iter().for_each(|name| _ = writer.apply(&Event::Delete(object::<T>(name))).unwrap());
        assert!(bases.iter().all(|base| base.strong_count() == 0));
        bases.len()
    }

    #[test]
    fn a_base_goes_with_its_objects_and_a_secret_is_never_one() {
        assert_eq!([bases_while_held::<ConfigMap>(), bases_while_held::<Secret>()], [1, 0]);
    }

    #[test]
    fn a_new_list_shares_what_is_unchanged_and_keeps_what_it_cannot_replace() {
        let mut writer = CacheWriter::<ConfigMap>::new();
        ["a", "b"].iter().for_each(|name| _ = writer.apply(&Event::Apply(object::<ConfigMap>(name))).unwrap());
        let entries = |writer: &CacheWriter<_>| Vec::from_iter(writer.cache.contents().with_prefix("").cloned());
        let before = entries(&writer);
        let mut mixed: ConfigMap = k8s_types::json::from_str(r#"{"metadata":{"name":"b"},"future":1}"#).unwrap();
        mixed.merge(&b"\xf8\x07\x01"[..]).unwrap();
        let list = [Event::Init, Event::InitApply(object("a")), Event::InitApply(Kube::new(mixed)), Event::InitDone];
        assert_eq!(list.map(|event| writer.apply(&event).is_ok()), [true, true, false, true]);
        assert!(entries(&writer).iter().map(Arc::as_ptr).eq(before.iter().map(Arc::as_ptr)));
    }
}
