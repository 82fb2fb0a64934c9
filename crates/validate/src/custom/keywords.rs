//! The keywords of OpenAPI.

use serde_json::Value;

use super::formats;
use super::schema::Schema;
use crate::cel::{Budget, weight};
use crate::cursor::{At, probe};
use crate::finding::{Finding, Level, Reason};
use crate::pattern;

pub(super) fn check<'a>(schema: &'a Schema, it: At<'a>, budget: &Budget) {
    Checker { root: it, budget }.value(schema, it);
}

struct Checker<'a, 'b> {
    /// A server blames it for what a junctor finds.
    root: At<'a>,
    budget: &'b Budget,
}

impl<'a> Checker<'a, '_> {
    fn value(&self, schema: &'a Schema, it: At<'a>) {
        let (keywords, choices) = (&schema.keywords, schema.list("enum"));
        let steps = 4 + choices.len() + schema.list("required").len() + it.count();
        let matching = keywords["pattern"].as_str().map_or(it.text().len() as f64, |own| pattern::cost(own, it.text()));
        if it.has_enough_errors() {
            return;
        }
        if !self.budget.pays((steps * 32) as f64 + matching) {
            let is_first = !it.has_reported(|reason| reason == Reason::CannotRun);
            it.fails(
                is_first,
                Reason::CannotRun,
                "not checked, with more after it: the schema takes too long on this object",
            );
            return;
        }
        let wanted = if keywords["x-kubernetes-int-or-string"] == true {
            "integer string"
        } else {
            keywords["type"].as_str().unwrap_or_default()
        };
        let fits = wanted.is_empty()
            || wanted.split(' ').any(|name| has_type(it.value, name))
            || !it.exists() && keywords["nullable"] == true
            // A server takes a list in place of a string that has a format.
            || wanted == "string" && it.value.is_array() && keywords["format"].as_str().is_some_and(formats::is_known);
        it.fails(!fits, Reason::TypeInvalid, format_args!("must be of the type {}", wanted.replace(' ', " or ")));
        if !choices.is_empty() && !choices.iter().any(|choice| is_same(choice, it.value)) {
            let is_short = choices.iter().map(weight).sum::<f64>() < 2000.0;
            let shown: Vec<String> = choices.iter().take_while(|_| is_short).map(Value::to_string).collect();
            let shown = if is_short { shown.join(", ") } else { "the schema's values".into() };
            it.report(Reason::NotSupported, format_args!("must be one of {shown}"));
        }
        match it.value {
            Value::Null => return,
            Value::Bool(_) => {}
            Value::Number(number) => self.number(keywords, it, number.as_f64().unwrap_or_default()),
            Value::String(text) => string(schema, it, text),
            Value::Array(_) => {
                size(keywords, it, it.count(), ["minItems", "maxItems", "items"], Reason::TooMany);
                schema.items.iter().for_each(|inner| _ = it.each(|item| self.value(inner, item)));
            }
            Value::Object(members) => {
                size(keywords, it, it.count(), ["minProperties", "maxProperties", "entries"], Reason::TooMany);
                for name in
                    schema.list("required").iter().filter_map(Value::as_str).filter(|name| !members.contains_key(*name))
                {
                    if it.member(name).required().has_enough_errors() {
                        return;
                    }
                }
                for (name, inner) in members.keys().filter_map(|name| Some((name, schema.member(name)?))) {
                    let is_barred = keywords["additionalProperties"] == false && !schema.properties.contains_key(name);
                    it.member(name).named(it).invalid_if(is_barred, "the schema allows no such field");
                    self.value(inner, it.member(name));
                }
            }
        }
        schema.junctors.iter().for_each(|(name, branches)| self.junctor(name, branches, it));
    }

    fn number(&self, keywords: &Value, it: At<'a>, number: f64) {
        let is_strict = |keyword: &str| keywords[keyword] == true;
        if let Some(least) = keywords["minimum"].as_f64() {
            it.invalid_if(number < least, format_args!("must be at least {least}")).invalid_if(
                number == least && is_strict("exclusiveMinimum"),
                format_args!("must be more than {least}"),
            );
        }
        if let Some(most) = keywords["maximum"].as_f64() {
            it.invalid_if(number > most, format_args!("must be at most {most}"))
                .invalid_if(number == most && is_strict("exclusiveMaximum"), format_args!("must be less than {most}"));
        }
        if let Some(factor) = keywords["multipleOf"].as_f64() {
            let times = number / factor;
            it.invalid_if(
                (times - times.round()).abs() > times.abs() * 1e-9,
                format_args!("must be a multiple of {factor}"),
            );
        }
        let most = match (keywords["type"].as_str(), keywords["format"].as_str()) {
            (Some("integer"), Some("int32")) => f64::from(i32::MAX) + f64::from(number < 0.0),
            (Some("number"), Some("float")) => f32::MAX.into(),
            _ => f64::MAX,
        };
        it.named(self.root).invalid_if(number.abs() > most, "is too large for its format");
    }

    fn junctor(&self, name: &str, branches: &'a [Schema], it: At<'a>) {
        if name == "allOf" {
            return branches.iter().for_each(|branch| self.value(branch, it));
        }
        let outcomes: Vec<Vec<Finding>> = branches
            .iter()
            .map(|branch| probe(it.value, branch, |branch, it| check(branch, it, self.budget)))
            .collect();
        let has = |findings: &[Finding], level: Level| findings.iter().any(|finding| finding.level() == level);
        if outcomes.iter().any(|findings| has(findings, Level::NotChecked) && !has(findings, Level::Error)) {
            it.report(Reason::CannotRun, format_args!("not checked: `{name}`, since a part of it cannot be run"));
            return;
        }
        let (passed, it) = (outcomes.iter().filter(|findings| findings.is_empty()).count(), it.named(self.root));
        match (name, passed) {
            ("not", 1) => it.invalid("matches the schema's `not`"),
            ("oneOf", 2..) => it.invalid("matches more than one choice of the schema's `oneOf`"),
            ("oneOf" | "anyOf", 0) => {
                let reasons: Vec<String> =
                    outcomes.iter().take(4).filter_map(|it| it.first()).map(Finding::to_string).collect();
                it.invalid(format_args!("matches no choice of the schema's `{name}`: {}", reasons.join(", or ")))
            }
            _ => it,
        };
    }
}

