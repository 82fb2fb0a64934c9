//! The defaults and bounds that the fields' sentences state.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use k8s_types_oracle::{Client, text};
use regex::Regex;
use serde_json::{Value, json};

use crate::Options;
use crate::defaults::{accepted_cases, comparable, decode, short};

/// How many objects that have a field are tried, since some defaults and bounds depend on its neighbours.
const TRIES: usize = 200;

#[derive(Debug)]
enum Claim {
    Default(Value),
    /// A value or a length at the bound, and the next one beyond.
    Bound(i64, i64),
}

/// The best of several tries counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    /// No accepted object has the field: it is in a status, in options, behind a gate, or newer than the server.
    NotReached,
    /// The server stores no default, so a kubelet or controller supplies it; or another fault hides the bound.
    NotShown,
    Contradicted,
    Confirmed,
}

pub fn run(client: &Client, options: &Options) -> Result<()> {
    let (schemas, cases) = accepted_cases(client, options.count.unwrap_or(10_000), options.seed)?;
    let mut stored: Vec<Value> = cases.iter().map(|(_, reply)| comparable(decode(reply)?)).collect::<Result<_>>()?;
    // The seeds name their Fibre Channel disks by `wwids`, and then `lun` is not looked at.
    stored.insert(0, json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {
        "containers": [{"name": "a", "image": "a"}], "volumes": [{"name": "a", "fc": {"targetWWNs": ["a"], "lun": 1}}]}}));
    let mut holders: BTreeMap<String, Vec<(&Value, String)>> = BTreeMap::new();
    for object in &stored {
        for place in schemas.places(object).into_iter().filter(|place| place.is_field()) {
            holders.entry(place.field).or_default().push((object, place.pointer));
        }
    }
    let (mut verdicts, mut sentences) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    read_sentences(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../proto/k8s.io"), &mut sentences)?;
    for (field, claim) in claims(&sentences)? {
        let holders = holders.get(field).map_or(&[][..], Vec::as_slice);
        let mut verdict = Verdict::NotReached;
        for (object, pointer) in holders.iter().step_by(1 + holders.len() / TRIES) {
            if verdict != Verdict::Confirmed {
                verdict = verdict.max(judge(client, object, pointer, &claim)?);
            }
        }
        verdicts.entry(verdict).or_default().push(format!("{} {claim:?}", short(field)));
    }
    for (verdict, claims) in &verdicts {
        println!("{verdict:?}: {}", claims.len());
        claims.iter().filter(|_| *verdict != Verdict::Confirmed).for_each(|claim| println!("    {claim}"));
    }
    ensure!(!verdicts.contains_key(&Verdict::Contradicted), "the server contradicts a sentence");
    Ok(())
}

/// Each field of a stable version, by its name in OpenAPI.
fn read_sentences(path: &Path, sentences: &mut Vec<(String, String)>) -> Result<()> {
    if path.is_dir() {
        return path.read_dir()?.try_for_each(|entry| read_sentences(&entry?.path(), sentences));
    }
    let (mut package, mut message, mut comment) = (String::new(), "", "");
    let source = std::fs::read_to_string(path)?;
    for line in source.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["package", name] => package = name.replace("k8s.io", "io.k8s").replace('_', "-").replace(';', ""),
            ["message", name, ..] => message = name,
            [_, _, name, "=", ..] if !package.contains("alpha") && !package.contains("beta") => {
                sentences.push((format!("{package}.{message}.{name}"), comment.into()));
            }
            _ => {}
        }
        comment = line.trim().strip_prefix("// ").unwrap_or_default();
    }
    Ok(())
}

fn claims(sentences: &[(String, String)]) -> Result<Vec<(&str, Claim)>> {
    let default = Regex::new(r"\b(?:unset|empty|0) means (?:`([^`]+)`|(true|false|\d+%?)|octal \d+ \((\d+)\))[.,;]")?;
    let least = Regex::new(r"\b(?:[Ff]rom (\d+) to \d|at least (\d+)[.,;])")?;
    let most = Regex::new(r"\b(?:[Ff]rom \d+ to|[Uu]p to|at most) (\d+)\b( [KM]iB)?")?;
    let first = |pattern: &Regex, sentence| -> Option<String> {
        let found = pattern.captures(sentence).filter(|found| !found[0].ends_with("iB"))?;
        Some(found.iter().skip(1).flatten().next()?.as_str().into())
    };
    let mut claims = Vec::new();
    for (field, sentence) in sentences {
        let bound = |pattern, step| first(pattern, sentence)?.parse().ok().map(|at| Claim::Bound(at, at + step));
        let value = first(&default, sentence).map(|it| Claim::Default(it.parse().unwrap_or(json!(it))));
        claims.extend([value, bound(&least, -1), bound(&most, 1)].into_iter().flatten().map(|it| (&**field, it)));
    }
    Ok(claims)
}

fn judge(client: &Client, object: &Value, pointer: &str, claim: &Claim) -> Result<Verdict> {
    let name = pointer.rsplit('/').next().unwrap_or_default();
    let ask = |change: &dyn Fn(&Value) -> Value| {
        let mut object = object.clone();
        object.pointer_mut(pointer).into_iter().for_each(|value| *value = change(value));
        client.dry_create(&object)?.json()
    };
    let (at, beyond) = match claim {
        Claim::Bound(at, beyond) => (ask(&|old| sized(old, *at))?, ask(&|old| sized(old, *beyond))?),
        Claim::Default(stated) => {
            return Ok(match ask(&|_| Value::Null)?.pointer(pointer) {
                Some(stored) if stored == stated || stored[0] == *stated => Verdict::Confirmed,
                Some(_) => Verdict::Contradicted,
                None => Verdict::NotShown,
            });
        }
    };
    let is_refused = |reply: &Value| reply["status"] == "Failure";
    let faults_of_field = |reply: &Value| {
        let causes = reply["details"]["causes"].as_array().into_iter().flatten();
        causes.filter(|cause| text(&cause["field"]).ends_with(name)).count()
    };
    Ok(match (is_refused(&at), is_refused(&beyond)) {
        (false, true) => Verdict::Confirmed,
        (true, true) if faults_of_field(&beyond) > faults_of_field(&at) => Verdict::Confirmed,
        // A zero is often taken for unset, and replaced.
        (_, false)
            if beyond
                .pointer(pointer)
                .is_some_and(|it| matches!(claim, Claim::Bound(_, n) if *it == sized(it, *n))) =>
        {
            Verdict::Contradicted
        }
        _ => Verdict::NotShown,
    })
}

/// A value like `old`, of this length, or this number.
fn sized(old: &Value, size: i64) -> Value {
    let length = size.max(0) as usize;
    match old {
        Value::String(text) => text.chars().chain(std::iter::repeat('a')).take(length).collect::<String>().into(),
        Value::Array(items) => items.iter().cycle().take(length).cloned().collect(),
        Value::Object(entries) => {
            (0..length).zip(entries.values().cycle()).map(|(at, it)| (format!("key{at}"), it.clone())).collect()
        }
        _ => size.into(),
    }
}
