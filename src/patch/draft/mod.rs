//! A document with a patch's edits laid over it. It borrows text or a `Value`, and opens only the parts that are visited.
//!
//! Patches edit a draft, never the input. So a patch that fails has changed nothing, what a patch does not touch is
//! neither parsed nor copied, and untouched text comes out as it went in. Reading a Pod into a `Value` and writing it
//! again takes 1.8 times as long as applying a patch to its draft.

mod items;
mod output;
mod scalar;
mod trail;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub(super) use items::Items;
pub(super) use output::{Change, write_value};
pub(super) use scalar::Scalar;
use serde_json::Value;
pub(super) use trail::Trail;

use super::error::PatchError;
use crate::objects::Error;
use crate::schema::DecodeOptions;
use crate::syntax::{FieldPath, Limit, Node, Step, json::locate, json::scan};

pub(crate) const MAX_DEPTH: usize = DecodeOptions::new().max_depth;

pub(super) type Object<'a> = BTreeMap<Cow<'a, str>, Draft<'a>>;

#[derive(Clone)]
pub(super) enum Draft<'a> {
    /// One valid JSON value, with no space around it.
    Text(&'a [u8]),
    Value(&'a Value),
    Object(Object<'a>),
    List(Items<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Null,
    Scalar,
    Object,
    List,
}

impl<'a> Draft<'a> {
    /// Checks syntax and depth, so that everything after may recurse.
    pub(super) fn from_text(input: &'a [u8]) -> Result<Self, PatchError> {
        Ok(Self::Text(scan::check(input, MAX_DEPTH).map_err(|fault| Error::from(locate::place(fault, input)))?))
    }

    /// Checks the depth, so that everything after may recurse.
    pub(super) fn from_value(value: &'a Value) -> Result<Self, PatchError> {
        check_depth(value, MAX_DEPTH).map(|()| Self::Value(value))
    }

    pub(super) fn shape(&self) -> Shape {
        match self {
            Self::Text([b'{', ..]) | Self::Value(Value::Object(_)) | Self::Object(_) => Shape::Object,
            Self::Text([b'[', ..]) | Self::Value(Value::Array(_)) | Self::List(_) => Shape::List,
            Self::Text([b'n', ..]) | Self::Value(Value::Null) => Shape::Null,
            _ => Shape::Scalar,
        }
    }

    /// Empty for anything but an object. Of a repeated key, the last one counts.
    pub(super) fn members(&self) -> Cow<'_, Object<'a>> {
        match *self {
            Self::Object(ref members) => Cow::Borrowed(members),
            Self::Text(text) => Cow::Owned(Object::from_iter(
                Node::of(text).members().map(|member| (member.key, Self::Text(member.value.text))),
            )),
            Self::Value(Value::Object(members)) => {
                Cow::Owned(Object::from_iter(members.iter().map(|(key, value)| (key.into(), Self::Value(value)))))
            }
            _ => Cow::default(),
        }
    }

    pub(super) fn member(&self, key: &str) -> Option<Self> {
        match *self {
            Self::Object(ref members) => members.get(key).cloned(),
            Self::Text(text) => Node::of(text).get(key).map(|member| Self::Text(member.text)),
            Self::Value(value) => value.get(key).map(Self::Value),
            Self::List(_) => None,
        }
    }

    /// Empty for anything but a list.
    pub(super) fn items(&self) -> Vec<Self> {
        match *self {
            Self::List(ref items) => items.iter().cloned().collect(),
            Self::Text(text) => Node::of(text).items().map(|item| Self::Text(item.text)).collect(),
            Self::Value(Value::Array(items)) => items.iter().map(Self::Value).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn into_members(self) -> Object<'a> {
        match self {
            Self::Object(members) => members,
            other => other.members().into_owned(),
        }
    }

    pub(super) fn into_items(self) -> Vec<Self> {
        match self {
            Self::List(items) => items.into_vec(),
            other => other.items(),
        }
    }

    /// Turns an object or a list into the variant that can be edited.
    pub(super) fn open(&mut self) -> &mut Self {
        match (&*self, self.shape()) {
            (Self::Text(_) | Self::Value(_), Shape::Object) => *self = Self::Object(self.members().into_owned()),
            (Self::Text(_) | Self::Value(_), Shape::List) => *self = Self::List(self.items().into()),
            _ => {}
        }
        self
    }

    /// `None` for an object or a list.
    pub(super) fn scalar(&self) -> Option<Scalar<'a>> {
        match *self {
            Self::Text(text) => Scalar::from_text(text),
            Self::Value(value) => Scalar::from_value(value),
            _ => None,
        }
    }

    /// A quick test that may miss an equality, such as one of text with other spacing.
    pub(super) fn is_identical(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => left == right,
            (Self::Value(left), Self::Value(right)) => std::ptr::eq(*left, *right) || left == right,
            _ => false,
        }
    }

    /// Equality as in Go and serde_json, where `1` is not `1.0`.
    pub(super) fn equals(&self, other: &Self) -> bool {
        self.equals_by(other, |left, right| left == right)
    }

    pub(super) fn equals_by(&self, other: &Self, same: fn(&Scalar<'_>, &Scalar<'_>) -> bool) -> bool {
        if self.is_identical(other) {
            return true;
        }
        match (self.shape(), other.shape()) {
            (Shape::Object, Shape::Object) => {
                let (left, right) = (self.members(), other.members());
                left.keys().eq(right.keys())
                    && left.values().zip(right.values()).all(|(left, right)| left.equals_by(right, same))
            }
            (Shape::List, Shape::List) => {
                let (left, right) = (self.items(), other.items());
                left.len() == right.len() && left.iter().zip(&right).all(|(left, right)| left.equals_by(right, same))
            }
            _ => self.scalar().zip(other.scalar()).is_some_and(|(left, right)| same(&left, &right)),
        }
    }
}

pub(crate) fn check_depth(value: &Value, levels: usize) -> Result<(), PatchError> {
    too_deep(value, levels)
        .map_or(Ok(()), |path| Err(PatchError::over_limit(Limit::Depth, MAX_DEPTH, path.to_string())))
}

/// The path to a container that has no level left.
fn too_deep(value: &Value, levels: usize) -> Option<FieldPath<'_>> {
    match value {
        Value::Object(_) | Value::Array(_) if levels == 0 => Some(FieldPath::default()),
        Value::Object(members) => {
            members.iter().find_map(|(key, value)| Some(too_deep(value, levels - 1)?.under(Step::Key(key.into()))))
        }
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, item)| Some(too_deep(item, levels - 1)?.under(Step::Index(at))))
        }
        _ => None,
    }
}

/// What it means that a patch's target lacks a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Absent {
    Missing,
    /// The target is what is set in a struct, so a server may have a zero there.
    MayBeZero,
}
