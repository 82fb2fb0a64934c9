//! One model of the schema, and one pass for each output.

mod conditions;
mod constants;
mod docs;
mod index;
mod json;
mod kinds;
mod model;
mod modules;
mod names;
mod options;
mod output;
mod parse;
mod protobuf;
mod reflection;
mod structs;
mod tables;
mod types;
mod views;

use model::{File, Message, Schema};
pub use output::Result;
use output::write;
use proc_macro2::TokenStream;
use quote::quote;
use types::Type;

pub fn run() -> Result<()> {
    let index = index::read()?;
    let enabled: Vec<_> = index.iter().filter(|entry| entry.is_enabled()).collect();
    let files = enabled.iter().map(|entry| parse::file(&entry.file)).collect::<Result<Vec<_>>>()?;
    let schema = Schema::new(&enabled, &files)?;

    let structs = structs::Structs::new(&schema, files)?;
    messages_layer(&schema, &structs)?;
    objects_layer(&schema, &index)?;
    helpers_layer(&schema, &structs)?;
    write("api.rs", modules::public(&index, &schema))
}

fn messages_layer(schema: &Schema, structs: &structs::Structs) -> Result<()> {
    let tree = modules::mirror(schema, |files| {
        let (mut definitions, mut codecs) = (Vec::new(), Vec::new());
        for file in files {
            for message in &file.messages {
                definitions.push(structs.definition(schema, file, message)?);
                codecs.extend(names::prost_alias(&message.ident));
                if message.is_struct() {
                    codecs.extend(message_items(schema, file, message)?);
                }
            }
            definitions.extend(constants::definitions(file));
        }
        let [structs_file, codecs_file] =
            ["", "codecs/"].map(|folder| format!("messages/{folder}{}.rs", files[0].entry.short_name()));
        output::write_text(&structs_file, &definitions.join("\n"))?;
        write(&codecs_file, codecs)?;
        let (definitions, codecs) = (output::include(&structs_file), output::include(&codecs_file));
        Ok(quote!(use crate::{schema::UnknownFields, values::*}; use crate::messages::support::*; #definitions #codecs))
    });
    write("messages/mod.rs", tree?)?;
    write("messages/traits.rs", schema.messages().map(|(file, message)| kinds::traits(schema, file, message)))
}

fn message_items(schema: &Schema, file: &File, message: &Message) -> Result<[TokenStream; 5]> {
    let (name, package, table) = (&message.ident, &file.entry.package, names::table(&message.name));
    let mut methods = reflection::methods(message);
    methods.extend([protobuf::decoder(message), protobuf::encoder(schema, message), json::encoder(schema, message)]);
    methods.extend(json::absent_fields(schema, message));
    // `inline` leaves a message's machine code to the crate that uses it. Who asks for all groups uses them all, and
    // would pay for that in each crate.
    let inline = (!index::is_feature_on("all-groups")).then(|| quote!(#[inline]));
    let prost = (!message.json_only).then(|| quote!(prost_impls!(#name, #package);));
    let array = message.is_array.then(|| quote!(string_array!(#name);));
    Ok([
        tables::emit(schema, &file.entry.short_name().replace('.', "::"), message)?,
        kinds::facts(schema, file, message),
        structs::underived_impls(message),
        quote!(impl Reflect for #name { #(#inline #methods)* }),
        quote!(message_impls!(#name, #table); #prost #array),
    ])
}

fn objects_layer(schema: &Schema, index: &[index::Entry]) -> Result<()> {
    write("objects/registry.rs", kinds::registry(schema, index))?;
    write("objects/extern_paths.rs", [modules::extern_paths(index)])?;
    let holders = schema.messages().filter(|(_, message)| matches!(message.as_type(), Type::Raw(_)));
    write(
        "objects/raw.rs",
        holders.map(|(_, message)| schema.path_of(message)).map(|path| quote!(raw_methods!(#path);)),
    )?;
    if index::is_feature_on("views") {
        let tree = modules::mirror(schema, |files| {
            let name = format!("objects/views/{}.rs", files[0].entry.short_name());
            write(&name, files.iter().flat_map(|file| &file.messages).map(|message| views::emit(schema, message)))?;
            let views = output::include(&name);
            Ok(quote!(use crate::objects::view::generated::support::*; #views))
        });
        write("objects/views.rs", tree?)?;
    }
    Ok(())
}

fn helpers_layer(schema: &Schema, structs: &structs::Structs) -> Result<()> {
    write("helpers/conditions.rs", schema.messages().map(|(_, message)| conditions::emit(schema, message)))?;
    if !index::is_feature_on("schemars") {
        return Ok(());
    }
    let sentences = schema.messages().filter(|(_, message)| message.is_struct()).map(|(_, message)| {
        let (table, text) =
            (schema.path_beside(&message.full_name, &names::table(&message.name)), structs.sentences(message)?);
        Ok(quote!((&#table, #text)))
    });
    let sentences = sentences.collect::<Result<Vec<_>>>()?;
    write("helpers/sentences.rs", [quote!(&[#(#sentences),*])])?;
    let described = schema.messages().filter(|(_, message)| !matches!(message.as_type(), Type::Value(_)));
    let impls = described.map(|(_, message)| {
        let (path, name) = (schema.path_of(message), &message.name);
        quote!(schema_impl!(#path, #name);)
    });
    write("helpers/json_schema.rs", impls)
}
