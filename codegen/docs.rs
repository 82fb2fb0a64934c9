//! Rustdoc: the schema's facts, after a sentence from `prose.tsv` where there is one.

use std::collections::BTreeMap;

use super::model::{Field, File, Message, Schema, Shape};
use super::{Result, kinds};

/// Sentences by `<group>.<version>.<Type>` or `<group>.<version>.<Type>.<jsonName>`.
pub struct Docs(BTreeMap<String, String>);

fn key(file: &File, message: &Message) -> String {
    format!("{}.{}.{}", file.entry.module, file.entry.version, message.name).replace("..", ".")
}

fn code_list(items: &[&str]) -> String {
    format!("`{}`", items.join("`, `"))
}

impl Docs {
    pub fn read() -> Result<Self> {
        let text = std::fs::read_to_string("codegen/prose.tsv")?;
        let rows = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
            let (key, sentence) = line.split_once('\t').ok_or_else(|| format!("prose.tsv: no tab in {line:?}"))?;
            Ok((key.to_owned(), sentence.to_owned()))
        });
        rows.collect::<Result<_>>().map(Self)
    }

    pub fn summary(&self, file: &File, message: &Message) -> String {
        let fallback = || match message.name.strip_suffix("List") {
            Some(item) if message.is_kind() && message.field("items").is_some() && !item.is_empty() => {
                format!("A list of `{item}` objects.")
            }
            _ if message.is_kind() => format!("The kind `{}`.", message.name),
            _ => format!("The message `{}`.", message.full_name),
        };
        self.0.get(&key(file, message)).cloned().unwrap_or_else(fallback)
    }

    pub fn message(&self, file: &File, message: &Message) -> String {
        let mut doc = self.summary(file, message);
        let options = &message.options;
        let mut facts = Vec::new();
        if message.is_kind() {
            facts.push(format!("apiVersion: `{}`", kinds::group_version(file, message).2));
        }
        if let Some(plural) = options.text("plural") {
            let scope = if options.flag("namespaced") { "in a namespace" } else { "cluster-scoped" };
            facts.push(format!("Resource: `{plural}`, {scope}"));
        }
        for (label, name) in [("Short names", "short_name"), ("Subresources", "subresource")] {
            facts.extend(
                Some(options.texts(name))
                    .filter(|all| !all.is_empty())
                    .map(|all| format!("{label}: {}", code_list(&all))),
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
        doc.push('\n');
        doc.extend(facts.iter().map(|fact| format!("\n- {fact}")));
        doc
    }

    pub fn field(&self, schema: &Schema, field: &Field) -> String {
        let options = &field.options;
        let owner = schema.find(&field.declared_in).map(|(file, message)| key(file, message)).unwrap_or_default();
        let sentence = self.0.get(&format!("{owner}.{}", field.json_name)).map(|sentence| format!("{sentence}\n\n"));
        let mut facts =
            vec![format!("`{}`{}", field.json_name, if options.flag("required") { ", required" } else { "" })];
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
        format!("{}{}.", sentence.unwrap_or_default(), facts.join(". "))
    }
}

fn constants_link(schema: &Schema, full_name: &str) -> Option<String> {
    let (package, name) = full_name.rsplit_once('.')?;
    let file = schema.files.iter().find(|file| file.entry.package == package && file.entry.is_mounted())?;
    Some(format!("Values: [`{name}`]({}::{name})", file.entry.module_path().to_string().replace(' ', "")))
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
pub const KUBERNETES_MINOR: u32 = 37;
