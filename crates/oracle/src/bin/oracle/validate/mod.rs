//! Validation against what the server refuses.

mod cases;
mod definitions;
mod rules;
mod updates;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::{AnyObject, DecodeOptions, KindInfo, json};
use k8s_types_oracle::{Reply, text};
use k8s_types_validate::{Finding, Reason, Report, Validator, validate_crd};
use serde_json::{Value, json};

use crate::{Ask, Options, problems::Problems, vectors};

const CUSTOM: &str = "custom resources";
const BUILT_IN: &str = "~ built-in kinds";
const ALL: &str = "~ all";
const WRONG: [&str; 2] = ["WE REFUSE", "WRONG VALUE"];

/// Each with the percentage of refusals that it must catch, of built-in kinds and of custom ones. At 100, a rule that
/// is not checked is no miss, and at most 1% may be so.
pub const SUITES: [(&str, Ask, [f64; 2]); 5] = [
    ("validate", cases::ask, [98.0, 95.0]),
    ("updates", updates::ask, [98.0, 98.0]),
    ("definitions", definitions::ask, [97.0, 0.0]),
    ("rules", rules::ask_generated, [0.0, 100.0]),
    ("real-rules", rules::ask_real, [0.0, 100.0]),
];

/// A custom resource has them too, once its definition is known.
fn has_rules(object: &Value) -> bool {
    let Ok(object) = json::from_str::<AnyObject>(&object.to_string()) else { return false };
    let report = k8s_types_validate::validate(object);
    !report.findings().iter().any(|finding| finding.reason() == Reason::NoRules && finding.path().is_empty())
}

/// A case. An update also gets the `old` object, and an apply the `manifest` that made that.
fn answer(sent: &Value, reply: &Reply, is_ours: bool) -> Result<Value> {
    let status = if reply.is_accepted() { Value::Null } else { reply.json()? };
    let causes = status["details"]["causes"].as_array().into_iter().flatten();
    let causes = Vec::from_iter(causes.map(|cause| format!("{} {}", text(&cause["field"]), text(&cause["reason"]))));
    Ok(json!({"sent": sent, "ours": is_ours, "code": reply.code, "causes": causes, "message": status["message"]}))
}

#[derive(Clone, Copy, Default)]
struct Score {
    cases: usize,
    refused: usize,
    caught: usize,
    same_cause: usize,
    /// Refused objects for which we give an error that the server does not.
    extra: usize,
    unchecked: usize,
}

impl Score {
    fn percent(self, count: usize) -> f64 {
        100.0 * count as f64 / self.refused.max(1) as f64
    }
}

/// A cause or a path without its indexes and keys, from its last two names on.
fn class(text: &str) -> String {
    let plain: String = text.split('[').map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect();
    plain.rmatch_indices('.').nth(1).map_or(&*plain, |(at, _)| &plain[at + 1..]).into()
}

/// `None` if it does not decode. An apply over its `manifest` may be refused only if that over the live object is.
fn judge(validator: &Validator, line: &Value, over: &str) -> Option<Report> {
    let sent = &line["sent"];
    let object: AnyObject = json::from_str_with(&sent.to_string(), &DecodeOptions::new().strict(true)).ok()?;
    Some(match (line.get(over), line["manifest"].is_null()) {
        (None, _) => validator.validate(object),
        (Some(old), true) => validator.validate_update(old, sent),
        (Some(old), false) => {
            validator.validate_apply(old, &ApplyConfiguration::from_manifest(sent.clone()).ok()?, None)
        }
    })
}

fn cause(finding: &Finding) -> String {
    format!("{} {}", finding.field(), finding.reason())
}

