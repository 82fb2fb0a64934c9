//! The formats of strings. A server passes over one that it does not know.

use k8s_types::{Duration, Time};

use crate::syntax::{dns_label, fits, parse_lenient_ip, subdomain};

pub(super) fn is_known(format: &str) -> bool {
    format == "password" || !allows(format, "")
}

pub(super) fn allows(format: &str, text: &str) -> bool {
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
        "duration" => {
            text.parse::<Duration>().is_ok()
                || fits!(
                    text,
                    r"(?i)[0-9]\s*(nano|micro|milli|sec|min|hour|day|week|([nuµm]?s|hr|wk|[mhdw])([^a-zµ]|$))"
                )
        }
        "email" => fits!(text, r#"^\s*([^<>]*<)?([^\s@<>(),:;\\"\[\]]+|".*")@[^\s@<>(),;]+>?\s*(\(.*\)\s*)?$"#),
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
        "uri" => {
            fits!(text, r"^(\*|(/|[A-Za-z][A-Za-z0-9+.-]*:)[^\x00-\x1f\x7f]*)$")
                && !fits!(text, r"^[^/?]+://[^/?@]* [^/?@]*([/?]|$)")
        }
        name @ ("uuid" | "uuid3" | "uuid4" | "uuid5") => {
            let plain = text.replace('-', "");
            fits!(text, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$")
                && plain[12..].starts_with(&name[4..])
                && (name < "uuid4" || plain[16..].starts_with(['8', '9', 'a', 'b', 'A', 'B']))
        }
        _ => true,
    }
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
