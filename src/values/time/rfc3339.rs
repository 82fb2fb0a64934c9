//! The text of a point in time: RFC 3339, with the liberties that Go takes.

use super::calendar::Date;

const SECONDS_PER_DAY: i64 = 86_400;

/// Why text is not a [`Time`](super::Time) or [`MicroTime`](super::MicroTime).
///
/// ```
/// use k8s_types::time::{ParseTimeError, Time};
///
/// assert_eq!("2031-02-29T00:00:00Z".parse::<Time>(), Err(ParseTimeError::NoSuchDate));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseTimeError {
    /// The text does not start with `YYYY-MM-DD`.
    #[error("a time must start with a date, as in 2031-07-09T14:05:33Z")]
    MalformedDate,
    /// The date is not followed by `Thh:mm:ss`.
    #[error("the date must be followed by `T` and a time of day, as in 2031-07-09T14:05:33Z")]
    MalformedTimeOfDay,
    /// A `MicroTime` has more or fewer than six digits of fraction.
    #[error("the seconds must have exactly six digits of fraction, as in 2031-07-09T14:05:33.250000Z")]
    MalformedFraction,
    /// The text does not end with `Z` or a valid offset.
    #[error("a time must end with `Z` or an offset of at most 24 hours, such as +02:00")]
    MalformedOffset,
    /// The month or the day is out of range.
    #[error("the calendar has no such month or day")]
    NoSuchDate,
    /// The hour is over 23, or the minute or second over 59.
    #[error("the time of day must be between 00:00:00 and 23:59:59")]
    NoSuchTimeOfDay,
}

pub(super) enum Fraction {
    Ignored,
    SixDigits,
}

/// The seconds since the Unix epoch, and the microseconds.
#[inline]
pub(super) fn parse(text: &[u8], fraction: Fraction) -> Result<(i64, u32), ParseTimeError> {
    let (date, rest) = split_date(text).ok_or(ParseTimeError::MalformedDate)?;
    let ([hour, minute, second], rest) = split_time_of_day(rest).ok_or(ParseTimeError::MalformedTimeOfDay)?;
    let (micros, rest) = match fraction {
        Fraction::Ignored => (0, skip_fraction(rest)),
        Fraction::SixDigits => split_micros(rest).ok_or(ParseTimeError::MalformedFraction)?,
    };
    let offset = parse_offset(rest).ok_or(ParseTimeError::MalformedOffset)?;
    if !date.exists() {
        return Err(ParseTimeError::NoSuchDate);
    }
    if hour > 23 || minute > 59 || second > 59 {
        return Err(ParseTimeError::NoSuchTimeOfDay);
    }
    Ok((date.to_days() * SECONDS_PER_DAY + i64::from(hour * 3600 + minute * 60 + second) - offset, micros))
}

#[inline]
fn number<const N: usize>(digits: [u8; N]) -> Option<u32> {
    digits.iter().try_fold(0, |number, digit| digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0')))
}

#[inline]
fn split_date(text: &[u8]) -> Option<(Date, &[u8])> {
    let [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, ref rest @ ..] = *text else { return None };
    Some((Date { year: number([y0, y1, y2, y3])?.into(), month: number([m0, m1])?, day: number([d0, d1])? }, rest))
}

#[inline]
fn split_time_of_day(text: &[u8]) -> Option<([u32; 3], &[u8])> {
    let (hour, rest) = match *text {
        [b'T', h0, h1, b':', ref rest @ ..] => (number([h0, h1])?, rest),
        [b'T', h0, b':', ref rest @ ..] => (number([h0])?, rest),
        _ => return None,
    };
    let [m0, m1, b':', s0, s1, ref rest @ ..] = *rest else { return None };
    Some(([hour, number([m0, m1])?, number([s0, s1])?], rest))
}

#[inline]
fn skip_fraction(text: &[u8]) -> &[u8] {
    let [b'.' | b',', b'0'..=b'9', rest @ ..] = text else { return text };
    &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
}

#[inline]
fn split_micros(text: &[u8]) -> Option<(u32, &[u8])> {
    let [b'.' | b',', first, a, b, c, d, e, ref rest @ ..] = *text else { return None };
    // Go reads the six bytes as a signed integer, and refuses only a negative one.
    let micros = number([if matches!(first, b'+' | b'-') { b'0' } else { first }, a, b, c, d, e])?;
    let is_negative = first == b'-' && micros > 0;
    (!is_negative && !rest.first().is_some_and(u8::is_ascii_digit)).then_some((micros, rest))
}

/// The seconds east of UTC.
#[inline]
fn parse_offset(text: &[u8]) -> Option<i64> {
    match *text {
        [b'Z'] => Some(0),
        [sign @ (b'+' | b'-'), h0, h1, b':', m0, m1] => {
            let (hours, minutes) = (number([h0, h1])?, number([m0, m1])?);
            let seconds = i64::from(hours * 3600 + minutes * 60);
            (hours <= 24 && minutes <= 60).then_some(if sign == b'-' { -seconds } else { seconds })
        }
        _ => None,
    }
}

/// A time printed in UTC, on the stack.
pub(crate) struct Text {
    bytes: [u8; Self::TEMPLATE.len()],
    start: usize,
    end: usize,
}

impl Text {
    /// An `i64` of seconds reaches years of twelve digits and a sign.
    const TEMPLATE: [u8; 36] = *b"-000000000000-00-00T00:00:00.000000Z";
    const YEAR: usize = 9;

    #[inline]
    pub fn new(seconds: i64, micros: Option<u32>) -> Self {
        let date = Date::from_days(seconds.div_euclid(SECONDS_PER_DAY));
        let of_day = seconds.rem_euclid(SECONDS_PER_DAY) as u32;
        let year = (date.year.unsigned_abs() % 10_000) as u32;
        let mut text = Self { bytes: Self::TEMPLATE, start: Self::YEAR, end: Self::TEMPLATE.len() };
        text.put_pair(0, year / 100);
        text.put_pair(2, year % 100);
        text.put_pair(5, date.month);
        text.put_pair(8, date.day);
        text.put_pair(11, of_day / 3600);
        text.put_pair(14, of_day / 60 % 60);
        text.put_pair(17, of_day % 60);
        if let Some(micros) = micros {
            text.put_pair(20, micros / 10_000);
            text.put_pair(22, micros / 100 % 100);
            text.put_pair(24, micros % 100);
        } else {
            text.bytes[Self::YEAR + 19] = b'Z';
            text.end = Self::YEAR + 20;
        }
        let mut myriads = date.year.unsigned_abs() / 10_000;
        while myriads > 0 {
            text.prepend(b'0' + (myriads % 10) as u8);
            myriads /= 10;
        }
        if date.year < 0 {
            text.prepend(b'-');
        }
        text
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    #[inline]
    fn put_pair(&mut self, column: usize, number: u32) {
        self.bytes[Self::YEAR + column] = b'0' + (number / 10) as u8;
        self.bytes[Self::YEAR + column + 1] = b'0' + (number % 10) as u8;
    }

    #[inline]
    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }
}
