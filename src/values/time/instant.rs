//! The two points in time.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use super::NANOS_PER_SECOND;
use super::rfc3339::{self, Fraction, ParseTimeError, Text};

/// A point in time, in whole seconds: `2031-07-09T14:05:33Z`.
///
/// Parsing takes RFC 3339 with any offset and cuts any fraction, so a value equals its stored copy. Printing is in UTC.
/// The default is [`Time::ZERO`], which is not the Unix epoch.
///
/// ```
/// use k8s_types::Time;
///
/// let time: Time = "2031-07-09T16:05:33.9+02:00".parse()?;
/// assert_eq!(time.to_string(), "2031-07-09T14:05:33Z");
/// assert!(Time::default().is_zero() && Time::default() < time && Time::now().unix_seconds() > 0);
/// # Ok::<(), k8s_types::time::ParseTimeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time {
    seconds: i64,
}

/// A point in time, in microseconds: `2031-07-09T14:05:33.250000Z`.
///
/// It is like [`Time`], except that its text has exactly six digits of fraction, in parsing too.
///
/// ```
/// use k8s_types::{MicroTime, Time};
///
/// let renewed: MicroTime = "2031-07-09T14:05:33.250000Z".parse()?;
/// assert_eq!(Time::from(renewed).to_string(), "2031-07-09T14:05:33Z");
/// assert!("2031-07-09T14:05:33Z".parse::<MicroTime>().is_err());
/// # Ok::<(), k8s_types::time::ParseTimeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MicroTime {
    seconds: i64,
    micros: u32,
}

impl Time {
    /// 0001-01-01T00:00:00Z, which means "not set" and is `null` in JSON.
    pub const ZERO: Self = Self { seconds: -62_135_596_800 };
    /// 1970-01-01T00:00:00Z.
    pub const UNIX_EPOCH: Self = Self { seconds: 0 };
    /// The earliest time. Only the years 0000 to 9999 can be parsed back from text.
    pub const MIN: Self = Self { seconds: i64::MIN };
    /// The latest time. Only the years 0000 to 9999 can be parsed back from text.
    pub const MAX: Self = Self { seconds: i64::MAX };

    /// The time that many seconds after the Unix epoch.
    ///
    /// ```
    /// assert_eq!(k8s_types::Time::from_unix_seconds(60).to_string(), "1970-01-01T00:01:00Z");
    /// ```
    #[inline]
    pub const fn from_unix_seconds(seconds: i64) -> Self {
        Self { seconds }
    }

    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Result<Self, ParseTimeError> {
        rfc3339::parse(text, Fraction::Ignored).map(|(seconds, _)| Self { seconds })
    }

    #[inline]
    pub(crate) fn text(self) -> Text {
        Text::new(self.seconds, None)
    }

    pub(super) fn unix_nanos(self) -> i128 {
        i128::from(self.seconds) * NANOS_PER_SECOND
    }

    pub(super) fn from_unix_nanos(nanos: i128) -> Option<Self> {
        MicroTime::from_unix_nanos(nanos).map(Self::from)
    }
}

impl MicroTime {
    /// 0001-01-01T00:00:00.000000Z, which means "not set" and is `null` in JSON.
    pub const ZERO: Self = Self { seconds: Time::ZERO.seconds, micros: 0 };
    /// 1970-01-01T00:00:00.000000Z.
    pub const UNIX_EPOCH: Self = Self { seconds: 0, micros: 0 };
    /// The earliest time. Only the years 0000 to 9999 can be parsed back from text.
    pub const MIN: Self = Self { seconds: i64::MIN, micros: 0 };
    /// The latest time. Only the years 0000 to 9999 can be parsed back from text.
    pub const MAX: Self = Self { seconds: i64::MAX, micros: 999_999 };

