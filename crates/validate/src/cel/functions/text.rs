//! Regular expressions, and the functions of strings in which a server is not like the engine.

use std::sync::Arc;

use cel::common::types::{CelString, Kind};
use cel::common::value::CowVal;
use regex_automata::meta::Regex;

use super::Arg::{self, Int, List, Text};
use super::lists::list_of;
use super::{Called, Stop, boolean, int, string};
use crate::cel::meter;
use crate::cel::values::items;
use crate::pattern::{self, Unusable};
use crate::syntax::fits;

pub(super) fn call<'v>(name: &str, _: &[CowVal<'_, 'v>], args: &[Arg<'_, 'v>]) -> Called<'v> {
    match (name, args) {
        ("matches" | ".matches", [Text(text), Text(written)]) => boolean(compile(written, text)?.is_match(*text)),
        (".find", [Text(text), Text(written)]) => {
            string(compile(written, text)?.find(*text).map_or("", |it| &text[it.range()]))
        }
        (".findAll", [Text(text), Text(written), limit @ ..]) => {
            let most = if let [Int(most @ 0..)] = limit { *most as usize } else { usize::MAX };
            let mut found = Vec::new();
            for range in compile(written, text)?.find_iter(*text).take(most).map(|it| it.range()) {
                // Each search may run to the end of the text.
                meter::pay(1 + (text.len() - range.start) / 100)?;
                found.push(Box::new(CelString::from(text[range].to_owned())) as _);
            }
            list_of(found.into_iter())
        }
        (".indexOf" | ".lastIndexOf", [Text(text), Text(part), Int(start)])
            if !part.is_empty() && *start >= text.chars().count() as i64 =>
        {
            int(-1)
        }
        (".format", [Text(layout), List(parts)]) => {
            let is_plain = |kind: Kind| matches!(kind, Kind::String | Kind::Int | Kind::UInt | Kind::Boolean);
            if fits!(layout, r"%(\.[0-9]*)?[ef]") || !items(*parts).all(|part| is_plain(part.get_type().kind())) {
                meter::doubt("a server formats such a value in its own way");
            }
            Err(Stop::NotOurs)
        }
        _ => Err(Stop::NotOurs),
    }
}

fn compile(written: &str, text: &str) -> Result<Arc<Regex>, Stop> {
    let (compiled, steps) = pattern::for_text(written, text);
    meter::pay(steps)?;
    compiled.map_err(|why| match why {
        Unusable::Malformed => Stop::Refused,
        Unusable::Here => meter::doubt("its pattern is past a limit, or has syntax that is not known here").into(),
    })
}
