//! The formats of strings. A server passes over one that it does not know.

use std::sync::LazyLock;

use k8s_types::{Duration, Time};
use regex::Regex;

use crate::syntax::{Url, dns_label, fits, parse_lenient_ip, subdomain};

pub(super) fn is_known(format: &str) -> bool {
    format == "password" || !allows(format, "")
}

pub(crate) fn allows(format: &str, text: &str) -> bool {
    let digits = || text.chars().filter(|it| !matches!(it, ' ' | '-'));
    match &*format.replace('-', "") {
        "bsonobjectid" => fits!(text, "^[[:xdigit:]]{24}$"),
        "byte" => text.len().is_multiple_of(4) && fits!(text, "^[A-Za-z0-9+/]+={0,2}$"),
        "cidr" => text.split_once('/').is_some_and(|(start, length)| {
            let most = if start.contains(':') { 128 } else { 32 };
            parse_lenient_ip(start).is_some()
                && fits!(length, "^[0-9]+$")
                && length.parse().is_ok_and(|it: u32| it <= most)
        }),
        "creditcard" => {
            let digits: Vec<u32> = text.chars().rev().filter_map(|it| it.to_digit(10)).collect();
            let sum: u32 =
                digits.iter().zip([1, 2].iter().cycle()).map(|(digit, by)| digit * by / 10 + digit * by % 10).sum();
            (13..=19).contains(&digits.len()) && sum.is_multiple_of(10)
        }
        "date" => is_date(text),
        "datetime" => text.split_once(['T', 't']).is_some_and(|(date, time)| {
            is_date(date)
                && fits!(
                    time,
                    "^([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})([Tt]|$)"
                )
        }),
        "duration" => duration_of(text).is_some(),
        "email" => is_email(text),
        "hexcolor" => fits!(text, "^#?([[:xdigit:]]{3}){1,2}$"),
        "hostname" => is_hostname(text),
        "ipv4" => text.contains('.') && parse_lenient_ip(text).is_some(),
        "ipv6" => text.parse::<std::net::Ipv6Addr>().is_ok(),
        "isbn" => allows("isbn10", text) || allows("isbn13", text),
        "isbn10" => {
            let sum: u32 = digits().zip(1..=10).map(|(digit, by)| digit.to_digit(10).unwrap_or(10) * by).sum();
            fits!(&digits().collect::<String>(), "^[0-9]{9}[0-9X]$") && sum.is_multiple_of(11)
        }
        "isbn13" => {
            let sum: u32 =
                digits().take(13).zip([1, 3].iter().cycle()).filter_map(|(it, by)| Some(it.to_digit(10)? * by)).sum();
            fits!(&digits().collect::<String>(), "^[0-9]{13}$") && sum.is_multiple_of(10)
        }
        "k8slongname" => subdomain(text).is_ok(),
        "k8sshortname" => dns_label(text).is_ok(),
        "mac" => {
            let count = text.chars().filter(char::is_ascii_hexdigit).count();
            [12, 16, 40].contains(&count)
                && fits!(text, r"(?i)^([0-9a-f]{2}((:[0-9a-f]{2})+|(-[0-9a-f]{2})+)|[0-9a-f]{4}(\.?[0-9a-f]{4})+)$")
        }
        "rgbcolor" => text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).is_some_and(|parts| {
            parts.split(',').count() == 3
                && parts
                    .split(',')
                    .map(str::trim)
                    .all(|it| it.parse::<u8>().is_ok_and(|number| number.to_string() == it))
        }),
        "ssn" => fits!(text, "^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$"),
        "uri" => Url::of_request(text).is_some(),
        name @ ("uuid" | "uuid3" | "uuid4" | "uuid5") => {
            let plain = text.replace('-', "");
            fits!(text, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$")
                && plain[12..].starts_with(&name[4..])
                && (name < "uuid4" || plain[16..].starts_with(['8', '9', 'a', 'b', 'A', 'B']))
        }
        _ => true,
    }
}

/// In nanoseconds. Besides Go's form it may be any text with counts and units in it, such as `2 days`.
pub(crate) fn duration_of(text: &str) -> Option<i64> {
    static COUNT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([0-9]+)[\t\n\f\r ]*([A-Za-zµ]+)").expect("a literal"));
    const SECOND: i64 = 1_000_000_000;
    /// The short names of each unit, and how its long ones start.
    const UNITS: [(&str, &str, i64); 8] = [
        ("ns", "nano", 1),
        ("us µs", "micro", 1000),
        ("ms", "milli", 1_000_000),
        ("s", "sec", SECOND),
        ("m", "min", 60 * SECOND),
        ("h hr", "hour", 3600 * SECOND),
        ("d", "day", 86_400 * SECOND),
        ("w wk", "week", 604_800 * SECOND),
    ];
    if let Ok(span) = text.parse::<Duration>() {
        return Some(span.as_nanos());
    }
    let mut sum: Option<i64> = None;
    for found in COUNT.captures_iter(text) {
        let (count, unit): (i64, String) = (found[1].parse().ok()?, found[2].to_lowercase());
        let known =
            UNITS.iter().find(|(short, long, _)| unit.starts_with(long) || short.split(' ').any(|it| it == unit));
        sum = known.map(|(.., nanos)| sum.unwrap_or(0).wrapping_add(count.wrapping_mul(*nanos))).or(sum);
    }
    sum
}

/// One address of RFC 5322, alone or after a name, or a group of one.
fn is_email(text: &str) -> bool {
    static MAILBOX: LazyLock<Regex> = LazyLock::new(|| {
        let (letter, quoted) =
            (r#"[^\x00-\x20\x7f()<>\[\]:;@\\,".]"#, r#"([^\x00-\x08\x0a-\x1f\x7f"\\]|\\[^\x00-\x08\x0a-\x1f\x7f])"#);
        let (atom, gap) = (format!(r"{letter}+(\.{letter}+)*"), r"[ \t]*(\(([^()\\]|\\.|\([^()]*\))*\)[ \t]*)*");
        let address =
            format!(r#"[ \t]*({atom}|"{quoted}+")@[ \t]*({atom}|\[(IPv6:[[:xdigit:]:.]+|[0-9]+(\.[0-9]+){{3}})\])"#);
        let name = format!(r#"[ \t]*((({letter}|\.)+|"{quoted}*"){gap})"#);
        let mailbox = format!(r"({address}|{name}*[ \t]*<{address}>){gap}");
        Regex::new(&format!("^({mailbox}|{name}+:{mailbox};{gap})$")).expect("made of literals")
    });
    MAILBOX.is_match(text)
}

fn is_date(text: &str) -> bool {
    text.len() == 10 && format!("{text}T00:00:00Z").parse::<Time>().is_ok()
}

fn is_hostname(text: &str) -> bool {
    let is_inner = |label: &str| fits!(label, r"^[0-9\pS\pL]([0-9\pS\pL-]*[0-9\pS\pL])?$");
    let is_shaped = match text.rsplit_once('.') {
        Some((labels, last)) => labels.split('.').all(is_inner) && fits!(last, r"^\pL{2,}$"),
        None => fits!(text, r"^[0-9\pS\pL]-?[0-9\pS\pL]*$"),
    };
    is_shaped && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}
