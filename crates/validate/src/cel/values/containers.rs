//! Lists and objects that are cheap to copy, as the engine does at each turn of a loop.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use cel::ExecutionError;
use cel::common::traits::{self, Indexer, Iterable, Sizer};
use cel::common::types::{CelBytes, CelInt, CelList, CelMap, CelOptional, CelString, Kind, LIST_TYPE, MAP_TYPE, Type};
use cel::common::value::{CowVal, StaticVal, Val};
use serde_json::{Map, Value};

use super::{Boxed, equal, unescape};
use crate::cel::functions::Opaque;

#[derive(Clone, Debug)]
pub(in crate::cel) enum Order {
    Fixed,
    Set,
    Keyed(Arc<[String]>),
    /// Messages in our words, where a server has its own.
    Wording,
}

#[derive(Clone, Debug)]
pub(in crate::cel) struct List {
    pub(in crate::cel) order: Order,
    items: Arc<[Boxed]>,
    weight: usize,
}

#[derive(Clone, Debug)]
pub(in crate::cel) struct Members(pub(super) Arc<Contents>);

#[derive(Debug)]
pub(super) struct Contents {
    pub(super) shown: BTreeMap<String, Boxed>,
    pub(super) hidden: Map<String, Value>,
    /// The names of a struct's fields are escaped, and a map's keys are not.
    is_struct: bool,
    weight: usize,
    keys: OnceLock<CelList<'static>>,
}

impl List {
    pub(in crate::cel) fn new(items: Vec<Boxed>, order: Order) -> Self {
        Self { weight: 1 + items.iter().map(|item| weight(&**item)).sum::<usize>(), items: items.into(), order }
    }
}

impl Members {
    pub(super) fn new(shown: BTreeMap<String, Boxed>, hidden: Map<String, Value>, is_struct: bool) -> Self {
        let visible = shown.iter().map(|(name, it)| name.len() / 10 + weight(&**it));
        let weight = 1 + visible.chain(hidden.values().map(raw_weight)).sum::<usize>();
        Self(Arc::new(Contents { shown, hidden, is_struct, weight, keys: OnceLock::new() }))
    }

    fn keys(&self) -> &CelList<'static> {
        self.0.keys.get_or_init(|| Vec::from_iter(self.0.shown.keys().map(|key| super::text(key))).into())
    }
}

fn raw_weight(value: &Value) -> usize {
    let inner = value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values));
    1 + value.as_str().map_or(0, str::len) / 10 + inner.map(raw_weight).sum::<usize>()
}

/// The steps that it takes to read all of a value.
pub(in crate::cel) fn weight(value: &dyn Val) -> usize {
    let known =
        value.downcast_ref::<List>().map(|it| it.weight).or(value.downcast_ref::<Members>().map(|it| it.0.weight));
    match (known, value.downcast_ref::<Opaque>()) {
        (_, Some(Opaque::Untyped(raw))) => raw_weight(raw),
        (known, _) => known.unwrap_or_else(|| weigh(value, weight)),
    }
}

/// The steps that it takes to copy it.
pub(in crate::cel) fn copy_weight(value: &dyn Val) -> usize {
    weigh(value, copy_weight)
}

fn weigh(value: &dyn Val, inner: fn(&dyn Val) -> usize) -> usize {
    1 + if let Some(text) = value.downcast_ref::<CelString>() {
        text.len() / 10
    } else if let Some(bytes) = value.downcast_ref::<CelBytes>() {
        bytes.len() / 10
    } else if let Some(list) = value.downcast_ref::<CelList>() {
        list.inner().iter().map(|item| inner(&**item)).sum()
    } else if let Some(map) = value.downcast_ref::<CelMap>() {
        map.inner().iter().map(|(key, value)| inner(key.inner()) + inner(&**value)).sum()
    } else if let Some(opaque) = value.downcast_ref::<Opaque>() {
        opaque.length() / 10
    } else {
        value.downcast_ref::<CelOptional>().and_then(CelOptional::option).map_or(0, inner)
    }
}

