//! An object's values as rules see them, with the types that the schema gives them.

mod containers;
mod equality;

use std::collections::BTreeMap;

use base64::Engine;
use cel::common::types::{CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelNull, CelString, CelTimestamp};
use cel::common::value::Val;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, TimeDelta};
pub(super) use containers::{List, Members, Order, copy_weight, items, weight};
pub(super) use equality::{concatenate, equal};
use k8s_types::server::Schema;
use serde_json::Value;

use super::functions::Opaque;
use crate::custom::formats::duration_of;
use crate::syntax::{fits, is_cel_keyword};

pub(super) type Boxed = Box<dyn Val>;

/// The outermost name of the type, or `None` if the schema gives none.
pub(super) fn type_name(schema: Schema<'_>) -> Option<&'static str> {
    if *schema.keyword("x-kubernetes-int-or-string") == true {
        return Some("any");
    }
    Some(match (schema.keyword("type").as_str()?, schema.keyword("format").as_str()) {
        ("object", _) if schema.values().is_some() && schema.keyword("additionalProperties").is_null() => "map",
        ("object", _) => "object",
        ("array", _) => "list",
        ("boolean", _) => "bool",
        ("integer", _) => "int",
        ("number", _) => "double",
        ("string", Some("byte")) => "bytes",
        ("string", Some("duration")) => "duration",
        ("string", Some("date" | "date-time")) => "timestamp",
        ("string", _) => "string",
        _ => return None,
    })
}

/// Rules see more of a resource's metadata than its names only if the schema spells all of this out.
pub(super) fn has_own_metadata(schema: Schema<'_>) -> bool {
    let is_text = |schema: Schema<'_>, name: &str| schema.field(name).is_some_and(|it| *it.keyword("type") == "string");
    let has_names = |metadata: Schema<'_>| is_text(metadata, "name") && is_text(metadata, "generateName");
    is_text(schema, "kind") && is_text(schema, "apiVersion") && schema.field("metadata").is_some_and(has_names)
}

/// The name of a field, from how a rule spells it.
pub(super) fn unescape(name: &str) -> Option<String> {
    let whole = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).filter(|word| is_cel_keyword(word));
    let (mut plain, mut rest) = (String::new(), whole.unwrap_or(name));
    while let Some((before, after)) = rest.split_once("__") {
        let escapes = [("underscores__", "__"), ("dot__", "."), ("dash__", "-"), ("slash__", "/")];
        let (meant, after) = match escapes.iter().find_map(|(word, meant)| Some((*meant, after.strip_prefix(word)?))) {
            Some(found) => found,
            None if after.starts_with('_') => ("_", &rest[before.len() + 1..]),
            None => return None,
        };
        plain.extend([before, meant]);
        rest = after;
    }
    Some(plain + rest)
}

/// A value that does not fit its type is an error once a rule reads it.
pub(super) fn of(schema: Schema<'_>, value: &Value) -> Boxed {
    convert(schema, value).unwrap_or_else(|| Box::new(Opaque::Misfit))
}

fn convert(schema: Schema<'_>, value: &Value) -> Option<Boxed> {
    let Some(name) = type_name(schema) else { return Some(Box::new(Opaque::Untyped(value.clone().into()))) };
    Some(match (name, value) {
        (_, Value::Null) => Box::new((*schema.keyword("nullable") == true).then_some(CelNull)?),
        ("bool", Value::Bool(it)) => Box::new(CelBool::from(*it)),
        ("int" | "any", Value::Number(it)) => {
            let whole = || it.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 2_f64.powi(53)).map(|it| it as i64);
            Box::new(CelInt::from(it.as_i64().or_else(whole)?))
        }
        ("double", Value::Number(it)) => Box::new(CelDouble::from(it.as_f64()?)),
        ("string" | "any", Value::String(it)) => text(it),
        ("bytes", Value::String(it)) => Box::new(CelBytes::from(base64::prelude::BASE64_URL_SAFE.decode(it).ok()?)),
        ("duration", Value::String(it)) => Box::new(CelDuration::from(TimeDelta::nanoseconds(duration_of(it)?))),
        ("timestamp", Value::String(it)) if it.len() == 10 => {
            Box::new(CelTimestamp::from(time_of(&format!("{it}T00:00:00Z"))?))
        }
        ("timestamp", Value::String(it)) => Box::new(CelTimestamp::from(time_of(it)?)),
        ("list", Value::Array(all)) => {
            let order = match schema.keyword("x-kubernetes-list-type").as_str() {
                Some("map") => Order::Keyed(schema.list_keys().map(String::from).collect()),
                Some("set") => Order::Set,
                _ => Order::Fixed,
            };
            Box::new(List::new(all.iter().map(|item| of(schema.item(), item)).collect(), order))
        }
        ("map" | "object", Value::Object(_)) => Box::new(members(schema, value, name == "object")),
        _ => return None,
    })
}

fn text(text: &str) -> Boxed {
    Box::new(CelString::from(text.to_owned()))
}

fn members(schema: Schema<'_>, object: &Value, is_struct: bool) -> Members {
    let member = |name: &str, value: &Value| -> Option<Boxed> {
        match (name, value) {
            (_, Value::Null) if is_struct => None,
            ("apiVersion" | "kind", Value::String(it)) if schema.is_resource() => Some(text(it)),
            ("metadata", Value::Object(_)) if schema.is_resource() && !has_own_metadata(schema) => {
                let name =
                    |name: &str, it: &Value| it.as_str().filter(|_| matches!(name, "name" | "generateName")).map(text);
                Some(Box::new(split(value, true, name)))
            }
            _ => schema.field(name).or(schema.values().filter(|_| !is_struct)).map(|inner| of(inner, value)),
        }
    };
    split(object, is_struct, member)
}

/// What rules cannot read still counts when objects are compared.
fn split(object: &Value, is_struct: bool, visible: impl Fn(&str, &Value) -> Option<Boxed>) -> Members {
    let (mut shown, mut hidden) = (BTreeMap::new(), serde_json::Map::new());
    for (name, value) in object.as_object().into_iter().flatten() {
        match visible(name, value) {
            Some(converted) => _ = shown.insert(name.clone(), converted),
            None => _ = hidden.insert(name.clone(), value.clone()),
        }
    }
    Members::new(shown, hidden, is_struct)
}

/// As Go reads RFC 3339.
pub(super) fn time_of(text: &str) -> Option<DateTime<FixedOffset>> {
    fits!(text, "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{1,2}:[0-9]{2}:[0-5][0-9]([.,][0-9]+)?(Z|[+-][0-9]{2}:[0-9]{2})$")
        .then_some(())?;
    let (date, rest) = text.split_once('T')?;
    let (time, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let time = NaiveTime::parse_from_str(&time.replace(',', "."), "%H:%M:%S%.f").ok()?;
    let zone: FixedOffset = if zone == "Z" { "+00:00" } else { zone }.parse().ok()?;
    date.parse::<NaiveDate>().ok()?.and_time(time).and_local_timezone(zone).single()
}
