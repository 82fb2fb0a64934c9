use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::BuildHasher;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Map;
use crate::values::Str;

/// The values are converted too, so name their type: `collect::<Map<Str>>()`.
impl<K: Into<Str>, T: Into<V>, V> FromIterator<(K, T)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(entries: I) -> Self {
        Self::from_entries(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl<K: Into<Str>, T: Into<V>, V> Extend<(K, T)> for Map<V> {
    fn extend<I: IntoIterator<Item = (K, T)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value.into());
        }
    }
}

impl<K: Into<Str>, T: Into<V>, V, const N: usize> From<[(K, T); N]> for Map<V> {
    fn from(entries: [(K, T); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl<K: Into<Str>, T: Into<V>, V> From<BTreeMap<K, T>> for Map<V> {
    fn from(entries: BTreeMap<K, T>) -> Self {
        entries.into_iter().collect()
    }
}

impl<K: AsRef<str>, T: Clone + Into<V>, V> From<&BTreeMap<K, T>> for Map<V> {
    fn from(entries: &BTreeMap<K, T>) -> Self {
        entries.iter().map(|(key, value)| (key.as_ref(), value.clone())).collect()
    }
}

impl<K: Into<Str>, T: Into<V>, V, S> From<HashMap<K, T, S>> for Map<V> {
    fn from(entries: HashMap<K, T, S>) -> Self {
        entries.into_iter().collect()
    }
}

impl<V: Into<T>, T> From<Map<V>> for BTreeMap<String, T> {
    fn from(map: Map<V>) -> Self {
        map.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
    }
}

impl<V: Into<T>, T, S: BuildHasher + Default> From<Map<V>> for HashMap<String, T, S> {
    fn from(map: Map<V>) -> Self {
        map.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
    }
}

impl<V: Serialize> Serialize for Map<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Map<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(MapVisitor(PhantomData))
    }
}

struct MapVisitor<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for MapVisitor<V> {
    type Value = Map<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_none<E>(self) -> Result<Map<V>, E> {
        Ok(Map::new())
    }

    fn visit_unit<E>(self) -> Result<Map<V>, E> {
        Ok(Map::new())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Map<V>, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = access.next_entry()? {
            entries.push(entry);
        }
        Ok(Map::from_entries(entries))
    }
}