    /// The time that many seconds and nanoseconds after the Unix epoch.
    ///
    /// `nanos` is cut toward zero to microseconds. If negative or over a second, it carries into the seconds,
    /// which saturate.
    ///
    /// ```
    /// assert_eq!(k8s_types::MicroTime::from_unix(5, -1_000).to_string(), "1970-01-01T00:00:04.999999Z");
    /// ```
    #[inline]
    pub const fn from_unix(seconds: i64, nanos: i32) -> Self {
        let micros = nanos / 1000;
        match seconds.checked_add(micros.div_euclid(1_000_000) as i64) {
            Some(seconds) => Self { seconds, micros: micros.rem_euclid(1_000_000) as u32 },
            None if seconds < 0 => Self::MIN,
            None => Self::MAX,
        }
    }

    /// The microseconds after [`unix_seconds`](Self::unix_seconds), below one million.
    ///
    /// ```
    /// assert_eq!(k8s_types::MicroTime::from_unix(5, 250_000_000).subsec_micros(), 250_000);
    /// ```
    #[inline]
    pub const fn subsec_micros(self) -> u32 {
        self.micros
    }

    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Result<Self, ParseTimeError> {
        rfc3339::parse(text, Fraction::SixDigits).map(|(seconds, micros)| Self { seconds, micros })
    }

    #[inline]
    pub(crate) fn text(self) -> Text {
        Text::new(self.seconds, Some(self.micros))
    }

    pub(super) fn unix_nanos(self) -> i128 {
        i128::from(self.seconds) * NANOS_PER_SECOND + i128::from(self.micros) * 1000
    }

    pub(super) fn from_unix_nanos(nanos: i128) -> Option<Self> {
        let seconds = nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?;
        Some(Self { seconds, micros: nanos.rem_euclid(NANOS_PER_SECOND) as u32 / 1000 })
    }
}

impl From<Time> for MicroTime {
    fn from(time: Time) -> Self {
        Self { seconds: time.seconds, micros: 0 }
    }
}

impl From<MicroTime> for Time {
    fn from(time: MicroTime) -> Self {
        Self { seconds: time.seconds }
    }
}

macro_rules! shared {
    ($($Instant:ident),*) => {$(
        impl $Instant {
            /// Reads the system clock.
            pub fn now() -> Self {
                SystemTime::now().into()
            }

            /// The whole seconds since the Unix epoch, rounded toward the past.
            #[inline]
            pub const fn unix_seconds(self) -> i64 {
                self.seconds
            }

            /// Whether this is [`Self::ZERO`], the default, which is not the Unix epoch.
            #[inline]
            pub const fn is_zero(self) -> bool {
                matches!(self, Self::ZERO)
            }

            /// Appends what `Display` shows; the zero time too is written as a date.
            #[inline]
            pub(crate) fn write_to(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(self.text().as_bytes());
            }

            pub(super) fn saturating_from_unix_nanos(nanos: i128) -> Self {
                Self::from_unix_nanos(nanos).unwrap_or(if nanos < 0 { Self::MIN } else { Self::MAX })
            }
        }

        impl Default for $Instant {
            #[inline]
            fn default() -> Self {
                Self::ZERO
            }
        }

        impl FromStr for $Instant {
            type Err = ParseTimeError;

            #[inline]
            fn from_str(text: &str) -> Result<Self, ParseTimeError> {
                Self::parse(text.as_bytes())
            }
        }

        impl fmt::Display for $Instant {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(str::from_utf8(self.text().as_bytes()).map_err(|_| fmt::Error)?)
            }
        }

        impl fmt::Debug for $Instant {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($Instant))
            }
        }
    )*};
}
shared!(Time, MicroTime);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_appends_the_bare_text() {
        let mut out = Vec::new();
        Time::ZERO.write_to(&mut out);
        MicroTime::from_unix(253_402_300_800, 7000).write_to(&mut out);
        assert_eq!(out, b"0001-01-01T00:00:00Z10000-01-01T00:00:00.000007Z");
    }
}
