//! Trees of modules by group and version, and the table that points prost's `extern_path` at the public one.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::docs::KUBERNETES_MINOR;
use super::index::{self, Entry};
use super::model::{File, Schema};
use super::names;
use super::output::Result;

/// By group and then version. `runtime` and `version` have only the empty version.
fn by_module<T>(items: &[T], entry: fn(&T) -> &Entry) -> BTreeMap<&str, BTreeMap<&str, Vec<&T>>> {
    let mut groups: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
    for item in items.iter().filter(|item| entry(item).is_mounted()) {
        groups.entry(&*entry(item).module).or_default().entry(&*entry(item).version).or_default().push(item);
    }
    groups
}

/// A private tree of what is compiled in, with these contents for each version.
pub fn mirror(schema: &Schema, contents: impl Fn(&[&File]) -> Result<TokenStream>) -> Result<Vec<TokenStream>> {
    let module = |name: &str, items: TokenStream| {
        let name = (!name.is_empty()).then(|| format_ident!("{name}"));
        name.map_or(items.clone(), |name| quote!(pub(crate) mod #name { #items }))
    };
    let groups = by_module(&schema.files, |file| &file.entry).into_iter().map(|(group, versions)| {
        let versions = versions.iter().map(|(version, files)| Ok(module(version, contents(files)?)));
        let group = module(group, versions.collect::<Result<_>>()?);
        Ok(quote! {
            #[allow(clippy::all, deprecated, non_upper_case_globals, unused_imports, unused_mut, unused_parens, unused_variables, rustdoc::redundant_explicit_links)]
            #group
        })
    });
    groups.collect()
}

/// `api`. What is not compiled in is there too, behind its `cfg`, so that the compiler and rustdoc name the feature.
pub fn public(index: &[Entry], schema: &Schema) -> Vec<TokenStream> {
    let release = format!("1.{KUBERNETES_MINOR}");
    let mut items = vec![quote! {
        /// The Kubernetes release that the types come from. They work with older and newer clusters too.
        pub const KUBERNETES_RELEASE: &str = #release;
    }];
    for (name, versions) in by_module(index, |entry| entry) {
        let file = schema.files.iter().find(|file| file.entry.module == name);
        let doc = match file.and_then(|file| file.options.text("group")) {
            _ if name == "version" => "The reply of `/version`.".into(),
            _ if name == "runtime" => "Embedded objects and the protobuf envelope.".into(),
            Some(group) => format!("The API group `{group}`."),
            None => "The core API group.".into(),
        };
        let has_feature = versions.values().flatten().any(|entry| entry.features.iter().any(|it| it == name));
        let needs = has_feature.then(|| quote!(#[cfg(feature = #name)]));
        let (name, versions) = (format_ident!("{name}"), versions.values().map(|entries| public_version(entries)));
        items.push(quote!(#[doc = #doc] #needs pub mod #name { #(#versions)* }));
    }
    items
}

fn public_version(entries: &[&Entry]) -> TokenStream {
    let (Entry { version, api_version, .. }, path) = (entries[0], entries[0].module_path());
    let views = index::is_feature_on("views")
        .then(|| quote!(#[allow(unused_imports)] pub use crate::objects::view::generated::#path::*;));
    let absent = entries.iter().filter(|entry| !entry.is_enabled()).flat_map(|entry| {
        let (tier, kinds) = (entry.tier(), entry.kinds.iter().map(|kind| format_ident!("{kind}")));
        kinds.map(move |kind| quote!(#[cfg(feature = #tier)] pub struct #kind;))
    });
    let absent = entries.iter().any(|entry| entry.is_enabled()).then(|| quote!(#(#absent)*));
    let contents = quote!(pub use crate::messages::#path::*; #views #absent);
    if version.is_empty() {
        return contents;
    }
    let needs = match Vec::from_iter(BTreeSet::from_iter(entries.iter().map(|entry| entry.tier())))[..] {
        [None, ..] => None,
        [Some(tier)] => Some(quote!(#[cfg(feature = #tier)])),
        ref tiers => Some(quote!(#[cfg(any(#(feature = #tiers),*))])),
    };
    let (doc, version) = (format!("The types of `{api_version}`."), format_ident!("{version}"));
    quote!(#[doc = #doc] #needs pub mod #version { #contents })
}

/// The table does not depend on features: a user's build script may build this crate with other ones.
pub fn extern_paths(index: &[Entry]) -> TokenStream {
    let mut paths = BTreeMap::new();
    for entry in index {
        if entry.is_mounted() {
            let module = format!("::k8s_types::api::{}", names::text(&entry.module_path()));
            // Upstream's own files have had this package name since 1.38.
            let renamed = entry.package.replace("apiextensions_apiserver", "apiextensions_api");
            paths.extend([&entry.package, &renamed].map(|package| (format!(".{package}"), module.clone())));
        } else {
            paths.insert(format!(".{}", entry.package), "::k8s_types".into());
        }
    }
    paths.insert(".k8s.io.apimachinery.pkg.api.resource.QuantityValue".into(), "::k8s_types::Quantity".into());
    let (proto_paths, rust_paths) = (paths.keys(), paths.values());
    quote!(&[#((#proto_paths, #rust_paths)),*])
}
