//! JSON as a tree whose every node still has its text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::fault::Fault;
use crate::json::locate::Locator;
use crate::json::members::as_string;
use crate::json::scan::{self, Depth};
use crate::sort;
use crate::{DecodeOptions, Error, path};

pub(super) struct Node<'a> {
    pub(super) text: &'a [u8],
    /// An object's members or a list's items.
    pub(super) children: Vec<Child<'a>>,
}

pub(super) struct Child<'a> {
    /// Empty for an item.
    pub(super) key: Cow<'a, str>,
    /// The text between the bracket or comma and the value: spacing, and a member's key and colon.
    pub(super) lead: &'a [u8],
    pub(super) value: Node<'a>,
}

pub(super) static EMPTY_OBJECT: Node<'static> = Node { text: b"{}", children: Vec::new() };

impl<'a> Node<'a> {
    pub(super) fn parse(input: &'a [u8]) -> Result<Self, Error> {
        let max = DecodeOptions::new().max_depth;
        let start = scan::whitespace(input, 0);
        // After this check the recursion is bounded and the punctuation is known to be right.
        let checked = scan::skip_value(input, start, Depth { left: max, max });
        checked.and_then(|_| Self::read(input, start)).map_err(|fault| {
            let location = Locator::new(input).locate(fault.offset());
            fault.into_error(location)
        })
    }

    fn read(input: &'a [u8], start: usize) -> Result<Self, Fault> {
        let Some(&bracket @ (b'{' | b'[')) = input.get(start) else {
            let end = scan::skip_value(input, start, Depth::UNLIMITED)?.end;
            return Ok(Self { text: &input[start..end], children: Vec::new() });
        };
        let (mut children, mut separator) = (Vec::new(), start);
        loop {
            let (mut at, mut key) = (scan::whitespace(input, separator + 1), Cow::Borrowed(""));
            if !matches!(input.get(at), Some(b'}' | b']')) {
                if bracket == b'{' {
                    (key, at) = scan::string(input, at + 1)?;
                    at = scan::whitespace(input, scan::whitespace(input, at) + 1);
                }
                let (lead, value) = (&input[separator + 1..at], Self::read(input, at)?);
                at = scan::whitespace(input, at + value.text.len());
                children.push(Child { key, lead, value });
            }
            if input.get(at) != Some(&b',') {
                return Ok(Self { text: &input[start..=at], children });
            }
            separator = at;
        }
    }

    pub(super) fn is_object(&self) -> bool {
        self.text.starts_with(b"{")
    }

    pub(super) fn is_list(&self) -> bool {
        self.text.starts_with(b"[")
    }

    pub(super) fn is_null(&self) -> bool {
        self.text == b"null"
    }

    /// Of a repeated key, the last value.
    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().rfind(|child| child.key == key).map(|child| &child.value)
    }

    pub(super) fn members(&self) -> HashMap<&str, &Self> {
        self.children.iter().map(|child| (&*child.key, &child.value)).collect()
    }

    /// The spacing before the closing bracket, and that bracket.
    pub(super) fn closing(&self) -> &'a [u8] {
        &self.text[self.text[..self.text.len() - 1].trim_ascii_end().len()..]
    }

    /// A hash that ignores spacing, escapes and the order of keys.
    pub(super) fn fingerprint(&self) -> u64 {
        if self.is_object() {
            let members = self.children.iter().map(|child| hash((&child.key, child.value.fingerprint())));
            members.fold(0, u64::wrapping_add)
        } else if self.is_list() {
            self.children.iter().fold(1, |state, child| hash((state, child.value.fingerprint())))
        } else {
            as_string(self.text).map_or_else(|| hash(self.text), hash)
        }
    }

    /// The path to a place where the two differ.
    pub(super) fn difference(&self, other: &Self, leniency: Leniency) -> Option<String> {
        if self.text == other.text {
            return None;
        }
        let mut outer = String::new();
        let inner = if self.is_object() && other.is_object() {
            let (left, right) = (self.members(), other.members());
            let added = other.children.iter().filter(|child| !left.contains_key(&*child.key));
            let own = self.children.iter().filter(|child| std::ptr::eq(left[&*child.key], &child.value));
            let (key, inner) = own.chain(added).find_map(|Child { key, value, .. }| {
                let inner = match (left.get(&**key), right.get(&**key)) {
                    (Some(left), Some(right)) => left.difference(right, leniency)?,
                    _ if leniency == Leniency::NullsAndOrder && value.is_null() => return None,
                    _ => String::new(),
                };
                Some((key, inner))
            })?;
            path::push_key(&mut outer, key);
            inner
        } else if self.is_list() && other.is_list() && self.children.len() == other.children.len() {
            let mut pairs = self.children.iter().zip(&other.children).enumerate();
            let (at, inner) = pairs.find_map(|(at, (a, b))| Some((at, a.value.difference(&b.value, leniency)?)))?;
            if leniency == Leniency::NullsAndOrder && self.sorted_fingerprints() == other.sorted_fingerprints() {
                return None;
            }
            path::push_index(&mut outer, at);
            inner
        } else {
            return as_string(self.text).is_none_or(|text| Some(text) != as_string(other.text)).then_some(outer);
        };
        Some(path::join(&outer, &inner))
    }

    fn sorted_fingerprints(&self) -> Vec<u64> {
        let mut fingerprints: Vec<_> = self.children.iter().map(|child| child.value.fingerprint()).collect();
        sort::by(&mut fingerprints, Ord::cmp);
        fingerprints
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leniency {
    None,
    /// For types that cannot read back all they write: a pointer to the zero time, or a hash set's order.
    NullsAndOrder,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
