//! YAML text against Go: kubectl's stream reader, and the writer of `sigs.k8s.io/yaml`. An argument changes the seed.

mod generate;
mod reading;
mod respell;

use anyhow::Result;
use fastrand::Rng;
use k8s_types::api::runtime::RawExtension;
use k8s_types::yaml;
use k8s_types_conformance::{Tally, Verdict, ask, variation};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::reading::{Reading, reading};

#[derive(Serialize)]
struct Request<'a> {
    input: &'a [u8],
}

#[derive(Debug, Deserialize)]
struct Answer {
    documents: Vec<String>,
    error: String,
    keys_collide: bool,
    /// If the order of the keys has a cycle, each pair in the order that it has by itself.
    #[serde(default)]
    key_pairs: Vec<[String; 2]>,
}

fn main() -> Result<()> {
    let rng = &mut Rng::with_seed(variation()?.unwrap_or(7));
    let mut cases = |count, case: fn(&mut Rng) -> Vec<u8>| (0..count).map(|_| case(rng)).collect::<Vec<_>>();
    let outcomes = [
        reading("YAML scalars", &cases(40_000, |rng| generate::scalar_document(rng).into())),
        reading("YAML streams", &cases(6_000, generate::stream)),
        reading("YAML with a typo", &cases(6_000, |rng| generate::mistyped_document(rng).into())),
        writing(rng, 25_000),
    ];
    outcomes.into_iter().collect()
}

fn ask_go(mode: &str, inputs: &[impl AsRef<[u8]>]) -> Result<Vec<Answer>> {
    ask("manifests", &[mode], &inputs.iter().map(|input| Request { input: input.as_ref() }).collect::<Vec<_>>())
}

fn writing(rng: &mut Rng, count: usize) -> Result<()> {
    let strings: Vec<String> = (0..count).map(|_| generate::hostile_string(rng)).collect();
    let mut values: Vec<Value> = strings.iter().map(|text| holder(rng, text)).collect();
    values.extend((0..count / 5).map(|_| numbers_and_keys(rng)));
    let inputs: Vec<String> = values.iter().map(escaped_json).collect();
    let mut written = vec![String::new(); inputs.len()];
    for (json, yaml) in inputs.iter().zip(&mut written) {
        *yaml = yaml::to_string(&RawExtension::from_bytes(json.as_bytes()))?;
    }

    let (mut survival, mut survives) = (Tally::default(), Vec::new());
    for ((value, yaml), go) in values.iter().zip(&written).zip(ask_go("read", &written)?).take(count) {
        let parse = |json: &String| serde_json::from_str::<Value>(json).ok();
        let is_value = |documents: &[String]| documents.len() == 1 && parse(&documents[0]).as_ref() == Some(value);
        let Reading { documents, fault } = Reading::of(yaml.as_bytes());
        survives.push(fault.is_none() && is_value(&documents) && go.error.is_empty() && is_value(&go.documents));
        if survives.ends_with(&[true]) {
            survival.equal();
        } else {
            survival.mismatch(format_args!("{value} as {yaml:?}\n  ours {documents:?} {fault:?}\n  Go's {go:?}"));
        }
    }

    let mut likeness = Tally::default();
    for (index, go) in ask_go("write", &inputs)?.into_iter().enumerate() {
        let (ours, theirs) = (&written[index], go.documents.concat());
        let verdict = match strings.get(index) {
            // Go's order varies there, and may happen to be ours.
            _ if !go.key_pairs.is_empty() => key_cycle(ours, &theirs, &go.key_pairs),
            _ if *ours == theirs => Verdict::Equal,
            Some(string) if survives[index] && is_only_safer(string, ours, &theirs) => {
                Verdict::Explained("what_go_would_lose_or_another_reader_retype_is_quoted")
            }
            _ => Verdict::Mismatch,
        };
        likeness.record(verdict, || format!("{}\n  ours {ours:?}\n  Go's {theirs:?} {}", inputs[index], go.error));
    }
    [survival.finish("YAML strings read back by both", count), likeness.finish("YAML written", count)]
        .into_iter()
        .collect()
}

/// Whether we wrote what Go did, but for quotes or escapes that the string needs.
fn is_only_safer(string: &str, ours: &str, theirs: &str) -> bool {
    const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];
    if string.contains(SEPARATORS) {
        return theirs.contains(SEPARATORS) && !ours.contains(SEPARATORS);
    }
    let has_more = |quote| ours.matches(quote).count() > theirs.matches(quote).count();
    // kubectl could take a brace after a non-ASCII space for the start of JSON.
    if string.trim_start().starts_with('{') {
        let (bare, their_bare) = (ours.replace('\'', ""), theirs.replace('\'', ""));
        return has_more('\'') && bare.split_whitespace().eq(their_bare.split_whitespace());
    }
    let is_lookalike = string.chars().all(|c| c.is_ascii_hexdigit() || "<=xoXO_+-.: TtZ".contains(c));
    let unquoted = |text: &str| text.replace(['"', '\\', ' ', '\n'], "");
    is_lookalike && has_more('"') && unquoted(ours) == unquoted(theirs)
}

/// We must write Go's lines, and each key after one that Go puts before it.
fn key_cycle(ours: &str, theirs: &str, pairs: &[[String; 2]]) -> Verdict {
    let [mut lines, mut their_lines] = [ours, theirs].map(|text| text.lines().collect::<Vec<_>>());
    let keys: Vec<_> = lines.iter().filter_map(|line| line.split(": ").next()).collect();
    let is_chain = keys.windows(2).all(|neighbours| pairs.iter().any(|pair| pair == neighbours));
    lines.sort_unstable();
    their_lines.sort_unstable();
    match is_chain && lines == their_lines {
        true => Verdict::Explained("keys_have_gos_order_and_a_fixed_one_where_that_has_cycles"),
        false => Verdict::Mismatch,
    }
}

/// Puts the string in one of the places that a writer treats differently.
fn holder(rng: &mut Rng, text: &str) -> Value {
    match rng.u8(..8) {
        0 => json!(text),
        1 => json!({ text: text }),
        2 => json!([{ text: [text, [text], {}] }, []]),
        3 => json!({ text: { text: { text: text } } }),
        4 => json!({ "k".repeat(rng.usize(60..135)): text, "z": { text: null } }),
        _ => json!({ "data": { text: text }, "list": [text, { "name": text }], "z": true }),
    }
}

fn numbers_and_keys(rng: &mut Rng) -> Value {
    let entry = |rng: &mut Rng| {
        let number = match rng.u8(..5) {
            0 => json!(rng.i64(..)),
            1 => json!(rng.u64(..)),
            2 => json!(f64::from_bits(rng.u64(..))),
            3 => json!(f64::from(rng.i16(..)) * 10f64.powi(rng.i32(-9..24))),
            _ => json!(rng.f64() * 10f64.powi(rng.i32(-9..24))),
        };
        (format!("k{}", generate::numbered_key(rng)), number)
    };
    Value::Object((0..rng.u8(1..8)).map(|_| entry(rng)).collect())
}

/// Go parses the JSON as YAML, which refuses or changes some raw characters. Escaped, they reach its writer.
fn escaped_json(value: &Value) -> String {
    let escape = |c| if ('\u{7f}'..='\u{ffff}').contains(&c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    value.to_string().chars().map(escape).collect()
}
