//! A store that keeps objects compressed against others of their kind.

mod compression;
mod contents;
mod entry;
mod handle;
mod writer;

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use contents::Contents;
use entry::{Entry, Term, key};
use futures::channel::oneshot;
use futures::future::Shared;
pub use handle::Cached;
use k8s_types::selector::{Operator, Selector};
pub use writer::CacheWriter;
pub(crate) use writer::Cacheable;

/// Reads what a [`CacheWriter`] holds. Clones share it.
///
/// A lookup sees one state, never half of a new list, and gives objects in the order of their namespaces and names.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types_kube::{CacheWriter, Kube};
/// use kube::runtime::watcher::Event;
///
/// let mut writer = CacheWriter::<Pod>::new();
/// let by_node = writer.add_index(|pod| [pod.spec.node_name.clone()]);
/// let cache = writer.cache();
///
/// let pod: Pod = k8s_types::json::from_str(
///     r#"{"metadata": {"namespace": "shop", "name": "web", "labels": {"app": "web"}}, "spec": {"nodeName": "a"}}"#,
/// )?;
/// writer.apply(&Event::Apply(Kube::new(pod.clone())))?;
///
/// assert_eq!(cache.get(Some("shop"), "web").unwrap().decode()?, pod);
/// assert_eq!(cache.select(None, &"app in (web,db)".parse()?).len(), 1);
/// assert_eq!(by_node.get("a")[0].name(), "web");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cache<T> {
    state: Arc<State>,
    object: PhantomData<fn() -> T>,
}

struct State {
    contents: RwLock<Contents>,
    first_list: Shared<oneshot::Receiver<()>>,
    hasher: RandomState,
}

/// What a term is the hash of.
#[derive(Hash)]
enum Fact<'a> {
    Label(&'a str, &'a str),
    Indexed(usize, &'a str),
}

/// The [`CacheWriter`] was dropped before it had a whole list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cache's writer was dropped before its first list was complete")]
#[non_exhaustive]
pub struct NeverFilled;

impl<T> Cache<T> {
    fn contents(&self) -> RwLockReadGuard<'_, Contents> {
        self.state.contents.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn term(&self, fact: &Fact<'_>) -> Term {
        self.state.hasher.hash_one(fact)
    }

    /// Waits for the first list. Until then the cache is empty.
    pub async fn wait_until_ready(&self) -> Result<(), NeverFilled> {
        self.state.first_list.clone().await.map_err(|_| NeverFilled)
    }

    /// How many objects it holds.
    pub fn len(&self) -> usize {
        self.contents().len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One object. The namespace is `None` for a kind that has none.
    pub fn get(&self, namespace: Option<&str>, name: &str) -> Option<Cached<T>> {
        self.contents().get(&key(namespace.unwrap_or_default(), name)).map(Cached::new)
    }

    /// The objects of one namespace, or of all.
    pub fn list(&self, namespace: Option<&str>) -> Vec<Cached<T>> {
        self.contents().with_prefix(&prefix(namespace)).map(Cached::new).collect()
    }
}

fn prefix(namespace: Option<&str>) -> String {
    namespace.map(|namespace| key(namespace, "")).unwrap_or_default()
}

impl<T> Cache<T> {
    /// The objects of one namespace, or of all, whose labels match.
    ///
    /// With an `=` or an `in`, only the objects that have the rarest such label are looked at. Each object that is
    /// looked at has its metadata decoded, unless the selector has nothing but those two, `!=` and `notin`.
    pub fn select(&self, namespace: Option<&str>, selector: &Selector) -> Vec<Cached<T>> {
        // Each requirement on values, with whether an object must have one of them.
        let (mut by_terms, mut others) = (Vec::<(Vec<Term>, bool)>::new(), false);
        for requirement in selector.requirements() {
            let terms =
                requirement.values().iter().map(|value| self.term(&Fact::Label(requirement.key(), value))).collect();
            match requirement.operator() {
                Operator::Equals | Operator::DoubleEquals | Operator::In => by_terms.push((terms, true)),
                Operator::NotEquals | Operator::NotIn => by_terms.push((terms, false)),
                _ => others = true,
            }
        }
        let (contents, prefix) = (self.contents(), prefix(namespace));
        let mut sources: Vec<Box<dyn Iterator<Item = &Arc<Entry>>>> = vec![Box::new(contents.with_prefix(&prefix))];
        for (terms, _) in by_terms.iter().filter(|(_, is_wanted)| *is_wanted) {
            sources.push(Box::new(terms.iter().flat_map(|term| contents.with_term(*term))));
        }
        let fits = |entry: &&Arc<Entry>| {
            let has_any = |terms: &[Term]| entry.terms().any(|term| terms.contains(&term));
            entry.key().starts_with(prefix.as_bytes())
                && by_terms.iter().all(|(terms, is_wanted)| has_any(terms) == *is_wanted)
        };
        let found = shortest(sources).into_iter().filter(fits).map(Cached::new).collect();
        drop(contents);
        let mut found = in_order(found);
        found.retain(|object| !others || object.labels().is_ok_and(|labels| selector.matches(&labels)));
        found
    }
}

fn in_order<T>(mut objects: Vec<Cached<T>>) -> Vec<Cached<T>> {
    objects.sort_by(|one, other| one.entry.key().cmp(other.entry.key()));
    objects.dedup_by(|one, other| one.entry.key() == other.entry.key());
    objects
}

/// Takes from each in turn, so it costs no more than the shortest one's length for each.
fn shortest<I: Iterator>(sources: Vec<I>) -> Vec<I::Item> {
    let mut taken: Vec<(I, Vec<I::Item>)> = sources.into_iter().map(|source| (source, Vec::new())).collect();
    loop {
        for (source, items) in &mut taken {
            match source.next() {
                Some(item) => items.push(item),
                None => return std::mem::take(items),
            }
        }
    }
}

impl<T> Clone for Cache<T> {
    fn clone(&self) -> Self {
        Self { state: Arc::clone(&self.state), object: PhantomData }
    }
}

impl<T> fmt::Debug for Cache<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// Looks objects up by the values that [`CacheWriter::add_index`] gave them.
#[derive(Debug)]
pub struct Index<T> {
    cache: Cache<T>,
    number: usize,
}

impl<T> Index<T> {
    /// The objects that have this value.
    pub fn get(&self, value: &str) -> Vec<Cached<T>> {
        let term = self.cache.term(&Fact::Indexed(self.number, value));
        let found = self.cache.contents().with_term(term).map(Cached::new).collect();
        in_order(found)
    }
}

impl<T> Clone for Index<T> {
    fn clone(&self) -> Self {
        Self { cache: self.cache.clone(), number: self.number }
    }
}
