//! The definitions that generated custom resources carry, and so the defaults of any kind.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::de::DeserializeSeed;
use serde_json::Value;

use super::defaults::{self, NoDefaults, SetDefaults};
use super::schemas::Schemas;
use super::stored::{decode, go_value};
use crate::codecs::serde_impls::{emit, fill};
use crate::messages::traits::{ApiMessage, Kind};
use crate::objects::AnyObject;
use crate::schema::reflect::{self, Mut, Ref, Reflect};

impl AnyObject {
    /// For a generated custom resource, the built-in kinds and its own.
    pub fn own_schemas(&self) -> Option<&'static Schemas> {
        schemas_of(self.message()?)
    }
}

/// Each definition is read once, and kept for the process.
fn schemas_of(message: &dyn Reflect) -> Option<&'static Schemas> {
    type Known = HashMap<(&'static str, &'static str), &'static Schemas>;
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    let kind = message.message_info().kind.filter(|kind| !kind.definition.is_empty())?;
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(schemas) = known.get(&(kind.api_version, kind.kind)) {
        return Some(schemas);
    }
    let mut schemas = Schemas::new();
    schemas.add_crd(&decode::<Value>(kind.definition.as_bytes()).ok()?).ok()?;
    Some(known.entry((kind.api_version, kind.kind)).or_insert(Box::leak(schemas.into())))
}

impl<T: Kind + ApiMessage> SetDefaults for T {
    fn set_defaults(&mut self) -> Result<bool, NoDefaults> {
        set_any_defaults(self)
    }
}

impl SetDefaults for AnyObject {
    #[inline]
    fn set_defaults(&mut self) -> Result<bool, NoDefaults> {
        defaults::edit_typed(self, &set_any_defaults)
    }
}

#[inline]
fn set_any_defaults(message: &mut dyn Reflect) -> Result<bool, NoDefaults> {
    set_by_definition(message).map_or_else(|| defaults::set_by_rules(message), Ok)
}

/// Says whether that changed anything, or gives `None` if the defaults are not known.
fn set_by_definition(message: &mut dyn Reflect) -> Option<bool> {
    let (schemas, info) = (schemas_of(message)?, message.message_info().kind?);
    let before = go_value(&Whole(message)).ok()?;
    let mut after = before.clone();
    add_missing(&mut after, schemas.find(info.api_version, info.kind)?.with_defaults(before.clone()).ok()?);
    if after == before {
        return Some(false);
    }
    reflect::clear(Mut::Message(message));
    let is_read = fill::Root(Mut::Message(message)).deserialize(&after).is_ok();
    if !is_read {
        reflect::clear(Mut::Message(message));
        fill::Root(Mut::Message(message)).deserialize(&before).ok()?;
    }
    is_read.then_some(true)
}

/// What a server would prune stays, as the unknown fields of a built-in kind do.
fn add_missing(value: &mut Value, defaulted: Value) {
    match (value, defaulted) {
        (Value::Object(members), Value::Object(all)) => {
            all.into_iter().for_each(|(name, it)| add_missing(members.entry(name).or_insert(Value::Null), it))
        }
        (Value::Array(items), Value::Array(all)) => {
            items.iter_mut().zip(all).for_each(|(item, it)| add_missing(item, it))
        }
        (value @ Value::Null, defaulted) => *value = defaulted,
        _ => {}
    }
}

struct Whole<'a>(&'a dyn Reflect);

impl serde::Serialize for Whole<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        emit::serialize(Ref::Message(self.0), serializer)
    }
}
