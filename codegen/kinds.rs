//! The traits that state a kind's facts, and the registry of kinds.

use proc_macro2::TokenStream;
use quote::quote;

use super::index::Entry;
use super::model::{File, Message, Schema, Shape};
use super::names;
use super::tables::optional;
use super::types::META;

/// The group, version and apiVersion that a kind is written with.
pub fn group_version<'a>(file: &'a File, message: &Message) -> (&'a str, &'a str, &'a str) {
    if message.options.flag("any_version") {
        return ("", "v1", "v1");
    }
    (file.options.text("group").unwrap_or_default(), &file.entry.version, &file.entry.api_version)
}

fn has_metadata(message: &Message, type_name: &str) -> bool {
    let field = message.field("metadata").filter(|field| field.shape == Shape::Value);
    field.and_then(|field| field.ty.message_name()).is_some_and(|name| name == format!("{META}.{type_name}"))
}

pub fn emit(schema: &Schema, file: &File, message: &Message) -> TokenStream {
    let name = &message.ident;
    let mut items = TokenStream::new();
    if has_metadata(message, "ObjectMeta") {
        items.extend(quote! {
            impl crate::HasMetadata for #name {
                #[inline] fn metadata(&self) -> &crate::api::meta::v1::ObjectMeta { &self.metadata }
                #[inline] fn metadata_mut(&mut self) -> &mut crate::api::meta::v1::ObjectMeta { &mut self.metadata }
            }
        });
    }
    if message.is_kind() {
        items.extend([kind(file, message), resource(schema, message), list(schema, message)]);
    }
    items
}

fn kind(file: &File, message: &Message) -> TokenStream {
    let (name, kind, options) = (&message.ident, &message.name, &message.options);
    let (group, version, api_version) = group_version(file, message);
    let (info, table) = (names::kind_info(message), names::table(kind));
    let [plural, introduced_in, deprecated_in, removed_in] =
        ["plural", "introduced_in", "deprecated_in", "removed_in"].map(|name| optional(options.text(name)));

    let replacement = options.text("replacement").and_then(|name| name.split_once(' '));
    let replacement = optional(replacement.map(|(api_version, kind)| quote!((#api_version, #kind))));
    let (short_names, subresources) = (options.texts("short_name"), options.texts("subresource"));
    let (namespaced, any_version, has_protobuf) =
        (options.flag("namespaced"), options.flag("any_version"), !message.json_only);
    quote! {
        impl crate::Kind for #name {
            const GROUP: &'static str = #group;
            const VERSION: &'static str = #version;
            const API_VERSION: &'static str = #api_version;
            const KIND: &'static str = #kind;
        }
        pub(crate) static #info: crate::KindInfo = crate::KindInfo {
            api_version: #api_version, kind: #kind, plural: #plural, namespaced: #namespaced,
            short_names: &[#(#short_names),*], subresources: &[#(#subresources),*],
            introduced_in: #introduced_in, deprecated_in: #deprecated_in, removed_in: #removed_in,
            replacement: #replacement, has_protobuf: #has_protobuf, any_version: #any_version,
            message: &#table, new: crate::reflect::new_message::<#name>,
        };
    }
}

fn resource(schema: &Schema, message: &Message) -> TokenStream {
    let Some(plural) = message.options.text("plural").filter(|_| has_metadata(message, "ObjectMeta")) else {
        return TokenStream::new();
    };
    let name = &message.ident;
    let scope = if message.options.flag("namespaced") { quote!(NamespaceScope) } else { quote!(ClusterScope) };
    let list = schema.find(&format!("{}List", message.full_name)).map(|(_, list)| &list.ident);
    let listable = list.map(|list| quote!(impl crate::ListableResource for #name { type List = #list; }));
    quote!(impl crate::Resource for #name { const PLURAL: &'static str = #plural; type Scope = crate::#scope; } #listable)
}

fn list(schema: &Schema, message: &Message) -> TokenStream {
    let Some(items) = message.field("items").filter(|_| has_metadata(message, "ListMeta")) else {
        return TokenStream::new();
    };
    let (name, item) = (&message.ident, items.ty.rust(schema));
    quote! {
        impl crate::ListKind for #name {
            type Item = #item;
            #[inline] fn list_metadata(&self) -> &crate::api::meta::v1::ListMeta { &self.metadata }
            #[inline] fn items(&self) -> &[#item] { &self.items }
            #[inline] fn into_parts(self) -> (crate::api::meta::v1::ListMeta, Vec<#item>) { (self.metadata, self.items) }
        }
    }
}

pub fn registry(schema: &Schema, index: &[Entry]) -> TokenStream {
    let mut kinds: Vec<_> = schema.messages().filter(|(_, message)| message.is_kind()).collect();
    kinds.sort_by_key(|(file, message)| (&message.name, group_version(file, message).2));
    let kinds = kinds.iter().map(|(_, message)| schema.path_beside(&message.full_name, &names::kind_info(message)));
    let absent = index
        .iter()
        .filter(|entry| !entry.is_enabled())
        .map(|Entry { api_version, kinds, features, .. }| quote!((#api_version, &[#(#kinds),*], &[#(#features),*])));
    quote! {
        pub(crate) static KINDS: &[&crate::KindInfo] = &[#(&#kinds),*];
        /// An apiVersion that is not compiled in, its kinds, and the features that add them.
        pub(crate) static ABSENT_KINDS: &[(&str, &[&str], &[&str])] = &[#(#absent),*];
    }
}
