//! When a CronJob runs, and which indexes a Job means.

use super::{Outcome, ensure, is_made_of};

/// The name of each field, its range, and the names of its values from the least on.
const FIELDS: [(&str, u64, u64, &str); 5] = [
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
];
const SHORTHANDS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

pub(crate) fn schedule(text: &str) -> Outcome {
    ensure(!text.contains("TZ"), "the time zone belongs in `timeZone`")?;
    if let Some(interval) = text.strip_prefix("@every ") {
        return ensure(interval.parse::<k8s_types::Duration>().is_ok(), "`@every` needs a duration, such as `1h30m`");
    }
    if SHORTHANDS.contains(&text) {
        return Ok(());
    }
    ensure(text.split_whitespace().count() == 5, "must have five fields, as in `30 2 * * 1`, or be such as `@daily`")?;
    text.split_whitespace().zip(FIELDS).try_for_each(|(field, (what, least, most, names))| {
        let named = |word: &str| names.split_whitespace().zip(least..).find(|it| it.0.eq_ignore_ascii_case(word));
        let value =
            |word: &str| word.parse().ok().or_else(|| Some(named(word)?.1)).filter(|it| (least..=most).contains(it));
        let is_range = |range: &str| match range.split_once('-').unwrap_or((range, range)) {
            ("*" | "?", _) => true,
            (first, last) => value(first).zip(value(last)).is_some_and(|(first, last)| first <= last),
        };
        let is_term = |(range, step): (&str, &str)| is_range(range) && step.parse::<i64>().is_ok_and(|step| step > 0);
        let mut terms = field.split(',').filter(|term| !term.is_empty());
        let is_good = terms.all(|term| is_term(term.split_once('/').unwrap_or((term, "1"))));
        ensure(is_good, &format!("the {what} must be `*`, or numbers and ranges from {least} to {most}"))
    })
}

pub(crate) fn time_zone(text: &str) -> Outcome {
    let is_part = |part: &str| is_made_of(part, "-_+") && part.len() <= 14 && !part.starts_with('-');
    let is_zone = text.split('/').all(is_part) && !text.eq_ignore_ascii_case("local");
    ensure(is_zone, "must be the name of a time zone, such as `Europe/Lisbon`")
}

/// How many indexes a text such as `0,2-4` has, if they rise and stay below `end`.
pub(crate) fn count_indexes(text: &str, end: i64) -> Option<i64> {
    let (mut next, mut count) = (0, 0);
    for range in text.split(',').filter(|_| !text.is_empty()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) = (first.parse::<i64>().ok()?, last.parse::<i64>().ok()?);
        (next <= first && last < end && (first < last || !range.contains('-'))).then_some(())?;
        (next, count) = (last + 1, count + last - first + 1);
    }
    Some(count)
}
