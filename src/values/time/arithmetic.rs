//! Moving a point in time by a span, and measuring between two points.

use std::ops::{Add, AddAssign, Sub, SubAssign};

use super::{Duration, MicroTime, Time};

macro_rules! shift_by {
    ($Instant:ident, $Span:ty) => {
        impl Add<$Span> for $Instant {
            type Output = Self;

            fn add(self, span: $Span) -> Self {
                Self::saturating_from_unix_nanos(self.unix_nanos() + span.as_nanos() as i128)
            }
        }

        impl Sub<$Span> for $Instant {
            type Output = Self;

            fn sub(self, span: $Span) -> Self {
                Self::saturating_from_unix_nanos(self.unix_nanos() - span.as_nanos() as i128)
            }
        }

        impl AddAssign<$Span> for $Instant {
            fn add_assign(&mut self, span: $Span) {
                *self = *self + span;
            }
        }

        impl SubAssign<$Span> for $Instant {
            fn sub_assign(&mut self, span: $Span) {
                *self = *self - span;
            }
        }
    };
}

macro_rules! arithmetic {
    ($Instant:ident) => {
        impl $Instant {
            /// The time `span` later, cut to this type's precision, or `None` if it is out of range.
            ///
            /// ```
            #[doc = concat!("# use k8s_types::{Duration, ", stringify!($Instant), "};")]
            #[doc = concat!("let start = ", stringify!($Instant), "::UNIX_EPOCH;")]
            /// assert_eq!(start.checked_add(Duration::from_mins(1)).map(|end| end.unix_seconds()), Some(60));
            /// ```
            pub fn checked_add(self, span: Duration) -> Option<Self> {
                Self::from_unix_nanos(self.unix_nanos() + i128::from(span.as_nanos()))
            }

            /// The time `span` earlier, cut to this type's precision, or `None` if it is out of range.
            ///
            /// ```
            #[doc = concat!("# use k8s_types::{Duration, ", stringify!($Instant), "};")]
            #[doc = concat!("let earliest = ", stringify!($Instant), "::MIN;")]
            /// assert_eq!(earliest.checked_sub(Duration::from_secs(1)), None);
            /// ```
            pub fn checked_sub(self, span: Duration) -> Option<Self> {
                Self::from_unix_nanos(self.unix_nanos() - i128::from(span.as_nanos()))
            }

            /// The span from `start` to this time, negative if `start` is later, or `None` if it is over 292 years.
            ///
            /// ```
            #[doc = concat!("# use k8s_types::{Duration, ", stringify!($Instant), "};")]
            #[doc = concat!("let (start, unset) = (", stringify!($Instant), "::UNIX_EPOCH, Default::default());")]
            /// let end = start + Duration::from_hours(1);
            /// assert_eq!(end.checked_duration_since(start), Some(Duration::from_hours(1)));
            /// assert_eq!(end.checked_duration_since(unset), None);
            /// ```
            pub fn checked_duration_since(self, start: Self) -> Option<Duration> {
                (self.unix_nanos() - start.unix_nanos()).try_into().ok().map(Duration::from_nanos)
            }
        }

        impl Sub for $Instant {
            type Output = Duration;

            fn sub(self, start: Self) -> Duration {
                self.checked_duration_since(start).unwrap_or(if self < start { Duration::MIN } else { Duration::MAX })
            }
        }

        shift_by!($Instant, Duration);
        shift_by!($Instant, std::time::Duration);
    };
}
arithmetic!(Time);
arithmetic!(MicroTime);
