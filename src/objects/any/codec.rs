//! [`AnyObject`] in protobuf and serde.

use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{AnyObject, DynamicObject, Inner, Typed};
use crate::codecs::json::ANY_KIND_TOKEN;
use crate::codecs::protobuf::writer::Writer;
use crate::codecs::serde_impls::fill::{Context, Root};
use crate::codecs::serde_impls::{emit, transcode};
use crate::objects::{Error, json, protobuf::envelope, protobuf::envelope::Envelope, protobuf::sealed};
use crate::schema::{DecodeOptions, KindInfo, Mut, TypeName};
use crate::syntax::Location;

impl sealed::Decode for AnyObject {
    fn expected_kind() -> Option<&'static KindInfo> {
        None
    }

    #[inline]
    fn from_envelope(envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<Self, Error> {
        let (api_version, kind) = (&*envelope.api_version, &*envelope.kind);
        let missing = |field| Error::MissingKind { field, location: Location::default() };
        let info = KindInfo::find(api_version, kind).ok_or_else(|| match (api_version, kind) {
            (_, "") => missing("kind"),
            ("", _) => missing("apiVersion"),
            _ => KindInfo::not_found(api_version, kind),
        })?;
        crate::objects::protobuf::check_has_protobuf(info)?;
        let mut typed = Typed::new(info);
        envelope.read_into(&mut *typed.message, options)?;
        Ok(Self(Inner::Typed(typed)))
    }

    #[inline]
    fn refill(&mut self, envelope: &Envelope<'_>, options: &DecodeOptions) -> Result<(), Error> {
        match &mut self.0 {
            Inner::Typed(Typed { message, info, .. })
                if info.has_protobuf && info.api_version == envelope.api_version && info.kind == envelope.kind =>
            {
                envelope.read_into(&mut **message, options)
            }
            _ => Self::from_envelope(envelope, options).map(|object| *self = object),
        }
    }
}

impl sealed::Encode for AnyObject {
    fn write_enveloped<'a>(&'a self, writer: &mut Writer<'a>) -> Result<(), Error> {
        match &self.0 {
            Inner::Typed(Typed { message, info, .. }) if info.has_protobuf => {
                crate::objects::protobuf::check_nothing_is_lost(&**message)?;
                envelope::seal_message(writer, &**message)
            }
            _ => {
                return Err(match KindInfo::not_found(self.api_version(), self.kind()) {
                    absent @ Error::UnknownKind { features: [_, ..], .. } => absent,
                    _ => Error::NoProtobuf(TypeName::new(self.api_version(), self.kind())),
                });
            }
        }
        Ok(())
    }
}

impl Serialize for AnyObject {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Inner::Typed(Typed { message, new, .. }) => emit::any_message(&**message, *new, serializer),
            Inner::Dynamic(object) => object.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for AnyObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ANY_KIND_TOKEN, AnyVisitor)
    }
}

struct AnyVisitor;

/// Other deserializers cannot look ahead for the kind, so their object is read by way of JSON text.
fn by_way_of_text<E: de::Error>(feed: impl FnOnce(transcode::ToJson<'_>) -> Result<(), E>) -> Result<AnyObject, E> {
    let (depth, options) = {
        let context = Context::current::<E>();
        (context.depth(), context.options())
    };
    json::from_slice_with(&transcode::to_json(depth, feed)?, &options)
        .map_err(|error| json::explain::pass_on(error, false))
}

impl<'de> Visitor<'de> for AnyVisitor {
    type Value = AnyObject;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with an apiVersion and a kind")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, object: A) -> Result<AnyObject, A::Error> {
        let ((api_version, kind), object) = object.variant::<(String, String)>()?;
        let Some(info) = KindInfo::find(&api_version, &kind) else {
            if api_version.is_empty() {
                return object.unit_variant().and(Err(de::Error::missing_field("apiVersion")));
            }
            return object.newtype_variant::<DynamicObject>().map(AnyObject::from);
        };
        let mut typed = Typed::new(info);
        object.newtype_variant_seed(Root(Mut::Message(&mut *typed.message)))?;
        Ok(AnyObject(Inner::Typed(typed)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<AnyObject, D::Error> {
        by_way_of_text(|text| text.deserialize(deserializer))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, members: A) -> Result<AnyObject, A::Error> {
        by_way_of_text(|text| text.visit_map(members))
    }
}
