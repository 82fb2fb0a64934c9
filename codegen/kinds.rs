//! A kind's facts, as a table and as traits, and the registry of kinds.

use proc_macro2::TokenStream;
use quote::quote;

use super::index::Entry;
use super::model::{File, Message, Schema, Shape};
use super::names;
use super::tables::optional;
use super::types::{META, Type};

fn has_metadata(message: &Message, type_name: &str) -> bool {
    let field = message.field("metadata").filter(|field| field.shape == Shape::Value);
    field.and_then(|field| field.ty.message_name()).is_some_and(|name| name == format!("{META}.{type_name}"))
}

pub fn traits(schema: &Schema, file: &File, message: &Message) -> TokenStream {
    let (name, kind) = (schema.path_of(message), &message.name);
    let mut items = TokenStream::new();
    if has_metadata(message, "ObjectMeta") {
        let is_namespaced = message.options.flag("namespaced");
        let scope = is_namespaced.then(|| {
            quote!(
                #[inline]
                fn is_known_to_be_namespaced(&self) -> bool {
                    true
                }
            )
        });
        items.extend(quote! {
            impl HasMetadata for #name {
                #[inline] fn metadata(&self) -> &ObjectMeta { &self.metadata }
                #[inline] fn metadata_mut(&mut self) -> &mut ObjectMeta { &mut self.metadata }
                #scope
            }
        });
    }
    if message.is_kind() {
        let (group, version, api_version) = file.group_version(message);
        items.extend(quote! {
            impl Kind for #name {
                const GROUP: &'static str = #group;
                const VERSION: &'static str = #version;
                const API_VERSION: &'static str = #api_version;
                const KIND: &'static str = #kind;
            }
        });
        items.extend([resource(schema, message), list(schema, message)]);
    }
    items
}

pub fn facts(schema: &Schema, file: &File, message: &Message) -> TokenStream {
    let Some(position) = schema.kinds.iter().position(|name| *name == message.full_name) else {
        return TokenStream::new();
    };
    let (kind, options, api_version) = (&message.name, &message.options, file.group_version(message).2);
    let (info, table) = (names::kind_info(kind), names::table(kind));
    let [plural, introduced_in, deprecated_in, removed_in] =
        ["plural", "introduced_in", "deprecated_in", "removed_in"].map(|name| optional(options.text(name)));

    let replacement = options.text("replacement").and_then(|name| name.split_once(' '));
    let replacement = optional(replacement.map(|(api_version, kind)| quote!((#api_version, #kind))));
    let (short_names, subresources) = (options.texts("short_name"), options.texts("subresource"));
    let (namespaced, any_version, has_protobuf) =
        (options.flag("namespaced"), options.flag("any_version"), !message.json_only);
    quote! {
        pub(crate) static #info: KindInfo = KindInfo {
            api_version: #api_version, kind: #kind, plural: #plural, namespaced: #namespaced,
            short_names: &[#(#short_names),*], subresources: &[#(#subresources),*],
            introduced_in: #introduced_in, deprecated_in: #deprecated_in, removed_in: #removed_in,
            replacement: #replacement, has_protobuf: #has_protobuf, any_version: #any_version,
            message: &#table, position: #position, definition: "",
        };
    }
}

fn resource(schema: &Schema, message: &Message) -> TokenStream {
    let Some(plural) = message.options.text("plural").filter(|_| has_metadata(message, "ObjectMeta")) else {
        return TokenStream::new();
    };
    let name = schema.path_of(message);
    let scope = if message.options.flag("namespaced") { quote!(NamespaceScope) } else { quote!(ClusterScope) };
    let list = schema.find(&format!("{}List", message.full_name)).map(|(_, list)| schema.path_of(list));
    let listable = list.map(|list| quote!(impl ListableResource for #name { type List = #list; }));
    quote!(impl Resource for #name { const PLURAL: &'static str = #plural; type Scope = #scope; } #listable)
}

fn list(schema: &Schema, message: &Message) -> TokenStream {
    let Some(items) = message.field("items").filter(|_| has_metadata(message, "ListMeta")) else {
        return TokenStream::new();
    };
    let (name, item) = (schema.path_of(message), schema.rust_type(&items.ty));
    quote! {
        impl ListKind for #name {
            type Item = #item;
            #[inline] fn list_metadata(&self) -> &ListMeta { &self.metadata }
            #[inline] fn items(&self) -> &[#item] { &self.items }
            #[inline] fn into_parts(self) -> (ListMeta, Vec<#item>) { (self.metadata, self.items) }
        }
    }
}

pub fn registry(schema: &Schema, index: &[Entry]) -> [TokenStream; 3] {
    let facts = schema.kinds.iter().map(|name| schema.path_beside(name, &names::kind_info(names::last(name))));
    let types = schema.kinds.iter().map(|name| schema.rust_type(&Type::of_message(name)));
    let absent = index
        .iter()
        .filter(|entry| !entry.is_enabled())
        .map(|Entry { api_version, kinds, features, .. }| quote!((#api_version, &[#(#kinds),*], &[#(#features),*])));
    [
        quote!(static KINDS: &[&KindInfo] = &[#(&#facts),*];),
        quote!(const CONSTRUCTORS: &[NewMessage] = &[#(new_message::<#types>),*];),
        quote! {
            /// An apiVersion that is not compiled in, its kinds, and the features that add them.
            static ABSENT_KINDS: &[(&str, &[&str], &[&str])] = &[#(#absent),*];
        },
    ]
}
