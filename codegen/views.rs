//! Each message's view, behind the feature `views`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::model::{Field, Message, Schema, Shape};
use super::types::Type;
use super::{index, names};

fn view_name(message_name: &str) -> Ident {
    format_ident!("{}View", message_name.rsplit('.').next().unwrap_or(message_name))
}

pub fn emit(schema: &Schema, message: &Message) -> TokenStream {
    if !index::is_feature_on("views") || message.json_only {
        return TokenStream::new();
    }
    let (name, view) = (&message.ident, view_name(&message.name));
    let doc = format!("Reads a [`{name}`] from its protobuf bytes; see [`view`](crate::view).");
    let methods = message.fields.iter().enumerate().map(|(position, field)| method(schema, message, position, field));
    quote!(crate::view::view_of!(#[doc = #doc] #[cfg(feature = "views")] #view, #name); impl<'a> #view<'a> { #(#methods)* })
}

fn method(schema: &Schema, message: &Message, position: usize, field: &Field) -> TokenStream {
    let (element, value) = match &field.ty {
        Type::Str => (quote!(crate::Str), quote!(std::borrow::Cow<'a, str>)),
        Type::Bytes => (quote!(crate::ByteString), quote!(&'a [u8])),
        Type::Raw(_) => (quote!(crate::view::Raw), quote!(&'a [u8])),
        Type::Message(target) => {
            let view = schema.path_beside(target, &view_name(target));
            (quote!(#view<'a>), quote!(#view<'a>))
        }
        other => (other.rust(schema), other.rust(schema)),
    };
    let (read, returned) = match field.shape {
        Shape::Value => (quote!(value), value),
        Shape::Pointer => (quote!(pointer), quote!(Option<#value>)),
        Shape::List => (quote!(list), quote!(crate::view::ListView<'a, #value>)),
        Shape::Map => (quote!(map), quote!(crate::view::MapView<'a, #value>)),
    };
    let (name, table, position) = (&field.ident, names::table(&message.name), Literal::usize_unsuffixed(position));
    let doc = format!("Reads `{}`.", field.json_name);
    quote! {
        #[doc = #doc] #[inline]
        pub fn #name(&self) -> Result<#returned, crate::Error> { self.0.#read::<#element>(crate::view::Site(&#table, #position)) }
    }
}
