//! Every call of a rule: its work is counted, and then it goes to a function of ours or else to the engine's.

mod conversions;
mod libraries;
mod lists;
mod opaque;
mod quantities;
mod text;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use cel::common::types::{CelBool, CelDouble, CelDuration, CelInt, CelString, CelTimestamp, DYN_TYPE, Kind};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError, extensions};
use chrono::{DateTime, FixedOffset, TimeDelta};
pub(super) use opaque::Opaque;

use super::values::{copy_weight, items, weight};
use super::{meter, signatures};

/// Gives its argument, which is about to be copied.
pub(super) const KEEP: &str = "@keep";
/// Gives its argument, whose items are about to be copied.
pub(super) const NEW_LOOP: &str = "@loop";

pub(super) fn name_of(function: &str) -> String {
    format!("@{}", function.replace('.', "/"))
}

pub(super) fn environment() -> &'static Arc<Env> {
    static SHARED: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(declare().expect("the names are distinct")));
    &SHARED
}

fn declare() -> Result<Env, DeclarationError> {
    let mut env = Env::stdlib();
    for extension in [extensions::strings, extensions::lists, extensions::two_var_comprehensions, extensions::network] {
        env.add_extension(extension)?;
    }
    env.set_error_on_duplicate_map_keys(false);
    env.add_overload(KEEP, KEEP, vec![DYN_TYPE], |mut it| meter::pay(copy_weight(&*it[0])).map(|()| it.remove(0)))?;
    env.add_overload(NEW_LOOP, NEW_LOOP, vec![DYN_TYPE], |mut it| {
        meter::pay(items(&*it[0]).map(copy_weight).sum()).map(|()| it.remove(0))
    })?;
    for (name, overloads) in signatures::ALL.iter().filter(|(name, _)| signatures::is_redirected(name)) {
        for count in BTreeSet::from_iter(overloads.iter().map(|it| it.arguments.len())) {
            let (ours, any) = (name_of(name), Vec::from_iter((0..count).map(|_| DYN_TYPE)));
            env.add_overload_with(&ours, &format!("{ours}/{count}"), any, |arguments| call(name, arguments))?;
        }
    }
    Ok(env)
}

/// An argument, in a form that can be matched.
#[derive(Clone, Copy)]
enum Arg<'b, 'v> {
    Bool(bool),
    Int(i64),
    Double(f64),
    Text(&'b str),
    Span(TimeDelta),
    Time(DateTime<FixedOffset>),
    List(&'b (dyn Val + 'v)),
    Ours(&'b Opaque),
    Other,
}

impl<'b, 'v> Arg<'b, 'v> {
    fn of(value: &'b (dyn Val + 'v)) -> Self {
        let known = match value.get_type().kind() {
            Kind::Boolean => value.downcast_ref().map(|it: &CelBool| Self::Bool(*it.inner())),
            Kind::Int => value.downcast_ref().map(|it: &CelInt| Self::Int(*it.inner())),
            Kind::Double => value.downcast_ref().map(|it: &CelDouble| Self::Double(*it.inner())),
            Kind::String => value.downcast_ref().map(|it: &'b CelString<'v>| Self::Text(it.inner())),
            Kind::Duration => value.downcast_ref().map(|it: &CelDuration| Self::Span(*it.inner())),
            Kind::Timestamp => value.downcast_ref().map(|it: &CelTimestamp| Self::Time(*it.inner())),
            Kind::List => Some(Self::List(value)),
            _ => value.downcast_ref().map(Self::Ours),
        };
        known.unwrap_or(Self::Other)
    }
}

/// Why a function of ours gives no value.
enum Stop {
    NotOurs,
    /// It cannot take this value, on a server either.
    Refused,
    Error(ExecutionError),
}

impl From<ExecutionError> for Stop {
    fn from(error: ExecutionError) -> Self {
        Self::Error(error)
    }
}

type Called<'v> = Result<Box<dyn Val + 'v>, Stop>;

fn boolean<'v>(value: bool) -> Called<'v> {
    Ok(Box::new(CelBool::from(value)))
}

fn int<'v>(value: i64) -> Called<'v> {
    Ok(Box::new(CelInt::from(value)))
}

fn string<'v>(value: impl Into<String>) -> Called<'v> {
    Ok(Box::new(CelString::from(value.into())))
}

fn call<'b, 'v>(name: &str, mut values: Vec<CowVal<'b, 'v>>) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let refused = || ExecutionError::function_error(name.trim_matches(['.', '_', '@']), "");
    conversions::in_utc(name, &mut values);
    let args: Vec<Arg<'_, 'v>> = values.iter().map(|value| Arg::of(&**value)).collect();
    meter::pay(steps(name, &values, &args))?;
    let mut answer = lists::call(name, &values, &args);
    for library in [conversions::call, text::call, libraries::call, quantities::call] {
        if let Err(Stop::NotOurs) = answer {
            answer = library(name, &values, &args);
        }
    }
    match answer {
        Ok(value) => Ok(CowVal::Owned(value)),
        Err(Stop::Refused) => Err(refused()),
        Err(Stop::Error(error)) => Err(error),
        Err(Stop::NotOurs) => {
            let theirs = environment().function(name.trim_start_matches('.'));
            theirs.and_then(|it| it.find_overload(name.starts_with('.'), &values)).ok_or_else(refused)?(values)
        }
    }
}

fn steps(name: &str, values: &[CowVal<'_, '_>], args: &[Arg<'_, '_>]) -> usize {
    let deep = |at: usize| values.get(at).map_or(1, |value| weight(&**value));
    let count = |at: usize| values[at].as_sizer().map_or(1, |it| *it.size().inner() as usize);
    let beyond_copies = match (name, args) {
        ("size" | ".size" | ".first" | ".last", _) | ("@in", [_, Arg::Other]) => 0,
        ("_==_" | "_!=_", _) => deep(0).min(deep(1)),
        ("sets.contains" | "sets.equivalent" | "sets.intersects", _) => 2 * (count(0) * deep(1)),
        (".distinct" | ".sort" | ".@sortByAssociatedKeys", _) => 2 * count(0) * deep(values.len() - 1),
        (".contains" | ".indexOf" | ".lastIndexOf", [Arg::Text(_), ..]) => deep(0) * deep(1),
        (".replace", [Arg::Text(text), Arg::Text(old), Arg::Text(new), ..]) => {
            deep(0) + (text.matches(old).count() * new.len()) / 10
        }
        (".split", [Arg::Text(text), Arg::Text(separator), ..]) => 10 + deep(0) + text.matches(separator).count(),
        (".join", _) => 2 * deep(0) + count(0) * deep(1),
        (".format" | "strings.quote", _) => 20 * (deep(0) + deep(1)),
        ("lists.range", [Arg::Int(length)]) => usize::try_from(*length).unwrap_or(0),
        (".validate", _) => 100 * deep(1),
        _ => args.iter().map(|it| if let Arg::List(list) = it { weight(*list) } else { 0 }).sum(),
    };
    beyond_copies.saturating_add(values.iter().map(|value| copy_weight(&**value)).sum())
}
