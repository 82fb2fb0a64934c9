//! The view of every message, by group and version.

/// What each generated module uses.
mod support {
    pub(super) use std::borrow::Cow;

    pub(super) use super::super::element::Raw;
    pub(super) use super::super::parts::{Parts, Site};
    pub(super) use super::super::sealed::Sealed;
    pub(super) use crate::objects::error::Error;
    pub(super) use crate::objects::view::{self, View, Viewable};
    pub(super) use crate::values::*;
}

/// Defines the view of a message, apart from its methods for fields.
macro_rules! view_of {
    ($(#[$doc:meta])* $view:ident, $message:ty) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $view<'a>(Parts<'a>);

        impl Viewable for $message {
            type View<'a> = $view<'a>;
        }

        impl<'a> View<'a> for $view<'a> {
            type Message = $message;
        }

        impl<'a> Sealed<'a> for $view<'a> {
            #[inline]
            fn from_parts(parts: Parts<'a>) -> Self {
                Self(parts)
            }

            #[inline]
            fn parts(&self) -> &Parts<'a> {
                &self.0
            }
        }

        impl std::fmt::Debug for $view<'_> {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.describe(stringify!($view), f)
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/objects/views.rs"));