/// The items of a list or the keys of a map, ours or the engine's.
pub(in crate::cel) fn items<'b, 'v>(value: &'b (dyn Val + 'v)) -> impl Iterator<Item = &'b (dyn Val + 'v)> {
    let mut inner = value.as_iterable().map(Iterable::iter);
    std::iter::from_fn(move || inner.as_mut()?.next())
}

struct Items<'b>(std::slice::Iter<'b, Boxed>);

impl<'b, 'v> traits::Iterator<'b, 'v> for Items<'b> {
    fn next(&mut self) -> Option<&'b (dyn Val + 'v)> {
        self.0.next().map(|item| &**item as _)
    }
}

/// What lists and objects have alike. `$walked` is what a loop goes through.
macro_rules! container {
    ($name:ty, $kind:expr, |$it:ident| $walked:expr, $size:expr) => {
        impl StaticVal for $name {}

        impl Val for $name {
            fn get_type(&self) -> &Type {
                Self::cel_type()
            }

            fn cel_type() -> &'static Type {
                &$kind
            }

            fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)>
            where
                Self: 'v,
            {
                Some(self)
            }

            fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)>
            where
                Self: 'v,
            {
                Some(self)
            }

            fn as_sizer(&self) -> Option<&dyn Sizer> {
                Some(self)
            }

            fn equals(&self, other: &dyn Val) -> bool {
                equal(self, other) == Some(true)
            }

            fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
                Box::new(self.clone())
            }

            fn as_any(&self) -> Option<&dyn Any> {
                Some(self)
            }
        }

        impl Iterable for $name {
            fn iter<'b, 'v>(&'b self) -> Box<dyn traits::Iterator<'b, 'v> + 'b>
            where
                Self: 'v,
            {
                let $it = self;
                Box::new(Items($walked.iter()))
            }
        }

        impl Sizer for $name {
            fn size(&self) -> CelInt {
                let $it = self;
                CelInt::from($size as i64)
            }
        }

        impl Indexer for $name {
            fn get<'b, 'v>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError>
            where
                Self: 'v,
            {
                match self.find(key)? {
                    found if found.get_type().kind() == Kind::Error => Err(wrong_type()),
                    found => Ok(CowVal::Borrowed(found)),
                }
            }

            fn steal<'v>(self: Box<Self>, key: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError>
            where
                Self: 'v,
            {
                self.get(key).map(CowVal::into_owned)
            }
        }
    };
}

container!(List, LIST_TYPE, |it| it.items, it.items.len());
container!(Members, MAP_TYPE, |it| it.keys().inner(), it.0.shown.len() + it.0.hidden.len());

fn wrong_type() -> ExecutionError {
    ExecutionError::MissingArgumentOrTarget
}

impl List {
    fn find(&self, index: &dyn Val) -> Result<&(dyn Val + 'static), ExecutionError> {
        let index = *index.downcast_ref::<CelInt>().ok_or_else(wrong_type)?.inner();
        let item = usize::try_from(index).ok().and_then(|index| self.items.get(index));
        item.map(|it| &**it).ok_or_else(|| ExecutionError::IndexOutOfBounds(index.into()))
    }
}

impl Members {
    fn find(&self, key: &dyn Val) -> Result<&(dyn Val + 'static), ExecutionError> {
        let key = key.downcast_ref::<CelString>().ok_or_else(wrong_type)?.inner();
        let Contents { shown, is_struct, .. } = &*self.0;
        let found =
            if *is_struct && key.contains("__") { unescape(key).and_then(|it| shown.get(&it)) } else { shown.get(key) };
        found.map(|it| &**it).ok_or_else(|| ExecutionError::NoSuchKey(key.chars().take(100).collect::<String>().into()))
    }
}
