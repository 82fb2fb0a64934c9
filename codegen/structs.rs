//! The structs. prost-build makes them, with their docs, deprecation, attributes, boxes and value types, and they are
//! edited here for what it cannot express: names, `Str`, `Map`, fields that are no `Option`, inline structs and the derive.

use std::collections::BTreeMap;
use std::fmt::Write;

use proc_macro2::TokenStream;
use prost_types::FileDescriptorProto;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, GenericArgument, Item, ItemStruct, Lit, Meta, PathArguments};

use super::model::{Field, File, Message, Schema, Shape};
use super::output::Result;
use super::types::Type;
use super::{docs, names};

/// prost-build's structs, by package and prost's spelling of the name.
pub struct Structs(BTreeMap<(String, String), ItemStruct>);

fn configure(schema: &Schema) -> prost_build::Config {
    let mut config = prost_build::Config::new();
    for message in schema.files.iter().flat_map(|file| &file.messages) {
        let path = format!(".{}", message.full_name);
        if let Type::Value(name) = message.as_type() {
            config.extern_path(&path, name);
        }
        for short_name in message.options.texts("short_name") {
            config.message_attribute(&path, format!("#[doc(alias = {short_name:?})]"));
        }
        let own = message.fields.iter().filter(|field| field.holder == 0);
        for field in own.filter(|field| field.shape == Shape::Pointer && matches!(field.ty, Type::Message(_))) {
            config.boxed(format!("{path}.{}", field.proto_name));
        }
    }
    config
}

impl Structs {
    pub fn new(schema: &Schema, files: Vec<FileDescriptorProto>) -> Result<Self> {
        let module = |package: &str| prost_build::Module::from_protobuf_package_name(package);
        let packages: BTreeMap<_, _> =
            files.iter().map(|file| (module(file.package()), file.package().to_owned())).collect();
        let requests = files.into_iter().map(|file| (module(file.package()), file)).collect();
        let mut structs = BTreeMap::new();
        for (module, code) in configure(schema).generate(requests)? {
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

    /// The message's sentence, and then each field's, a line each.
    pub fn sentences(&self, message: &Message) -> Result<String> {
        let mut lines = vec![sentence(&self.get(&message.full_name)?.attrs)];
        for field in &message.fields {
            let made = self.get(&field.declared_in)?.fields.iter().nth(field.position);
            lines.push(made.and_then(|made| sentence(&made.attrs)));
        }
        Ok(lines.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>().join("\n"))
    }

    /// The formatted item that stands for a message.
    pub fn definition(&self, schema: &Schema, file: &File, message: &Message) -> Result<String> {
        let name = &message.name;
        if let Type::Value(_) = message.as_type() {
            return Ok(format!("pub use crate::values::time::{name};\n"));
        }
        let item = self.get(&message.full_name)?;
        let summary = sentence(&item.attrs).unwrap_or_else(|| docs::summary(message));
        if !message.is_struct() {
            let doc = docs::comment("    ", &summary);
            return Ok(format!("raw_holder!(\n{doc}    {name},\n    {:?}\n);\n", file.entry.package));
        }
        let mut text = heading("", [Some(summary), Some(docs::message_facts(file, message))], &item.attrs);
        let derived = if has_float(message) { "Clone" } else { "Clone, PartialEq" };
        writeln!(text, "#[derive({derived})]\n{} struct {name} {{", names::text(&item.vis))?;
        for field in &message.fields {
            // The field of an inline struct comes from that struct.
            let made = self.get(&field.declared_in)?.fields.iter().nth(field.position);
            let made = made.ok_or_else(|| format!("prost-build left out {}", field.json_name))?;
            let ty = edit_type(&made.ty, field, &|full_name| message_name(schema, file, full_name));
            let ty = ty.ok_or_else(|| format!("prost-build gave {} an unexpected type", field.json_name))?;
            text += &heading("    ", [sentence(&made.attrs), Some(docs::field_facts(schema, field))], &made.attrs);
            writeln!(text, "    {} {}: {ty},", names::text(&made.vis), field.ident)?;
        }
        Ok(text + "    /// Fields that a newer server sent.\n    pub unknown_fields: UnknownFields,\n}\n")
    }
}

fn doc_line(attribute: &Attribute) -> Option<String> {
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &pair.value else { return None };
    // prost-build escapes brackets, and a sentence has them only in code.
    pair.path.is_ident("doc").then(|| line.value().trim().replace("\\[", "[").replace("\\]", "]"))
}

fn sentence(attributes: &[Attribute]) -> Option<String> {
    attributes.iter().filter_map(doc_line).reduce(|text, line| text + "\n" + &line)
}

/// The docs, and then every attribute but those of prost's derive.
fn heading(indent: &str, paragraphs: [Option<String>; 2], attributes: &[Attribute]) -> String {
    let paragraphs: Vec<_> = paragraphs.into_iter().flatten().filter(|text| !text.is_empty()).collect();
    let is_kept =
        |it: &&Attribute| !it.path().is_ident("prost") && !it.path().is_ident("derive") && doc_line(it).is_none();
    let attributes = attributes.iter().filter(is_kept).map(|it| names::text(it).replace('=', " = "));
    attributes.fold(docs::comment(indent, &paragraphs.join("\n\n")), |text, line| format!("{text}{indent}{line}\n"))
}

fn edit_type(made: &syn::Type, field: &Field, message_name: &dyn Fn(&str) -> String) -> Option<String> {
    let syn::Type::Path(made) = made else { return None };
    let made = made.path.segments.last()?;
    let name = made.ident.to_string();
    let PathArguments::AngleBracketed(arguments) = &made.arguments else {
        return Some(if name == "String" { "Str".into() } else { field.ty.message_name().map_or(name, message_name) });
    };
    let GenericArgument::Type(inner) = arguments.args.last()? else { return None };
    let inner = edit_type(inner, field, message_name)?;
    Some(match name.as_str() {
        "Option" if field.shape != Shape::Pointer => inner,
        "Vec" if inner == "u8" => "ByteString".into(),
        "HashMap" => format!("Map<{inner}>"),
        _ => format!("{name}<{inner}>"),
    })
}

fn message_name(schema: &Schema, from: &File, full_name: &str) -> String {
    match schema.find(full_name) {
        Some((file, message)) if file.entry.short_name() != from.entry.short_name() => {
            names::text(&schema.path_of(message))
        }
        _ => names::last(full_name).into(),
    }
}

/// The derive compares floats by value, which `Eq` and `Hash` do not allow.
fn has_float(message: &Message) -> bool {
    message.fields.iter().any(|field| field.ty == Type::Double)
}

pub fn underived_impls(message: &Message) -> TokenStream {
    let (name, zeros) = (&message.ident, message.fields.iter().map(zero));
    let equal = quote!(crate::schema::reflect::compare::equal(Ref::Message(self), Ref::Message(other)));
    let equal =
        has_float(message).then(|| quote!(impl PartialEq for #name { fn eq(&self, other: &Self) -> bool { #equal } }));
    quote! {
        impl Default for #name {
            #[inline] fn default() -> Self { Self { #(#zeros,)* unknown_fields: Default::default() } }
        }
        #equal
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
