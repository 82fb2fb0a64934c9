//! The condition traits, for every message that is a condition or holds a list of them.

use super::HasConditions;
#[allow(unused_imports, reason = "only some groups record a generation")]
use super::parts::Generation;

/// Each optional part is followed by the struct's field for it, if there is one.
#[doc(hidden)]
#[macro_export]
macro_rules! __condition_impls {
    ($name:ty: $($part:ident($($field:ident)?))*) => {
        impl $crate::conditions::StatusCondition for $name {}

        impl $crate::custom::Access for $name {
            #[inline]
            fn parts(&self) -> $crate::custom::Parts<'_> {
                $crate::custom::Parts {
                    type_: &self.type_,
                    status: &self.status,
                    message: &self.message,
                    unknown_fields: &self.unknown_fields,
                    $($part: $crate::__condition_part!($(&self.$field)?),)*
                }
            }

            #[inline]
            fn parts_mut(&mut self) -> $crate::custom::PartsMut<'_> {
                $crate::custom::PartsMut {
                    type_: &mut self.type_,
                    status: &mut self.status,
                    message: &mut self.message,
                    unknown_fields: &mut self.unknown_fields,
                    $($part: $crate::__condition_part!($(&mut self.$field)?),)*
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __condition_part {
    () => {
        None
    };
    ($field:expr) => {
        Some($field)
    };
}

include!(concat!(env!("OUT_DIR"), "/helpers/conditions.rs"));
