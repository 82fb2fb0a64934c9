//! The span of time.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

pub(super) const MICROSECOND: i64 = 1000;
pub(super) const MILLISECOND: i64 = 1000 * MICROSECOND;
pub(super) const SECOND: i64 = 1000 * MILLISECOND;
pub(super) const MINUTE: i64 = 60 * SECOND;
pub(super) const HOUR: i64 = 60 * MINUTE;

/// A signed span of nanoseconds, up to about 292 years, written as in Go: `1h15m0s`, `1.35s`, `350µs`.
///
/// The units are `h`, `m`, `s`, `ms`, `us` or `µs`, and `ns`. Operators saturate.
///
/// ```
/// use k8s_types::Duration;
///
/// let interval: Duration = "75m".parse()?;
/// assert_eq!(interval.to_string(), "1h15m0s");
/// assert_eq!(interval * 2 - Duration::from_mins(30), Duration::from_hours(2));
/// assert_eq!(std::time::Duration::try_from(interval)?.as_secs(), 4500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration {
    nanos: i64,
}

macro_rules! from_units {
    ($($name:ident($count:ident: $unit:ident), $units:literal, $example:literal => $text:literal;)*) => {$(
        #[doc = concat!("That many ", $units, ", saturating.\n\n```")]
        #[doc = concat!("let span = k8s_types::Duration::", stringify!($name($example)), ";")]
        #[doc = concat!("assert_eq!(span.to_string(), ", stringify!($text), ");\n```")]
        pub const fn $name($count: i64) -> Self {
            Self::from_nanos($count.saturating_mul($unit))
        }
    )*};
}

impl Duration {
    /// No time at all, which is also the default.
    pub const ZERO: Self = Self::from_nanos(0);
    /// The most negative span.
    pub const MIN: Self = Self::from_nanos(i64::MIN);
    /// The longest span.
    pub const MAX: Self = Self::from_nanos(i64::MAX);

    /// That many nanoseconds.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_nanos(999).to_string(), "999ns");
    /// ```
    #[inline]
    pub const fn from_nanos(nanos: i64) -> Self {
        Self { nanos }
    }

    from_units! {
        from_micros(micros: MICROSECOND), "microseconds", 350 => "350µs";
        from_millis(millis: MILLISECOND), "milliseconds", 1350 => "1.35s";
        from_secs(secs: SECOND), "seconds", 75 => "1m15s";
        from_mins(mins: MINUTE), "minutes", 5 => "5m0s";
        from_hours(hours: HOUR), "hours", 36 => "36h0m0s";
    }

    /// The nanoseconds.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_micros(2).as_nanos(), 2000);
    /// ```
    #[inline]
    pub const fn as_nanos(self) -> i64 {
        self.nanos
    }

    /// The whole microseconds, cut toward zero.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_millis(1500).as_micros(), 1_500_000);
    /// ```
    pub const fn as_micros(self) -> i64 {
        self.nanos / MICROSECOND
    }

    /// The whole milliseconds, cut toward zero.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_millis(1500).as_millis(), 1500);
    /// ```
    pub const fn as_millis(self) -> i64 {
        self.nanos / MILLISECOND
    }

    /// The whole seconds, cut toward zero.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_millis(1500).as_secs(), 1);
    /// ```
    pub const fn as_secs(self) -> i64 {
        self.nanos / SECOND
    }

    /// The seconds with their fraction.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_millis(1500).as_secs_f64(), 1.5);
    /// ```
    pub const fn as_secs_f64(self) -> f64 {
        self.nanos as f64 / SECOND as f64
    }

    /// Whether the span is empty.
    ///
    /// ```
    /// assert!(k8s_types::Duration::default().is_zero());
    /// ```
    #[inline]
    pub const fn is_zero(self) -> bool {
        self.nanos == 0
    }

    /// Whether the span is below zero.
    ///
    /// ```
    /// assert!(k8s_types::Duration::from_secs(-1).is_negative());
    /// ```
    pub const fn is_negative(self) -> bool {
        self.nanos < 0
    }

    /// The span without its sign, saturating.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_secs(-7).abs().as_secs(), 7);
    /// ```
    #[must_use]
    pub const fn abs(self) -> Self {
        Self::from_nanos(self.nanos.saturating_abs())
    }

    /// The sum, or `None` if it is out of range.
    ///
    /// ```
    /// # use k8s_types::Duration;
    /// assert_eq!(Duration::from_secs(3).checked_add(Duration::from_secs(2)), Some(Duration::from_secs(5)));
    /// assert_eq!(Duration::MAX.checked_add(Duration::from_secs(2)), None);
    /// ```
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.nanos.checked_add(other.nanos).map(Self::from_nanos)
    }

    /// The difference, or `None` if it is out of range.
    ///
    /// ```
    /// # use k8s_types::Duration;
    /// assert_eq!(Duration::from_secs(3).checked_sub(Duration::from_secs(2)), Some(Duration::from_secs(1)));
    /// assert_eq!(Duration::MIN.checked_sub(Duration::from_secs(2)), None);
    /// ```
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.nanos.checked_sub(other.nanos).map(Self::from_nanos)
    }

    /// The product, or `None` if it is out of range.
    ///
    /// ```
    /// # use k8s_types::Duration;
    /// assert_eq!(Duration::from_secs(3).checked_mul(2), Some(Duration::from_secs(6)));
    /// assert_eq!(Duration::MAX.checked_mul(2), None);
    /// ```
    pub fn checked_mul(self, factor: i64) -> Option<Self> {
        self.nanos.checked_mul(factor).map(Self::from_nanos)
    }

    /// The quotient cut toward zero, or `None` if it is out of range or the divisor is zero.
    ///
    /// ```
    /// # use k8s_types::Duration;
    /// assert_eq!(Duration::from_secs(3).checked_div(2), Some(Duration::from_millis(1500)));
    /// assert_eq!(Duration::from_secs(3).checked_div(0), None);
    /// ```
    pub fn checked_div(self, divisor: i64) -> Option<Self> {
        self.nanos.checked_div(divisor).map(Self::from_nanos)
    }
}

macro_rules! operators {
    ($($Op:ident $op:ident, $Assign:ident $assign:ident: $saturating:ident($other:ty $(, $field:ident)?);)*) => {$(
        impl $Op<$other> for Duration {
            type Output = Self;

            fn $op(self, other: $other) -> Self {
                Self::from_nanos(self.nanos.$saturating(other$(.$field)?))
            }
        }

        impl $Assign<$other> for Duration {
            fn $assign(&mut self, other: $other) {
                *self = self.$op(other);
            }
        }
    )*};
}

operators! {
    Add add, AddAssign add_assign: saturating_add(Duration, nanos);
    Sub sub, SubAssign sub_assign: saturating_sub(Duration, nanos);
    Mul mul, MulAssign mul_assign: saturating_mul(i64);
}

impl Neg for Duration {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from_nanos(self.nanos.saturating_neg())
    }
}

impl Sum for Duration {
    fn sum<I: Iterator<Item = Self>>(durations: I) -> Self {
        durations.fold(Self::ZERO, Add::add)
    }
}

impl<'a> Sum<&'a Duration> for Duration {
    fn sum<I: Iterator<Item = &'a Self>>(durations: I) -> Self {
        durations.copied().sum()
    }
}
