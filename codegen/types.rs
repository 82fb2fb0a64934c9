//! The type of a field's value, or of its items.

use proc_macro2::{Ident, TokenStream};
use prost_types::FieldDescriptorProto;
use prost_types::field_descriptor_proto::Type as Kind;
use quote::{format_ident, quote};

pub const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";

#[derive(PartialEq)]
pub enum Type {
    Bool,
    Int32,
    Int64,
    Double,
    Str,
    Bytes,
    /// A hand-written type of `src/values`, by its name.
    Value(&'static str),
    /// A holder of raw JSON, by its full name.
    Raw(String),
    Message(String),
}

impl Type {
    pub fn new(field: &FieldDescriptorProto) -> Option<Self> {
        Some(match field.r#type() {
            Kind::Bool => Self::Bool,
            Kind::Int32 => Self::Int32,
            Kind::Int64 => Self::Int64,
            Kind::Double => Self::Double,
            Kind::String => Self::Str,
            Kind::Bytes => Self::Bytes,
            Kind::Message => Self::of_message(field.type_name().trim_start_matches('.')),
            _ => return None,
        })
    }

    pub fn of_message(full_name: &str) -> Self {
        match full_name.rsplit_once('.').unwrap_or_default() {
            (META, "Time") => Self::Value("Time"),
            (META, "MicroTime") => Self::Value("MicroTime"),
            (META, "Duration") => Self::Value("Duration"),
            ("k8s.io.apimachinery.pkg.api.resource", _) => Self::Value("Quantity"),
            ("k8s.io.apimachinery.pkg.util.intstr", _) => Self::Value("IntOrString"),
            (META, "FieldsV1") | ("k8s.io.apimachinery.pkg.runtime", "RawExtension") => Self::Raw(full_name.into()),
            (package, "JSON") if package.contains(".apiextensions.") => Self::Raw(full_name.into()),
            _ => Self::Message(full_name.into()),
        }
    }

    pub fn message_name(&self) -> Option<&str> {
        match self {
            Self::Raw(name) | Self::Message(name) => Some(name),
            _ => None,
        }
    }

    /// Its variant of `reflect::Ref`, `reflect::Mut` and `tables::Type`.
    pub fn variant(&self) -> Ident {
        let name = match self {
            Self::Bool => "Bool",
            Self::Int32 => "Int32",
            Self::Int64 => "Int64",
            Self::Double => "Double",
            Self::Str => "Str",
            Self::Bytes => "Bytes",
            Self::Value(name) => name,
            Self::Raw(_) => "Raw",
            Self::Message(_) => "Message",
        };
        format_ident!("{name}")
    }

    pub fn wire_type(&self) -> u32 {
        match self {
            Self::Bool | Self::Int32 | Self::Int64 => 0,
            Self::Double => 1,
            _ => 2,
        }
    }

    /// `Ref::…(place)` or `Mut::…(place)`, where `borrow` is `&` or `&mut`.
    pub fn reflected(&self, wrapper: &TokenStream, borrow: &TokenStream, place: &TokenStream) -> TokenStream {
        let variant = self.variant();
        match self {
            Self::Raw(_) => quote!(#wrapper::Raw(#borrow (#place).0)),
            _ => quote!(#wrapper::#variant(#borrow #place)),
        }
    }
}