fn has_type(value: &Value, name: &str) -> bool {
    match (name, value) {
        ("integer", Value::Number(number)) => {
            number.is_i64() || number.as_f64().is_some_and(|it| it.fract() == 0.0 && it.abs() < 2_f64.powi(53))
        }
        ("number", Value::Number(_)) | ("string", Value::String(_)) | ("boolean", Value::Bool(_)) => true,
        ("array", Value::Array(_)) | ("object", Value::Object(_)) => true,
        _ => false,
    }
}

fn is_same(one: &Value, other: &Value) -> bool {
    one == other || one.is_number() && one.as_f64() == other.as_f64()
}

fn size<'a>(keywords: &Value, it: At<'a>, size: usize, [least, most, unit]: [&str; 3], too_large: Reason) -> At<'a> {
    let (least, most) = (keywords[least].as_u64().unwrap_or(0), keywords[most].as_u64().unwrap_or(u64::MAX));
    it.fails(size as u64 > most, too_large, format_args!("can have at most {most} {unit}"))
        .invalid_if((size as u64) < least, format_args!("must have at least {least} {unit}"))
}

fn string(schema: &Schema, it: At<'_>, text: &str) {
    let sized =
        size(&schema.keywords, it, text.chars().count(), ["minLength", "maxLength", "characters"], Reason::TooLong);
    match schema.keywords["pattern"].as_str().map(|written| (written, pattern::for_text(written, text).ok())) {
        Some((written, Some(pattern))) => {
            sized.invalid_if(!pattern.is_match(text), format_args!("must match `{written}`"))
        }
        Some((_, None)) => it.report(
            Reason::CannotRun,
            "not checked: its pattern is past a limit, or has syntax that is not known here",
        ),
        None => it,
    };
    let format = schema.keywords["format"].as_str().unwrap_or_default();
    it.fails(!formats::allows(format, text), Reason::TypeInvalid, format_args!("must be in the format `{format}`"));
}
