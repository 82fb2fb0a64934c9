//! The JSON of a typed object, for comparing and patching.

use std::any::Any;

use serde::Serialize;
use serde_json::Value;

use super::draft::{Draft, Shape};
use super::error::PatchError;
use crate::codecs::json::Style;
use crate::messages::traits::HasMetadata;
use crate::objects::{AnyObject, DynamicObject, Error, json};

pub(super) enum Document<'a> {
    Text(Vec<u8>),
    /// Encoding a value would recurse before its depth is checked.
    Value(&'a Value),
}

impl<'a> Document<'a> {
    pub(super) fn of<T: Serialize + 'static>(object: &'a T, style: Style) -> Result<Self, Error> {
        match (object as &dyn Any).downcast_ref() {
            Some(value) => Ok(Self::Value(value)),
            None => encode(object, style).map(Self::Text),
        }
    }

    pub(super) fn draft(&self) -> Result<Draft<'_>, PatchError> {
        match self {
            Self::Text(text) => checked(text),
            Self::Value(value) => Draft::from_value(value),
        }
    }
}

pub(super) fn encode<T: Serialize + 'static>(object: &T, style: Style) -> Result<Vec<u8>, Error> {
    let any = object as &dyn Any;
    match any.downcast_ref().or_else(|| any.downcast_ref::<AnyObject>()?.downcast_ref()) {
        Some(dynamic) => encode_dynamic(dynamic),
        None => encode_as_it_is(object, style),
    }
}

pub(super) fn encode_as_it_is<T: Serialize>(object: &T, style: Style) -> Result<Vec<u8>, Error> {
    json::append(object, style, Vec::with_capacity(4096))
}

/// A dynamic object writes its metadata anew once that is edited, which would read as the removal of its explicit
/// zeros. So for comparing, it is written anew every time.
fn encode_dynamic(object: &DynamicObject) -> Result<Vec<u8>, Error> {
    let text = json::to_vec(object)?;
    if Draft::Text(&text).member("metadata").is_none_or(|metadata| metadata.shape() != Shape::Object) {
        return Ok(text);
    }
    let mut copy = object.clone();
    copy.set("metadata", object.metadata())?;
    json::to_vec(&copy)
}

pub(super) fn checked(text: &[u8]) -> Result<Draft<'_>, PatchError> {
    Draft::from_text(text).map_err(|error| match error {
        PatchError::Codec(error) => PatchError::without_position(error),
        other => other,
    })
}
