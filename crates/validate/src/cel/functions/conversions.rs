//! The conversions for which Go's grammar or spelling is not the engine's.

use cel::common::types::{CelDouble, CelDuration, CelTimestamp, CelUInt};
use cel::common::value::CowVal;
use chrono::{Datelike, SecondsFormat, TimeDelta};

use super::Arg::{self, Double, Span, Text, Time};
use super::{Called, Stop, boolean, int, string};
use crate::cel::meter;
use crate::cel::values::time_of;

/// The parts of a time are those in UTC, unless a zone is given.
pub(super) fn in_utc(name: &str, values: &mut [CowVal<'_, '_>]) {
    if let ([value], true) = (values, name.starts_with(".get"))
        && let Time(time) = Arg::of(&**value)
    {
        *value = CowVal::owned(CelTimestamp::from(time.to_utc().fixed_offset()));
    }
}

pub(super) fn call<'v>(name: &str, _: &[CowVal<'_, 'v>], args: &[Arg<'_, 'v>]) -> Called<'v> {
    match (name, args) {
        ("bool", [Text("1" | "t" | "T" | "true" | "True" | "TRUE")]) => boolean(true),
        ("bool", [Text("0" | "f" | "F" | "false" | "False" | "FALSE")]) => boolean(false),
        ("bool", [Text(_)]) => Err(Stop::Refused),
        ("int", [Span(span)]) => int(span.num_nanoseconds().ok_or(Stop::Refused)?),
        ("uint", [Text(text)]) => Ok(Box::new(CelUInt::from(
            text.parse::<u64>().ok().filter(|_| !text.starts_with('+')).ok_or(Stop::Refused)?,
        ))),
        ("double", [Text(text)]) if text.contains(['x', 'X']) && text.contains(['p', 'P']) && text.contains('0') => {
            Err(meter::doubt("it reads a hexadecimal fraction").into())
        }
        ("double", [Text(text)]) => {
            // An underscore may stand between two digits.
            let is_misplaced = crate::syntax::fits!(text, "(^|[^0-9])_|_([^0-9]|$)");
            let text = if is_misplaced { text.to_string() } else { text.replace('_', "") };
            let is_meant = |it: &f64| it.is_finite() || !text.contains(|it: char| it.is_ascii_digit());
            let is_signed_nan = |it: &f64| it.is_nan() && text.len() > 3;
            Ok(Box::new(CelDouble::from(
                text.parse().ok().filter(|it| is_meant(it) && !is_signed_nan(it)).ok_or(Stop::Refused)?,
            )))
        }
        ("duration", [Text(text)]) => {
            let span: k8s_types::Duration = text.parse().map_err(|_| Stop::Refused)?;
            Ok(Box::new(CelDuration::from(TimeDelta::nanoseconds(span.as_nanos()))))
        }
        ("timestamp", [Text(text)]) => {
            let time = time_of(text).filter(|time| (1..=9999).contains(&time.to_utc().year()));
            Ok(Box::new(CelTimestamp::from(time.ok_or(Stop::Refused)?)))
        }
        ("string", [Double(number)]) => string(shortest(*number)),
        ("string", [Span(span)]) => {
            string(format!("{}s", span.num_seconds() as f64 + f64::from(span.subsec_nanos()) / 1e9))
        }
        ("string", [Time(time)]) => {
            let text = time.to_rfc3339_opts(SecondsFormat::Nanos, true);
            let (moment, zone) = text.split_at_checked(29).ok_or(Stop::Refused)?;
            string([moment.trim_end_matches('0').trim_end_matches('.'), zone].concat())
        }
        _ => Err(Stop::NotOurs),
    }
}

/// Go's `%g`.
fn shortest(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').map(|(digits, power)| (digits, power.parse().unwrap_or(0_i32))) {
        Some((_, -4..6)) => number.to_string(),
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => scientific.replace("-inf", "-Inf").replace("inf", "+Inf"),
    }
}
