//! The constants of Go's named string types: `PodPhase::RUNNING`.

use std::collections::BTreeMap;

use heck::ToShoutySnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::model::File;
use super::options::Options;

pub fn emit(file: &File) -> Vec<TokenStream> {
    file.options.messages("named_type").iter().map(named_type).collect()
}

fn named_type(named: &Options) -> TokenStream {
    let name = format_ident!("{}", named.text("name").unwrap_or_default());
    let constants = named.messages("constant");
    // A name comes from the value, which upstream cannot change. The first to ask for a name keeps it.
    let mut values: BTreeMap<String, &str> = BTreeMap::new();
    for constant in &constants {
        let (go_name, value) = (constant.text("name").unwrap_or_default(), constant.text("value").unwrap_or_default());
        let from_go_name = go_name.strip_prefix(&name.to_string()).unwrap_or(go_name);
        let candidates =
            [value.rsplit('/').next().unwrap_or(value), value, from_go_name, go_name].map(str::to_shouty_snake_case);
        let is_usable = |candidate: &String| {
            candidate.starts_with(|first: char| first.is_ascii_alphabetic())
                && values.get(candidate).is_none_or(|taken| *taken == value)
        };
        values.extend(candidates.into_iter().find(is_usable).map(|candidate| (candidate, value)));
    }
    let constants = values.iter().map(|(name, value)| {
        let (name, doc) = (format_ident!("{name}"), format!("`{value:?}`"));
        quote!(#[doc = #doc] pub const #name: &'static str = #value;)
    });
    let doc = if named.flag("closed") {
        "The values of a string field. A newer server may send others."
    } else {
        "Well-known values of a string field. Others are allowed."
    };
    quote!(#[doc = #doc] pub enum #name {} impl #name { #(#constants)* })
}
