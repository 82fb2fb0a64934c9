//! The values that only functions can look into.

use std::any::Any;
use std::sync::Arc;

use cel::common::types::{DYN_TYPE, ERROR_TYPE, Kind, Type};
use cel::common::value::{StaticVal, Val};
use k8s_types::server::Schema;
use serde_json::Value;

use super::quantities::Amount;

#[derive(Clone, Debug)]
pub(in crate::cel) enum Opaque {
    Quantity(Amount),
    Url(String),
    Version(semver::Version),
    Format(String),
    /// What the schema keeps without giving it a type.
    Untyped(Arc<Value>),
    /// What does not fit the type that the schema gives it.
    Misfit,
}

impl Opaque {
    /// About the bytes that a copy takes.
    pub(in crate::cel) fn length(&self) -> usize {
        match self {
            Self::Url(text) => text.len(),
            Self::Version(it) => it.pre.len() + it.build.len(),
            Self::Quantity(it) => it.length,
            _ => 0,
        }
    }
}

impl StaticVal for Opaque {}

impl Val for Opaque {
    fn get_type(&self) -> &Type {
        static NAMED: [Type; 6] = [
            Type::simple_type(Kind::Opaque, "kubernetes.Quantity"),
            Type::simple_type(Kind::Opaque, "kubernetes.URL"),
            Type::simple_type(Kind::Opaque, "kubernetes.Semver"),
            Type::simple_type(Kind::Opaque, "kubernetes.NamedFormat"),
            Type::simple_type(Kind::Opaque, "unknown"),
            ERROR_TYPE,
        ];
        match self {
            Self::Quantity(_) => &NAMED[0],
            Self::Url(_) => &NAMED[1],
            Self::Version(_) => &NAMED[2],
            Self::Format(_) => &NAMED[3],
            Self::Untyped(_) => &NAMED[4],
            Self::Misfit => &NAMED[5],
        }
    }

    fn cel_type() -> &'static Type {
        &DYN_TYPE
    }

    fn equals(&self, other: &dyn Val) -> bool {
        match (self, other.downcast_ref()) {
            (Self::Quantity(ours), Some(Self::Quantity(theirs))) => ours.value == theirs.value,
            (Self::Url(ours), Some(Self::Url(theirs))) => super::libraries::is_same_url(ours, theirs),
            (Self::Version(ours), Some(Self::Version(theirs))) => ours.cmp_precedence(theirs).is_eq(),
            (Self::Format(ours), Some(Self::Format(theirs))) => ours == theirs,
            (Self::Untyped(ours), Some(Self::Untyped(theirs))) => Schema::default().is_equivalent(ours, theirs),
            _ => false,
        }
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}
