//! Converting one object.

use k8s_types::api::core::v1::List;
use k8s_types::api::meta::v1::WatchEvent;
use k8s_types::api::runtime::RawExtension;
use k8s_types::prost::Message;
use k8s_types::yaml::Document;
use k8s_types::{AnyObject, DynamicObject, EncodeOptions, Error, HasMetadata, json, yaml};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Arguments, Target};
use crate::report::Report;
use crate::{input, lifecycle, strict};

pub enum Object {
    Decoded(AnyObject),
    AsWritten(RawExtension),
    /// With the event's type.
    Event(String, Box<Object>),
}

/// The unknown fields from JSON have had their warning.
fn known_fields_as_protobuf(object: &AnyObject) -> Result<Vec<u8>, Error> {
    object.to_protobuf().or_else(|_| {
        let mut known = object.clone();
        known.drop_unknown_fields();
        known.to_protobuf()
    })
}

impl Object {
    pub fn in_event(self, type_: &str) -> Self {
        Self::Event(type_.into(), self.into())
    }

    fn to_protobuf(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Decoded(object) => known_fields_as_protobuf(object),
            Self::AsWritten(text) => known_fields_as_protobuf(&text.decode()?),
            Self::Event(type_, object) => {
                let object = RawExtension::from_bytes(object.to_protobuf()?);
                let frame = WatchEvent { type_: type_.into(), object, ..Default::default() }.encode_to_vec();
                let length =
                    u32::try_from(frame.len()).map_err(|_| input::refusal("the event is too long for a frame"))?;
                Ok([&length.to_be_bytes(), &frame[..]].concat())
            }
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Decoded(object) => object.serialize(serializer),
            Self::AsWritten(text) => text.serialize(serializer),
            Self::Event(type_, object) => {
                let mut event = serializer.serialize_map(Some(2))?;
                event.serialize_entry("type", type_)?;
                event.serialize_entry("object", object)?;
                event.end()
            }
        }
    }
}

pub struct Converter<'a> {
    pub arguments: &'a Arguments,
    pub file: &'a str,
}

impl Converter<'_> {
    /// Protobuf cannot say which zeros were written, so as written it has none that it can do without.
    fn options(&self) -> EncodeOptions {
        EncodeOptions::new().tidy(self.arguments.tidy || self.arguments.form.neat || self.arguments.as_written)
    }

    pub fn warns_of_unknown_fields(&self, is_protobuf: bool) -> bool {
        !self.arguments.drop_unknown && is_protobuf != (self.arguments.to == Target::Protobuf)
    }

    pub fn body(&self, bytes: &[u8], report: &mut Report) -> Option<Object> {
        // Strict mode tells at no cost that there is no unknown field to search for.
        let strictly = input::decode_body(bytes, true);
        let is_all_known = strictly.is_ok();
        let decoded =
            strictly.or_else(|error| if self.arguments.strict { Err(error) } else { input::decode_body(bytes, false) });
        let mut object = report.check(self.file, decoded)?;
        self.arguments.form.give_to(&mut object, self.file, None, report);
        if is_all_known {
            return Some(Object::Decoded(object));
        }
        if self.warns_of_unknown_fields(true) {
            input::warn_of_unknown_numbers(&object, "", self.file, report);
        }
        Some(self.without_strays(object, true))
    }

    pub fn text(&self, document: &Document, report: &mut Report) -> Option<Object> {
        let errors_before = report.error_count();
        if self.arguments.strict {
            strict::check(document, self.file, report, &mut |document, _, report| {
                lifecycle::check_kind(document, true, None, self.file, report);
            });
        } else {
            input::warn_of_encoding(document, self.file, report);
            lifecycle::check_kind(document, false, None, self.file, report);
        }
        if report.error_count() > errors_before {
            return None;
        }
        if self.arguments.as_written {
            return Some(Object::AsWritten(RawExtension::from_bytes(document.as_json())));
        }
        let object = self.decode_text(document, report)?;
        if self.warns_of_unknown_fields(false) {
            input::warn_of_unknown_names(&object, document, self.file, report);
        }
        Some(self.without_strays(object, false))
    }

    fn without_strays(&self, mut object: AnyObject, is_protobuf: bool) -> Object {
        if self.arguments.drop_unknown || self.warns_of_unknown_fields(is_protobuf) {
            object.drop_unknown_fields();
        }
        Object::Decoded(object)
    }

    /// A `List` and a list of custom resources keep their items as raw JSON, which the options would not reach.
    fn decode_text(&self, document: &Document, report: &mut Report) -> Option<AnyObject> {
        let Self { arguments, file } = *self;
        let mut object: AnyObject = report.check(file, document.decode())?;
        let is_edited = arguments.drop_unknown || arguments.form.is_asked_for();
        let rewritten = |report: &mut Report| {
            let rewrite = |item: &Document| {
                let mut item = self.decode_text(item, report)?;
                if arguments.drop_unknown {
                    item.drop_unknown_fields();
                }
                let text = json::to_vec_with(&item, &self.options());
                report.check(file, text).map(RawExtension::from_bytes)
            };
            document.items().iter().flatten().map(rewrite).collect::<Option<Vec<_>>>()
        };
        if let Some(list) = object.downcast_mut::<List>().filter(|_| arguments.tidy || is_edited) {
            list.items = rewritten(report)?;
            list.metadata = if arguments.form.neat { Default::default() } else { std::mem::take(&mut list.metadata) };
        } else if let Some(list) = object.downcast_mut::<DynamicObject>()
            && is_edited
            && list.kind().ends_with("List")
            && document.items().is_some()
        {
            let items = rewritten(report)?;
            report.check(file, list.set("items", &items))?;
            if arguments.form.neat {
                *list.metadata_mut() = Default::default();
            }
        } else {
            arguments.form.give_to(&mut object, file, Some(&document.location()), report);
        }
        Some(object)
    }

    /// `document` is where the object came from, if that was text.
    pub fn encode(&self, object: &Object, document: Option<&Document>, report: &mut Report) -> Option<Vec<u8>> {
        let options = self.options().pretty(self.arguments.pretty);
        let bytes = match self.arguments.to {
            Target::Json => json::to_vec_with(object, &options).map(|mut line| {
                line.push(b'\n');
                line
            }),
            Target::Yaml => yaml::to_string_with(object, &options).map(String::into_bytes),
            Target::Protobuf => object.to_protobuf(),
        };
        match document {
            Some(document) => bytes.map_err(|error| report.error(self.file, Some(&document.location()), error)).ok(),
            None => report.check(self.file, bytes),
        }
    }
}
