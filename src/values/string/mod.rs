//! [`Str`], the string of every API field.

mod blocks;
mod repr;
mod well_known;

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::convert::Infallible;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use blocks::Blocks;
use repr::Repr;
pub(crate) use repr::{INLINE_CAPACITY, WINDOW};

/// A string that needs no allocation when it is short, as most in Kubernetes are.
///
/// Use it like a `String`. Longer strings that were decoded together share blocks of up to 512 bytes, so one that
/// outlives its object keeps its block; `Str::from(text.as_str())` makes a copy that stands alone.
///
/// ```
/// use k8s_types::Str;
///
/// let mut image: Str = "nginx".into();
/// image.push_str(":1.29");
/// assert_eq!(image, "nginx:1.29");
/// assert!(image.starts_with("nginx"));
/// let owned: String = image.into();
/// ```
#[derive(Clone)]
pub struct Str(Repr);

impl Str {
    /// The empty string.
    #[inline]
    pub const fn new() -> Self {
        Self(Repr::EMPTY)
    }

    /// Wraps a literal without copying it.
    pub const fn from_static(text: &'static str) -> Self {
        Self(Repr::from_static(text))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Whether the text is empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Appends text.
    pub fn push_str(&mut self, text: &str) {
        self.0.push_str(text);
    }

    /// Appends one character.
    pub fn push(&mut self, character: char) {
        self.push_str(character.encode_utf8(&mut [0; 4]));
    }

    /// Makes the text empty.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Whether it owns memory. The methods that fill a string would leak that.
    #[inline(always)]
    pub(crate) fn is_allocated(&self) -> bool {
        self.0.is_allocated()
    }

    /// Fills a string with the first `len` bytes of `window`, if they fit inline and are ASCII.
    #[inline(always)]
    pub(crate) fn fill_with_ascii(&mut self, window: &[u8; WINDOW], len: usize) -> Option<()> {
        debug_assert!(!self.is_allocated());
        self.0.set_ascii(window, len)
    }

    /// Fills an empty string, if the text fits inline.
    #[inline(always)]
    pub(crate) fn fill_short(&mut self, text: &str) -> Option<()> {
        debug_assert!(self.is_empty());
        self.0.set_inline(text)
    }

    /// Assigns to a string that is known to be empty, with no code to drop it.
    #[inline(always)]
    pub(crate) fn fill_empty(&mut self, text: Self) {
        debug_assert!(self.is_empty());
        std::mem::forget(std::mem::replace(self, text));
    }

    #[inline(always)]
    pub(crate) fn as_window(&self) -> Option<(&[u8; WINDOW], usize)> {
        self.0.as_window()
    }
}

/// Makes the strings of one decode.
#[derive(Default)]
pub(crate) struct Strings(Blocks);

impl Strings {
    /// `more` bounds how much text may still follow.
    #[inline(always)]
    pub(crate) fn make(&mut self, text: &str, more: usize) -> Str {
        Repr::inline(text).map_or_else(|| self.make_long(text, more), Str)
    }

    #[inline(never)]
    fn make_long(&mut self, text: &str, more: usize) -> Str {
        Str(match well_known::find(text.as_bytes()) {
            Some(known) => Repr::from_static(known),
            None => self.0.store(text, more),
        })
    }

    /// Fills a string with most text that is too long to be inline, without a call.
    #[inline(always)]
    pub(crate) fn fill_medium(&mut self, text: &[u8], slot: &mut Str) -> Option<()> {
        debug_assert!(!slot.is_allocated());
        let Some(known) = well_known::find(text) else { return self.0.store_medium(text, &mut slot.0) };
        slot.0.set_static(known);
        Some(())
    }
}

impl Default for Str {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for Str {
    #[inline]
    fn borrow(&self) -> &str {
        self
    }
}

macro_rules! as_ref {
    ($($target:ty),*) => {$(
        impl AsRef<$target> for Str {
            #[inline]
            fn as_ref(&self) -> &$target {
                self.as_str().as_ref()
            }
        }
    )*};
}
as_ref!(str, [u8], std::ffi::OsStr, std::path::Path);

impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Self {
        Self(Repr::inline(text).unwrap_or_else(|| Repr::from_box(text.into())))
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ty: $convert:expr;)*) => {$(
        impl From<$from> for $to {
            fn from(text: $from) -> Self {
                $convert(text)
            }
        }
    )*};
}

conversions! {
    String => Str: |text: String| Str(Repr::from_box(text.into()));
    &String => Str: |text: &String| text.as_str().into();
    &Str => Str: Str::clone;
    Box<str> => Str: |text| Str(Repr::from_box(text));
    Str => String: |text: Str| text.0.into_box().into();
    &Str => String: |text: &Str| text.as_str().to_owned();
}

impl From<Cow<'_, str>> for Str {
    #[inline]
    fn from(text: Cow<'_, str>) -> Self {
        match text {
            Cow::Borrowed(text) => text.into(),
            Cow::Owned(text) => text.into(),
        }
    }
}

impl<'a> From<&'a Str> for Cow<'a, str> {
    fn from(text: &'a Str) -> Self {
        Cow::Borrowed(text)
    }
}