pub fn run((suite, ask, least): (&str, Ask, [f64; 2]), options: &Options) -> Result<()> {
    let (mut validator, mut scores, mut kept) = (Validator::new(), BTreeMap::<String, Score>::new(), Vec::new());
    let (mut problems, is_exact) = (Problems::default(), least[1] == 100.0);
    for line in options.answers(ask)? {
        if let Some(definition) = line.get("definition") {
            validator.add_crd(&json::from_str(&definition.to_string())?)?;
            if let Some(error) = line.get("is_taken").and_then(|_| validate_crd(definition).errors().next().cloned()) {
                problems.add(WRONG[0], error.message(), definition["spec"]["versions"][0].to_string());
            }
            kept.extend(
                (line["ours"] == true).then(|| (json!({"definition": definition}), vec![definition.to_string()])),
            );
            continue;
        }
        let (sent, code, report) =
            (&line["sent"], line["code"].as_u64().unwrap_or_default(), judge(&validator, &line, "old"));
        let causes: BTreeSet<&str> = line["causes"].as_array().into_iter().flatten().map(text).collect();
        let errors = Vec::from_iter(report.iter().flat_map(Report::errors));
        let (is_refused, is_caught) = (code >= 300, report.is_none() || !errors.is_empty());
        let is_said = report.as_ref().is_some_and(|report| report.unchecked().next().is_some());
        let has_cause = errors.iter().any(|error| causes.contains(&*cause(error)));
        let is_at_field =
            |error: &Finding| causes.iter().any(|it| it.rsplit_once(' ').is_some_and(|it| it.0 == error.field()));
        let extra = errors.iter().find(|error| !causes.is_empty() && !is_at_field(error));
        let is_custom = KindInfo::find(text(&sent["apiVersion"]), text(&sent["kind"])).is_none();
        let lacks_rules =
            report.iter().flat_map(Report::findings).any(|it| it.reason() == Reason::NoRules && it.path().is_empty());
        let kind = if is_custom {
            CUSTOM
        } else if lacks_rules {
            "the metadata of other kinds"
        } else {
            text(&sent["kind"])
        };
        for name in [kind, ALL].into_iter().chain((!is_custom).then_some(BUILT_IN)) {
            let score = scores.entry(name.into()).or_default();
            (score.cases, score.refused) = (score.cases + 1, score.refused + usize::from(is_refused));
            score.caught += usize::from(is_refused && (is_caught || is_exact && is_said));
            score.same_cause += usize::from(has_cause);
            score.extra += usize::from(extra.is_some());
            score.unchecked += usize::from(is_said);
        }
        let theirs = || causes.first().map_or(format!("code {code}"), |cause| class(cause));
        let over_manifest =
            line["manifest"].as_object().filter(|_| !is_refused).and_then(|_| judge(&validator, &line, "manifest"));
        let rule = &line["schema"]["x-kubernetes-validations"][0];
        // A generated rule's message is the value that it computed.
        let is_other_value = |error: &&Finding| match text(&line["message"]).contains("evaluating rule")
            || text(&line["message"]).contains("no such overload")
        {
            true => !error.message().starts_with("a rule"),
            false => !text(&line["message"]).ends_with(&format!(": {}", error.message())),
        };
        let problem = match (is_refused, is_caught) {
            (false, true) => Some((WRONG[0], errors.first().map_or("decoding".into(), |error| class(error.path())))),
            (false, _) if over_manifest.as_ref().is_some_and(Report::is_refused) => {
                Some((WRONG[0], format!("{kind} over a manifest")))
            }
            (_, false) if is_exact && is_said => {
                Some(("not checked", report.iter().flat_map(Report::unchecked).map(Finding::message).collect()))
            }
            (true, false) => Some((if is_said { "missed, and said not to be checked" } else { "missed" }, theirs())),
            (true, true) if rule["message"] == "no message" && errors.iter().any(is_other_value) => {
                Some((WRONG[1], theirs()))
            }
            (true, true) if !has_cause => Some(("another cause", theirs())),
            _ => extra.map(|error| ("extra error", class(&cause(error)))),
        };
        if let Some((verdict, class)) = &problem {
            let ours = errors.iter().copied().chain(over_manifest.iter().flat_map(Report::errors));
            let ours = Vec::from_iter(ours.map(|it| format!("{}: {}", cause(it), it.message())));
            let (field, old) =
                (text(&line["field"]), &line[if line["manifest"].is_null() { "old" } else { "manifest" }]);
            let shown = if field.is_empty() {
                format!("{sent}\n    {old}")
            } else {
                format!("{} on {} after {}", rule["rule"], sent[field], old[field])
            };
            problems.add(
                verdict,
                if field.is_empty() || is_said { class } else { text(&rule["rule"]) },
                format!("{ours:?}\n    {}\n    {shown}", line["message"]),
            );
        }
        // Public manifests stay out of the project.
        if line["ours"] == true {
            let verdict = if is_caught {
                if has_cause { "caught" } else { "another cause" }
            } else if is_refused {
                "missed"
            } else {
                "taken"
            };
            kept.push(vector(&line, verdict, report.as_ref(), problem.map(|it| it.1).unwrap_or_else(|| kind.into())));
        }
    }
    problems.print();
    println!(
        "| Kind | Cases | Refused | Caught | With one of its causes | With an extra error | Cases not fully checked |\n|---|---|---|---|---|---|---|"
    );
    for (kind, it) in &scores {
        let [caught, same, extra] = [it.caught, it.same_cause, it.extra].map(|count| it.percent(count));
        println!(
            "| {} | {} | {} | {caught:.1}% | {same:.1}% | {extra:.1}% | {} |",
            kind.trim_start_matches("~ "),
            it.cases,
            it.refused,
            it.unchecked
        );
    }
    let score = |name: &str| scores.get(name).copied().unwrap_or_default();
    ensure!(!WRONG.iter().any(|verdict| problems.has(verdict)), "some verdicts are wrong");
    let is_enough = |(it, least): (Score, f64)| it.percent(it.caught) >= least;
    ensure!([score(BUILT_IN), score(CUSTOM)].into_iter().zip(least).all(is_enough), "too few refusals are caught");
    let all = score(ALL);
    ensure!(all.percent(all.same_cause) >= 90.0, "too few refusals get one of the server's causes");
    ensure!(all.percent(all.extra) <= 3.0, "too many refusals get an error that the server does not give");
    ensure!(!is_exact || all.unchecked * 100 < all.cases, "too many rules are not checked");
    if options.write_vectors {
        vectors::write(&format!("crates/validate/tests/answers/{suite}.jsonl"), kept)
    } else {
        Ok(())
    }
}

