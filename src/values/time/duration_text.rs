//! The text of a [`Duration`].

use std::fmt;
use std::str::FromStr;

use super::duration::{Duration, HOUR, MICROSECOND, MILLISECOND, MINUTE, SECOND};

/// Why text is not a [`Duration`].
///
/// ```
/// use k8s_types::time::{Duration, ParseDurationError};
///
/// assert!(matches!("2d".parse::<Duration>(), Err(ParseDurationError::UnknownUnit { offset: 1, .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseDurationError {
    /// A term has no digits.
    #[error("the duration needs a number at byte {offset}, as in 1h30m")]
    #[non_exhaustive]
    MissingNumber {
        /// Where the term starts.
        offset: usize,
    },
    /// A number other than a lone `0` has no unit.
    #[error("the duration needs a unit at byte {offset}: h, m, s, ms, us or ns")]
    #[non_exhaustive]
    MissingUnit {
        /// Where the number ends.
        offset: usize,
    },
    /// What follows a number is not a unit.
    #[error("the duration has an unknown unit at byte {offset}; expected h, m, s, ms, us or ns")]
    #[non_exhaustive]
    UnknownUnit {
        /// Where the number ends.
        offset: usize,
    },
    /// The nanoseconds do not fit an `i64`.
    #[error("the duration is longer than 2562047h47m16.854775807s")]
    OutOfRange,
}

impl Duration {
    pub(crate) fn parse(text: &[u8]) -> Result<Self, ParseDurationError> {
        let (sign, mut rest) = match text {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] => (1, rest),
            _ => (1, text),
        };
        if rest == b"0" {
            return Ok(Self::ZERO);
        }
        let mut total = 0_i64;
        loop {
            let nanos = take_term(&mut rest, text.len())?;
            total = (i128::from(total) + sign * nanos).try_into().map_err(|_| ParseDurationError::OutOfRange)?;
            if rest.is_empty() {
                return Ok(Self::from_nanos(total));
            }
        }
    }

    /// Appends what `Display` shows. It is UTF-8 that needs no escaping in JSON.
    pub(crate) fn write_to(&self, out: &mut Vec<u8>) {
        if self.is_negative() {
            out.push(b'-');
        }
        let nanos = self.as_nanos().unsigned_abs();
        let [microsecond, millisecond, second, minute, hour] =
            [MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR].map(i64::unsigned_abs);
        if nanos >= hour {
            write_term(out, nanos / hour, 1, "h");
        }
        if nanos >= minute {
            write_term(out, nanos % hour / minute, 1, "m");
        }
        if nanos >= second || nanos == 0 {
            write_term(out, nanos % minute, second, "s");
        } else if nanos >= millisecond {
            write_term(out, nanos, millisecond, "ms");
        } else if nanos >= microsecond {
            write_term(out, nanos, microsecond, "\u{b5}s");
        } else {
            write_term(out, nanos, 1, "ns");
        }
    }
}

/// Writes `count / per_unit`, with as much of a fraction as it has, and the unit.
fn write_term(out: &mut Vec<u8>, count: u64, per_unit: u64, unit: &str) {
    out.extend_from_slice(itoa::Buffer::new().format(count / per_unit).as_bytes());
    let mut remainder = count % per_unit;
    if remainder > 0 {
        out.push(b'.');
    }
    while remainder > 0 {
        out.push(b'0' + (remainder * 10 / per_unit) as u8);
        remainder = remainder * 10 % per_unit;
    }
    out.extend_from_slice(unit.as_bytes());
}

/// Takes a number and its unit from the front of `rest`, and gives their nanoseconds.
fn take_term(rest: &mut &[u8], text_length: usize) -> Result<i128, ParseDurationError> {
    let offset = text_length - rest.len();
    let whole = take_while(rest, u8::is_ascii_digit);
    let mut fraction = &[][..];
    if let [b'.', after_point @ ..] = *rest {
        *rest = after_point;
        fraction = take_while(rest, u8::is_ascii_digit);
    }
    if whole.is_empty() && fraction.is_empty() {
        return Err(ParseDurationError::MissingNumber { offset });
    }
    let offset = text_length - rest.len();
    let unit = match take_while(rest, |byte| !matches!(byte, b'0'..=b'9' | b'.')) {
        b"h" => HOUR,
        b"m" => MINUTE,
        b"s" => SECOND,
        b"ms" => MILLISECOND,
        // The micro sign and the Greek mu.
        b"us" | b"\xc2\xb5s" | b"\xce\xbcs" => MICROSECOND,
        b"ns" => 1,
        b"" => return Err(ParseDurationError::MissingUnit { offset }),
        _ => return Err(ParseDurationError::UnknownUnit { offset }),
    };
    let whole = whole.iter().try_fold(0, append_digit).ok_or(ParseDurationError::OutOfRange)?;
    Ok(i128::from(whole) * i128::from(unit) + fraction_of(unit, fraction))
}

/// Go takes the digits that fit 63 bits and scales them as a float. The last nanosecond depends on doing the same.
fn fraction_of(unit: i64, digits: &[u8]) -> i128 {
    let (mut numerator, mut denominator) = (0, 1.0);
    for digit in digits {
        let Some(longer) = append_digit(numerator, digit) else { break };
        (numerator, denominator) = (longer, denominator * 10.0);
    }
    (numerator as f64 * (unit as f64 / denominator)) as i128
}

/// `None` past the magnitude of `i64::MIN`.
fn append_digit(number: u64, digit: &u8) -> Option<u64> {
    number.checked_mul(10)?.checked_add((digit - b'0').into()).filter(|&longer| longer <= 1 << 63)
}

fn take_while<'a>(rest: &mut &'a [u8], wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|byte| wanted(byte)).count());
    taken
}

impl FromStr for Duration {
    type Err = ParseDurationError;

    fn from_str(text: &str) -> Result<Self, ParseDurationError> {
        Self::parse(text.as_bytes())
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::with_capacity(32);
        self.write_to(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Duration({self})")
    }
}
