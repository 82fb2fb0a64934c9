//! URLs, semantic versions and named formats.

use std::cmp::Ordering;
use std::collections::HashMap;

use cel::common::types::{CelList, CelMap, CelMapKey, CelString};
use cel::common::value::{CowVal, Val};
use semver::Version;

use super::Arg::{self, Bool, Ours, Text};
use super::lists::optional;
use super::{Called, Opaque, Stop, boolean, int, string};
use crate::cel::meter;
use crate::cel::values::{List, Order};
use crate::custom::formats;
use crate::syntax::{self, Outcome, Url};

pub(super) fn call<'v>(name: &str, _: &[CowVal<'_, 'v>], args: &[Arg<'_, 'v>]) -> Called<'v> {
    match (name, args) {
        ("isURL", [Text(text)]) => boolean(Url::of_request(text).is_some()),
        ("url", [Text(text)]) => {
            Url::of_request(text).and(Url::parse(text)).ok_or(Stop::Refused)?;
            Ok(Box::new(Opaque::Url(text.to_string())))
        }
        (_, [Ours(Opaque::Url(text))]) => part(name, Url::parse(text).ok_or(Stop::Refused)?),
        ("isSemver", [Text(text), rest @ ..]) => boolean(version(text, matches!(rest, [Bool(true)])).is_some()),
        ("semver", [Text(text), rest @ ..]) => {
            Ok(Box::new(Opaque::Version(version(text, matches!(rest, [Bool(true)])).ok_or(Stop::Refused)?)))
        }
        (".major", [Ours(Opaque::Version(it))]) => int(it.major as i64),
        (".minor", [Ours(Opaque::Version(it))]) => int(it.minor as i64),
        (".patch", [Ours(Opaque::Version(it))]) => int(it.patch as i64),
        (_, [Ours(Opaque::Version(left)), Ours(Opaque::Version(right))]) => ordered(name, left.cmp_precedence(right)),
        ("format.named", [Text(name)]) => {
            optional(in_format(name, "").map(|_| Box::new(Opaque::Format(name.to_string())) as _))
        }
        (_, []) if name.starts_with("format.") => Ok(Box::new(Opaque::Format(name["format.".len()..].into()))),
        (".validate", [Ours(Opaque::Format(name)), Text(text)]) => {
            let listed = |message: String| List::new(vec![Box::new(CelString::from(message))], Order::Wording);
            optional(in_format(name, text).and_then(Result::err).map(|message| Box::new(listed(message)) as _))
        }
        _ => Err(Stop::NotOurs),
    }
}

pub(super) fn ordered<'v>(name: &str, order: Ordering) -> Called<'v> {
    match name {
        ".isLessThan" => boolean(order.is_lt()),
        ".isGreaterThan" => boolean(order.is_gt()),
        ".compareTo" => int(order as i64),
        _ => Err(Stop::NotOurs),
    }
}

fn part<'v>(name: &str, url: Url<'_>) -> Called<'v> {
    let readable =
        |bytes: Vec<u8>| String::from_utf8(bytes).map_err(|_| meter::doubt("it has a text that is not UTF-8"));
    match name {
        ".getScheme" => string(url.scheme.to_ascii_lowercase()),
        ".getHost" => string(readable(syntax::unescaped(url.host))?),
        ".getHostname" => string(readable(syntax::unescaped(url.host_and_port().0))?),
        ".getPort" => string(url.host_and_port().1),
        ".getEscapedPath" => string(url.escaped_path()),
        ".getQuery" => {
            let mut all: HashMap<String, Vec<Box<dyn Val>>> = HashMap::new();
            for [key, value] in url.query_pairs() {
                all.entry(readable(key)?).or_default().push(Box::new(CelString::from(readable(value)?)));
            }
            let entry = |(key, values): (String, Vec<_>)| (CelMapKey::from(key), Box::new(CelList::from(values)) as _);
            Ok(Box::new(CelMap::from(HashMap::from_iter(all.into_iter().map(entry)))))
        }
        _ => Err(Stop::NotOurs),
    }
}

/// A server compares them as it would print them.
pub(super) fn is_same_url(left: &str, right: &str) -> bool {
    let gist = |text| Url::parse(text).map(|it| (syntax::unescaped(it.host), syntax::unescaped(it.path), it.query));
    if left != right && gist(left) == gist(right) {
        meter::doubt("it compares two spellings of a URL");
    }
    left == right
}

/// A lenient one may have a `v` and leading zeros, and lack its later numbers.
fn version(text: &str, is_lenient: bool) -> Option<Version> {
    let trimmed = |part: &str| {
        let zeros = part.len() - part.trim_start_matches('0').len();
        let has_digit = part[zeros..].starts_with(|it: char| it.is_ascii_digit());
        if has_digit || part.is_empty() { part[zeros..].to_owned() } else { ["0", &part[zeros..]].concat() }
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(trimmed).collect();
    if is_lenient && parts.len() < 3 && parts.last()?.contains(['+', '-']) {
        return None;
    }
    parts.resize(3, "0".into());
    let version = Version::parse(&if is_lenient { parts.join(".") } else { text.into() }).ok()?;
    let is_too_large =
        |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit()) && it.parse::<u64>().is_err();
    (!version.pre.split('.').any(is_too_large)).then_some(version)
}

/// `None` if there is no such format.
fn in_format(name: &str, text: &str) -> Option<Outcome> {
    let start = name.strip_suffix("Prefix").filter(|name| name.starts_with("dns"));
    let text = &*if start.is_some() { syntax::as_prefix(text) } else { text.into() };
    Some(match start.unwrap_or(name) {
        "dns1123Label" => syntax::dns_label(text),
        "dns1123Subdomain" => syntax::subdomain(text),
        "dns1035Label" => syntax::rfc1035_label(text),
        "qualifiedName" => syntax::label_key(text),
        "labelValue" => syntax::label_value(text),
        "uri" | "uuid" | "byte" | "date" | "datetime" => {
            syntax::ensure(formats::allows(name, text), &format!("must be in the format `{name}`"))
        }
        _ => return None,
    })
}