impl std::str::FromStr for Str {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.into())
    }
}

impl FromIterator<char> for Str {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        String::from_iter(characters).into()
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self.as_window(), other.as_window()) {
            (Some((left, _)), Some((right, _))) => left == right,
            _ => self.as_str() == other.as_str(),
        }
    }
}

impl Eq for Str {}

macro_rules! equal_to {
    ($($other:ty),*) => {$(
        impl PartialEq<$other> for Str {
            #[inline]
            fn eq(&self, other: &$other) -> bool {
                self.as_str() == &other[..]
            }
        }

        impl PartialEq<Str> for $other {
            #[inline]
            fn eq(&self, other: &Str) -> bool {
                other == self
            }
        }
    )*};
}
equal_to!(str, &str, String, &String, Cow<'_, str>);

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.as_window(), other.as_window()) {
            // The padding is zeros, and the length that follows it settles a tie.
            (Some((left, _)), Some((right, _))) => u128::from_be_bytes(*left).cmp(&u128::from_be_bytes(*right)),
            _ => self.as_str().cmp(other),
        }
    }
}

impl Hash for Str {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl fmt::Write for Str {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appending_moves_the_text_only_when_its_room_doubles() {
        for start in [
            Str::new(),
            Str::from_static("static"),
            "a".repeat(20).into(),
            Strings::default().make(&"b".repeat(20), 99),
        ] {
            let (mut text, mut expected, mut moves) = (start.clone(), start.to_string(), 0);
            for character in "aé€".chars().cycle().take(500) {
                let before = text.as_ptr();
                text.push(character);
                expected.push(character);
                moves += usize::from(before != text.as_ptr());
            }
            assert!(text == expected && text.clone() == expected && moves <= 8, "{moves}");
            assert_eq!(String::from(text), expected);
        }
    }

    fn from_window(window: &[u8; WINDOW], len: usize) -> Option<Str> {
        let mut text = Str::new();
        text.fill_with_ascii(window, len).map(|()| text)
    }

    #[test]
    fn is_two_words_even_when_optional() {
        assert_eq!(size_of::<Option<Str>>(), 16);
    }

    #[test]
    fn every_length_keeps_its_text() {
        let source = "abcdefghijklmnopqrstuvwxyz0123456789";
        let window = source.as_bytes().first_chunk().unwrap();
        for len in 0..source.len() {
            let text = Str::from(&source[..len]);
            assert_eq!(text.as_str(), &source[..len]);
            assert_eq!(text, Str::from_static(&source[..len]));
            assert_eq!(from_window(window, len), (len <= INLINE_CAPACITY).then_some(text));
        }
    }

    #[test]
    fn a_window_is_refused_only_for_its_own_non_ascii_bytes() {
        let window = "abcé4567890123456789012".as_bytes().first_chunk().unwrap();
        assert_eq!(from_window(window, 3).unwrap(), "abc");
        assert_eq!(from_window(window, 4), None);
    }

    #[test]
    fn shared_strings_outlive_their_maker_and_each_other_on_any_thread() {
        let source = "0123456789é".repeat(20);
        let texts: Vec<&str> = (0..source.len()).filter_map(|len| source.get(..len)).collect();
        for more in [0, 40, usize::MAX] {
            let mut strings = Strings::default();
            let made: Vec<Str> = texts.iter().map(|text| strings.make(text, more)).collect();
            let clones = made.clone();
            let dropper = std::thread::spawn(move || drop(made));
            drop(strings);
            assert_eq!(clones.into_iter().map(String::from).collect::<Vec<_>>(), texts);
            dropper.join().unwrap();
        }
    }

    #[test]
    fn medium_text_is_kept_or_declined_whole() {
        let source = "abcdefghij".repeat(8);
        let mut strings = Strings::default();
        for len in INLINE_CAPACITY + 1..source.len() {
            strings.make(&source, usize::MAX);
            let (mut text, mut bytes) = (Str::new(), source.as_bytes()[..len].to_vec());
            match strings.fill_medium(&bytes, &mut text) {
                Some(()) => assert_eq!(text, source[..len]),
                None => assert!(text.is_empty()),
            }
            for at in 0..len {
                let ascii = std::mem::replace(&mut bytes[at], 0x80);
                assert_eq!(strings.fill_medium(&bytes, &mut Str::new()), None);
                bytes[at] = ascii;
            }
        }
    }

    #[test]
    fn order_is_that_of_the_bytes() {
        let texts = ["", "\0", "a", "a\0", "a\0\0", "ab", "abcdefghijklmno", "abcdefghijklmnop", "b", "é"];
        for (left, right) in texts.iter().flat_map(|left| texts.map(|right| (*left, right))) {
            assert_eq!(Str::from(left).cmp(&right.into()), left.cmp(right), "{left:?} {right:?}");
        }
    }

    #[test]
    fn each_invalid_byte_becomes_one_replacement() {
        assert_eq!(crate::syntax::text::lossy(b"a\xe2\x82b"), "a\u{fffd}\u{fffd}b");
    }
}
