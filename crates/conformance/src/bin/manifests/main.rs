//! YAML text against Go: kubectl's stream reader, and the writer of `sigs.k8s.io/yaml`. An argument changes the seed.

mod generate;

use std::io::BufReader;

use anyhow::Result;
use fastrand::Rng;
use k8s_types::api::runtime::RawExtension;
use k8s_types::{Error, yaml};
use k8s_types_conformance::{Tally, ask};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize)]
struct Request<'a> {
    input: &'a [u8],
}

#[derive(Debug, Deserialize)]
struct Answer {
    documents: Vec<String>,
    error: String,
    lost_text: bool,
    keys_collide: bool,
}

fn main() -> Result<()> {
    let rng = &mut Rng::with_seed(std::env::args().nth(1).map_or(Ok(7), |seed| seed.parse())?);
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

/// The documents before the first fault, read through a buffer that cuts characters and separators in two.
fn read(input: &[u8]) -> (Vec<String>, Option<Error>) {
    let mut documents = Vec::new();
    for document in yaml::Documents::new(BufReader::with_capacity(1 + input.len() % 61, input)) {
        match document {
            Ok(document) => documents.push(String::from_utf8_lossy(document.as_json()).into_owned()),
            Err(fault) => return (documents, Some(fault)),
        }
    }
    (documents, None)
}

fn reading(suite: &str, inputs: &[Vec<u8>]) -> Result<()> {
    let (mut tally, mut refused) = (Tally::default(), 0);
    for (input, go) in inputs.iter().zip(ask_go("read", inputs)?) {
        let (documents, fault) = read(input);
        // A bad separator makes Go drop the document before it as well.
        let extra = usize::from(go.error.contains("document separator") || go.error.starts_with("json: offset"));
        let same = documents.starts_with(&go.documents) && documents.len() <= go.documents.len() + extra;
        // Dropping the zero bytes makes UTF-16 legible enough to classify.
        let text = String::from_utf8_lossy(input).replace(['\0', '\r'], "");
        if same && fault.is_some() != go.error.is_empty() {
            refused += usize::from(fault.is_some());
            tally.equal();
        } else if let Some(difference) = reading_difference(&text, &documents, fault.as_ref(), &go) {
            tally.explained(difference);
        } else {
            tally.mismatch(format_args!("{text:?}\n  ours {documents:?} {fault:?}\n  Go's {go:?}"));
        }
    }
    let outcome = tally.finish(suite, inputs.len());
    println!("  {refused} of the equal ones are refused by both");
    outcome
}

fn reading_difference(text: &str, documents: &[String], fault: Option<&Error>, go: &Answer) -> Option<&'static str> {
    let we_stop_earlier = fault.is_some() && go.documents.starts_with(documents);
    let we_go_further = !go.error.is_empty() && documents.starts_with(&go.documents);
    let we_say = |words| we_stop_earlier && fault.is_some_and(|fault| fault.message().contains(words));
    let go_says = |words| we_go_further && go.error.contains(words);
    let has_odd = |indicator, odd: &[char]| {
        text.split([' ', '\n', '\t']).any(|word| word.split_once(indicator).is_some_and(|(_, name)| name.contains(odd)))
    };
    let lines: Vec<_> = text
        .trim_start_matches(['\u{feff}', '\u{fffd}'])
        .lines()
        .filter(|line| !matches!(line.trim().as_bytes(), [] | [b'#', ..]))
        .collect();
    let has_lone_end_marker = lines.first() == Some(&"...")
        || lines
            .windows(2)
            .any(|pair| pair[1] == "..." && (pair[0].starts_with("---") || pair[0].trim_end().ends_with('}')));
    let go_read_a_number = go.documents.last().is_some_and(|last| last.parse::<f64>().is_ok());
    let we_read_more = documents.len() > go.documents.len() && go.documents.iter().all(|one| documents.contains(one));
    let we_read_past_end = we_read_more && go.error.is_empty() == fault.is_none() && text.contains("\n...\n");
    // After an empty document, Go drops a directive like any other trailing text.
    let go_dropped_directive = we_say("directives") && text.contains("---\n%");
    Some(if go.lost_text && we_stop_earlier || we_read_past_end || go_dropped_directive {
        "text after the end of a document is an error or is read, where Go drops it"
    } else if go.keys_collide && fault.is_none() {
        "of keys such as 1 and \"1\" the last wins, where Go picks at random"
    } else if we_say("U+2028") {
        "U+2028 or U+2029 in a folded block is an error"
    } else if has_lone_end_marker && (go_says("expected node content") || go_says("beginning of value")) {
        "a `...` with no document before it is skipped, where Go fails"
    } else if go_read_a_number && go.error.contains("looking for beginning of value") {
        "a key that starts with a digit, after a JSON value, is not cut into a number and an error"
    } else if text.starts_with('\u{a0}') && text.trim_start().starts_with('{') {
        "a brace after a non-ASCII space does not start a JSON stream"
    } else if text.starts_with("---#") {
        "`---#` is a separator on the first line too"
    } else if we_say("an anchor's name") && has_odd('&', &[':', '?', '%', '@', '`']) || we_say("has a `?`") {
        "an anchor or a `?` that runs into a value is an error, where Go splits them"
    } else if we_say("ing a tag,") || has_odd('!', &[',', '[', ']', '{', '}', '#']) && !text.contains("!<") {
        "punctuation in a tag follows YAML 1.2"
    } else if go_says("expected ',' or '}'") || go_says("expected ',' or ']'") {
        "inside braces a key may span lines, where Go fails"
    } else if fault.is_none() && text.contains('[') && (text.contains("\":,") || text.contains("':,")) {
        "inside brackets, a bare value that ends in a quote and a colon is a key"
    } else if we_say("indented less than") {
        "a block whose leading blank line is wider than its text is an error"
    } else {
        return None;
    })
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

    let mut survival = Tally::default();
    for ((value, yaml), go) in values.iter().zip(&written).zip(ask_go("read", &written)?).take(count) {
        let parse = |json: &String| serde_json::from_str::<Value>(json).ok();
        let is_value = |documents: &[String]| documents.len() == 1 && parse(&documents[0]).as_ref() == Some(value);
        let (documents, fault) = read(yaml.as_bytes());
        if fault.is_none() && is_value(&documents) && go.error.is_empty() && is_value(&go.documents) {
            survival.equal();
        } else {
            survival.mismatch(format_args!("{value} as {yaml:?}\n  ours {documents:?} {fault:?}\n  Go's {go:?}"));
        }
    }

    let mut likeness = Tally::default();
    for (index, go) in ask_go("write", &inputs)?.into_iter().enumerate() {
        let (ours, theirs) = (&written[index], go.documents.concat());
        if *ours == theirs {
            likeness.equal();
        } else if let Some(difference) = writing_difference(strings.get(index), ours, &theirs) {
            likeness.explained(difference);
        } else {
            likeness.mismatch(format_args!("{}\n  ours {ours:?}\n  Go's {theirs:?} {}", inputs[index], go.error));
        }
    }
    [survival.finish("YAML strings read back by both", count), likeness.finish("YAML written", count)]
        .into_iter()
        .collect()
}

