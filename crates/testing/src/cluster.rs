//! All that a server holds, and the one place where it changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use k8s_types::server::{Allocator, KindSchema, Write};
use k8s_types::{Str, Time};
use k8s_types_validate::Validator;
use serde_json::Value;
use tokio::time::Instant;

use crate::catalog::{Catalog, Resource};
use crate::controllers::Work;
use crate::failure::{Failure, Outcome};
use crate::store::{Collection, Object, key_of};

pub(crate) const NAMESPACES: &str = "namespaces.";
pub(crate) const DEFINITIONS: &str = "customresourcedefinitions.apiextensions.k8s.io";

pub(crate) struct Cluster {
    pub(crate) validator: Validator,
    pub(crate) catalog: Catalog,
    pub(crate) collections: BTreeMap<Str, Collection>,
    /// Of the last change.
    pub(crate) version: u64,
    pub(crate) allocator: Allocator,
    pub(crate) work: Work,
    /// A time, and when it was that.
    pub(crate) clock: (Time, Instant),
    random: fastrand::Rng,
}

impl Cluster {
    pub(crate) fn new() -> Self {
        Self {
            validator: Validator::new(),
            catalog: Catalog::built_in(),
            collections: BTreeMap::new(),
            version: 1,
            allocator: Allocator::default(),
            work: Work::default(),
            clock: (Time::now(), Instant::now()),
            random: fastrand::Rng::with_seed(1),
        }
    }

    pub(crate) fn now(&self) -> Time {
        Time::from_unix_seconds(self.clock.0.unix_seconds().saturating_add_unsigned(self.clock.1.elapsed().as_secs()))
    }

    pub(crate) fn write_by(&self, manager: &str) -> Write {
        Write::by(manager).at(self.now())
    }

    pub(crate) fn new_uid(&mut self) -> String {
        let digits = format!("{:032x}", self.random.u128(..));
        format!("{}-{}-4{}-8{}-{}", &digits[..8], &digits[8..12], &digits[13..16], &digits[17..20], &digits[20..])
    }

    /// The end of a generated name. It has no vowel, so that it spells no word.
    pub(crate) fn new_suffix(&mut self) -> String {
        (0..5).filter_map(|_| self.random.choice(b"bcdfghjklmnpqrstvwxz2456789")).map(|it| char::from(*it)).collect()
    }

    pub(crate) fn kind(&self, resource: &Resource) -> Outcome<KindSchema<'_>> {
        self.validator.schemas().find(&resource.api_version, &resource.kind).ok_or_else(Failure::no_route)
    }

    pub(crate) fn collection(&mut self, resource: &Resource) -> &mut Collection {
        self.collections.entry(resource.collection.clone()).or_default()
    }

    pub(crate) fn stored(&self, collection: &str, namespace: &str, name: &str) -> Option<&Arc<Object>> {
        self.collections.get(collection)?.objects.get(&key_of(namespace, name))
    }

    /// The object, which must have been stored in this version.
    pub(crate) fn find(&self, resource: &Resource, namespace: &str, name: &str) -> Outcome<Option<Arc<Object>>> {
        let found = self.stored(&resource.collection, namespace, name);
        found.map(|object| resource.check_version(object).map(|()| object.clone())).transpose()
    }

    /// Stores an object under the next version, which it gets.
    pub(crate) fn commit(&mut self, resource: &Arc<Resource>, old: Option<&Value>, new: &mut Value) -> Arc<Object> {
        self.version += 1;
        new["metadata"]["resourceVersion"] = self.version.to_string().into();
        self.allocator.record(old, Some(new));
        let object = Arc::new(Object::new(resource, new));
        self.record(&object, Some(object.clone()));
        object
    }

    pub(crate) fn remove(&mut self, object: &Arc<Object>, value: &Value) {
        self.version += 1;
        self.allocator.record(Some(value), None);
        self.record(object, None);
    }

    fn record(&mut self, subject: &Object, new: Option<Arc<Object>>) {
        let collection = self.collections.entry(subject.resource.collection.clone()).or_default();
        self.work.note(collection.objects.get(&subject.key), new.as_ref());
        collection.record(&subject.key, self.version, new);
    }
}

impl Resource {
    pub(crate) fn check_version(&self, object: &Object) -> Outcome<()> {
        let (stored, name) = (&object.resource.api_version, object.namespace_and_name().1);
        if *stored == self.api_version {
            return Ok(());
        }
        Err(Failure::not_modelled(format_args!(
            "other versions: {} {name:?} is stored in {stored}, not in {}",
            self.kind, self.api_version
        )))
    }
}
