//! The structs: prost-build's, with our names, field types and derives put in.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use prost_types::FileDescriptorSet;
use quote::{ToTokens, quote};
use syn::{Item, ItemStruct};

use super::docs::Docs;
use super::model::{Field, File, Message, Schema, Shape};
use super::types::Type;
use super::{Result, names};

/// prost-build's structs, by package and prost's spelling of the name.
pub struct Generated(BTreeMap<(String, String), ItemStruct>);

impl Generated {
    pub fn new(descriptors: FileDescriptorSet) -> Result<Self> {
        let module = |package: &str| prost_build::Module::from_protobuf_package_name(package);
        let packages: BTreeMap<_, _> =
            descriptors.file.iter().map(|file| (module(file.package()), file.package().to_owned())).collect();
        let requests = descriptors.file.into_iter().map(|file| (module(file.package()), file)).collect();
        let mut structs = BTreeMap::new();
        for (module, code) in prost_build::Config::new().generate(requests)? {
            for item in syn::parse_file(&code)?.items {
                if let Item::Struct(item) = item {
                    structs.insert((packages[&module].clone(), item.ident.to_string()), item);
                }
            }
        }
        Ok(Self(structs))
    }

    fn get(&self, full_name: &str) -> Result<&ItemStruct> {
        let (package, name) = full_name.rsplit_once('.').unwrap_or_default();
        let item = self.0.get(&(package.to_owned(), names::prost_spelling(name)));
        Ok(item.ok_or_else(|| format!("prost-build made no struct for {full_name}"))?)
    }

    pub fn definition(&self, schema: &Schema, file: &File, message: &Message, docs: &Docs) -> Result<TokenStream> {
        let mut fields = Vec::new();
        for field in &message.fields {
            let generated = self.get(&field.declared_in)?.fields.iter().nth(field.position);
            let generated = generated.ok_or_else(|| format!("prost-build left out {}", field.json_name))?;
            let (visibility, name, ty) = (&generated.vis, &field.ident, field.rust_type(schema));
            let doc = docs.field(schema, field);
            let deprecated = deprecation(&generated.attrs);
            fields.push(quote!(#[doc = #doc] #deprecated #visibility #name: #ty,));
        }
        let generated = self.get(&message.full_name)?;
        let (visibility, name, doc) = (&generated.vis, &message.ident, docs.message(file, message));
        let deprecated = deprecation(&generated.attrs);
        // The derive compares floats by value, which `Eq` and `Hash` do not allow.
        let (derive_eq, impl_eq) = if message.fields.iter().any(|field| field.ty == Type::Double) {
            let equal = quote!(crate::reflect::compare::equal(Ref::Message(self), Ref::Message(other)));
            (None, Some(quote!(impl PartialEq for #name { fn eq(&self, other: &Self) -> bool { #equal } })))
        } else {
            (Some(quote!(PartialEq)), None)
        };
        let zeros = message.fields.iter().map(zero);
        Ok(quote! {
            #[doc = #doc] #deprecated
            #[derive(Clone, #derive_eq)]
            #visibility struct #name {
                #(#fields)*
                /// Fields that a newer server sent.
                pub unknown_fields: crate::UnknownFields,
            }
            impl Default for #name {
                #[inline] fn default() -> Self { Self { #(#zeros,)* unknown_fields: Default::default() } }
            }
            #impl_eq
        })
    }
}

/// A derived `Default` would compile a function for each type of pointer and list.
fn zero(field: &Field) -> TokenStream {
    let name = &field.ident;
    match field.shape {
        Shape::Pointer => quote!(#name: None),
        Shape::List => quote!(#name: const { Vec::new() }),
        Shape::Value | Shape::Map => quote!(#name: Default::default()),
    }
}

/// What upstream has dropped is marked `deprecated` in `proto/`, and prost-build passes that on.
fn deprecation(attributes: &[syn::Attribute]) -> Option<TokenStream> {
    attributes.iter().find(|attribute| attribute.path().is_ident("deprecated")).map(ToTokens::to_token_stream)
}
