//! What rustdoc says of a message or a field, after its sentence in `proto/`.

use super::model::{Field, File, Message, Schema, Shape};
use super::names;

pub fn comment(indent: &str, text: &str) -> String {
    text.lines().map(|line| format!("{indent}/// {line}").trim_end().to_owned() + "\n").collect()
}

fn code_list(items: &[&str]) -> String {
    format!("`{}`", items.join("`, `"))
}

/// For a message without a sentence.
pub fn summary(message: &Message) -> String {
    match message.name.strip_suffix("List") {
        Some(item) if message.is_kind() && message.field("items").is_some() && !item.is_empty() => {
            format!("A list of `{item}` objects.")
        }
        _ if message.is_kind() => format!("The kind `{}`.", message.name),
        _ => format!("The message `{}`.", message.full_name),
    }
}

pub fn message_facts(file: &File, message: &Message) -> String {
    let options = &message.options;
    let mut facts = Vec::new();
    if message.is_kind() {
        facts.push(format!("apiVersion: `{}`", file.group_version(message).2));
    }
    if let Some(plural) = options.text("plural") {
        let scope = if options.flag("namespaced") { "in a namespace" } else { "cluster-scoped" };
        facts.push(format!("Resource: `{plural}`, {scope}"));
    }
    for (label, name) in [("Short names", "short_name"), ("Subresources", "subresource")] {
        facts.extend(
            Some(options.texts(name)).filter(|all| !all.is_empty()).map(|all| format!("{label}: {}", code_list(&all))),
        );
    }
    for (label, name) in [
        ("Introduced in Kubernetes", "introduced_in"),
        ("Deprecated in", "deprecated_in"),
        ("Removed in", "removed_in"),
        ("Replaced by", "replacement"),
    ] {
        facts.extend(options.text(name).map(|value| format!("{label} {value}")));
    }
    facts.extend(message.json_only.then(|| "JSON only: it has no protobuf form".into()));
    facts.extend(message.is_array.then(|| "A plain array in JSON; it derefs to its `Vec`".into()));
    facts.extend(options.flag("custom_json").then(|| "Not an object in JSON: one value stands for it".into()));
    facts.extend(options.flag("atomic").then(|| "Server-side apply treats it as one value".into()));
    facts.extend(message.is_kind().then(|| reference_link(file, message)));
    facts.iter().map(|fact| format!("- {fact}\n")).collect()
}

pub fn field_facts(schema: &Schema, field: &Field) -> String {
    let options = &field.options;
    let mut facts = vec![format!("`{}`{}", field.json_name, if options.flag("required") { ", required" } else { "" })];
    facts.extend(options.text("default_json").map(|default| format!("The server's default is `{default}`")));
    facts.extend(options.text("constants").and_then(|name| constants_link(schema, name)));
    facts.extend(options.text("patch_strategy").map(|strategy| match options.text("merge_key") {
        Some(key) => format!("Patch strategy: {strategy}, by `{key}`"),
        None => format!("Patch strategy: {strategy}"),
    }));
    facts.extend(options.text("list_type").filter(|_| field.shape == Shape::List).map(|list_type| {
        match &options.texts("list_key")[..] {
            [] => format!("List type: {list_type}"),
            keys => format!("List type: {list_type}, by {}", code_list(keys)),
        }
    }));
    facts.extend(options.text("map_type").map(|map_type| format!("Map type: {map_type}")));
    let gates = options.texts("feature_gate");
    facts.extend((!gates.is_empty()).then(|| format!("Feature gate: {}", code_list(&gates))));
    facts.join(". ") + "."
}

fn constants_link(schema: &Schema, full_name: &str) -> Option<String> {
    let (package, name) = full_name.rsplit_once('.')?;
    let file = schema.files.iter().find(|file| file.entry.package == package && file.entry.is_mounted())?;
    Some(format!("Values: [`{name}`](crate::api::{}::{name})", names::text(&file.entry.module_path())))
}

/// The one-page reference of a release has an anchor for each kind that it serves.
fn reference_link(file: &File, message: &Message) -> String {
    let minor = |release: &str| release.strip_prefix("1.")?.parse::<u32>().ok();
    let last_served = message.options.text("removed_in").and_then(minor).map(|removed| removed - 1);
    let release = last_served.map_or(KUBERNETES_MINOR, |last| last.min(KUBERNETES_MINOR));
    let group = if file.entry.module == "meta" { "meta" } else { file.options.text("group").unwrap_or("core") };
    let anchor = format!("{}-{}-{group}", message.name.to_lowercase(), file.entry.version).replace('.', "-");
    format!("[API reference](https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.{release}/#{anchor})")
}

/// `cargo xtask schema` checks it against `reference/go.mod`.
pub const KUBERNETES_MINOR: u32 = 38;
