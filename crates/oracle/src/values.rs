//! Values that a field is likely to take.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Schemas;
use crate::client::items;
use crate::schema::Type;

const DIGEST: &str = "@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
const IMAGE_NAMES: &[&str] =
    &["web", "a/web", "example.com:5000/web", "localhost/a__b", "Web", "Host/web", "a//b", "a_.b"];
const IMAGE_ENDS: &[&str] = &["", "", ":latest", ":1.2", ":Latest", ":", DIGEST, "@sha256:12"];
const QUANTITIES: &[&str] =
    &["1", "2", "0.5", "2000m", "1024Mi", "1Gi", "1.5Gi", "1e3", "100u", "1.0005", "0.0001Ki", "0"];

/// By how a field's name ends, in lower case.
const WORDS: &[(&str, &[&str])] = &[
    ("fieldpath", &["metadata.name", "metadata.namespace"]),
    ("path", &["/data", "/var/a", "data"]),
    ("ip", &["192.0.2.7", "None"]),
    ("ips", &["192.0.2.7", "192.0.2.8"]),
    ("cidr", &["192.0.2.0/24"]),
    ("cidrs", &["192.0.2.0/24", "2001:db8::/64"]),
    ("ranges", &["192.0.2.0/24"]),
    ("expression", &["true", "1 < 2"]),
    ("apiversion", &["v1", "apps/v1"]),
    ("group", &["", "example.com", "snapshot.storage.k8s.io"]),
    ("kind", &["PersistentVolumeClaim", "VolumeSnapshot", "User", "Group", "ServiceAccount"]),
    ("operator", &["Exists", "In", "Equal"]),
    ("finalizers", &["example.com/a", "example.com/b", "kubernetes"]),
    ("policy", &["Always", "Never", "Retain", "Delete", "None"]),
    ("", &["a", "b", "web", "app", "example.com/a", "example.com"]),
];

/// A value of a type, for a field of this name. A struct has its required fields, and now and then another.
pub(crate) fn invent(schemas: &Schemas, ty: Type<'_>, field: &str, rng: &mut Rng) -> Value {
    let field = field.rsplit('.').next().unwrap_or_default().to_lowercase();
    if let Some(constant) = rng.choice(items(&ty.schema["enum"])) {
        return constant.clone();
    }
    if let Some(text) = ty.schema["pattern"].as_str().and_then(|it| crate::patterns::sample(it, rng)) {
        return text.into();
    }
    let name = match ty.schema["format"].as_str() {
        Some("date-time") if !ty.name.ends_with("Time") => "Time",
        _ if ty.schema["x-kubernetes-int-or-string"] == true => "IntOrString",
        _ => ty.name,
    };
    match (name.rsplit('.').next().unwrap_or_default(), ty.schema["type"].as_str(), schemas.element(ty)) {
        ("Quantity", ..) => pick(QUANTITIES, rng).into(),
        ("IntOrString", ..) => [json!(0), json!(1), json!(8080), json!("http"), json!("50%")][rng.usize(..5)].clone(),
        ("Time", ..) => "2031-07-09T14:05:33Z".into(),
        ("MicroTime", ..) => "2031-07-09T14:05:33.000250Z".into(),
        (_, Some("boolean"), _) => rng.bool().into(),
        (_, Some("integer" | "number"), _) => pick(&[0, 1, 1, 2, 3, 30, 100, 600, 8080, -1], rng).into(),
        (_, Some("string"), _) if ty.schema["format"] == "byte" => pick(&["YQ==", "AP8="], rng).into(),
        (_, Some("string"), _) if field == "image" || field == "reference" => {
            [pick(IMAGE_NAMES, rng), pick(IMAGE_ENDS, rng)].concat().into()
        }
        (_, Some("string"), _) => {
            WORDS.iter().find(|(end, _)| field.ends_with(end)).map(|(_, words)| pick(words, rng)).into()
        }
        (_, Some("array"), Some(item)) => json!([invent(schemas, item, &field, rng)]),
        (_, _, Some(entry)) => json!({key(entry, rng): invent(schemas, entry, "", rng)}),
        _ => {
            let (required, count) = (items(&ty.schema["required"]), schemas.fields(ty).count());
            let extra = rng.usize(..=count * 2);
            let fields = schemas.fields(ty).enumerate();
            let chosen = fields.filter(|(at, (name, _))| *at == extra || required.iter().any(|it| it == name));
            Value::Object(chosen.map(|(_, (name, ty))| (name.into(), invent(schemas, ty, name, rng))).collect())
        }
    }
}

/// A key for a map with such values.
pub(crate) fn key(entry: Type<'_>, rng: &mut Rng) -> &'static str {
    pick(if entry.name.ends_with(".Quantity") { &["cpu", "memory", "storage"] } else { &["a", "b", "app"] }, rng)
}

fn pick<T: Copy>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.usize(..choices.len())]
}
