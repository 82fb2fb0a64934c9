//! Comparing JSON by what it says, whatever its spacing, escapes and order of keys.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::syntax::{FieldPath, Step, json::tree::Child, json::tree::Node};

pub(super) type Members<'a> = HashMap<Cow<'a, str>, Node<'a>>;

/// Of a repeated key, the last value.
pub(super) fn members(object: Node<'_>) -> Members<'_> {
    object.members().map(|member| (member.key, member.value)).collect()
}

pub(super) fn fingerprint(node: Node<'_>) -> u64 {
    if node.is_object() {
        node.members().map(|member| member_hash(&member)).fold(0, u64::wrapping_add)
    } else if node.is_list() {
        node.items().fold(1, |state, item| hash((state, fingerprint(item))))
    } else {
        node.as_string().map_or_else(|| hash(node.text), hash)
    }
}

pub(super) fn member_hash(member: &Child<'_>) -> u64 {
    hash((&member.key, fingerprint(member.value)))
}

/// The path to a place where the two differ.
pub(super) fn difference<'a>(left: Node<'a>, right: Node<'a>, leniency: Leniency) -> Option<FieldPath<'a>> {
    if left.text == right.text {
        return None;
    }
    if left.is_object() && right.is_object() {
        let (in_left, in_right) = (members(left), members(right));
        let own = left.members().filter(|member| std::ptr::eq(in_left[&member.key].text, member.value.text));
        let added = right.members().filter(|member| !in_left.contains_key(&member.key));
        return own.chain(added).find_map(|Child { key, value, .. }| {
            let inner = match (in_left.get(&key), in_right.get(&key)) {
                (Some(left), Some(right)) => difference(*left, *right, leniency)?,
                _ if leniency == Leniency::NullsAndOrder && value.is_null() => return None,
                _ => FieldPath::default(),
            };
            Some(inner.under(Step::Key(key)))
        });
    }
    if left.is_list() && right.is_list() && left.items().count() == right.items().count() {
        let mut pairs = left.items().zip(right.items()).enumerate();
        let path = pairs.find_map(|(at, (a, b))| Some(difference(a, b, leniency)?.under(Step::Index(at))))?;
        return (leniency != Leniency::NullsAndOrder || sorted_fingerprints(left) != sorted_fingerprints(right))
            .then_some(path);
    }
    if leniency == Leniency::Numbers && is_same_number(left, right) {
        return None;
    }
    left.as_string().is_none_or(|text| Some(text) != right.as_string()).then(FieldPath::default)
}

fn is_same_number(left: Node<'_>, right: Node<'_>) -> bool {
    let [left, right] = [left, right].map(|node| crate::syntax::text::lossy(node.text));
    match (left.parse::<i64>(), right.parse::<i64>()) {
        (Ok(left), Ok(right)) => left == right,
        _ => left.parse::<f64>().is_ok_and(|left| right.parse() == Ok(left)),
    }
}

fn sorted_fingerprints(list: Node<'_>) -> Vec<u64> {
    let mut fingerprints: Vec<_> = list.items().map(fingerprint).collect();
    fingerprints.sort();
    fingerprints
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leniency {
    None,
    /// For types that cannot read back all they write: a pointer to the zero time, or a hash set's order.
    NullsAndOrder,
    /// `1.0` is `1`, as it is once YAML has been read.
    Numbers,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
