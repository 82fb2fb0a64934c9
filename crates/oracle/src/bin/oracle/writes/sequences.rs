//! Seeded sequences of writes by three managers, with the server's replies.

use anyhow::Result;
use k8s_types::patch::{PatchType, diff_values};
use k8s_types_oracle::{Client, Generator, text};
use serde_json::{Value, json};

use crate::Options;
use crate::drift::{Subjects, part_that_differs};

const MANAGERS: [&str; 3] = ["first", "second", "third"];

/// Each line is a definition, or a write with the object before it and the reply.
pub fn ask(client: &Client, options: &Options) -> Result<Vec<Value>> {
    let Subjects { seeds, schemas, definitions, own_count } = Subjects::install(client, options)?.without_prereleases();
    let mut lines = Vec::from_iter(definitions.iter().map(|it| json!({"definition": it})));
    let mut generator = Generator::new(&schemas, &seeds, options.seed);
    for number in 0..options.count.unwrap_or(10_000) {
        let which = generator.rng.usize(..seeds.len());
        let mut first = seeds[which].clone();
        first["metadata"]["name"] = format!("sequence-{number}").into();
        let (mut live, mut last_applied) = (Value::Null, [(); 3].map(|()| first.clone()));
        for _ in 0..generator.rng.usize(3..6) {
            let manager = generator.rng.usize(..3);
            let mut line = next(&mut generator, &first, &live, &mut last_applied[manager])?;
            (line["manager"], line["ours"]) = (MANAGERS[manager].into(), (which < own_count).into());
            let url = if line["verb"] == "create" { client.locate(&first)?.1 } else { client.url(&first)? };
            let force = if line["verb"] == "apply" { format!("&force={}", line["force"]) } else { String::new() };
            let (method, content_type) = match text(&line["verb"]) {
                "create" => ("POST", "application/json".into()),
                "replace" => ("PUT", "application/json".into()),
                "apply" => ("PATCH", "application/apply-patch+yaml".into()),
                other => ("PATCH", format!("application/{other}-patch+json")),
            };
            let asked = format!("{url}{}?fieldManager={}{force}", text(&line["subresource"]), MANAGERS[manager]);
            let reply = client.send(method, &asked, &content_type, line["sent"].to_string().as_bytes())?;
            (line["live"], line["code"]) = (live.clone(), reply.code.into());
            // The reply of that subresource is not the object.
            line["reply"] = if reply.is_accepted() && line["subresource"] == "/scale" {
                client.get(&url)?
            } else {
                reply.json()?
            };
            if reply.is_accepted() {
                live = line["reply"].clone();
            }
            // Other refusals are validation's.
            lines.extend((reply.is_accepted() || reply.code == 409).then_some(line));
        }
    }
    Ok(lines)
}

fn next(generator: &mut Generator<'_>, first: &Value, live: &Value, last_applied: &mut Value) -> Result<Value> {
    let (way, force) = (generator.rng.u8(..20), generator.rng.bool());
    if live.is_null() {
        *last_applied = generator.change(first);
        return Ok(json!({"verb": if way < 4 { "create" } else { "apply" }, "force": force, "sent": last_applied}));
    }
    let identity = json!({"apiVersion": first["apiVersion"], "kind": first["kind"], "metadata": {"name": first["metadata"]["name"]}});
    let patch = |verb: &str, edited: &Value| -> Result<Value> {
        let (verb, sent) = match verb {
            "json" => (verb, diff_values(PatchType::Json, live, edited)?),
            "strategic-merge" if let Ok(sent) = diff_values(PatchType::Strategic, live, edited) => (verb, sent),
            _ => ("merge", diff_values(PatchType::Merge, live, edited)?),
        };
        Ok(json!({"verb": verb, "sent": sent.as_value()}))
    };
    let mut line = match way {
        ..9 => {
            let edited = generator.change(if way < 5 { last_applied } else { first });
            *last_applied = if way < 7 { edited } else { part_that_differs(first, &edited) };
            json!({"verb": "apply", "sent": last_applied})
        }
        9..11 => json!({"verb": "replace", "sent": generator.change(live)}),
        11..16 => patch(
            ["json", "merge", "merge", "strategic-merge", "strategic-merge"][usize::from(way - 11)],
            &generator.change(live),
        )?,
        16 => json!({"verb": "apply", "sent": generator.with_status(&identity), "subresource": "/status"}),
        17 => json!({"verb": "replace", "sent": generator.with_status(live), "subresource": "/status"}),
        18 => json!({"verb": "apply", "sent": generator.with_status(last_applied)}),
        _ => {
            let sent = json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": identity["metadata"], "spec": {"replicas": generator.rng.u8(..4)}});
            json!({"verb": if generator.rng.bool() { "apply" } else { "replace" }, "sent": sent, "subresource": "/scale"})
        }
    };
    line["force"] = force.into();
    Ok(line)
}
