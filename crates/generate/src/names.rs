//! Rust's names for Kubernetes' names.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move override priv pub ref return self static struct super trait true \
    try type typeof unsafe unsized use virtual where while yield unknown_fields";
/// What the code names without a path.
const TYPES_IN_USE: &str =
    "Box ByteString Clone Default IntOrString Map None Option Quantity Self Some Str Time Vec FIELDS KIND TABLE";

fn identifier(mut name: String) -> String {
    if !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
        name.insert_str(0, if name.is_empty() { "x" } else { "x_" });
    }
    if KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == name) {
        name.push('_');
    }
    name
}

fn ascii_words(name: &str) -> String {
    // `podIPs` is two words, as in the built-in kinds.
    let name = ["CIDRs", "IPs", "IDs", "URLs", "URIs"]
        .iter()
        .fold(name.to_owned(), |name, plural| name.replace(plural, &format!(" {} ", plural.to_ascii_lowercase())));
    name.replace(|it: char| !it.is_ascii_alphanumeric(), " ")
}

/// Of a group or a version.
pub(crate) fn module(name: &str) -> String {
    identifier(Vec::from_iter(name.split(['.', '-']).filter(|it| !it.is_empty())).join("_"))
}

pub(crate) fn field(json_name: &str) -> String {
    identifier(ascii_words(json_name).to_snake_case())
}

pub(crate) fn structure(json_name: &str) -> String {
    let name = ascii_words(json_name).to_upper_camel_case();
    if name.starts_with(|it: char| it.is_ascii_alphabetic()) { name } else { format!("X{name}") }
}

/// It keeps its capitals, as in `HTTPRoute`.
pub(crate) fn kind(name: &str) -> String {
    if name.contains('-') || name.starts_with(char::is_lowercase) { structure(name) } else { name.into() }
}

/// The name for one item of a list or a map.
pub(crate) fn singular(name: &str) -> String {
    const ENDINGS: [(&str, &str); 10] = [
        ("ies", "y"),
        ("sses", "ss"),
        ("iases", "ias"),
        ("ases", "ase"),
        ("uses", "us"),
        ("ches", "ch"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let stem = |(plural, single): (&str, &str)| Some(format!("{}{single}", name.strip_suffix(plural)?));
    ENDINGS.into_iter().find_map(stem).filter(|it| it.len() > 2).unwrap_or_else(|| name.into())
}

/// Names of which no two are the same.
#[derive(Clone, Default)]
pub(crate) struct Taken(HashSet<String>);

impl Taken {
    pub(crate) fn for_types() -> Self {
        Self(TYPES_IN_USE.split(' ').map(String::from).collect())
    }

    /// The first of the choices that is free, or else the last with a number.
    pub(crate) fn take(&mut self, choices: &[String]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", choices[choices.len() - 1]));
        choices.iter().cloned().chain(numbered).find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}
