//! Rust names, spelled as in k8s-openapi.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub fn field(json_name: &str) -> Ident {
    let name = match json_name {
        "$ref" => "ref_path".into(),
        // Go's name for the list of `JSONSchemaPropsOrArray`, lower-cased by its first letter.
        "jSONSchemas" => "json_schemas".into(),
        _ => snake_case(json_name.trim_start_matches('$')),
    };
    let is_keyword = name == "gen" || syn::parse_str::<Ident>(&name).is_err();
    format_ident!("{name}{}", if is_keyword { "_" } else { "" })
}

/// A capital starts a word unless it is inside an acronym, which may be a plural: `podIPs` is `pod_ips`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_plural_end = matches!(letters[at + 1..], ['s'] | ['s', 'A'..='Z', ..]);
        let ends_acronym = letters.get(at + 1).is_some_and(|next| !next.is_uppercase()) && !is_plural_end;
        if letter.is_uppercase() && at > 0 && (!letters[at - 1].is_uppercase() || ends_acronym) && !snake.ends_with('_')
        {
            snake.push('_');
        }
        snake.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' });
    }
    snake
}

/// A full name without its package.
pub fn last(full_name: &str) -> &str {
    full_name.rsplit('.').next().unwrap_or(full_name)
}

/// The static that holds a message's table.
pub fn table(message_name: &str) -> Ident {
    format_ident!("TABLE_{}", last(message_name))
}

/// The static that holds a kind's facts.
pub fn kind_info(kind: &str) -> Ident {
    format_ident!("KIND_{kind}")
}

pub fn prost_spelling(name: &str) -> String {
    name.to_upper_camel_case()
}

/// What `extern_path` will ask for, where prost spells the type otherwise.
pub fn prost_alias(name: &Ident) -> Option<TokenStream> {
    let alias = format_ident!("{}", prost_spelling(&name.to_string()));
    (*name != alias).then(|| quote!(#[doc(hidden)] pub use self::#name as #alias;))
}

/// A path or an attribute as people write it.
pub fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}
