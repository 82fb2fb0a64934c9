//! Label selectors and field selectors.

use anyhow::{Result, ensure};
use fastrand::Rng;
use k8s_types::api::meta::v1::LabelSelector;
use k8s_types::selector::{FieldSelector, Selector};
use k8s_types::{Map, Str};
use serde_json::{Value, json};

use crate::{Suite, pick, read, several};

pub const LABELS: Suite = Suite {
    title: "label selectors",
    name: "labels",
    generate: label_request,
    answer: label_answer,
    difference: |request, go| match request["text"].as_str() {
        Some(text) => text.contains('\0').then_some(("a_nul_does_not_end_the_text", Value::Null)),
        None => request["selector"].is_null().then(|| {
            let expected = json!({"string": "nothing,!nothing", "matches": go["matches"]});
            ("an_absent_selector_matches_nothing_in_every_form", expected)
        }),
    },
};

pub const FIELDS: Suite = Suite {
    title: "field selectors",
    name: "fields",
    generate: field_request,
    answer: field_answer,
    difference: |_, _| None,
};

pub fn key(rng: &mut Rng) -> String {
    match rng.u8(..40) {
        0 => pick(rng, &["", "a/", "/a", "a/b/c", "A.io/b", "-a", "a b", "é"]).into(),
        1 => "k".repeat(rng.usize(62..66)),
        _ => pick(rng, &["a", "a", "b", "rank", "rank", "acme.io/zone", "in", "notin", "A_b.c-1"]).into(),
    }
}

pub fn value(rng: &mut Rng) -> String {
    match rng.u8(..40) {
        0 => pick(rng, &["-1", "+5", "a/b", "x,y", "x_", "9223372036854775807", "9223372036854775808"]).into(),
        1 => "v".repeat(rng.usize(62..66)),
        _ => pick(rng, &["", "x", "y", "in", "notin", "0", "5", "007", "12", "1.5"]).into(),
    }
}

pub fn labels(rng: &mut Rng) -> Value {
    several(rng, 5, |rng| (key(rng), value(rng)))
}

/// Mostly has as many values as its operator takes.
pub fn expression(rng: &mut Rng, operators: &[&str]) -> Value {
    let operator = if rng.u8(..40) == 0 { pick(rng, &["", "in", "=", "Gt"]) } else { pick(rng, operators) };
    let values: Vec<String> = match operator {
        _ if rng.u8(..20) == 0 => several(rng, 2, value),
        "Exists" | "DoesNotExist" => Vec::new(),
        "Gt" | "Lt" => vec![rng.u8(..13).to_string()],
        _ => (0..rng.u8(1..4)).map(|_| value(rng)).collect(),
    };
    json!({"key": key(rng), "operator": operator, "values": values})
}

fn label_term(rng: &mut Rng) -> String {
    let tokens: Vec<String> = match rng.u8(..8) {
        0 => vec![key(rng)],
        1 => vec!["!".into(), key(rng)],
        2..5 => vec![key(rng), pick(rng, &["=", "==", "!="]).into(), value(rng)],
        5 => vec![key(rng), pick(rng, &["<", ">"]).into(), if rng.bool() { value(rng) } else { "5".into() }],
        _ => {
            let values = several::<_, Vec<_>>(rng, 4, value).join(pick(rng, &[",", ",", ", ", " ,"]));
            vec![key(rng), pick(rng, &[" in", " notin"]).into(), "(".into(), values, ")".into()]
        }
    };
    tokens.iter().flat_map(|token| [token.as_str(), pick(rng, &["", "", "", "", " ", "\t", "\r\n"])]).collect()
}

fn label_request(rng: &mut Rng) -> Value {
    const PIECES: &[&str] =
        &["a", "5", "in", "notin", " ", ",", "(", ")", "=", "!", "<", ">", "\0", "\u{b}", "é", "\\"];
    let sets = [labels(rng), labels(rng), labels(rng)];
    let text: String = match rng.u8(..8) {
        0 => {
            let expressions: Value = several(rng, 3, |rng| expression(rng, &["In", "NotIn", "Exists", "DoesNotExist"]));
            let equal: Value = several(rng, 2, |rng| (key(rng), value(rng)));
            let selector = (rng.u8(..50) > 0).then(|| json!({"matchLabels": equal, "matchExpressions": expressions}));
            return json!({"selector": selector, "sets": sets});
        }
        1 => several(rng, 7, |rng| pick(rng, PIECES)),
        damaged => {
            let terms: Vec<_> = (0..rng.u8(1..5)).map(|_| label_term(rng)).collect();
            let mut characters: Vec<char> = terms.join(",").chars().collect();
            if damaged < 4 {
                let start = rng.usize(..=characters.len());
                let end = (start + rng.usize(..2)).min(characters.len());
                characters.splice(start..end, pick(rng, PIECES).chars());
            }
            characters.into_iter().collect()
        }
    };
    json!({"text": text, "sets": sets})
}

fn label_answer(request: &Value) -> Result<Value> {
    let selector = match request["text"].as_str() {
        Some(text) => text.parse(),
        None => Selector::try_from(read::<Option<LabelSelector>>(&request["selector"])?.as_ref()),
    };
    let Ok(selector) = selector else { return Ok(Value::Null) };
    let sets: Vec<Map<Str>> = read(&request["sets"])?;
    let matches: Vec<_> = sets.iter().map(|set| selector.matches(set)).collect();
    if let Ok(converted) = LabelSelector::try_from(&selector) {
        let same = sets.iter().zip(&matches).all(|(set, matches)| converted.matches(set) == Ok(*matches));
        ensure!(same, "{selector} matches other labels as a LabelSelector");
    }
    Ok(json!({"string": selector.to_string(), "matches": matches}))
}

fn field_request(rng: &mut Rng) -> Value {
    const FIELDS: &[&str] = &["a", "a", "spec.nodeName", "b", " a", "", "a!", "a\\", "a\\,b"];
    const PIECES: &[&str] = &["a", "b", "x", "=", "=", "!", ",", "\\", " ", "é", "\0"];
    let term = |rng: &mut Rng| {
        let value: String = several(rng, 2, |rng| pick(rng, &["x", "x", "x", "é", " ", "!", "\\,", "\\=", "\\\\"]));
        [pick(rng, FIELDS), pick(rng, &["=", "==", "!="]), &value].concat()
    };
    let text: String = match rng.u8(..3) {
        0 => several(rng, 9, |rng| pick(rng, PIECES)),
        _ => several::<_, Vec<_>>(rng, 4, term).join(pick(rng, &[",", ",", ",", ",,", "\\,"])),
    };
    let mut set = || -> Value { several(rng, 4, |rng| (pick(rng, FIELDS), pick(rng, &["", "x", "x,", "=", "\\"]))) };
    json!({"text": text, "sets": [set(), set(), set()]})
}

fn field_answer(request: &Value) -> Result<Value> {
    let Ok(selector) = read::<String>(&request["text"])?.parse::<FieldSelector>() else { return Ok(Value::Null) };
    let matches: Vec<_> = read::<Vec<Map<Str>>>(&request["sets"])?.iter().map(|set| selector.matches(set)).collect();
    let terms = selector.requirements().iter();
    let terms: Vec<_> =
        terms.map(|term| [term.field(), if term.is_negated() { "!=" } else { "=" }, term.value()]).collect();
    Ok(json!({"string": selector.to_string(), "matches": matches, "requirements": terms}))
}
