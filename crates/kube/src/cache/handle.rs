//! One object of a cache.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use k8s_types::api::meta::v1::PartialObjectMetadata;
use k8s_types::api::runtime::Unknown;
use k8s_types::prost::Message;
use k8s_types::{ApiMessage, DecodeOptions, DynamicObject, Error, HasMetadata, Map, Packed, Str, json};
use kube::core::ObjectMeta;

use super::entry::Entry;
use crate::api::forms::Single;
use crate::{ApiObject, convert};

/// One version of an object in a [`Cache`](super::Cache), still compressed. A clone is a reference count.
///
/// It is a `kube::Resource`, so kube's `Store` and `Controller` take it. **Its `meta()` has only the name and the
/// namespace.** For anything else, such as labels or the uid, [decode](Self::decode) it.
///
/// `Side` counts only in a controller for a `kube::Resource`, where it is [`Stock`](crate::Stock).
pub struct Cached<T, Side = ()> {
    pub(super) entry: Arc<Entry>,
    /// Made when kube asks, and not cloned, so that the copy in a store never has it.
    meta: OnceLock<Box<ObjectMeta>>,
    object: PhantomData<fn() -> (T, Side)>,
}

impl<T, Side> Cached<T, Side> {
    pub(crate) fn on_side<Other>(&self) -> Cached<T, Other> {
        Cached::new(&self.entry)
    }

    pub(super) fn new(entry: &Arc<Entry>) -> Self {
        Self { entry: Arc::clone(entry), meta: OnceLock::new(), object: PhantomData }
    }

    fn key(&self) -> &str {
        str::from_utf8(self.entry.key()).unwrap_or_default()
    }

    fn namespace_and_name(&self) -> (&str, &str) {
        self.key().split_once('/').unwrap_or_default()
    }

    /// `metadata.name`.
    pub fn name(&self) -> &str {
        self.namespace_and_name().1
    }

    /// `metadata.namespace`, if there is one.
    pub fn namespace(&self) -> Option<&str> {
        Some(self.namespace_and_name().0).filter(|namespace| !namespace.is_empty())
    }

    fn read<R>(&self, decode: fn(&[u8], &DecodeOptions) -> Result<R, Error>) -> kube::Result<R> {
        let bytes = self.entry.body().map_err(convert::undecodable)?;
        decode(&bytes, &DecodeOptions::new()).map_err(convert::error)
    }
}

impl<T, Side> Cached<T, Side> {
    /// Decodes the whole object. The cache keeps nothing of the result.
    ///
    /// # Errors
    /// For a fault inside an object that came packed, since nothing has read all of it before.
    pub fn decode<Own>(&self) -> kube::Result<T>
    where
        T: ApiObject<Own>,
    {
        self.read(T::HANDLING.single.decode)
    }

    pub(super) fn labels(&self) -> kube::Result<Map<Str>> {
        self.read(labels_in)
    }
}

impl<T: k8s_types::Resource + ApiMessage + Message> Cached<T> {
    /// The object as its protobuf bytes, from which [`Packed::view`](Packed) reads single fields far sooner.
    pub fn packed(&self) -> kube::Result<Packed<T>> {
        self.read(Single::OURS.decode)
    }
}

impl<T: ApiObject<Side, Watched: kube::Resource<DynamicType = ()>>, Side> kube::Resource for Cached<T, Side> {
    type DynamicType = ();
    type Scope = <T::Watched as kube::Resource>::Scope;

    fn kind(it: &()) -> Cow<'_, str> {
        T::Watched::kind(it)
    }

    fn group(it: &()) -> Cow<'_, str> {
        T::Watched::group(it)
    }

    fn version(it: &()) -> Cow<'_, str> {
        T::Watched::version(it)
    }

    fn plural(it: &()) -> Cow<'_, str> {
        T::Watched::plural(it)
    }

    fn meta(&self) -> &ObjectMeta {
        self.meta.get_or_init(|| {
            let (name, namespace) = (Some(self.name().into()), self.namespace().map(Into::into));
            Box::new(ObjectMeta { name, namespace, ..ObjectMeta::default() })
        })
    }

    /// An edit changes neither the cache nor a clone.
    fn meta_mut(&mut self) -> &mut ObjectMeta {
        self.meta();
        self.meta.get_mut().unwrap_or_else(|| unreachable!("it was just made"))
    }
}

impl<T, Side> Clone for Cached<T, Side> {
    fn clone(&self) -> Self {
        Self::new(&self.entry)
    }
}

impl<T, Side> fmt::Debug for Cached<T, Side> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cached").field(&self.key()).finish()
    }
}

/// Of an object of any kind, in either encoding.
fn labels_in(bytes: &[u8], options: &DecodeOptions) -> Result<Map<Str>, Error> {
    let Some(envelope) = bytes.strip_prefix(b"k8s\0") else {
        return Ok(json::from_slice_with::<DynamicObject>(bytes, options)?.metadata().labels.clone());
    };
    let partial = Unknown::decode(envelope).and_then(|envelope| PartialObjectMetadata::decode(&envelope.raw[..]));
    Ok(partial.map_err(std::io::Error::other)?.metadata.labels)
}
