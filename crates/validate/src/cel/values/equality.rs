//! `==` and `+`, for which the left side decides whether the order of a list counts.

use std::collections::HashMap;

use cel::ExecutionError;
use cel::common::types::{CelList, CelOptional, CelString, Kind};
use cel::common::value::Val;
use k8s_types::server::Schema;

use super::{List, Members, Order, items};
use crate::cel::functions::Opaque;
use crate::cel::meter;

/// `None` where a server has an error.
pub(in crate::cel) fn equal(left: &dyn Val, right: &dyn Val) -> Option<bool> {
    let same_size = || Some(left.as_sizer()?.size() == right.as_sizer()?.size());
    match (left.get_type().kind(), right.get_type().kind()) {
        (Kind::Error, _) | (_, Kind::Error) => None,
        // Only the sum of an empty list gets here.
        (Kind::Int, Kind::Duration) | (Kind::Duration, Kind::Int) => None,
        (Kind::Opaque, _) if matches!(right.downcast_ref(), Some(Opaque::Quantity(it)) if it.is_sum) => None,
        (Kind::List, Kind::List) | (Kind::Map, Kind::Map) if !same_size()? => Some(false),
        (Kind::List, Kind::List) => equal_lists(left, right),
        (Kind::Map, Kind::Map) => equal_members(left, right),
        _ => match [left, right].map(|it| it.downcast_ref::<CelOptional>().and_then(CelOptional::option)) {
            [Some(left), Some(right)] => equal(left, right),
            _ => Some(!matches!(left.get_type().kind(), Kind::List | Kind::Map) && left.equals(right)),
        },
    }
}

fn all(mut answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    answers.find(|answer| *answer != Some(true)).unwrap_or(Some(true))
}

fn equal_lists(left: &dyn Val, right: &dyn Val) -> Option<bool> {
    let Some(order) = loose_order(left) else {
        return all(items(left).zip(items(right)).map(|(left, right)| equal(left, right)));
    };
    let mut by_key: HashMap<String, (&dyn Val, bool)> = items(left).map(|it| (key(order, it), (it, false))).collect();
    let is_found = |item: &dyn Val| {
        let Some((partner, is_met)) = by_key.get_mut(&key(order, item)) else { return Some(false) };
        *is_met = true;
        equal(*partner, item)
    };
    Some(all(items(right).map(is_found))? && by_key.values().all(|(_, is_met)| *is_met))
}

fn equal_members(left: &dyn Val, right: &dyn Val) -> Option<bool> {
    let (Some(Members(left)), Some(Members(right))) = (left.downcast_ref(), right.downcast_ref()) else {
        let (ours, theirs) = (left.as_indexer()?, right.as_indexer()?);
        return all(items(left).map(|key| theirs.get(key).map_or(Some(false), |it| equal(&*ours.get(key).ok()?, &*it))));
    };
    // A server passes over an unknown member that only one side has.
    let is_hidden_same = left.hidden.iter().all(|(name, ours)| {
        let is_same = |theirs| Schema::default().is_equivalent(ours, theirs);
        !right.shown.contains_key(name) && right.hidden.get(name).is_none_or(is_same)
    });
    let shown =
        left.shown.iter().map(|(name, ours)| right.shown.get(name).map_or(Some(false), |it| equal(&**ours, &**it)));
    Some(is_hidden_same && all(shown)?)
}

fn loose_order<'a>(list: &'a (dyn Val + '_)) -> Option<&'a Order> {
    list.downcast_ref::<List>().map(|list| &list.order).filter(|order| matches!(order, Order::Set | Order::Keyed(_)))
}

fn key(order: &Order, item: &dyn Val) -> String {
    let scalar = |value: &dyn Val| match value.get_type().kind() {
        Kind::Boolean | Kind::Int | Kind::Double | Kind::String | Kind::Duration | Kind::Bytes => format!("{value:?}"),
        _ => meter::doubt("it compares sets of this type").to_string(),
    };
    let Order::Keyed(names) = order else { return scalar(item) };
    let member = |name: &String| match item.downcast_ref::<Members>() {
        Some(members) => members.0.shown.get(name).map(|it| scalar(&**it)),
        None => item.as_indexer()?.get(&CelString::from(&**name)).ok().map(|it| scalar(&*it)),
    };
    format!("{:?}", Vec::from_iter(names.iter().map(member)))
}

/// In a set or a keyed list, an item takes the place of one with the same key.
pub(in crate::cel) fn concatenate<'v>(
    left: &(dyn Val + 'v),
    right: &(dyn Val + 'v),
) -> Result<Box<dyn Val + 'v>, ExecutionError> {
    let both = items(left).chain(items(right));
    let Some(order) = loose_order(left) else {
        return Ok(Box::new(CelList::from(Vec::from_iter(both.map(|it| it.clone_as_boxed())))));
    };
    let (mut joined, mut places) = (Vec::new(), HashMap::new());
    for item in both {
        let place = *places.entry(key(order, item)).or_insert(joined.len());
        let end = joined.len().min(place + 1);
        joined.splice(place..end, [owned(item)?]);
    }
    Ok(Box::new(List::new(joined, order.clone())))
}

/// A copy that borrows nothing.
fn owned(value: &dyn Val) -> Result<Box<dyn Val>, ExecutionError> {
    match value.downcast_ref::<Members>() {
        Some(members) => Ok(Box::new(members.clone())),
        None => cel::Value::try_from(value)?.try_into(),
    }
}
