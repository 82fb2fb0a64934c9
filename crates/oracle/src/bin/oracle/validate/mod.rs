//! Validation against what the server refuses.

mod cases;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use k8s_types::{AnyObject, DecodeOptions, json};
use k8s_types_oracle::{Server, text};
use k8s_types_validate::{Level, Reason, Validator};
use serde_json::{Value, json};

use crate::{Options, vectors};

const CUSTOM: &str = "custom resources";
const CONFLICT: u64 = 409;

/// A custom resource has them too, once its definition is known.
fn has_rules(object: &Value) -> bool {
    let Ok(object) = json::from_str::<AnyObject>(&object.to_string()) else { return false };
    let report = k8s_types_validate::validate(object);
    !report.findings().iter().any(|finding| finding.reason() == Reason::NoRules && finding.path().is_empty())
}

#[derive(Clone, Copy, Default)]
struct Score {
    cases: usize,
    refused: usize,
    caught: usize,
    same_cause: usize,
}

impl Score {
    fn percent(self) -> [f64; 2] {
        [self.caught, self.same_cause].map(|count| 100.0 * count as f64 / self.refused.max(1) as f64)
    }
}

fn answers(options: &Options) -> Result<Vec<Value>> {
    if let Some(file) = options.answers.as_ref().filter(|file| file.exists()) {
        return Ok(serde_json::from_slice(&std::fs::read(file)?)?);
    }
    let server = Server::start()?;
    println!("kube-apiserver {}", server.client.version()?);
    let lines = cases::ask(&server.client, options)?;
    options.answers.iter().try_for_each(|file| std::fs::write(file, Value::from(&lines[..]).to_string()))?;
    Ok(lines)
}

/// A cause or a path without its indexes and keys, from its last two names on.
fn class(text: &str) -> String {
    let plain: String = text.split('[').map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect();
    plain.rmatch_indices('.').nth(1).map_or(&*plain, |(at, _)| &plain[at + 1..]).into()
}

pub fn run(options: &Options) -> Result<()> {
    let (mut validator, mut scores, mut kept) = (Validator::new(), BTreeMap::<String, Score>::new(), Vec::new());
    // By verdict and class: how many, and the shortest example.
    let mut problems: BTreeMap<(&str, String), (usize, String)> = BTreeMap::new();
    for line in answers(options)? {
        if let Some(definition) = line.get("definition") {
            validator.add_crd(&json::from_str(&definition.to_string())?)?;
            kept.extend(
                (line["ours"] == true).then(|| (json!({"definition": definition}), vec![definition.to_string()])),
            );
            continue;
        }
        let (sent, code) = (&line["sent"], line["code"].as_u64().unwrap_or_default());
        let causes: BTreeSet<&str> = line["causes"].as_array().into_iter().flatten().map(text).collect();
        let decoded = json::from_str_with::<AnyObject>(&sent.to_string(), &DecodeOptions::new().strict(true));
        let is_custom = k8s_types::KindInfo::find(text(&sent["apiVersion"]), text(&sent["kind"])).is_none();
        let report = decoded.map(|object| validator.validate(object)).ok();
        let errors = Vec::from_iter(report.iter().flat_map(|report| report.errors()));
        let (is_refused, is_caught) = (code >= 300, report.is_none() || !errors.is_empty());
        let has_cause = errors.iter().any(|error| causes.contains(&*format!("{} {}", error.field(), error.reason())));
        let kind = match (is_custom, has_rules(sent) || report.is_none()) {
            (true, _) => CUSTOM,
            (_, true) => text(&sent["kind"]),
            (_, false) => "the metadata of other kinds",
        };
        for name in [kind, "~ all"].into_iter().chain((!is_custom).then_some("~ built-in kinds")) {
            let score = scores.entry(name.into()).or_default();
            (score.cases, score.refused) = (score.cases + 1, score.refused + usize::from(is_refused));
            score.caught += usize::from(is_refused && is_caught);
            score.same_cause += usize::from(has_cause);
        }
        let theirs = || causes.first().map_or(format!("code {code}"), |cause| class(cause));
        let is_said = report.iter().flat_map(|report| report.findings()).any(|it| it.level() == Level::NotChecked);
        let problem = match (is_refused, is_caught) {
            (false, true) => Some(("WE REFUSE", errors.first().map_or("decoding".into(), |error| class(error.path())))),
            (true, false) if code == CONFLICT => Some(("missed", "the object exists".into())),
            (true, false) => Some((if is_said { "missed, and said not to be checked" } else { "missed" }, theirs())),
            (true, true) if !has_cause => Some(("another cause", theirs())),
            _ => None,
        };
        if let Some(problem) = problem.clone() {
            let ours =
                Vec::from_iter(errors.iter().map(|it| format!("{} {}: {}", it.field(), it.reason(), it.message())));
            let example = format!("{ours:?}\n    {}\n    {sent}", line["message"]);
            let (count, shortest) = problems.entry(problem).or_insert((0, example.clone()));
            (*count, *shortest) = (*count + 1, if example.len() < shortest.len() { example } else { shortest.clone() });
        }
        // Public manifests stay out of the project.
        if line["ours"] == true && problem.is_none() {
            let found = report.iter().flat_map(|report| report.findings());
            let traits = found
                .filter(|it| has_cause == (it.level() == Level::Error))
                .map(|it| format!("{} {}", class(it.path()), it.reason()));
            let traits = traits.take(1).chain((!is_refused).then(|| kind.into())).collect();
            kept.push((json!({"sent": sent, "causes": causes}), traits));
        }
    }
    for ((verdict, class), (count, example)) in &problems {
        println!("{verdict}: {count} x {class}\n    {example}");
    }
    println!("| Kind | Cases | Refused | Caught | With one of its causes |\n|---|---|---|---|---|");
    for (kind, score) in &scores {
        let [caught, same] = score.percent();
        println!(
            "| {} | {} | {} | {caught:.1}% | {same:.1}% |",
            kind.trim_start_matches("~ "),
            score.cases,
            score.refused
        );
    }
    let percent = |name: &str| scores.get(name).copied().unwrap_or_default().percent();
    ensure!(!problems.keys().any(|(verdict, _)| *verdict == "WE REFUSE"), "we refuse objects that the server takes");
    ensure!(percent("~ built-in kinds")[0] >= 98.0 && percent(CUSTOM)[0] >= 95.0, "too few refusals are caught");
    ensure!(percent("~ all")[1] >= 90.0, "too few refusals get one of the server's causes");
    if options.write_vectors { vectors::write("crates/validate/tests/answers.jsonl", kept) } else { Ok(()) }
}
