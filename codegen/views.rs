//! Each message's view, behind the feature `views`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::model::{Field, Message, Schema, Shape};
use super::names;
use super::types::Type;

fn view_name(message_name: &str) -> Ident {
    format_ident!("{}View", names::last(message_name))
}

pub fn emit(schema: &Schema, message: &Message) -> TokenStream {
    if !message.is_struct() || message.json_only {
        return TokenStream::new();
    }
    let (name, view) = (schema.path_of(message), view_name(&message.name));
    let doc = format!(
        "Reads a [`{}`]({}) from its protobuf bytes; see [`view`](crate::view).",
        message.name,
        names::text(&name)
    );
    let fields = message.fields.iter().enumerate();
    let methods = fields.map(|(position, field)| method(schema, message, position, field));
    quote!(view_of!(#[doc = #doc] #[cfg(feature = "views")] #view, #name); impl<'a> #view<'a> { #(#methods)* })
}

fn method(schema: &Schema, message: &Message, position: usize, field: &Field) -> TokenStream {
    let (element, value) = match &field.ty {
        Type::Str => (quote!(Str), quote!(Cow<'a, str>)),
        Type::Bytes => (quote!(ByteString), quote!(&'a [u8])),
        Type::Raw(_) => (quote!(Raw), quote!(&'a [u8])),
        Type::Message(target) => {
            let (module, view) = (schema.find(target).map(|(file, _)| file.entry.module_path()), view_name(target));
            let view = quote!(crate::objects::view::generated::#module::#view);
            (quote!(#view<'a>), quote!(#view<'a>))
        }
        other => (schema.rust_type(other), schema.rust_type(other)),
    };
    let (read, returned) = match field.shape {
        Shape::Value => (quote!(value), value),
        Shape::Pointer => (quote!(pointer), quote!(Option<#value>)),
        Shape::List => (quote!(list), quote!(view::ListView<'a, #value>)),
        Shape::Map => (quote!(map), quote!(view::MapView<'a, #value>)),
    };
    let table = schema.path_beside(&message.full_name, &names::table(&message.name));
    let (name, position) = (&field.ident, Literal::usize_unsuffixed(position));
    let doc = format!("Reads `{}`.", field.json_name);
    quote! {
        #[doc = #doc] #[inline]
        pub fn #name(&self) -> Result<#returned, Error> { self.0.#read::<#element>(Site(&#table, #position)) }
    }
}
