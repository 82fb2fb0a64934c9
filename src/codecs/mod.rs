//! Protobuf, JSON, YAML and serde, driven by the tables. It knows no generated type, and fails with a `Fault`.

mod growth;
pub(crate) mod json;
pub(crate) mod protobuf;
pub(crate) mod serde_impls;
#[cfg(feature = "yaml")]
pub(crate) mod yaml;

impl crate::schema::reflect::Supplies for crate::schema::reflect::Codecs {
    type Reader<'a> = protobuf::reader::Reader<'a>;
    type Writer<'a> = protobuf::writer::Writer<'a>;
    type JsonWriter = json::writer::Writer;
}
