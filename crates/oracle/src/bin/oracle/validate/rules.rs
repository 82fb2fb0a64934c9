//! Rules in CEL with values to run them on: generated ones, and those of real definitions.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use fastrand::Rng;
use k8s_types_oracle::{Client, Generator, Schemas, read, text};
use serde_json::{Map, Value, json};

use super::answer;
use crate::Options;

const RULES: &str = "x-kubernetes-validations";
const VALUES_PER_RULE: usize = 6;

/// A schema, and the new and old values to try it on.
type Trial = (Value, Vec<(Value, Option<Value>)>);

/// The leaves of each type, and all its forms.
struct Grammar(BTreeMap<&'static str, (usize, Vec<&'static str>)>);

impl Grammar {
    fn new() -> Self {
        let mut types: BTreeMap<&str, (usize, Vec<&str>)> = BTreeMap::new();
        let rows = include_str!("../../../../data/grammar.txt").lines().filter(|row| !row.starts_with('#'));
        for (name, forms) in rows.filter_map(|row| row.split_once(" : ")) {
            types.entry(name).or_insert((forms.split(" ;; ").count(), Vec::new())).1.extend(forms.split(" ;; "));
        }
        Self(types)
    }

    fn expand(&self, form: &str, depth: u8, rng: &mut Rng) -> String {
        let mut parts = form.split('$');
        let mut out = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_at(part.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(part.len()));
            out += &match self.0.get(name) {
                Some((leaves, forms)) => {
                    let end = if depth > 0 && rng.bool() || name == "format" { forms.len() } else { *leaves };
                    format!("({})", self.expand(forms[rng.usize(..end)], depth.saturating_sub(1), rng))
                }
                None => format!("${name}"),
            };
            out += rest;
        }
        out
    }
}

/// Each rule fails for some values of an expression, with that value as its message. So the values are compared too.
fn generated(count: usize, rng: &mut Rng) -> Result<Vec<Trial>> {
    let (grammar, fields) = (Grammar::new(), read(include_str!("../../../../data/fields.yaml"))?.remove(0));
    let shown = |name: &str| match name {
        "bool" | "int" | "uint" | "double" | "string" | "span" | "time" | "ip" | "cidr" => Some("string(#)"),
        // A server finds it too costly to join a list whose size it cannot tell.
        "ints" => Some("string(#[?0].orValue(7) + 10 * #[?1].orValue(7) + 100 * #.size())"),
        "strings" => Some("string(#.size() > 1 ? #[1] : #[?0].orValue('none'))"),
        "map" => Some("string(#.size() > 1 ? 'more' : #[?'a'].orValue('none'))"),
        "bytes" => Some("string(#.size())"),
        "maybe" => Some("#.orValue('none')"),
        _ => None,
    };
    let roots = grammar.0.iter().filter_map(|(name, (_, forms))| Some((shown(name)?, forms)));
    let roots: Vec<(&str, &str)> =
        roots.flat_map(|(shown, forms)| forms.iter().map(move |form| (shown, *form))).collect();
    let mut trials = Vec::new();
    for (shown, form) in roots.iter().cycle().take(count) {
        let body = shown.replace('#', &format!("({})", grammar.expand(form, rng.u8(..3), rng)));
        let (is_transition, is_optional) = (rng.u8(..5) == 0, rng.u8(..3) == 0);
        let old = if is_optional { "oldSelf.orValue(self)." } else { "oldSelf." };
        let of = |part: &str| [if is_transition && rng.bool() { old } else { "self." }, part].concat();
        let body: String = body.split('@').take(1).map(String::from).chain(body.split('@').skip(1).map(of)).collect();
        let mut rule = json!({"rule": format!("size({body}) % 3 == 1"), "message": "no message"});
        match body.contains("oldSelf.or") {
            true => rule["optionalOldSelf"] = true.into(),
            false => rule["messageExpression"] = body.clone().into(),
        }
        let escaped = |name: &str| {
            name.replace("__", "__underscores__")
                .replace('-', "__dash__")
                .replace('.', "__dot__")
                .replace('/', "__slash__")
        };
        let is_used =
            |name: &str| [".", "?", ".__"].iter().any(|start| body.contains(&format!("{start}{}", escaped(name))));
        let used = Vec::from_iter(fields.as_object().context("no fields")?.iter().filter(|(name, _)| is_used(name)));
        let properties: Map<String, Value> =
            used.iter().map(|(name, it)| (name.to_string(), bounded(&it[0]))).collect();
        let mut value = || -> Value {
            let given = used.iter().filter_map(|(name, it)| {
                let choice = rng.choice(it[1].as_array()?).filter(|_| rng.u8(..25) > 0)?;
                let is_text = it[0]["type"] == "string" && choice.is_number();
                Some((name.to_string(), if is_text { choice.to_string().into() } else { choice.clone() }))
            });
            Value::Object(given.collect())
        };
        let values = (0..VALUES_PER_RULE).map(|at| match (value(), at) {
            (new, 0) => (new.clone(), Some(new)),
            (new, _) => (new, (at == 1 || is_transition && at > 2).then(&mut value)),
        });
        trials.push((json!({"type": "object", "properties": properties, RULES: [rule]}), values.collect()));
    }
    for row in read(include_str!("../../../../data/keywords.yaml"))?.remove(0).as_array().into_iter().flatten() {
        trials.push((row[0].clone(), row[1].as_array().into_iter().flatten().map(|it| (it.clone(), None)).collect()));
    }
    Ok(trials)
}

