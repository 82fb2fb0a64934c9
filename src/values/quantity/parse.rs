//! Text to [`Quantity`].

use std::num::IntErrorKind;
use std::str::FromStr;

use super::convert::Power;
use super::decimal::Decimal;
use super::small::Small;
use super::{Boxed, Format, Quantity, Repr};

/// Any number with this many digits fits an `i64`.
const I64_DIGITS: usize = 18;
/// The power of ten to which every value is rounded.
const FINEST_EXPONENT: i32 = -9;

/// Why text is not a [`Quantity`].
///
/// ```
/// use k8s_types::quantity::{ParseQuantityError, Quantity};
///
/// assert!(matches!("3GB".parse::<Quantity>(), Err(ParseQuantityError::UnknownSuffix { offset: 1, .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseQuantityError {
    /// There is no text.
    #[error("a quantity cannot be empty")]
    Empty,
    /// A suffix that needs a number has none.
    #[error("the quantity has no digits before its suffix")]
    MissingDigits,
    /// What follows the number is neither a suffix nor an exponent.
    #[error(
        "the quantity has an unknown suffix at byte {offset}; \
         expected one of n, u, m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi, Ei, or an exponent such as e3"
    )]
    #[non_exhaustive]
    UnknownSuffix {
        /// Where the number ends.
        offset: usize,
    },
    /// The exponent does not fit an `i64`.
    #[error("the exponent of the quantity does not fit in 64 bits")]
    ExponentOutOfRange,
}

impl Quantity {
    /// Reads the text as it is; spaces around it are an error.
    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Result<Self, ParseQuantityError> {
        match parse_plain(text) {
            Some(quantity) => Ok(quantity),
            None => parse_any(text),
        }
    }
}

/// Reads what servers nearly always send: a short integer and a lettered suffix.
/// Whenever Go keeps such text it is also canonical, so there is no spelling to store.
#[inline(always)]
fn parse_plain(text: &[u8]) -> Option<Quantity> {
    let (mut number, mut rest) = match text {
        [b'0'] => return Some(Quantity::ZERO),
        [first @ b'1'..=b'9', rest @ ..] => (i64::from(first - b'0'), rest),
        _ => return None,
    };
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        number = number.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        rest = tail;
    }
    if text.len() - rest.len() > I64_DIGITS {
        return None;
    }
    Some(match lettered_suffix(rest)? {
        Power::Thousands(thousands) => Quantity::inline(Small::new(number, thousands)?, Format::DecimalSI),
        Power::Bits(bits) => Quantity::inline(Small::new(number.checked_mul(1 << bits)?, 0)?, Format::BinarySI),
    })
}

#[inline(always)]
fn lettered_suffix(suffix: &[u8]) -> Option<Power> {
    Some(match suffix {
        b"" => Power::Thousands(0),
        b"n" => Power::Thousands(-3),
        b"u" => Power::Thousands(-2),
        b"m" => Power::Thousands(-1),
        b"k" => Power::Thousands(1),
        b"M" => Power::Thousands(2),
        b"G" => Power::Thousands(3),
        b"T" => Power::Thousands(4),
        b"P" => Power::Thousands(5),
        b"E" => Power::Thousands(6),
        b"Ki" => Power::Bits(10),
        b"Mi" => Power::Bits(20),
        b"Gi" => Power::Bits(30),
        b"Ti" => Power::Bits(40),
        b"Pi" => Power::Bits(50),
        b"Ei" => Power::Bits(60),
        _ => return None,
    })
}

#[cold]
fn parse_any(text: &[u8]) -> Result<Quantity, ParseQuantityError> {
    let parts = Parts::split(text)?;
    let mut value = parts.value();
    let mut format = parts.format;
    if format == Format::BinarySI {
        let cap = Decimal::from_integer(i64::MAX.into(), 0);
        if value.cmp_magnitude(&cap).is_gt() {
            value = if parts.negative { cap.negated() } else { cap };
        } else if value.sign().is_ne() && value.order() <= 0 {
            format = Format::DecimalSI;
        }
    }
    let canonical = Quantity::from_decimal(value, format);
    if !parts.is_kept_as_typed() || canonical.prints_as(text) {
        return Ok(canonical);
    }
    let typed = Some(String::from_utf8_lossy(text).into());
    Ok(Quantity(Repr::Boxed(Box::new(Boxed { value: canonical.decimal().into_owned(), format, typed }))))
}

/// Well-formed text, taken apart. It stands for ±`whole`.`fraction` × 10^`exponent` × 2^`bits`.
struct Parts<'a> {
    negative: bool,
    /// Without leading zeros.
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i64,
    bits: u8,
    format: Format,
}