/// A case to replay, with its traits. Misses are kept too, so that the replay does not only have what agrees.
fn vector(line: &Value, verdict: &str, report: Option<&Report>, family: String) -> (Value, Vec<String>) {
    let mut case = json!({"sent": line["sent"], "causes": line["causes"], "verdict": verdict});
    let first = report.and_then(|it| it.errors().next().or(it.findings().first())).filter(|_| verdict != "missed");
    let mut traits =
        vec![format!("{verdict} {}", first.map_or(family, |it| format!("{} {}", class(it.path()), it.reason())))];
    if let Some(old) = line.get("old") {
        (case["old"], case["is_apply"]) = (old.clone(), line["manifest"].is_object().into());
        case["old"]["metadata"]
            .as_object_mut()
            .filter(|_| line["manifest"].is_null())
            .map(|it| it.remove("managedFields"));
    }
    if let Some(schema) = line.get("schema") {
        let (field, rule) = (text(&line["field"]), text(&schema["x-kubernetes-validations"][0]["rule"]));
        case = json!({"schema": schema, "new": line["sent"][field], "old": line["old"][field], "verdict": verdict});
        let words =
            rule.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').map(|word| format!("{verdict} {word}"));
        traits = if rule.is_empty() { vec![case.to_string()] } else { words.collect() };
    }
    (case, traits.into_iter().filter(|_| report.is_some()).collect())
}