fn bounded(schema: &Value) -> Value {
    let mut schema = schema.clone();
    match text(&schema["type"]) {
        "string" => schema["maxLength"] = 60.into(),
        "array" => (schema["maxItems"], schema["items"]) = (4.into(), bounded(&schema["items"])),
        "object" if schema.get("additionalProperties").is_some() => {
            (schema["maxProperties"], schema["additionalProperties"]) =
                (4.into(), bounded(&schema["additionalProperties"]));
        }
        _ => {}
    }
    schema
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flatten()
        .for_each(|(_, it)| *it = bounded(it));
    schema
}

fn without_rules(schema: &Value) -> Value {
    let Value::Object(members) = schema else { return schema.clone() };
    members.iter().filter(|(name, _)| *name != RULES).map(|(name, it)| (name.clone(), without_rules(it))).collect()
}

/// Each distinct rule, alone on the schema that it belongs to.
fn collect_rules(schema: &Value, seen: &mut BTreeSet<String>, found: &mut Vec<Value>) {
    for rule in schema[RULES].as_array().into_iter().flatten().filter(|it| seen.insert(text(&it["rule"]).into())) {
        found.push(without_rules(schema));
        found.last_mut().into_iter().for_each(|alone| alone[RULES] = json!([rule]));
    }
    let properties = schema["properties"].as_object().into_iter().flat_map(Map::values);
    let inner = properties.chain(["items", "additionalProperties"].iter().filter_map(|name| schema.get(name)));
    inner.for_each(|inner| collect_rules(inner, seen, found));
}

fn real(options: &Options, each: usize) -> Result<Vec<Trial>> {
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    for definition in options.real_definitions()? {
        for version in definition["spec"]["versions"].as_array().into_iter().flatten() {
            let mut root = version["schema"]["openAPIV3Schema"].clone();
            root["x-kubernetes-embedded-resource"] = true.into();
            collect_rules(&root, &mut seen, &mut found);
        }
    }
    let schemas = Schemas::default();
    let mut generator = Generator::new(&schemas, &[], options.seed);
    let trial = |schema: Value| {
        let rule = text(&schema[RULES][0]["rule"]);
        let mut value = || generator.reaching(&schema, rule);
        let values = (0..each).map(|at| match (value(), rule.contains("oldSelf")) {
            (new, true) if at % 3 == 0 => (new.clone(), Some(new)),
            (new, is_transition) => (new, (is_transition && at > 1).then(&mut value)),
        });
        (schema.clone(), values.collect())
    };
    Ok(found.into_iter().map(trial).collect())
}

