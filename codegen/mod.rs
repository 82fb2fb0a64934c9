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
mod protobuf;
mod reflection;
mod structs;
mod tables;
mod types;
mod views;

use std::fmt::Write;
use std::path::PathBuf;

use model::{File, Message, Schema};
use proc_macro2::TokenStream;
use quote::quote;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn run() -> Result<()> {
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let index = index::read()?;
    let mut compiler = protox::Compiler::new(["proto"])?;
    compiler.open_files(index.iter().filter(|entry| entry.is_enabled()).map(|entry| &entry.file))?;
    let schema = Schema::new(&compiler.descriptor_pool(), &index)?;
    let structs = structs::Generated::new(compiler.file_descriptor_set())?;
    let docs = docs::Docs::read()?;

    for file in schema.files.iter().filter(|file| file.entry.is_mounted()) {
        let mut items = constants::emit(file);
        for message in &file.messages {
            items.extend(match types::hand_written(file, message, &docs) {
                Some(item) => vec![item],
                None => message_items(&schema, file, message, structs.definition(&schema, file, message, &docs)?)?,
            });
            items.extend(names::prost_alias(message));
        }
        write(out_dir.join(file.entry.output_name()), items)?;
    }
    write(
        out_dir.join("api.rs"),
        vec![modules::emit(&schema), modules::extern_paths(&index), kinds::registry(&schema, &index)],
    )
}

fn message_items(schema: &Schema, file: &File, message: &Message, definition: TokenStream) -> Result<Vec<TokenStream>> {
    let (name, package) = (&message.ident, &file.entry.package);
    let access = reflection::methods(message);
    let (read, write) = (protobuf::decoder(message), protobuf::encoder(schema, message));
    let write_json = json::encoder(schema, message);
    let prost = (!message.json_only).then(|| quote!(crate::protobuf::prost_glue::prost_impls!(#name, #package);));
    let array = message.is_array.then(|| quote!(crate::string_array::string_array!(#name);));
    Ok(vec![
        definition,
        tables::emit(schema, message)?,
        quote!(impl Reflect for #name { #access #read #write #write_json }),
        quote!(message_impls!(#name); #prost #array),
        kinds::emit(schema, file, message),
        conditions::emit(schema, message),
        views::emit(schema, message),
    ])
}

/// Each item gets a line, which keeps the compiler's messages and rustdoc's source pages usable.
fn write(path: PathBuf, items: Vec<TokenStream>) -> Result<()> {
    let mut text = String::new();
    for item in items.iter().filter(|item| !item.is_empty()) {
        writeln!(text, "{item}")?;
    }
    Ok(std::fs::write(path, text)?)
}
