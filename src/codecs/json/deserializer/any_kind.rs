//! Presents an object as an enum whose variant is its apiVersion and kind, so that it is decoded once, in place.

use serde::de::{self, DeserializeSeed, Visitor};

use super::{Deserializer, Result};
use crate::codecs::json::{NOT_AN_OBJECT, type_meta};
use crate::syntax::{Node, fault::Cause, fault::Fault, text::offset_in};

pub(super) struct AnyKind<'a, 'de>(&'a mut Deserializer<'de>);

impl<'a, 'de> AnyKind<'a, 'de> {
    pub(super) fn new(de: &'a mut Deserializer<'de>) -> Self {
        Self(de)
    }

    /// The fault of the object, whose `field` has no text.
    #[cold]
    fn lacks(self, field: &'static str) -> Fault {
        // Bad syntax is the likelier cause, and the better message.
        let object = match self.0.raw() {
            Ok(text) => Node::of(text),
            Err(fault) => return fault,
        };
        match object.first(field) {
            _ if !object.is_object() => Fault::invalid(NOT_AN_OBJECT),
            Some(value) if !value.is_null() && value.as_string().is_none() => {
                Fault::invalid("expected a string").at(offset_in(self.0.input, value.text))
            }
            None if object.first("type").and(object.first("object")).is_some() => {
                Fault::invalid("this is a watch event; the object is in its field `object`")
            }
            _ => Fault::new(Cause::MissingType(field)),
        }
    }
}

impl<'de> de::EnumAccess<'de> for AnyKind<'_, 'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let (api_version, kind) = type_meta(&self.0.input[self.0.at..]);
        if kind.is_empty() {
            return Err(self.lacks("kind"));
        }
        let names = de::value::SeqDeserializer::new([&*api_version, &*kind].into_iter());
        Ok((seed.deserialize(names)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for AnyKind<'_, 'de> {
    type Error = Fault;

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.0)
    }

    /// Refuses the object: only the visitor knows which kinds can do without an apiVersion.
    fn unit_variant(self) -> Result<()> {
        Err(self.lacks("apiVersion"))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_any(self.0, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [&'static str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_any(self.0, visitor)
    }
}
