//! Go fills every kind, and we match its bytes in all four directions.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Result, ensure};
use k8s_types::{ByteString, EncodeOptions, KindInfo, json};
use k8s_types_conformance::{Tally, oracle, root};
use serde::Deserialize;
use serde_json::Value;

use crate::subject::{Outcome, Subject, compare};

const RANDOM_FILLINGS: usize = 100;
/// The laws need no oracle, and take far longer than the comparison of bytes.
const FILLINGS_FOR_LAWS: usize = 10;
const VECTORS: &str = "tests/data/vectors.tsv";
const DROPPED_VERSIONS: [&str; 2] = ["apidiscovery.k8s.io/v2beta1", "metrics.k8s.io/v1alpha1"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filling {
    api_version: String,
    kind: String,
    filling: String,
    json: ByteString,
    proto: ByteString,
    go: BTreeMap<String, Outcome>,
    adjusted: BTreeMap<String, Outcome>,
}

pub fn run(write_vectors: bool) -> Result<()> {
    let (mut bytes, mut laws) = (Tally::default(), Tally::default());
    let (mut kinds, mut vectors) = (BTreeSet::new(), BTreeMap::new());
    oracle("objects", &["fill", "-random", &RANDOM_FILLINGS.to_string()], &[(); 0], |filling: Filling| {
        check_bytes(&filling, &mut bytes);
        let number = filling.filling.strip_prefix("random-").map_or(Ok(0), str::parse::<usize>)?;
        match (number < FILLINGS_FOR_LAWS).then(|| check_laws(&filling)) {
            None => {}
            Some(Ok(())) => laws.equal(),
            Some(Err(error)) => {
                laws.mismatch(format_args!("{} {} {}: {error}", filling.api_version, filling.kind, filling.filling))
            }
        }
        let key = (filling.api_version.clone(), filling.kind.clone());
        if let Some(vector) = as_vector(&filling) {
            vectors.entry(key.clone()).or_insert(vector);
        }
        kinds.insert(key);
        Ok(())
    })?;
    // Go has no scheme for these: the removed kinds, which the fixtures cover, and one that is no runtime.Object.
    let is_outside_go = |info: &KindInfo| {
        info.kind.starts_with("PodSecurityPolicy")
            || info.api_version.starts_with("autoscaling/v2beta")
            || info.kind == "ApplyOptions"
    };
    let (earlier, mut missed) = (std::fs::read_to_string(root().join(VECTORS))?, Vec::new());
    for info in KindInfo::all().filter(|info| !is_outside_go(info)) {
        let (key, start) =
            ((info.api_version.into(), info.kind.into()), format!("{}\t{}\t", info.api_version, info.kind));
        match earlier.split_inclusive('\n').find(|line| line.starts_with(&start)) {
            _ if kinds.contains(&key) => {}
            // A version that upstream has dropped keeps the bytes that an earlier Go wrote.
            Some(line) if DROPPED_VERSIONS.contains(&info.api_version) => _ = vectors.insert(key, line.into()),
            _ => missed.push(info),
        }
    }
    println!("Go filled {} kinds", kinds.len());
    let outcome = bytes.finish("objects, in four directions", kinds.len() * (RANDOM_FILLINGS + 2) * 4);
    laws.finish("objects, through serde_json, tidy, YAML and clone", kinds.len() * (FILLINGS_FOR_LAWS + 2))
        .and(outcome)?;
    ensure!(missed.is_empty(), "Go did not fill {missed:?}");
    sync_vectors(&vectors.into_values().collect::<String>(), write_vectors)
}

fn check_bytes(filling: &Filling, tally: &mut Tally) {
    let (from_json, from_proto) =
        (Subject::decode(&filling.kind, &filling.json), Subject::decode(&filling.kind, &filling.proto));
    for (direction, go) in &filling.go {
        let source = if direction.starts_with("proto") { &from_proto } else { &from_json };
        let source = source.as_ref().map_err(|error| anyhow::anyhow!("{error}"));
        let (ours, usual) = match direction.as_str() {
            "pretty" => (source.and_then(|subject| Ok(json::to_vec_pretty(subject)?)), &filling.json),
            "jsonToJson" | "protoToJson" => (source.and_then(Subject::json), &filling.json),
            _ => (source.and_then(Subject::protobuf), &filling.proto),
        };
        let case = format!("{} {} {} {direction}", filling.api_version, filling.kind, filling.filling);
        compare(tally, &case, ours, go, filling.adjusted.get(direction), usual);
    }
}

/// The table-driven paths must agree with the generated ones.
fn check_laws(filling: &Filling) -> Result<()> {
    let subject = Subject::decode(&filling.kind, &filling.json)?;
    let text = subject.json()?;
    ensure!(subject.clone().json()? == text && subject.clone() == subject, "a clone differs");
    let tidy = json::to_vec_with(&subject, &EncodeOptions::new().tidy(true))?;
    let decode = |text| Subject::decode(&filling.kind, text);
    ensure!(decode(&tidy)? == decode(&text)?, "the tidy form decodes to another object");
    let tree: Value = json::from_slice(&text)?;
    let respell = |value: &Value| json::to_vec(value);
    let (plain, plain_text) = (serde_json::to_value(&subject)?, serde_json::to_vec(&subject)?);
    ensure!(respell(&plain)? == respell(&json::from_slice(&plain_text)?)?, "serde_json's value is not its text");
    let reread: Value = json::from_slice(&decode(&plain_text)?.json()?)?;
    let expected: Value = json::from_slice(&decode(&text)?.json()?)?;
    ensure!(respell(&reread)? == respell(&expected)?, "serde_json's text decodes to another object");
    let from_yaml: Value = k8s_types::yaml::from_str(&k8s_types::yaml::to_string(&subject)?)?;
    ensure!(same_but_for_zero_signs(&from_yaml, &tree), "YAML gives another value");
    Ok(())
}

/// YAML respells numbers, as in Go: `1.0` is `1`, and `-0` is `0`.
fn same_but_for_zero_signs(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| same_but_for_zero_signs(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.keys().eq(right.keys())
                && left.values().zip(right.values()).all(|(left, right)| same_but_for_zero_signs(left, right))
        }
        _ => left == right,
    }
}

/// One line for `cargo test`: a filling whose two encodings Go turns into each other. A list's items have their own
/// line, so for a list the first random filling will do.
fn as_vector(filling: &Filling) -> Option<String> {
    let is_wanted =
        if filling.kind.ends_with("List") { filling.filling.starts_with("random") } else { filling.filling != "none" };
    let is_plain =
        filling.adjusted.is_empty() && filling.go.iter().all(|(name, go)| name == "pretty" || go.bytes.is_none());
    let text = str::from_utf8(&filling.json).ok().filter(|_| is_wanted && is_plain && filling.kind != "WatchEvent")?;
    let mut line = format!("{}\t{}\t{text}\t", filling.api_version, filling.kind);
    writeln!(line, "{}", json::to_string(&filling.proto).ok()?.trim_matches('"')).ok()?;
    Some(line)
}

fn sync_vectors(vectors: &str, write: bool) -> Result<()> {
    if write {
        std::fs::write(root().join(VECTORS), vectors)?;
    }
    let is_current = std::fs::read_to_string(root().join(VECTORS)).is_ok_and(|stored| stored == vectors);
    ensure!(is_current, "{VECTORS} is stale; run `cargo xtask conformance objects --write-vectors`");
    Ok(())
}
