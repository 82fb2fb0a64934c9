//! Seeded changes to CustomResourceDefinitions.

use anyhow::Result;
use fastrand::Rng;
use k8s_types_oracle::{Client, Generator, Schemas, read, text};
use serde_json::{Value, json};

use super::answer;
use crate::Options;

pub fn ask(client: &Client, options: &Options) -> Result<Vec<Value>> {
    let mut own = read(concat!(
        include_str!("../../../../data/validation.yaml"),
        "---\n",
        include_str!("../../../../data/custom.yaml")
    ))?;
    own.retain(|it| it["kind"] == "CustomResourceDefinition");
    let (mut real, mut lines) = (options.real_definitions()?, Vec::new());
    for definition in &real {
        lines.push(answer(definition, &client.dry_create(definition)?, false)?);
    }
    let mut codes = lines.iter().map(|line| line["code"] == 201);
    real.retain(|_| codes.next() == Some(true));
    println!("the changes start from {} real definitions", real.len());
    let schemas = Schemas::fetch(client, &own)?;
    let mut generator = Generator::new(&schemas, &own, options.seed);
    // Ours come on top, since only they can be replayed.
    for number in 0..options.count.unwrap_or(2000) * 5 / 4 {
        let is_ours = real.is_empty() || number % 5 == 0;
        let pool = if is_ours { &own } else { &real };
        let mut sent = pool[generator.rng.usize(..pool.len())].clone();
        let way = generator.rng.u8(..10);
        if way < 5 {
            change_schema(&mut sent, &mut generator.rng);
        } else {
            // Nearly every place is in a schema, so most changes are made with the schemas taken out.
            let versions = sent["spec"]["versions"].as_array_mut().into_iter().flatten().filter(|_| way < 8);
            let mut taken = Vec::from_iter(versions.map(|it| it["schema"].take())).into_iter();
            sent = if generator.rng.bool() { generator.change(&sent) } else { generator.spoil(&sent, None, false) };
            let versions = sent.pointer_mut("/spec/versions").and_then(Value::as_array_mut).into_iter().flatten();
            versions
                .filter(|it| it.get("schema").is_some_and(Value::is_null))
                .for_each(|it| it["schema"] = taken.next().into());
        }
        lines.push(answer(&sent, &client.dry_create(&sent)?, is_ours)?);
    }
    Ok(lines)
}

fn collect_pointers(schema: &Value, pointer: String, found: &mut Vec<String>) {
    for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
        collect_pointers(inner, format!("{pointer}/properties/{}", name.replace('~', "~0").replace('/', "~1")), found);
    }
    for name in ["items", "additionalProperties"].into_iter().filter(|name| schema[name].is_object()) {
        collect_pointers(&schema[name], format!("{pointer}/{name}"), found);
    }
    // What has extensions has more to get wrong.
    let weight = schema
        .as_object()
        .map_or(0, |it| it.keys().filter(|name| name.starts_with("x-") || *name == "default").count());
    found.extend(vec![pointer; 1 + 5 * weight]);
}

/// The mistakes that people make in a schema.
fn change_schema(definition: &mut Value, rng: &mut Rng) {
    let (root, mut pointers) = ("/spec/versions/0/schema/openAPIV3Schema", Vec::new());
    definition.pointer(root).into_iter().for_each(|schema| collect_pointers(schema, root.into(), &mut pointers));
    let Some(Value::Object(schema)) = rng.choice(pointers).and_then(|it| definition.pointer_mut(&it)) else { return };
    let names = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(|it| it.keys().cloned());
    let field = rng.choice(Vec::from_iter(names)).unwrap_or_else(|| "a".into());
    let rules = [
        "self == oldSelf",
        "self.size() > 0",
        "self > 0",
        "self != ''",
        "has(self.#)",
        "has(self.#s)",
        "self.# == 'a'",
        "this.#",
        "self.#",
        "self.all(x, x.name != '')",
        "self.length() > 0",
        "self +",
        "self.matches('(')",
        "duration('1d') > duration('1h')",
        "self.# in [1, 2]",
    ];
    let rule = rules[rng.usize(..rules.len())].replace('#', &field);
    let changes = json!([
        {"type": "array"}, {"type": "string"}, {"type": "object"}, {"type": "int"}, {"default": "a"}, {"default": 1}, {"default": {}},
        {"default": {"stray": 1}}, {"default": []}, {"nullable": true}, {"uniqueItems": true}, {"pattern": "^(?!a)"}, {"pattern": "^[a-z]+$"},
        {"enum": ["a"]}, {"maxLength": 1}, {"minimum": 100}, {"required": [field]}, {"additionalProperties": false},
        {"additionalProperties": {"type": "string"}}, {"oneOf": [{"type": "string"}]}, {"anyOf": [{"required": [field]}]},
        {"not": {"properties": {"stray": {"enum": [1]}}}}, {"$ref": "#/a"}, {"x-kubernetes-list-type": "set"}, {"x-kubernetes-list-type": "map"},
        {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}, {"x-kubernetes-map-type": "atomic"},
        {"x-kubernetes-embedded-resource": true}, {"x-kubernetes-int-or-string": true}, {"x-kubernetes-preserve-unknown-fields": true},
        {"x-kubernetes-validations": [{"rule": "true", "fieldPath": format!(".{field}")}]},
        {"x-kubernetes-validations": [{"rule": "true", "messageExpression": rule}]},
        {"x-kubernetes-validations": [{"rule": rule, "optionalOldSelf": true}]},
    ]);
    let written = schema.get("x-kubernetes-validations").map(|it| text(&it[0]["rule"]).to_owned());
    match (rng.u8(..10), written) {
        (..2, _) => _ = rng.choice(Vec::from_iter(schema.keys().cloned())).map(|name| schema.remove(&name)),
        (2, _) => _ = schema.get_mut("properties").and_then(Value::as_object_mut).map(|it| it.remove(&field)),
        (3..6, Some(mut written)) if written.is_ascii() && !written.is_empty() => {
            written.remove(rng.usize(..written.len()));
            schema["x-kubernetes-validations"][0]["rule"] = written.into();
        }
        (3, _) => _ = schema.insert("x-kubernetes-validations".into(), json!([{"rule": rule}])),
        _ => {
            schema.extend(changes.as_array().and_then(|all| rng.choice(all)?.as_object()).cloned().unwrap_or_default())
        }
    }
}
