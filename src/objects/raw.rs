//! The methods of RawExtension, FieldsV1 and a CRD's `JSON` that read or write JSON.

use crate::objects::{Error, json};

macro_rules! raw_methods {
    ($holder:ty) => {
        impl $holder {
            /// Holds the JSON of a value.
            pub fn from_value<T: serde::Serialize + ?Sized>(value: &T) -> Result<Self, Error> {
                json::to_vec(value).map(Self::from_bytes)
            }

            /// Reads the bytes as JSON.
            pub fn decode<'a, T: serde::Deserialize<'a>>(&'a self) -> Result<T, Error> {
                json::from_slice(self.0.as_json())
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/objects/raw.rs"));
