//! The Rust type of each field, and the types that are written by hand.

use proc_macro2::{Ident, TokenStream};
use protox::prost_reflect::Kind;
use quote::{format_ident, quote};

use super::docs::Docs;
use super::model::{Field, File, Message, Schema, Shape};

pub const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";

#[derive(PartialEq)]
pub enum Type {
    Bool,
    Int32,
    Int64,
    Double,
    Str,
    Bytes,
    /// A hand-written type at the crate's root, by its name there.
    Value(&'static str),
    /// A holder of raw JSON, by its full name.
    Raw(String),
    Message(String),
}

impl Type {
    pub fn new(kind: &Kind) -> Option<Self> {
        Some(match kind {
            Kind::Bool => Self::Bool,
            Kind::Int32 => Self::Int32,
            Kind::Int64 => Self::Int64,
            Kind::Double => Self::Double,
            Kind::String => Self::Str,
            Kind::Bytes => Self::Bytes,
            Kind::Message(message) => Self::of_message(message.full_name()),
            _ => return None,
        })
    }

    fn of_message(full_name: &str) -> Self {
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

    /// Its variant of `reflect::Ref`, `reflect::Mut` and `schema::Type`.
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

    pub fn rust(&self, schema: &Schema) -> TokenStream {
        match self {
            Self::Bool => quote!(bool),
            Self::Int32 => quote!(i32),
            Self::Int64 => quote!(i64),
            Self::Double => quote!(f64),
            Self::Bytes => quote!(crate::ByteString),
            Self::Str | Self::Value(_) => {
                let name = self.variant();
                quote!(crate::#name)
            }
            Self::Raw(name) | Self::Message(name) => {
                schema.path_beside(name, &format_ident!("{}", name.rsplit('.').next().unwrap_or(name)))
            }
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

impl Field {
    pub fn rust_type(&self, schema: &Schema) -> TokenStream {
        let item = self.ty.rust(schema);
        match self.shape {
            Shape::Value => item,
            Shape::Pointer if matches!(self.ty, Type::Message(_)) => quote!(Option<Box<#item>>),
            Shape::Pointer => quote!(Option<#item>),
            Shape::List => quote!(Vec<#item>),
            Shape::Map => quote!(crate::Map<#item>),
        }
    }

    /// Go tells a nil list, map, byte string or array wrapper from others; here empty stands for nil.
    pub fn is_nil_when_empty(&self, schema: &Schema) -> bool {
        let is_array = schema.target(self).is_some_and(|message| message.is_array);
        matches!(self.shape, Shape::List | Shape::Map)
            || (self.shape == Shape::Value && (self.ty == Type::Bytes || is_array))
    }

    /// Whether JSON leaves it out at its zero value. `omitempty` never drops a struct.
    pub fn omits_empty(&self, schema: &Schema) -> bool {
        let is_struct = self.shape == Shape::Value
            && matches!(self.ty, Type::Value(_) | Type::Raw(_) | Type::Message(_))
            && !self.is_nil_when_empty(schema);
        self.options.flag("omitzero") || (self.options.flag("omitempty") && !is_struct)
    }
}

/// The item that stands for a message whose struct is not generated.
pub fn hand_written(file: &File, message: &Message, docs: &Docs) -> Option<TokenStream> {
    let (name, package) = (&message.ident, &file.entry.package);
    match Type::of_message(&message.full_name) {
        Type::Value(_) => Some(quote!(pub use crate::#name;)),
        Type::Raw(_) => {
            let doc = docs.summary(file, message);
            Some(quote!(crate::raw::raw_holder!(#[doc = #doc] #name, #package);))
        }
        _ => None,
    }
}
