//! Seeded changes to real and generated objects, with the server's answers.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use k8s_types::{AnyObject, KindInfo};
use k8s_types_oracle::{Client, Generator, Schemas, read, seeds, text, type_name};
use k8s_types_validate::validate;
use serde_json::{Value, json};

use super::{answer, has_rules};
use crate::Options;
use crate::defaults::short;

/// Objects that the server takes, from which the changes start.
const GENERATED_PARENTS: usize = 4000;
const LARGEST_PARENT: usize = 8000;

fn is_custom(object: &Value) -> bool {
    KindInfo::find(text(&object["apiVersion"]), text(&object["kind"])).is_none()
}

fn is_refused(object: &Value) -> bool {
    k8s_types::json::from_str::<AnyObject>(&object.to_string()).is_ok_and(|it| validate(it).is_refused())
}

fn is_definition(object: &Value) -> bool {
    type_name(object) == "apiextensions.k8s.io/v1 CustomResourceDefinition"
}

/// Each line is `{"definition": ..}` or `{"sent": .., "code": .., "causes": [..]}`, and says whether it is `ours`.
pub fn ask(client: &Client, options: &Options) -> Result<Vec<Value>> {
    let (mut own, mut real, mut lines) =
        (read(include_str!("../../../../data/validation.yaml"))?, Vec::new(), Vec::new());
    // Any file that does not read as manifests is passed over.
    real.extend(options.real_files()?.iter().filter_map(|(_, text)| read(text).ok()).flatten());
    // A seed could not be created if a real definition had its name.
    let taken_names =
        Vec::from_iter(seeds()?.into_iter().filter(is_definition).map(|it| it["metadata"]["name"].clone()));
    real.retain(|it| !taken_names.contains(&it["metadata"]["name"]));
    for (objects, is_ours) in [(&mut own, true), (&mut real, false)] {
        for definition in objects.extract_if(.., |object| is_definition(object)) {
            let reply = client.apply(&definition, "oracle", true)?;
            if is_ours || reply.is_accepted() {
                client.wait_for_kind(&reply.accepted()?)?;
                lines.push(json!({"definition": definition, "ours": is_ours}));
            }
        }
    }
    // The server publishes a definition's schema a little after it serves it.
    std::thread::sleep(std::time::Duration::from_secs(5));
    let is_stored = |object: &Value| object["metadata"]["name"].is_string() && object["kind"] != "TokenRequest";
    let (ruled, others): (Vec<_>, Vec<_>) = seeds()?.into_iter().chain(own).filter(is_stored).partition(has_rules);
    let is_taken = |object: &Value| client.dry_create(object).is_ok_and(|reply| reply.is_accepted());
    real.retain(|it| is_stored(it) && it.to_string().len() < LARGEST_PARENT && has_rules(it) && is_taken(it));
    let schemas = Schemas::fetch(client, &[&ruled[..], &others, &real].concat())?;
    let mut generator = Generator::new(&schemas, &ruled, options.seed);
    let grown = generator.accepted(client, &ruled, GENERATED_PARENTS)?.into_iter().map(|(sent, _)| sent);
    let mut reached = HashSet::new();
    let mut cases: Vec<(Value, bool)> =
        ruled.iter().flat_map(|it| generator.with_each_field(it, &mut reached)).map(|it| (it, true)).collect();
    let generated: Vec<Value> = grown.chain(cases.iter().map(|(it, _)| it.clone()).filter(is_taken)).collect();
    println!("the changes start from {} real objects and {} generated ones", real.len(), generated.len());

    let mut by_field: BTreeMap<String, Vec<(&Value, String)>> = BTreeMap::new();
    for object in generated.iter().filter(|it| !is_custom(it)) {
        schemas
            .places(object)
            .into_iter()
            .for_each(|it| by_field.entry(it.field).or_default().push((object, it.pointer)));
    }
    let mut each_field = by_field.values().cycle();
    let sort = |objects: &'_ [Value], wanted: bool| {
        objects.iter().filter(|it| is_custom(it) == wanted).cloned().collect::<Vec<_>>()
    };
    // Each with whether its objects are ours, and whether they are custom resources.
    let pools = [(&generated, true, false), (&real, false, false), (&generated, true, true), (&real, false, true)];
    let pools = pools.map(|(objects, is_ours, custom)| (sort(objects, custom), is_ours, custom));
    let mut seen: HashSet<String> = generated.iter().chain(&real).map(Value::to_string).collect();
    while cases.len() < options.count.unwrap_or(20_000) {
        let share = generator.rng.usize(..100);
        let (pool, is_ours, custom) = &pools[[60, 80, 90].partition_point(|end| share >= *end)];
        let case = match (share, generator.rng.choice(pool), generator.rng.u8(..20)) {
            (..2, ..) => generator.rng.choice(&others).map(|it| match share {
                0 => generator.rename(it),
                _ => with_metadata_of(
                    it,
                    &generator.spoil(
                        &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": full_metadata()}),
                        None,
                        false,
                    ),
                ),
            }),
            (..42, ..) => each_field
                .next()
                .and_then(|it| generator.rng.choice(it))
                .map(|(it, pointer)| generator.spoil(it, Some(pointer), false)),
            (_, parent, 0) => parent.map(|it| generator.rename(it)),
            (_, parent, ..10) => parent.map(|it| generator.change(it)),
            (_, parent, _) => parent.map(|it| generator.spoil(it, None, *custom)),
        };
        cases.extend(case.filter(|it| seen.insert(it.to_string())).map(|it| (it, *is_ours)));
    }
    let built_in = sort(&ruled, false);
    let mut unreached = schemas.reachable_fields(&built_in);
    let all = unreached.len();
    cases.iter().flat_map(|(case, _)| schemas.places(case)).for_each(|place| _ = unreached.remove(&place.field));
    println!(
        "they have {} of the {all} fields of the kinds with rules; not {:?}",
        all - unreached.len(),
        Vec::from_iter(unreached.iter().map(|it| short(it)))
    );
    for (sent, is_ours) in cases {
        let mut reply = client.dry_create(&sent)?;
        // A dry run allocates nothing, and so takes any node port.
        if reply.is_accepted() && sent["kind"] == "Service" && is_refused(&sent) {
            reply = client.send("POST", &client.locate(&sent)?.1, "application/json", sent.to_string().as_bytes())?;
        }
        lines.push(answer(&sent, &reply, is_ours)?);
    }
    Ok(lines)
}

fn full_metadata() -> Value {
    let owner = json!({"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "controller": true});
    json!({"labels": {"a": "b"}, "annotations": {"a": "b"}, "finalizers": ["example.com/a"], "ownerReferences": [owner]})
}

fn with_metadata_of(object: &Value, other: &Value) -> Value {
    let mut object = object.clone();
    other["metadata"]
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| object["metadata"][key] = value.clone());
    object
}
