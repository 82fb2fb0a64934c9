//! Changes that a server is likely to refuse.

use fastrand::Rng;
use serde_json::{Value, json};

const TEXTS: &[&str] = &[
    "",
    "",
    " ",
    "A",
    "Web",
    "a_b",
    "a.b",
    "a/b",
    "a/b/c",
    "-a",
    "a-",
    "a b",
    " a",
    "..",
    "../a",
    "..a",
    ".",
    "/",
    "/a",
    "/a/../b",
    "//a",
    "*",
    "*.a.b",
    "*/*",
    "a/*",
    "0",
    "1",
    "80",
    "0%",
    "50%",
    "150%",
    "a:b",
    "a=b",
    "é",
    "a\nb",
    "a%b",
    "None",
    "Always",
    "Never",
    "Local",
    "In",
    "Exists",
    "Gt",
    "Lt",
    "localhost/a",
    "kubernetes.io/a",
    "system-a",
    "v1",
    "a/v1",
    "127.0.0.1",
    "010.0.0.1",
    "192.0.2.1",
    "192.0.2.1/24",
    "192.0.2.0/33",
    "192.0.2.0/25",
    "2001:DB8::1",
    "::ffff:192.0.2.1",
    "fe80::1",
    "https://a.b/c?d",
    "http://a.b",
    "1 +",
    "* * * * *",
    "61 * * * *",
    "TZ=UTC 1 * * * *",
    "Mars/Olympus",
    "2031-02-30",
    "metadata.labels",
    "metadata.labels['a']",
    "limits.hugepages-2Mi",
    "net.a",
    "kernel.sem",
    "windows",
    "linux",
    "a\\b",
];
const NUMBERS: &[i64] = &[-1, -1, 0, 0, 1, 2, 31, 101, 256, 512, 3601, 65_536, 100_001, 1_000_000_001, i32::MAX as i64];
const QUANTITIES: &[&str] = &["-1", "0", "1m", "500m", "3", "3Mi", "1Ti"];
const KEYS: &[&str] = &[
    "",
    "A",
    "a b",
    "a/b/c",
    "..a",
    "-a",
    "example.com/gpu",
    "kubernetes.io/a",
    "hugepages-2Mi",
    "hugepages-a",
    "pods",
    "storage",
    "requests.cpu",
    "gpu",
    "job-name",
    "controller-uid",
    "kubernetes.io/config.mirror",
    "kubernetes.io/ingress.class",
    "controller.kubernetes.io/pod-deletion-cost",
    "seccomp.security.alpha.kubernetes.io/pod",
    "container.apparmor.security.beta.kubernetes.io/web",
    "service.beta.kubernetes.io/load-balancer-source-ranges",
];

fn text(old: &str, rng: &mut Rng) -> String {
    let mut characters: Vec<char> = old.chars().collect();
    match rng.u8(..10) {
        0 => "a".repeat([16, 53, 63, 64, 254][rng.usize(..5)]),
        1 => old.to_lowercase(),
        2 | 3 if !characters.is_empty() => {
            let at = rng.usize(..characters.len());
            characters.splice(
                at..at + rng.usize(..2),
                rng.choice(['x', 'X', '-', '.', '/', '_', '9', ':']).filter(|_| rng.bool()),
            );
            characters.into_iter().collect()
        }
        _ => TEXTS[rng.usize(..TEXTS.len())].into(),
    }
}

/// Another value of the same type. `type_name` is that of the schema, or of a map's values.
pub(crate) fn value(old: &Value, type_name: &str, is_map: bool, rng: &mut Rng) -> Value {
    let mut new = old.clone();
    let is_quantity = type_name.ends_with(".Quantity");
    match &mut new {
        Value::Object(entries) if is_map => {
            let value =
                if is_quantity { json!("2") } else { entries.values().next().cloned().unwrap_or(json!("YQ==")) };
            entries.insert(KEYS[rng.usize(..KEYS.len())].into(), value);
        }
        Value::Object(members) => {
            drop(rng.choice(Vec::from_iter(members.keys().cloned())).map(|key| members.remove(&key)))
        }
        Value::Array(items) => items.extend(rng.choice(items.clone())),
        Value::Bool(flag) => *flag = !*flag,
        _ if is_quantity => return QUANTITIES[rng.usize(..QUANTITIES.len())].into(),
        _ if type_name.ends_with("Time") => {}
        Value::String(old) if !type_name.ends_with(".IntOrString") || rng.bool() => return text(old, rng).into(),
        _ if type_name.ends_with(".IntOrString") && rng.bool() => return text("", rng).into(),
        Value::Number(number) if rng.bool() => return (number.as_i64().unwrap_or(0) + rng.i64(-2..3)).into(),
        _ => return NUMBERS[rng.usize(..NUMBERS.len())].into(),
    }
    new
}

/// What only a custom resource's schema can refuse. In a built-in kind, decoding does.
pub(crate) fn misshapen(old: &Value, rng: &mut Rng) -> Value {
    let mut new = old.clone();
    match new.as_object_mut().filter(|_| rng.bool()) {
        Some(members) => _ = members.insert("stray".into(), json!({"a": 1})),
        None => new = json!([null, 1.5, 3_000_000_000_i64, 2, "a", true, [], {}])[rng.usize(..8)].take(),
    }
    new
}
