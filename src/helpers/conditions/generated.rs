//! The condition traits, for every message that is a condition or holds a list of them.

#[allow(unused_imports, reason = "only some groups record a generation")]
use super::parts::Generation;
use super::parts::{Access, Parts, PartsMut};
use super::{HasConditions, StatusCondition};

/// Each optional part is followed by the struct's field for it, if there is one.
#[doc(hidden)]
#[macro_export]
macro_rules! __condition_impls {
    ($name:ty: $($part:ident($($field:ident)?))*) => {
        impl StatusCondition for $name {}

        #[allow(unreachable_patterns, clippy::match_single_binding, reason = "the last arm is for a part with no field")]
        impl Access for $name {
            #[inline]
            fn parts(&self) -> Parts<'_> {
                Parts {
                    type_: &self.type_,
                    status: &self.status,
                    message: &self.message,
                    unknown_fields: &self.unknown_fields,
                    $($part: match () { $(() => Some(&self.$field),)? () => None },)*
                }
            }

            #[inline]
            fn parts_mut(&mut self) -> PartsMut<'_> {
                PartsMut {
                    type_: &mut self.type_,
                    status: &mut self.status,
                    message: &mut self.message,
                    unknown_fields: &mut self.unknown_fields,
                    $($part: match () { $(() => Some(&mut self.$field),)? () => None },)*
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/helpers/conditions.rs"));