impl<'a> Parts<'a> {
    fn split(text: &'a [u8]) -> Result<Self, ParseQuantityError> {
        let (negative, rest) = match text {
            [] => return Err(ParseQuantityError::Empty),
            [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
            _ => (false, text),
        };
        let (zeros, rest) = split_while(rest, |&byte| byte == b'0');
        let (whole, rest) = split_while(rest, u8::is_ascii_digit);
        let (fraction, suffix) = match rest {
            [b'.', rest @ ..] => split_while(rest, u8::is_ascii_digit),
            _ => (&[][..], rest),
        };
        let (exponent, bits, format) = match lettered_suffix(suffix) {
            Some(Power::Thousands(thousands)) => (3 * i64::from(thousands), 0, Format::DecimalSI),
            Some(Power::Bits(bits)) => (0, bits, Format::BinarySI),
            None => (parse_exponent(suffix, text.len() - suffix.len())?, 0, Format::DecimalExponent),
        };
        let parts = Self { negative, whole, fraction, exponent, bits, format };
        let has_digits = zeros.len() + whole.len() + fraction.len() > 0;
        if has_digits || parts.is_short() { Ok(parts) } else { Err(ParseQuantityError::MissingDigits) }
    }

    fn digits_from_last(&self) -> impl Iterator<Item = u8> {
        self.whole.iter().chain(self.fraction).rev().map(|digit| digit - b'0')
    }

    fn value(&self) -> Decimal {
        let exponent = i128::from(self.exponent) - self.fraction.len() as i128;
        let number = Decimal::new(self.negative, self.digits_from_last().collect(), exponent);
        let scaled = if self.bits == 0 { number } else { number.times(1 << self.bits) };
        scaled.rounded_to(FINEST_EXPONENT.into())
    }

    /// The power of ten of the last digit as Go sees it, wrapped to 32 bits. It decides which text Go keeps, and so
    /// which text a server may send, but never the value.
    fn wrapped_last_place(&self) -> i32 {
        (self.exponent as i32).wrapping_sub(self.fraction.len() as i32)
    }

    /// Whether Go reads this without big numbers. Only then may digits be missing, or the spelling be kept.
    fn is_short(&self) -> bool {
        let digits = self.whole.len().max(1) + self.fraction.len();
        match self.format {
            Format::BinarySI => self.fraction.is_empty() && digits + usize::from(self.bits / 10 * 3) <= 14,
            _ => digits <= I64_DIGITS && self.wrapped_last_place() >= FINEST_EXPONENT,
        }
    }

    fn is_kept_as_typed(&self) -> bool {
        let last_three: u32 = self.digits_from_last().zip([1, 10, 100]).map(|(d, place)| u32::from(d) * place).sum();
        let looks_canonical = match self.format {
            Format::BinarySI => !last_three.is_multiple_of(8),
            _ => last_three != 0 && self.wrapped_last_place() % 3 == 0,
        };
        looks_canonical && !self.whole.is_empty() && self.is_short()
    }
}

fn parse_exponent(suffix: &[u8], offset: usize) -> Result<i64, ParseQuantityError> {
    let unknown = ParseQuantityError::UnknownSuffix { offset };
    let [b'e' | b'E', number @ ..] = suffix else { return Err(unknown) };
    str::from_utf8(number).map_err(|_| unknown)?.parse::<i64>().map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => ParseQuantityError::ExponentOutOfRange,
        _ => unknown,
    })
}

fn split_while(text: &[u8], wanted: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| wanted(byte)).count())
}

impl FromStr for Quantity {
    type Err = ParseQuantityError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseQuantityError> {
        Self::parse(text.as_bytes())
    }
}

impl TryFrom<&str> for Quantity {
    type Error = ParseQuantityError;

    #[inline]
    fn try_from(text: &str) -> Result<Self, ParseQuantityError> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_servers_send_needs_no_heap() {
        for text in ["0", "2", "250m", "128Mi", "7Ei", "12345678n", "999999999999999999"] {
            let quantity = parse_plain(text.as_bytes()).unwrap();
            assert!(matches!(quantity.0, Repr::Inline { .. }), "{text}");
            let mut out = b"cpu=".to_vec();
            quantity.write_to(&mut out);
            assert_eq!(out, format!("cpu={text}").as_bytes());
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_refused() {
        assert_eq!(Quantity::parse(b"1e\xff"), Err(ParseQuantityError::UnknownSuffix { offset: 1 }));
    }
}
