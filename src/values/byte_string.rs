use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{GeneralPurposeConfig, general_purpose::PAD};

/// As in Go, stray low bits are tolerated.
const LENIENT: GeneralPurposeConfig = PAD.with_decode_allow_trailing_bits(true);

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
static BASE64: LazyLock<base64::engine::Simd> = LazyLock::new(|| base64::engine::Simd::standard(LENIENT));
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
static BASE64: LazyLock<base64::engine::GeneralPurpose> =
    LazyLock::new(|| base64::engine::GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT));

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
    /// Reads base64 as Go does, which skips line breaks.
    pub(crate) fn from_base64(text: &str) -> Option<Self> {
        BASE64.decode(text).or_else(|_| BASE64.decode(text.replace(['\r', '\n'], ""))).ok().map(Self)
    }

    pub(crate) fn to_base64(&self) -> String {
        BASE64.encode(&self.0)
    }

    pub(crate) fn append_base64(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + self.len().div_ceil(3) * 4, 0);
        // It fails only for lack of room.
        _ = BASE64.encode_slice(&self.0, &mut out[start..]);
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
