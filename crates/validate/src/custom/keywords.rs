//! The keywords of OpenAPI.

use k8s_types::server::Schema;
use serde_json::Value;

use super::{formats, ratchet};
use crate::budget::Budget;
use crate::cursor::{At, probe};
use crate::finding::{Finding, Level, Reason};
use crate::pattern;

pub(super) fn check<'a>(schema: Schema<'_>, it: At<'a>, budget: &Budget) {
    Checker { root: it, budget }.value(schema, it);
}

struct Checker<'a, 'b> {
    /// A server blames it for what a junctor finds.
    root: At<'a>,
    budget: &'b Budget,
}

impl<'a> Checker<'a, '_> {
    fn affords(&self, it: At<'a>, steps: usize) -> bool {
        let is_paid = self.budget.pays(steps);
        let is_first = !is_paid && !it.has_reported(|reason| reason == Reason::CannotRun);
        it.fails(
            is_first,
            Reason::CannotRun,
            "not checked, with more after it: the schema takes too long on this object",
        );
        is_paid
    }

    fn value(&self, schema: Schema<'_>, it: At<'a>) {
        let choices = list(schema, "enum");
        let steps = 4 + choices.len() + list(schema, "required").len() + it.count();
        if it.has_enough_errors() || ratchet::is_kept(schema, it) {
            return;
        }
        if !self.affords(it, steps + it.text().len() / 10) {
            return;
        }
        let wanted = if *schema.keyword("x-kubernetes-int-or-string") == true {
            "integer string"
        } else {
            schema.keyword("type").as_str().unwrap_or_default()
        };
        let fits = wanted.is_empty()
            || wanted.split(' ').any(|name| has_type(it.value, name))
            || !it.exists() && *schema.keyword("nullable") == true
            // A server takes a list in place of a string that has a format.
            || wanted == "string" && it.value.is_array() && schema.keyword("format").as_str().is_some_and(formats::is_known);
        it.fails(!fits, Reason::TypeInvalid, format_args!("must be of the type {}", wanted.replace(' ', " or ")));
        if !choices.is_empty() && !choices.iter().any(|choice| schema.is_equivalent(choice, it.value)) {
            let shown = Vec::from_iter(choices.iter().map(Value::to_string)).join(", ");
            let shown =
                if self.budget.pays(shown.len()) && shown.len() < 2000 { &shown } else { "the schema's values" };
            it.report(Reason::NotSupported, format_args!("must be one of {shown}"));
        }
        match it.value {
            Value::Null => return,
            Value::Bool(_) => {}
            Value::Number(number) => self.number(schema, it, number.as_f64().unwrap_or_default()),
            Value::String(text) => self.string(schema, it, text),
            Value::Array(_) => {
                size(schema, it, it.count(), ["minItems", "maxItems", "items"], Reason::TooMany);
                ratchet::items(schema, it).for_each(|item| self.value(schema.item(), item));
            }
            Value::Object(members) => {
                size(schema, it, it.count(), ["minProperties", "maxProperties", "entries"], Reason::TooMany);
                for name in list(schema, "required")
                    .iter()
                    .filter_map(Value::as_str)
                    .filter(|name| !members.contains_key(*name))
                {
                    if it.missing(name).required().has_enough_errors() {
                        return;
                    }
                }
                for (name, inner) in
                    members.keys().filter_map(|name| Some((name, schema.field(name).or(schema.values())?)))
                {
                    let is_barred = *schema.keyword("additionalProperties") == false && schema.field(name).is_none();
                    it.member(name).named(it).invalid_if(is_barred, "the schema allows no such field");
                    self.value(inner, it.member(name));
                }
            }
        }
        schema.junctors().for_each(|(name, branches)| self.junctor(name, branches, it.once(None)));
    }

    fn number(&self, schema: Schema<'_>, it: At<'a>, number: f64) {
        let is_strict = |keyword: &str| *schema.keyword(keyword) == true;
        if let Some(least) = schema.keyword("minimum").as_f64() {
            it.invalid_if(number < least, format_args!("must be at least {least}")).invalid_if(
                number == least && is_strict("exclusiveMinimum"),
                format_args!("must be more than {least}"),
            );
        }
        if let Some(most) = schema.keyword("maximum").as_f64() {
            it.invalid_if(number > most, format_args!("must be at most {most}"))
                .invalid_if(number == most && is_strict("exclusiveMaximum"), format_args!("must be less than {most}"));
        }
        if let Some(factor) = schema.keyword("multipleOf").as_f64() {
            let times = if factor < 1.0 { 1.0 / factor * number } else { number / factor };
            let is_multiple = match it.value.as_i64() {
                // A server cuts the factor of an integer down to one.
                Some(whole) => factor >= 1.0 && whole % factor as i64 == 0,
                None => factor > 0.0 && is_nearly_whole(times),
            };
            it.invalid_if(!is_multiple, format_args!("must be a multiple of {factor}"));
        }
        let most = match (schema.keyword("type").as_str(), schema.keyword("format").as_str()) {
            (Some("integer"), Some("int32")) => f64::from(i32::MAX) + f64::from(number < 0.0),
            (Some("number"), Some("float")) => f32::MAX.into(),
            _ => f64::MAX,
        };
        it.named(self.root).invalid_if(number.abs() > most, "is too large for its format");
    }

    fn string(&self, schema: Schema<'_>, it: At<'a>, text: &str) {
        let sized = size(schema, it, text.chars().count(), ["minLength", "maxLength", "characters"], Reason::TooLong);
        if let Some(written) = schema.keyword("pattern").as_str() {
            match pattern::for_text(written, text) {
                (_, steps) if !self.affords(it, steps) => it,
                (Ok(pattern), _) => sized.invalid_if(!pattern.is_match(text), format_args!("must match `{written}`")),
                (Err(_), _) => it.report(
                    Reason::CannotRun,
                    "not checked: its pattern is past a limit, or has syntax that is not known here",
                ),
            };
        }
        let format = schema.keyword("format").as_str().unwrap_or_default();
        it.fails(!formats::allows(format, text), Reason::TypeInvalid, format_args!("must be in the format `{format}`"));
    }

    fn junctor<'s>(&self, name: &str, branches: impl Iterator<Item = Schema<'s>>, it: At<'a>) {
        if name == "allOf" {
            return branches.for_each(|branch| self.value(branch, it));
        }
        let outcomes: Vec<Vec<Finding>> =
            branches.map(|branch| probe(it.value, |it| check(branch, it, self.budget))).collect();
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

pub(super) fn list<'a>(schema: Schema<'a>, keyword: &str) -> &'a [Value] {
    schema.keyword(keyword).as_array().map_or(&[], Vec::as_slice)
}

fn size<'a>(schema: Schema<'_>, it: At<'a>, size: usize, [least, most, unit]: [&str; 3], too_large: Reason) -> At<'a> {
    let (least, most) =
        (schema.keyword(least).as_u64().unwrap_or(0), schema.keyword(most).as_u64().unwrap_or(u64::MAX));
    it.fails(size as u64 > most, too_large, format_args!("can have at most {most} {unit}"))
        .invalid_if((size as u64) < least, format_args!("must have at least {least} {unit}"))
}

fn is_nearly_whole(number: f64) -> bool {
    number.abs() < 2_f64.powi(53) && (number - number.round()).abs() <= number.round().abs() * 1e-9
}
