//! RawExtension, FieldsV1 and a CRD's `JSON`.

/// Defines one of Kubernetes' raw JSON holders; the generated modules name them.
macro_rules! raw_holder {
    ($(#[$doc:meta])* $name:ident, $package:literal) => {
        $(#[$doc])*
        ///
        /// It holds the bytes that it was read from, never a tree. Equality ignores whitespace, and `Debug` shows
        /// only the length.
        ///
        /// ```
        /// use k8s_types::api::runtime::RawExtension;
        /// use serde_json::{Value, json};
        ///
        /// let raw = RawExtension::from_value(&json!({"size": 3}))?;
        /// assert_eq!(raw.as_bytes(), br#"{"size":3}"#);
        /// assert_eq!(raw.decode::<Value>()?["size"], 3);
        /// # Ok::<(), k8s_types::Error>(())
        /// ```
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) $crate::values::raw_json::RawJson);

        impl $name {
            /// Takes bytes as they are. Writing JSON fails later if they are not JSON.
            pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
                Self($crate::values::raw_json::RawJson::new(bytes.into()))
            }

            /// The bytes. They are empty for `null`.
            pub fn as_bytes(&self) -> &[u8] {
                &self.0.0
            }

            /// Whether it holds nothing, which is `null` in JSON.
            pub fn is_empty(&self) -> bool {
                self.0.0.is_empty()
            }
        }

        impl $crate::schema::reflect::Value for $name {
            fn as_reflected(&self) -> $crate::schema::reflect::Ref<'_> {
                $crate::schema::reflect::Ref::Raw(&self.0)
            }

            fn as_slot(&mut self) -> $crate::schema::reflect::Mut<'_> {
                $crate::schema::reflect::Mut::Raw(&mut self.0)
            }
        }

        impl $crate::schema::tables::custom::Member for $name {
            const TYPE: $crate::schema::Type = $crate::schema::Type::Raw;
        }

        $crate::schema::reflect::unboxed_pointer!($name);
        $crate::codecs::serde_impls::serde_impls!($name);
        $crate::codecs::protobuf::prost_glue::prost_impls!($name, $package);
    };
}
pub(crate) use raw_holder;
