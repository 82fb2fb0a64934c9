use std::fmt;
use std::ops::{Deref, DerefMut};

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD, STANDARD};

/// Binary data: raw in protobuf, base64 in JSON and YAML. `Debug` shows only its length.
///
/// ```
/// use k8s_types::{ByteString, json};
///
/// let password = ByteString::from("hunter2");
/// assert_eq!(json::to_string(&password)?, r#""aHVudGVyMg==""#);
/// assert_eq!(format!("{password:?}"), "<7 bytes>");
/// # Ok::<(), k8s_types::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteString(pub Vec<u8>);

impl ByteString {
    /// Reads base64 as Go does: line breaks are skipped and stray low bits are tolerated.
    pub(crate) fn from_base64(text: &str) -> Option<Self> {
        const LENIENT: GeneralPurpose =
            GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));
        let decoded = match memchr::memchr2(b'\r', b'\n', text.as_bytes()) {
            Some(_) => LENIENT.decode(text.replace(['\r', '\n'], "")),
            None => LENIENT.decode(text),
        };
        decoded.ok().map(Self)
    }

    pub(crate) fn to_base64(&self) -> String {
        STANDARD.encode(&self.0)
    }
}

impl Deref for ByteString {
    type Target = Vec<u8>;

    #[inline]
    fn deref(&self) -> &Vec<u8> {
        &self.0
    }
}

impl DerefMut for ByteString {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

impl AsRef<[u8]> for ByteString {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

macro_rules! from_bytes {
    ($($source:ty),*) => {$(
        impl From<$source> for ByteString {
            fn from(bytes: $source) -> Self {
                Self(bytes.into())
            }
        }
    )*};
}
from_bytes!(Vec<u8>, &[u8], &str, String);

impl<const N: usize> From<&[u8; N]> for ByteString {
    fn from(bytes: &[u8; N]) -> Self {
        Self(bytes.into())
    }
}

impl From<ByteString> for Vec<u8> {
    fn from(bytes: ByteString) -> Self {
        bytes.0
    }
}

impl fmt::Debug for ByteString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.len())
    }
}
