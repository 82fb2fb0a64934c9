//! The constants of Go's named string types: `PodPhase::RUNNING`.

use std::collections::BTreeMap;

use heck::ToShoutySnakeCase;

use super::docs;
use super::model::File;
use super::options::Options;

pub fn definitions(file: &File) -> Vec<String> {
    file.options.messages("named_type").into_iter().map(named_type).collect()
}

fn named_type(named: &Options) -> String {
    let name = named.text("name").unwrap_or_default();
    let constants = named.messages("constant");
    // A name comes from the value, which upstream cannot change. The first to ask for a name keeps it.
    let mut values: BTreeMap<String, (&str, Option<&str>)> = BTreeMap::new();
    for constant in &constants {
        let (go_name, value) = (constant.text("name").unwrap_or_default(), constant.text("value").unwrap_or_default());
        let from_go_name = go_name.strip_prefix(name).unwrap_or(go_name);
        let candidates =
            [value.rsplit('/').next().unwrap_or(value), value, from_go_name, go_name].map(str::to_shouty_snake_case);
        let is_usable = |candidate: &String| {
            candidate.starts_with(|first: char| first.is_ascii_alphabetic())
                && values.get(candidate).is_none_or(|(taken, _)| *taken == value)
        };
        if let Some(candidate) = candidates.into_iter().find(is_usable) {
            let (_, sentence) = values.entry(candidate).or_insert((value, None));
            *sentence = sentence.or(constant.text("doc"));
        }
    }
    let constants = values.iter().map(|(name, (value, sentence))| {
        let doc = sentence.map_or_else(|| format!("`{value:?}`"), |sentence| format!("`{value:?}`: {sentence}"));
        format!("{}    pub const {name}: &'static str = {value:?};\n", docs::comment("    ", &doc))
    });
    let doc = if named.flag("closed") {
        "The values of a string field. A newer server may send others."
    } else {
        "Well-known values of a string field. Others are allowed."
    };
    format!("/// {doc}\npub enum {name} {{}}\n\nimpl {name} {{\n{}}}\n", String::from_iter(constants))
}
