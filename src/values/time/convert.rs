//! Conversions with the time types of other crates.

use std::time::SystemTime;

use super::duration::SECOND;
use super::{Duration, MicroTime, NANOS_PER_SECOND, Time};

/// A time or duration does not fit the type to which it is converted.
///
/// ```
/// use k8s_types::time::{Duration, OutOfRangeError};
///
/// assert_eq!(std::time::Duration::try_from(Duration::from_secs(-1)), Err(OutOfRangeError::NegativeDuration));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutOfRangeError {
    /// The time is too early or too late.
    #[error("the time is outside the range of the target type")]
    Time,
    /// The duration is too long.
    #[error("the duration is longer than about 292 years")]
    Duration,
    /// The duration is negative, and the target has no sign.
    #[error("the duration is negative")]
    NegativeDuration,
}

fn total_nanos(seconds: i64, nanos: impl Into<i128>) -> i128 {
    i128::from(seconds) * NANOS_PER_SECOND + nanos.into()
}

fn duration(nanos: impl TryInto<i64>) -> Result<Duration, OutOfRangeError> {
    nanos.try_into().map(Duration::from_nanos).map_err(|_| OutOfRangeError::Duration)
}

fn subsec_nanos(time: impl Into<MicroTime>) -> u32 {
    time.into().subsec_micros() * 1000
}

macro_rules! instant_conversions {
    ($($Instant:ident),*) => {$(
        impl From<SystemTime> for $Instant {
            fn from(time: SystemTime) -> Self {
                Self::saturating_from_unix_nanos(match time.duration_since(SystemTime::UNIX_EPOCH) {
                    Ok(after) => after.as_nanos() as i128,
                    Err(before) => -(before.duration().as_nanos() as i128),
                })
            }
        }

        impl TryFrom<$Instant> for SystemTime {
            type Error = OutOfRangeError;

            fn try_from(time: $Instant) -> Result<Self, OutOfRangeError> {
                let seconds = std::time::Duration::from_secs(time.unix_seconds().unsigned_abs());
                let whole = if time.unix_seconds() < 0 {
                    Self::UNIX_EPOCH.checked_sub(seconds)
                } else {
                    Self::UNIX_EPOCH.checked_add(seconds)
                };
                let fraction = std::time::Duration::new(0, subsec_nanos(time));
                whole.and_then(|whole| whole.checked_add(fraction)).ok_or(OutOfRangeError::Time)
            }
        }

        /// Nanoseconds outside `0..1_000_000_000` carry into the seconds, which saturate.
        impl From<prost_types::Timestamp> for $Instant {
            fn from(time: prost_types::Timestamp) -> Self {
                Self::saturating_from_unix_nanos(total_nanos(time.seconds, time.nanos))
            }
        }

        impl From<$Instant> for prost_types::Timestamp {
            fn from(time: $Instant) -> Self {
                Self { seconds: time.unix_seconds(), nanos: subsec_nanos(time) as i32 }
            }
        }

        #[cfg(feature = "jiff")]
        impl From<jiff::Timestamp> for $Instant {
            fn from(time: jiff::Timestamp) -> Self {
                Self::saturating_from_unix_nanos(time.as_nanosecond())
            }
        }

        #[cfg(feature = "jiff")]
        impl TryFrom<$Instant> for jiff::Timestamp {
            type Error = OutOfRangeError;

            fn try_from(time: $Instant) -> Result<Self, OutOfRangeError> {
                Self::new(time.unix_seconds(), subsec_nanos(time) as i32).map_err(|_| OutOfRangeError::Time)
            }
        }

        /// A leap second counts as the second after it.
        #[cfg(feature = "chrono")]
        impl<Zone: chrono::TimeZone> From<chrono::DateTime<Zone>> for $Instant {
            fn from(time: chrono::DateTime<Zone>) -> Self {
                Self::saturating_from_unix_nanos(total_nanos(time.timestamp(), time.timestamp_subsec_nanos()))
            }
        }

        #[cfg(feature = "chrono")]
        impl TryFrom<$Instant> for chrono::DateTime<chrono::Utc> {
            type Error = OutOfRangeError;

            fn try_from(time: $Instant) -> Result<Self, OutOfRangeError> {
                Self::from_timestamp(time.unix_seconds(), subsec_nanos(time)).ok_or(OutOfRangeError::Time)
            }
        }
    )*};
}
instant_conversions!(Time, MicroTime);

impl TryFrom<std::time::Duration> for Duration {
    type Error = OutOfRangeError;

    fn try_from(span: std::time::Duration) -> Result<Self, OutOfRangeError> {
        duration(span.as_nanos())
    }
}

impl TryFrom<Duration> for std::time::Duration {
    type Error = OutOfRangeError;

    fn try_from(span: Duration) -> Result<Self, OutOfRangeError> {
        span.as_nanos().try_into().map(Self::from_nanos).map_err(|_| OutOfRangeError::NegativeDuration)
    }
}

impl TryFrom<prost_types::Duration> for Duration {
    type Error = OutOfRangeError;

    fn try_from(span: prost_types::Duration) -> Result<Self, OutOfRangeError> {
        duration(total_nanos(span.seconds, span.nanos))
    }
}

impl From<Duration> for prost_types::Duration {
    fn from(span: Duration) -> Self {
        Self { seconds: span.as_secs(), nanos: (span.as_nanos() % SECOND) as i32 }
    }
}

#[cfg(feature = "jiff")]
impl TryFrom<jiff::SignedDuration> for Duration {
    type Error = OutOfRangeError;

    fn try_from(span: jiff::SignedDuration) -> Result<Self, OutOfRangeError> {
        duration(span.as_nanos())
    }
}

#[cfg(feature = "jiff")]
impl From<Duration> for jiff::SignedDuration {
    fn from(span: Duration) -> Self {
        Self::from_nanos(span.as_nanos())
    }
}

#[cfg(feature = "chrono")]
impl TryFrom<chrono::TimeDelta> for Duration {
    type Error = OutOfRangeError;

    fn try_from(span: chrono::TimeDelta) -> Result<Self, OutOfRangeError> {
        duration(total_nanos(span.num_seconds(), span.subsec_nanos()))
    }
}

#[cfg(feature = "chrono")]
impl From<Duration> for chrono::TimeDelta {
    fn from(span: Duration) -> Self {
        Self::nanoseconds(span.as_nanos())
    }
}
