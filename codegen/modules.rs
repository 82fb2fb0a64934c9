//! The module tree under `api`, and the table that points prost's `extern_path` at it.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::docs::KUBERNETES_MINOR;
use super::index::Entry;
use super::model::{File, Schema};

pub fn emit(schema: &Schema) -> TokenStream {
    let mut groups: BTreeMap<&str, BTreeMap<&str, Vec<&File>>> = BTreeMap::new();
    for file in schema.files.iter().filter(|file| file.entry.is_mounted()) {
        groups.entry(&file.entry.module).or_default().entry(&file.entry.version).or_default().push(file);
    }
    let (groups, release) =
        (groups.iter().map(|(name, versions)| group(name, versions)), format!("1.{KUBERNETES_MINOR}"));
    quote! {
        /// The Kubernetes release that the types come from. They work with older and newer clusters too.
        pub const KUBERNETES_RELEASE: &str = #release;
        #(#groups)*
    }
}

fn group(name: &str, versions: &BTreeMap<&str, Vec<&File>>) -> TokenStream {
    let first = versions.values().flatten().next();
    let doc = match first.and_then(|file| file.options.text("group")) {
        _ if name == "runtime" => "Embedded objects and the protobuf envelope.".into(),
        Some(group) => format!("The API group `{group}`."),
        None => "The core API group.".into(),
    };
    let needs = first.and_then(|file| file.entry.features.iter().find(|feature| *feature == name));
    let needs = needs.map(|feature| quote!(#[cfg(feature = #feature)]));
    let (name, versions) = (format_ident!("{name}"), versions.iter().map(|(name, files)| version(name, files)));
    quote! {
        #[doc = #doc] #needs
        #[allow(clippy::all, deprecated, non_upper_case_globals, unused_imports, unused_mut, unused_parens, unused_variables, rustdoc::redundant_explicit_links)]
        pub mod #name { #(#versions)* }
    }
}

fn version(name: &str, files: &[&File]) -> TokenStream {
    let outputs = files.iter().map(|file| format!("/{}", file.entry.output_name()));
    let contents = quote!(use crate::api::support::*; #(include!(concat!(env!("OUT_DIR"), #outputs));)*);
    if name.is_empty() {
        return contents;
    }
    let doc = format!("The types of `{}`.", files[0].entry.api_version);
    // These conditions already hold; stating them lets rustdoc show which features an item needs.
    let needs =
        files.iter().map(|file| file.entry.features.iter()).map(|features| quote!(all(#(feature = #features),*)));
    let name = format_ident!("{name}");
    quote!(#[doc = #doc] #[cfg(any(#(#needs),*))] pub mod #name { #contents })
}

/// The table does not depend on features: a user's build script may build this crate with other ones.
pub fn extern_paths(index: &[Entry]) -> TokenStream {
    let mut paths = BTreeMap::new();
    for entry in index {
        if entry.is_mounted() {
            let module = entry.module_path().to_string().replace(' ', "").replacen("crate", "::k8s_types", 1);
            paths.insert(format!(".{}", entry.package), module);
        } else {
            paths.insert(format!(".{}", entry.package), "::k8s_types".into());
        }
    }
    paths.insert(".k8s.io.apimachinery.pkg.api.resource.QuantityValue".into(), "::k8s_types::Quantity".into());
    let (proto_paths, rust_paths) = (paths.keys(), paths.values());
    quote!(pub(crate) const EXTERN_PATHS: &[(&str, &str)] = &[#((#proto_paths, #rust_paths)),*];)
}
