//! The files that are written: each lies under the name of the layer that includes it.

use std::fmt::Write;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::quote;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn write_text(name: &str, text: &str) -> Result<()> {
    let path = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?).join(name);
    std::fs::create_dir_all(path.parent().ok_or("no folder")?)?;
    Ok(std::fs::write(path, text)?)
}

/// Each item gets a line, which keeps the compiler's messages usable.
pub fn write(name: &str, items: impl IntoIterator<Item = TokenStream>) -> Result<()> {
    let mut text = String::new();
    for item in items.into_iter().filter(|item| !item.is_empty()) {
        writeln!(text, "{item}")?;
    }
    write_text(name, &text)
}

pub fn include(name: &str) -> TokenStream {
    let name = format!("/{name}");
    quote!(include!(concat!(env!("OUT_DIR"), #name));)
}
