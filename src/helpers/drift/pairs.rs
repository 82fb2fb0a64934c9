//! The parts of two values, side by side.

use std::borrow::Cow;

use serde_json::Value;

use crate::syntax::Node;

/// A member with its key, or an item with the text that identifies it.
pub(super) type Part<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Clone)]
pub(super) struct Pair<'a> {
    pub(super) id: Cow<'a, str>,
    pub(super) live: Option<Node<'a>>,
    pub(super) wanted: Option<Node<'a>>,
    /// Its position among the wanted parts.
    pub(super) rank: usize,
}

impl Pair<'_> {
    pub(super) fn is_shared(&self) -> bool {
        self.live.is_some() && self.wanted.is_some()
    }
}

/// The live parts in their order, and then those that are only wanted. Parts that share an id pair up in order.
pub(super) fn pair<'a>(live: impl Iterator<Item = Part<'a>>, wanted: impl Iterator<Item = Part<'a>>) -> Vec<Pair<'a>> {
    let mut open: Vec<_> =
        wanted.enumerate().map(|(rank, (id, node))| Pair { id, live: None, wanted: Some(node), rank }).collect();
    open.sort_by(|left, right| left.id.cmp(&right.id));
    let mut pairs = Vec::with_capacity(open.len().max(8));
    for (id, node) in live {
        let at = open.partition_point(|it| it.id < id || (it.wanted.is_none() && it.id == id));
        let (wanted, rank) =
            open.get_mut(at).filter(|it| it.id == id).map_or((None, 0), |it| (it.wanted.take(), it.rank));
        pairs.push(Pair { id, live: Some(node), wanted, rank });
    }
    open.retain(|it| it.wanted.is_some());
    open.sort_by_key(|it| it.rank);
    pairs.append(&mut open);
    pairs
}

pub(super) fn members(object: Option<Node<'_>>) -> impl Iterator<Item = Part<'_>> {
    object.into_iter().flat_map(Node::members).map(|member| (member.key, member.value))
}

pub(super) fn items(list: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    list.into_iter().flat_map(Node::items)
}

pub(super) fn present(node: Option<Node<'_>>) -> Option<Node<'_>> {
    node.filter(|node| !node.is_null())
}

/// Key order, escapes and the spelling of numbers do not count.
pub(super) fn is_same(live: Option<Node<'_>>, wanted: Option<Node<'_>>) -> bool {
    match (live, wanted) {
        (Some(left), Some(right)) if left.text == right.text => true,
        (Some(left), Some(right)) if left.is_object() && right.is_object() => {
            pair(members(live), members(wanted)).iter().all(|it| is_same(it.live, it.wanted))
        }
        (Some(left), Some(right)) if left.is_list() && right.is_list() => {
            left.items().count() == right.items().count()
                && left.items().zip(right.items()).all(|(left, right)| is_same(Some(left), Some(right)))
        }
        (Some(left), Some(right)) => match (left.as_string(), right.as_string()) {
            (None, None) => is_same_number(left, right),
            (left, right) => left == right,
        },
        (left, right) => left.is_none() && right.is_none(),
    }
}

/// A server holds a number as an `i64` if it is written as one, and else as a float.
fn is_same_number(left: Node<'_>, right: Node<'_>) -> bool {
    let number = |node: Node<'_>| serde_json::from_slice::<serde_json::Number>(node.text).ok();
    number(left).zip(number(right)).is_some_and(|(left, right)| match (left.as_i64(), right.as_i64()) {
        (Some(left), Some(right)) => left == right,
        _ => left.as_f64() == right.as_f64(),
    })
}

/// `null` for the one thing in checked text that a `Value` cannot hold, a number out of range.
pub(super) fn to_value(text: &[u8]) -> Value {
    crate::objects::json::from_slice(text).unwrap_or_default()
}
