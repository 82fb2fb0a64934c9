//! Changes that a server would take in a create, sent as updates.

use anyhow::Result;
use k8s_types_oracle::{Client, Generator, Schemas, read, real, seeds, text};
use serde_json::{Value, json};

use super::{answer, has_rules};
use crate::Options;

const PER_OBJECT: usize = 8;

pub fn ask(client: &Client, options: &Options) -> Result<Vec<Value>> {
    let mut own = read(include_str!("../../../../data/validation.yaml"))?;
    let mut lines = Vec::new();
    for definition in own.extract_if(.., |it| it["kind"] == "CustomResourceDefinition") {
        client.apply(&definition, "oracle", true)?.accepted()?;
        client.wait_for_kind(&definition)?;
        lines.push(json!({"definition": definition, "ours": true}));
    }
    // These would change how the server treats the others.
    let is_active = |it: &Value| {
        ["admissionregistration", "flowcontrol", "apiregistration"]
            .iter()
            .any(|group| text(&it["apiVersion"]).starts_with(group))
    };
    let mut parents = seeds()?;
    parents.extend(own);
    parents
        .retain(|it| has_rules(it) && !is_active(it) && it["metadata"]["name"].is_string() && client.is_patchable(it));
    let mut schemas = Schemas::fetch(client, &parents)?;
    let (definitions, objects) = real::install(client, &options.real_definitions()?, &mut schemas, options.seed)?;
    lines.extend(definitions.iter().map(|it| json!({"definition": it})));
    let mut generator = Generator::new(&schemas, &parents, options.seed);
    let grown = generator.accepted(client, &parents, 1500)?;
    let wanted = lines.len() + options.count.unwrap_or(10_000);
    for number in 0.. {
        let is_ours = objects.is_empty() || number % 5 > 0;
        let mut first = if is_ours {
            &grown[generator.rng.usize(..grown.len())].0
        } else {
            &objects[generator.rng.usize(..objects.len())]
        }
        .clone();
        rename(&mut first, number);
        if !client.apply(&first, "ours", false)?.is_accepted() {
            continue;
        }
        let url = client.url(&first)?;
        let status = match text(&first["kind"]) {
            "PersistentVolumeClaim" => json!({"phase": "Bound", "capacity": first["spec"]["resources"]["requests"]}),
            "Job" => json!({"startTime": "2031-07-09T14:05:33Z"}),
            _ => Value::Null,
        };
        if !status.is_null() && generator.rng.bool() {
            client.send(
                "PATCH",
                &format!("{url}/status"),
                "application/merge-patch+json",
                json!({"status": status}).to_string().as_bytes(),
            )?;
        }
        for _ in 0..PER_OBJECT {
            let (old, is_apply) = (client.get(&url)?, generator.rng.bool());
            let mut sent = generator.change(&first);
            let created = client.dry_create(&sent)?;
            if !created.is_accepted() && created.code != 409 {
                continue;
            }
            // A dry run allocates nothing, and so takes any node port.
            let ports = sent["spec"]["ports"].as_array().into_iter().flatten();
            if ports.filter_map(|port| port["nodePort"].as_i64()).any(|number| !(0..65_536).contains(&number)) {
                continue;
            }
            if !is_apply {
                sent["metadata"]["resourceVersion"] = old["metadata"]["resourceVersion"].clone();
            }
            let reply = if is_apply { client.dry_apply(&sent, "ours")? } else { client.dry_replace(&sent)? };
            let mut line = answer(&sent, &reply, is_ours)?;
            (line["old"], line["manifest"]) = (old, if is_apply { first.clone() } else { Value::Null });
            // The server's own controllers write to a definition.
            lines.extend((reply.code != 409).then_some(line));
        }
        if lines.len() >= wanted {
            break;
        }
    }
    Ok(lines)
}

fn rename(object: &mut Value, number: usize) {
    object["metadata"]["name"] = match text(&object["kind"]) {
        "CustomResourceDefinition" => {
            object["spec"]["group"] = format!("g{number}.example.com").into();
            format!("{}.g{number}.example.com", text(&object["spec"]["names"]["plural"]))
        }
        "IPAddress" => format!("198.51.{}.{}", number / 250, number % 250),
        _ => format!("{}-{number}", text(&object["metadata"]["name"])),
    }
    .into();
}
