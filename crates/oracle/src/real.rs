//! The CustomResourceDefinitions of real projects, and objects that they take.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use crate::client::items;
use crate::{Client, Generator, Schemas, read, text};

/// One copy of each definition in these files: the largest, since others are patches or cut down for tests.
pub fn definitions<'a>(files: impl Iterator<Item = &'a str>) -> Vec<Value> {
    let mut by_name: BTreeMap<String, Value> = BTreeMap::new();
    let objects = files.filter(|text| text.contains("openAPIV3Schema")).filter_map(|text| read(text).ok()).flatten();
    for found in objects.filter(|it| it["kind"] == "CustomResourceDefinition" && it["spec"]["versions"].is_array()) {
        let known = by_name.entry(text(&found["metadata"]["name"]).into()).or_default();
        let size = |it: &Value| without_descriptions(it.clone()).to_string().len();
        if size(&found) > size(known) {
            *known = json!({"apiVersion": found["apiVersion"], "kind": found["kind"], "metadata": found["metadata"], "spec": found["spec"]});
        }
    }
    by_name.into_values().collect()
}

pub fn without_descriptions(mut definition: Value) -> Value {
    drop_descriptions(&mut definition);
    definition
}

fn drop_descriptions(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|name, it| name != "description" || !it.is_string());
            members.values_mut().for_each(drop_descriptions);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_descriptions),
        _ => {}
    }
}

/// With only its stored version, since there is no webhook to convert to others.
pub fn stored_only(definition: &Value) -> Value {
    let mut single = definition.clone();
    let stored = items(&definition["spec"]["versions"]).iter().filter(|version| version["storage"] == true);
    single["spec"]["versions"] = stored.cloned().collect();
    single["spec"]["conversion"] = json!({"strategy": "None"});
    single
}

/// Installs those that the server takes, and gives them with some objects of each that it takes too.
pub fn install(client: &Client, all: &[Value], schemas: &mut Schemas, seed: u64) -> Result<(Vec<Value>, Vec<Value>)> {
    let mut installed =
        Vec::from_iter(all.iter().map(stored_only).filter(|it| it["spec"]["versions"][0]["served"] == true));
    installed.retain(|definition| client.apply(definition, "oracle", true).is_ok_and(|reply| reply.is_accepted()));
    installed.iter().try_for_each(|definition| client.wait_for_kind(definition))?;
    let empty: Vec<Value> = installed.iter().map(|definition| schemas.add_definition(definition)).collect();
    let (mut generator, mut objects) = (Generator::new(schemas, &[], seed), Vec::new());
    for object in &empty {
        let is_taken = |object: &Value| client.dry_create(object).is_ok_and(|reply| reply.is_accepted());
        let Some(mut grown) = (0..30).map(|_| generator.with_spec(object)).find(is_taken) else { continue };
        for _ in 0..25 {
            grown = Some(generator.grow(&grown)).filter(is_taken).unwrap_or(grown);
        }
        objects.push(grown);
    }
    println!("{} real definitions, with objects of {}", installed.len(), objects.len());
    Ok((installed, objects))
}