fn writing_difference(string: Option<&String>, ours: &str, theirs: &str) -> Option<&'static str> {
    let Some(string) = string else {
        return has_key_cycle(ours, theirs).then_some("keys whose order has a cycle get a fixed order");
    };
    if string.contains(['\u{2028}', '\u{2029}']) && theirs.contains(['\u{2028}', '\u{2029}']) {
        return Some("U+2028 and U+2029 are escaped");
    }
    if string.trim_start().starts_with('{')
        && ours.replace('\'', "").split_whitespace().eq(theirs.replace('\'', "").split_whitespace())
    {
        return Some("a brace after a non-ASCII space is quoted, or kubectl could take the text for JSON");
    }
    let is_lookalike = string.chars().all(|c| c.is_ascii_hexdigit() || "<=xoXO_+-.: TtZ".contains(c));
    let unquoted = |text: &str| text.replace(['"', '\\', ' ', '\n'], "");
    (is_lookalike && unquoted(ours) == unquoted(theirs)).then_some("text that YAML 1.1 or 1.2 would retype is quoted")
}

/// Whether the same lines are in two orders, and a digit is followed by a letter in some key, as every cycle needs.
fn has_key_cycle(ours: &str, theirs: &str) -> bool {
    let lines = |text| str::lines(text).collect::<std::collections::BTreeSet<_>>();
    let mut keys = ours.lines().filter_map(|line| line.split(": ").next());
    lines(ours) == lines(theirs)
        && keys.any(|key| key.chars().zip(key.chars().skip(1)).any(|(a, b)| a.is_ascii_digit() && b.is_alphabetic()))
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
