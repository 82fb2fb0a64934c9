//! Operators, and the functions of lists, sets and optional values.

use std::cmp::Ordering;

use cel::ExecutionError;
use cel::common::types::{CelDouble, CelInt, CelList, CelOptional, Kind};
use cel::common::value::{CowVal, Val};

use super::Arg::{self, Int, List, Span, Time};
use super::{Called, Stop, boolean, int};
use crate::cel::meter;
use crate::cel::values::{self, Order, concatenate, equal, items};

pub(super) fn call<'v>(name: &str, values: &[CowVal<'_, 'v>], args: &[Arg<'_, 'v>]) -> Called<'v> {
    let value = |at: usize| &*values[at];
    let is = |left: &dyn Val, right: &dyn Val| equal(left, right) == Some(true);
    let has = |list: &dyn Val, wanted: &dyn Val| items(list).any(|item| is(item, wanted));
    let covers = |list: &dyn Val, part: &dyn Val| items(part).all(|wanted| has(list, wanted));
    let position = |found: Option<usize>| int(found.map_or(-1, |at| at as i64));
    match (name, args) {
        ("_==_", _) => boolean(equal(value(0), value(1)).ok_or(Stop::Refused)?),
        ("_!=_", [Int(_), Span(_)] | [Span(_), Int(_)]) => Err(Stop::Refused),
        ("_!=_", _) if values.iter().any(|it| it.get_type().kind() == Kind::Error) => Err(Stop::Refused),
        ("_!=_", _) => boolean(!is(value(0), value(1))),
        ("_<_", _) => boolean(compare(value(0), value(1))?.is_lt()),
        ("_<=_", _) => boolean(compare(value(0), value(1))?.is_le()),
        ("_>_", _) => boolean(compare(value(0), value(1))?.is_gt()),
        ("_>=_", _) => boolean(compare(value(0), value(1))?.is_ge()),
        ("_+_", [List(left), List(right)]) => Ok(concatenate(*left, *right)?),
        ("_+_", _) => add(value(0), value(1)),
        ("_-_", _) => within_range(value(0).as_subtractor().ok_or(Stop::Refused)?.sub(value(1))?),
        ("@in", [_, List(list)]) => boolean(has(*list, value(0))),
        ("@in", _) => match value(1).as_indexer().ok_or(Stop::Refused)?.get(value(0)) {
            Err(ExecutionError::NoSuchKey(_)) => boolean(false),
            found => boolean(found.map(|_| true)?),
        },
        (".includes", [List(list), _]) => boolean(has(*list, value(1))),
        (".includes", _) => boolean(is(value(0), value(1))),
        (".indexOf", [List(list), _]) => position(items(*list).position(|item| is(item, value(1)))),
        (".lastIndexOf", [List(list), _]) => {
            position(Vec::from_iter(items(*list)).iter().rposition(|it| is(*it, value(1))))
        }
        (".isSorted", [List(list)]) => boolean(
            items(*list)
                .zip(items(*list).skip(1))
                .all(|(it, next)| !matches!(compare(it, next), Ok(Ordering::Greater))),
        ),
        (".min" | ".max", [List(list)]) => {
            let worse = if name == ".min" { Ordering::Greater } else { Ordering::Less };
            let better = |best, next| if compare(best, next).is_ok_and(|order| order == worse) { next } else { best };
            Ok(items(*list).reduce(better).ok_or(Stop::Refused)?.clone_as_boxed())
        }
        (".sum", [List(list)]) => match items(*list).next() {
            Some(first) => items(*list).skip(1).try_fold(first.clone_as_boxed(), |sum, next| add(&*sum, next)),
            None => {
                meter::guess_type();
                int(0)
            }
        },
        // It is then still the schema's list, which is no zero value.
        (".sort", [List(list)]) if items(*list).next().is_none() => Ok(list.clone_as_boxed()),
        (".distinct", [List(list)]) => {
            let is_first = |(at, item): &(usize, &(dyn Val + 'v))| !items(*list).take(*at).any(|seen| is(*item, seen));
            list_of(items(*list).enumerate().filter(is_first).map(|(_, item)| item.clone_as_boxed()))
        }
        ("lists.range", [Int(length @ 0..)]) => list_of((0..*length).map(|it| Box::new(CelInt::from(it)) as _)),
        ("sets.contains", [List(left), List(right)]) => boolean(covers(*left, *right)),
        ("sets.equivalent", [List(left), List(right)]) => boolean(covers(*left, *right) && covers(*right, *left)),
        ("sets.intersects", [List(left), List(right)]) => boolean(items(*left).any(|item| has(*right, item))),
        (".first", [List(list)]) => optional(items(*list).next().map(Val::clone_as_boxed)),
        (".last", [List(list)]) => {
            let last = list.as_sizer().map_or(0, |it| *it.size().inner()) - 1;
            optional(list.as_indexer().and_then(|it| it.get(&CelInt::from(last)).ok()).map(CowVal::into_owned))
        }
        ("optional.unwrap" | ".unwrapOpt", [List(list)]) => list_of(
            items(*list).filter_map(|item| Some(item.downcast_ref::<CelOptional>()?.option()?.clone_as_boxed())),
        ),
        ("optional.ofNonZeroValue", [Time(time)]) => {
            optional((time.timestamp() != -62_135_596_800).then(|| value(0).clone_as_boxed()))
        }
        (".value", _) => {
            let list =
                value(0).downcast_ref::<CelOptional>().and_then(|it| it.option()?.downcast_ref::<values::List>());
            if list.is_some_and(|list| matches!(list.order, Order::Wording)) {
                meter::doubt("it reads a server's messages");
            }
            Err(Stop::NotOurs)
        }
        _ => Err(Stop::NotOurs),
    }
}

pub(super) fn list_of<'v>(items: impl Iterator<Item = Box<dyn Val + 'v>>) -> Called<'v> {
    Ok(Box::new(CelList::from(Vec::from_iter(items))))
}

pub(super) fn optional<'v>(value: Option<Box<dyn Val + 'v>>) -> Called<'v> {
    Ok(Box::new(CelOptional::from(value)))
}

fn compare(left: &dyn Val, right: &dyn Val) -> Result<Ordering, Stop> {
    if [left, right].iter().any(|it| it.downcast_ref::<CelDouble>().is_some_and(|it| it.is_nan())) {
        return Err(Stop::Refused);
    }
    left.as_comparer().and_then(|it| it.compare(right).ok()).ok_or(Stop::Refused)
}

fn add<'v>(left: &(dyn Val + 'v), right: &(dyn Val + 'v)) -> Called<'v> {
    within_range(left.as_adder().ok_or(Stop::Refused)?.add(right)?)
}

/// Go's durations are shorter than the engine's.
fn within_range<'v>(value: CowVal<'_, 'v>) -> Called<'v> {
    match Arg::of(&*value) {
        Span(span) if span.num_nanoseconds().is_none() => Err(Stop::Refused),
        _ => Ok(value.into_owned()),
    }
}
