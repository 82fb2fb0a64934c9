//! What the output of `k8s-types-generate` is made of. It is no API of its own.
//!
//! A struct gets only a table and access to its fields by position. The code that every built-in struct shares does the rest.
#![allow(missing_docs)]

pub use serde;

pub use crate::codecs::json::writer::Writer;
pub use crate::codecs::serde_impls::{emit::message as serialize, fill::deserialize};
pub use crate::helpers::conditions::parts::{Access, Generation, Parts, PartsMut};
pub use crate::schema::reflect::compare::{equal, hash};
pub use crate::schema::reflect::{Mut, Ref, Reflect, Value, debug::message as debug};
pub use crate::schema::tables::custom::{Member, field, kind, message, rules};
pub use crate::schema::tables::{FieldInfo, MessageInfo, Type};

/// Structs with their names in JSON. One that is marked `Kind` also needs a `custom_kind!`.
#[doc(hidden)]
#[macro_export]
macro_rules! custom_structs {
    ($($(#[$doc:meta])* pub type $name:ident = $same:ty;)+) => {
        $($(#[$doc])* pub type $name = $same;)+
    };
    ($(
        $(#[$doc:meta])*
        pub struct $name:ident $(: $kind:ident)? {
            $($(#[$field_doc:meta])* pub $field:ident: $type:ty = $json:literal $($rule:ident)?,)+
        }
    )+) => {$(
        $(#[$doc])*
        #[derive(Clone, Default)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)+
            /// What the definition did not have when this was generated.
            pub unknown_fields: $crate::UnknownFields,
        }

        const _: () = {
            use $crate::custom as __it;

            static FIELDS: &[__it::FieldInfo] =
                &[$(__it::field::<$type>($json, stringify!($field), &[$(&__it::rules::$rule)?])),+];
            static TABLE: __it::MessageInfo = __it::message(stringify!($name), FIELDS, $crate::__kind_of!($($kind)? KIND));
            $(static KIND: $crate::KindInfo = __it::kind(
                [<$name as $crate::$kind>::API_VERSION, <$name as $crate::$kind>::KIND, <$name as $crate::$kind>::DEFINITION],
                &TABLE,
            );)?

            #[allow(non_camel_case_types)]
            enum __Position { $($field),+ }

            impl __it::Member for $name {
                const TYPE: __it::Type = __it::Type::Message(&TABLE);
            }

            impl __it::Reflect for $name {
                $(fn own_kind() -> Option<&'static $crate::KindInfo> {
                    $crate::__kind_of!($kind KIND)
                })?

                fn table_and_unknown_fields(&self) -> (&'static __it::MessageInfo, &$crate::UnknownFields) {
                    (&TABLE, &self.unknown_fields)
                }

                fn field_at(&self, position: usize) -> __it::Ref<'_> {
                    $(if position == __Position::$field as usize { return __it::Value::as_reflected(&self.$field) })+
                    __it::Ref::Bool(&false)
                }

                fn slot_at(&mut self, position: usize) -> __it::Mut<'_> {
                    $(if position == __Position::$field as usize { return __it::Value::as_slot(&mut self.$field) })+
                    __it::Mut::Message(self)
                }

                fn unknown_fields_slot(&mut self) -> &mut $crate::UnknownFields {
                    &mut self.unknown_fields
                }

                fn write_json_fields(&self, writer: &mut __it::Writer) {
                    writer.custom_fields(self)
                }
            }

            impl ::core::cmp::PartialEq for $name {
                #[inline]
                fn eq(&self, other: &Self) -> bool {
                    __it::equal(__it::Ref::Message(self), __it::Ref::Message(other))
                }
            }

            impl ::core::cmp::Eq for $name {}

            impl ::core::hash::Hash for $name {
                fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                    __it::hash(__it::Ref::Message(self), state)
                }
            }

            impl ::core::fmt::Debug for $name {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __it::debug(self, f)
                }
            }

            impl __it::serde::Serialize for $name {
                fn serialize<__S: __it::serde::Serializer>(&self, to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    __it::serialize(self, to)
                }
            }

            impl<'de> __it::serde::Deserialize<'de> for $name {
                fn deserialize<__D: __it::serde::Deserializer<'de>>(from: __D) -> ::core::result::Result<Self, __D::Error> {
                    __it::deserialize(from)
                }
            }
        };
    )+};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kind_of {
    ($marker:ident $info:ident) => {
        Some(&$info)
    };
    ($info:ident) => {
        None
    };
}

/// The traits of a kind, and its list.
#[doc(hidden)]
#[macro_export]
macro_rules! custom_kind {
    (
        $name:ident = $kind:literal in $group:literal / $version:literal,
        list: $list:ident = $list_kind:literal,
        plural: $plural:literal,
        scope: $scope:ident,
        $(conditions: $condition:ty $(, generation: $generation:ident)?;)?
        definition: $definition:expr,
    ) => {
        $crate::custom_structs! {
            #[doc = concat!("A list of [`", stringify!($name), "`].")]
            pub struct $list: Kind {
                /// The resource version and the continue token.
                pub metadata: $crate::api::meta::v1::ListMeta = "metadata",
                /// The objects.
                pub items: Vec<$name> = "items" always_sent,
            }
        }

        $crate::custom_kind!(@names $name, $group, $version, $kind, $definition);
        $crate::custom_kind!(@names $list, $group, $version, $list_kind, "");

        impl $name {
            /// Its CustomResourceDefinition, without descriptions, for `Schemas::add_crd` and for a test server.
            pub fn crd() -> $crate::DynamicObject {
                $crate::json::from_str(<Self as $crate::Kind>::DEFINITION).expect("the generator has read it")
            }
        }

        impl $crate::HasMetadata for $name {
            fn metadata(&self) -> &$crate::api::meta::v1::ObjectMeta {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut $crate::api::meta::v1::ObjectMeta {
                &mut self.metadata
            }

            fn is_known_to_be_namespaced(&self) -> bool {
                <$crate::$scope as $crate::Scope>::NAMESPACED
            }
        }

        impl $crate::Resource for $name {
            const PLURAL: &'static str = $plural;
            type Scope = $crate::$scope;
        }

        impl $crate::ListableResource for $name {
            type List = $list;
        }

        impl $crate::ListKind for $list {
            type Item = $name;

            fn list_metadata(&self) -> &$crate::api::meta::v1::ListMeta {
                &self.metadata
            }

            fn items(&self) -> &[$name] {
                &self.items
            }

            fn into_parts(self) -> ($crate::api::meta::v1::ListMeta, Vec<$name>) {
                (self.metadata, self.items)
            }
        }

        $(impl $crate::conditions::HasConditions for $name {
            type Condition = $condition;

            fn conditions(&self) -> &[$condition] {
                &self.status.conditions
            }

            fn conditions_mut(&mut self) -> &mut Vec<$condition> {
                &mut self.status.conditions
            }

            $(fn observed_generation(&self) -> Option<i64> {
                $crate::custom::Generation::recorded(&self.status.$generation)
            })?
        })?
    };
    (@names $name:ident, $group:literal, $version:literal, $kind:literal, $definition:expr) => {
        impl $crate::Kind for $name {
            const GROUP: &'static str = $group;
            const VERSION: &'static str = $version;
            const API_VERSION: &'static str = concat!($group, "/", $version);
            const KIND: &'static str = $kind;
            const DEFINITION: &'static str = $definition;
        }
    };
}

/// Makes a struct a condition. Each optional part is followed by the struct's field for it, if there is one.
#[doc(hidden)]
#[macro_export]
macro_rules! custom_condition {
    ($name:ident: $($parts:tt)*) => {
        const _: () = {
            type __Own = $name;
            const _: () = {
                use $crate::conditions::StatusCondition;
                use $crate::custom::{Access, Parts, PartsMut};

                $crate::__condition_impls!(__Own: $($parts)*);
            };
        };
    };
}