/// The version `v0` has no rules, so that any old value can be stored.
fn definition(number: usize, schemas: &[&Value]) -> Value {
    let properties: Map<String, Value> =
        schemas.iter().enumerate().map(|(at, it)| (format!("p{at}"), (*it).clone())).collect();
    let mut root = json!({"type": "object", "properties": properties});
    root["properties"]
        .as_object_mut()
        .into_iter()
        .flatten()
        .for_each(|(_, it)| _ = it.as_object_mut().map(|it| it.remove("default")));
    let version = |name: &str, root: &Value| json!({"name": name, "served": true, "storage": name == "v1", "schema": {"openAPIV3Schema": root}});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("trials.g{number}.example.com")},
        "spec": {"group": format!("g{number}.example.com"), "scope": "Cluster", "names": {"kind": "Trial", "plural": "trials"},
            "versions": [version("v1", &root), version("v0", &without_rules(&root))]}})
}

pub fn ask_generated(client: &Client, options: &Options) -> Result<Vec<Value>> {
    let trials = generated(options.count.unwrap_or(9000) / VALUES_PER_RULE, &mut Rng::with_seed(options.seed))?;
    ask(client, &trials, true)
}

pub fn ask_real(client: &Client, options: &Options) -> Result<Vec<Value>> {
    ask(client, &real(options, options.count.unwrap_or(30))?, false)
}

fn ask(client: &Client, trials: &[Trial], is_ours: bool) -> Result<Vec<Value>> {
    let (mut lines, mut taken) = (Vec::new(), Vec::new());
    for trial in trials {
        let alone = definition(0, &[&trial.0]);
        let line = answer(&alone, &client.dry_create(&alone)?, is_ours)?;
        let is_costly = text(&line["message"]).contains("exceed");
        match line["code"] == 201 {
            true => taken.push(trial),
            false if is_costly => continue,
            false => println!("left out: {}", line["message"]),
        }
        lines.push(json!({"definition": alone, "is_taken": line["code"] == 201}));
    }
    lines.retain(|line| line["is_taken"] == true);
    println!("the server takes {} of {} schemas", taken.len(), trials.len());
    let mut batches = Vec::new();
    for (number, batch) in (1..).zip(taken.chunks(if is_ours { 25 } else { 2 })) {
        let whole = definition(number, &Vec::from_iter(batch.iter().map(|(schema, _)| schema)));
        client.apply(&whole, "oracle", true)?.accepted()?;
        batches.push((number, batch, whole));
    }
    for (number, batch, whole) in batches {
        client.wait_for_kind(&whole)?;
        lines.push(json!({"definition": whole}));
        for (at, (schema, values)) in batch.iter().enumerate() {
            for (case, (new, old)) in values.iter().enumerate() {
                let object = |version: &str, value: &Value| {
                    json!({"apiVersion": format!("g{number}.example.com/{version}"), "kind": "Trial",
                        "metadata": {"name": format!("p{at}-{case}")}, format!("p{at}"): value})
                };
                let mut sent = object("v1", new);
                // Only values that fit the schema reach the rule.
                if schema.get(RULES).is_some() && !client.dry_create(&object("v0", new))?.is_accepted() {
                    continue;
                }
                let stored = old.as_ref().map(|old| client.apply(&object("v0", old), "oracle", true)).transpose()?;
                let mut line = match stored.filter(|reply| reply.is_accepted()) {
                    Some(_) => {
                        let old = client.get(&client.url(&sent)?)?;
                        sent["metadata"]["resourceVersion"] = old["metadata"]["resourceVersion"].clone();
                        let mut line = answer(&sent, &client.dry_replace(&sent)?, is_ours)?;
                        line["old"] = old;
                        line
                    }
                    None => answer(&sent, &client.dry_create(&sent)?, is_ours)?,
                };
                (line["schema"], line["field"]) = (schema.clone(), format!("p{at}").into());
                lines.push(line);
            }
        }
    }
    let reached = |is_meant: fn(&Value) -> bool| {
        BTreeSet::from_iter(
            lines.iter().filter(|it| is_meant(it)).filter_map(|line| Some(line.get("schema")?.to_string())),
        )
        .len()
    };
    let distinct = BTreeSet::from_iter(taken.iter().map(|(schema, _)| schema.to_string())).len();
    println!(
        "values reach {} of the {distinct} distinct ones, and fail {}",
        reached(|_| true),
        reached(|it| it["code"] == 422)
    );
    Ok(lines)
}
