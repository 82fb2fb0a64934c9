//! JSON that is kept as bytes: RawExtension, FieldsV1 and a CRD's `JSON`.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

/// Bytes that are meant to be JSON. Empty stands for `null`.
#[derive(Clone, Default)]
pub struct RawJson(pub(crate) Box<[u8]>);

impl RawJson {
    pub(crate) fn new(bytes: impl Into<Box<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self(if *bytes == *b"null" { Box::default() } else { bytes })
    }

    pub(crate) fn as_json(&self) -> &[u8] {
        if self.0.is_empty() { b"null" } else { &self.0 }
    }

    /// The bytes as they would be written, so that a value equals its stored copy.
    fn normalized(&self) -> Cow<'_, [u8]> {
        let mut compact = Vec::new();
        match crate::json::compact::append(self.as_json(), &mut compact) {
            Ok(()) => Cow::Owned(compact),
            Err(_) => Cow::Borrowed(&self.0),
        }
    }
}

impl PartialEq for RawJson {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.normalized() == other.normalized()
    }
}

impl Eq for RawJson {}

impl Hash for RawJson {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.normalized().hash(state);
    }
}

impl fmt::Debug for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.0.len())
    }
}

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
        pub struct $name(pub(crate) $crate::raw::RawJson);

        impl $name {
            /// Takes bytes as they are. Writing JSON fails later if they are not JSON.
            pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
                Self($crate::raw::RawJson::new(bytes.into()))
            }

            /// Holds the JSON of a value.
            pub fn from_value<T: serde::Serialize + ?Sized>(value: &T) -> Result<Self, $crate::Error> {
                $crate::json::to_vec(value).map(Self::from_bytes)
            }

            /// The bytes. They are empty for `null`.
            pub fn as_bytes(&self) -> &[u8] {
                &self.0.0
            }

            /// Whether it holds nothing, which is `null` in JSON.
            pub fn is_empty(&self) -> bool {
                self.0.0.is_empty()
            }

            /// Reads the bytes as JSON.
            pub fn decode<'a, T: serde::Deserialize<'a>>(&'a self) -> Result<T, $crate::Error> {
                $crate::json::from_slice(self.0.as_json())
            }
        }

        impl $crate::reflect::Value for $name {
            fn as_reflected(&self) -> $crate::reflect::Ref<'_> {
                $crate::reflect::Ref::Raw(&self.0)
            }

            fn as_slot(&mut self) -> $crate::reflect::Mut<'_> {
                $crate::reflect::Mut::Raw(&mut self.0)
            }
        }

        $crate::reflect::unboxed_pointer!($name);
        $crate::visit::serde_impls!($name);
        #[cfg(feature = "schemars")]
        $crate::json_schema::schema_impl!($name);
        $crate::protobuf::prost_glue::prost_impls!($name, $package);
    };
}
pub(crate) use raw_holder;
