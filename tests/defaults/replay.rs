//! One recorded write, made again on the model. `cargo xtask oracle writes` judges with this too.

use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::patch::{Patch, PatchType};
use k8s_types::server::{Schemas, Write, WriteError};
use serde_json::{Value, json};

/// Ours and the server's, without what only a server can choose.
pub fn outcomes(schemas: &Schemas, line: &Value) -> (Value, Value) {
    let reply = &line["reply"];
    let ours = match write(schemas, line) {
        Ok(object) => json!({"object": comparable(object, line)}),
        Err(WriteError::Conflicts(all)) => conflicts(all.iter().map(|it| (&*it.manager.name, it.path.clone()))),
        Err(other) => json!({"error": other.to_string()}),
    };
    let causes = reply["details"]["causes"].as_array().into_iter().flatten();
    let theirs = match line["code"] == 409 {
        true => conflicts(
            causes.map(|it| (text(&it["message"]).split('"').nth(1).unwrap_or(""), text(&it["field"]).into())),
        ),
        false => json!({"object": comparable(reply.clone(), line)}),
    };
    (ours, theirs)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A server's paths are spelt in another way, so only their letters and digits count.
fn conflicts<'a>(all: impl Iterator<Item = (&'a str, String)>) -> Value {
    let mut all = Vec::from_iter(
        all.map(|(manager, path)| format!("{manager} {}", path.replace(|it: char| !it.is_alphanumeric(), ""))),
    );
    all.sort();
    json!({"conflicts": all})
}

fn write(schemas: &Schemas, line: &Value) -> Result<Value, WriteError> {
    let (live, mut sent) = (&line["live"], line["sent"].clone());
    let mut write = Write::by(text(&line["manager"])).with_uid(text(&line["reply"]["metadata"]["uid"]));
    write = if line["force"] == true { write.force() } else { write };
    write = if line["subresource"] == "/status" { write.to_status() } else { write };
    // A server takes the namespace from the URL.
    if let Some(namespace) = line["reply"]["metadata"].get("namespace").filter(|_| live.is_null()) {
        sent["metadata"]["namespace"] = namespace.clone();
    }
    let patch_type = match text(&line["verb"]) {
        "create" => return schemas.create(&sent, &write),
        "apply" => {
            return schemas.apply(live.as_object().map(|_| live), &ApplyConfiguration::from_manifest(sent)?, &write);
        }
        "replace" if line["subresource"] == "/scale" => {
            return schemas.scale(live, sent["spec"]["replicas"].as_i64().unwrap_or(0) as i32, &write);
        }
        "replace" => return schemas.update(live, &sent, &write),
        "json" => PatchType::Json,
        "merge" => PatchType::Merge,
        _ => PatchType::Strategic,
    };
    schemas.patch(live, &Patch::new(patch_type, sent), &write)
}

fn comparable(mut object: Value, line: &Value) -> Value {
    let metadata = object["metadata"].as_object_mut().expect("an object has metadata");
    metadata.remove("resourceVersion");
    // Their order follows their times.
    if let Some(Value::Array(entries)) = metadata.remove("managedFields") {
        let key = |it: &Value| ["manager", "operation", "subresource"].map(|name| text(&it[name])).join(" ");
        object["owners"] = entries.iter().map(|it| (key(it), json!([it["apiVersion"], it["fieldsV1"]]))).collect();
    }
    forget_chosen(&mut object, &format!("{}{}", line["live"], line["sent"]));
    object
}

/// Times and allocated values go, unless the write had them to go by.
fn forget_chosen(value: &mut Value, given: &str) {
    const CHOSEN: &str = "creationTimestamp lastPhaseTransitionTime lastTransitionTime timeAdded clusterIP clusterIPs ipFamilies \
        nodePort healthCheckNodePort";
    match value {
        Value::Object(members) => {
            let is_given = |name: &str, it: &Value| given.contains(&format!("\"{name}\":{it}"));
            members.retain(|name, it| !CHOSEN.split(' ').any(|chosen| chosen == name) || is_given(name, it));
            members.values_mut().for_each(|it| forget_chosen(it, given));
        }
        Value::Array(items) => items.iter_mut().for_each(|it| forget_chosen(it, given)),
        _ => {}
    }
}
