use std::convert::Infallible;
use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use crate::values::Str;

/// A field that takes a number or text: a port or its name, a count or a percentage.
///
/// The variants never compare equal, and `From` keeps text as text. Only [`FromStr`] looks for a number.
///
/// ```
/// use k8s_types::IntOrString;
///
/// assert_eq!(IntOrString::from("8080"), IntOrString::String("8080".into()));
/// assert_eq!("8080".parse(), Ok(IntOrString::Int(8080)));
/// assert_eq!("http".parse(), Ok(IntOrString::from("http")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IntOrString {
    /// A number in JSON.
    Int(i32),
    /// A string in JSON, even when it holds only digits.
    String(Str),
}

/// Why an [`IntOrString`] could not be scaled against a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PercentError {
    /// The text does not end in `%`.
    #[error("expected an integer or a percentage, but the text does not end in `%`")]
    MissingPercentSign,
    /// What stands before the `%` is not an integer.
    #[error("a percentage must be a whole number followed by `%`")]
    NotAnInteger,
    /// The percentage does not fit an `i64`, or the result an `i32`.
    #[error("the percentage is too large to scale")]
    Overflow,
}

impl IntOrString {
    /// A percentage.
    ///
    /// ```
    /// assert_eq!(k8s_types::IntOrString::from_percent(25).to_string(), "25%");
    /// ```
    pub fn from_percent(percent: i32) -> Self {
        let mut text = Str::from(itoa::Buffer::new().format(percent));
        text.push('%');
        Self::String(text)
    }

    /// The number, if this is [`Int`](Self::Int).
    ///
    /// ```
    /// # use k8s_types::IntOrString;
    /// assert_eq!(IntOrString::from(80).as_int(), Some(80));
    /// assert_eq!(IntOrString::from("80").as_int(), None);
    /// ```
    pub fn as_int(&self) -> Option<i32> {
        match self {
            Self::Int(number) => Some(*number),
            Self::String(_) => None,
        }
    }

    /// The text, if this is [`String`](Self::String).
    ///
    /// ```
    /// assert_eq!(k8s_types::IntOrString::from("http").as_str(), Some("http"));
    /// ```
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Int(_) => None,
            Self::String(text) => Some(text),
        }
    }

    /// The number before the `%`, if this is a percentage.
    ///
    /// ```
    /// # use k8s_types::IntOrString;
    /// assert_eq!(IntOrString::from("25%").as_percent(), Some(25));
    /// assert_eq!(IntOrString::from(25).as_percent(), None);
    /// ```
    pub fn as_percent(&self) -> Option<i64> {
        parse_percent(self.as_str()?).ok()
    }

    /// An integer as it is, or a percentage of `total` rounded toward positive infinity.
    ///
    /// Fails on any other text, and on a result that does not fit.
    ///
    /// ```
    /// # use k8s_types::{IntOrString, PercentError};
    /// assert_eq!(IntOrString::from("25%").scale_up(10), Ok(3));
    /// assert_eq!(IntOrString::from(4).scale_up(10), Ok(4));
    /// assert_eq!(IntOrString::from("4").scale_up(10), Err(PercentError::MissingPercentSign));
    /// ```
    pub fn scale_up(&self, total: i32) -> Result<i32, PercentError> {
        self.scale(total, 99)
    }

    /// Like [`scale_up`](Self::scale_up), but rounds toward negative infinity.
    ///
    /// ```
    /// assert_eq!(k8s_types::IntOrString::from("25%").scale_down(10), Ok(2));
    /// ```
    pub fn scale_down(&self, total: i32) -> Result<i32, PercentError> {
        self.scale(total, 0)
    }

    fn scale(&self, total: i32, rounding_bias: i128) -> Result<i32, PercentError> {
        match self {
            Self::Int(number) => Ok(*number),
            Self::String(text) => {
                let hundredths = i128::from(parse_percent(text)?) * i128::from(total);
                i32::try_from((hundredths + rounding_bias).div_euclid(100)).map_err(|_| PercentError::Overflow)
            }
        }
    }
}

fn parse_percent(text: &str) -> Result<i64, PercentError> {
    let number = text.strip_suffix('%').ok_or(PercentError::MissingPercentSign)?;
    number.parse::<i64>().map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => PercentError::Overflow,
        _ => PercentError::NotAnInteger,
    })
}

impl Default for IntOrString {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl From<i32> for IntOrString {
    fn from(number: i32) -> Self {
        Self::Int(number)
    }
}

impl From<u16> for IntOrString {
    fn from(port: u16) -> Self {
        Self::Int(port.into())
    }
}

macro_rules! from_text {
    ($($text:ty),*) => {$(
        impl From<$text> for IntOrString {
            fn from(text: $text) -> Self {
                Self::String(text.into())
            }
        }
    )*};
}
from_text!(&str, String, &String, Str, &Str);

impl FromStr for IntOrString {
    type Err = Infallible;

    /// Text that reads as an `i32` becomes `Int`, and all other text `String`.
    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| text.into(), Self::Int))
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::String(text) => f.pad(text),
        }
    }
}
