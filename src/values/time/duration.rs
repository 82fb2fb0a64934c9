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

    /// That many microseconds, saturating.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_micros(350).to_string(), "350µs");
    /// ```
    pub const fn from_micros(micros: i64) -> Self {
        Self::from_nanos(micros.saturating_mul(MICROSECOND))
    }

    /// That many milliseconds, saturating.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_millis(1350).to_string(), "1.35s");
    /// ```
    pub const fn from_millis(millis: i64) -> Self {
        Self::from_nanos(millis.saturating_mul(MILLISECOND))
    }

    /// That many seconds, saturating.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_secs(75).to_string(), "1m15s");
    /// ```
    pub const fn from_secs(secs: i64) -> Self {
        Self::from_nanos(secs.saturating_mul(SECOND))
    }

    /// That many minutes, saturating.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_mins(5).to_string(), "5m0s");
    /// ```
    pub const fn from_mins(mins: i64) -> Self {
        Self::from_nanos(mins.saturating_mul(MINUTE))
    }

    /// That many hours, saturating.
    ///
    /// ```
    /// assert_eq!(k8s_types::Duration::from_hours(36).to_string(), "36h0m0s");
    /// ```
    pub const fn from_hours(hours: i64) -> Self {
        Self::from_nanos(hours.saturating_mul(HOUR))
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

impl Add for Duration {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_nanos(self.nanos.saturating_add(other.nanos))
    }
}

impl AddAssign for Duration {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Duration {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_nanos(self.nanos.saturating_sub(other.nanos))
    }
}

impl SubAssign for Duration {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Mul<i64> for Duration {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self::from_nanos(self.nanos.saturating_mul(factor))
    }
}

impl MulAssign<i64> for Duration {
    fn mul_assign(&mut self, factor: i64) {
        *self = *self * factor;
    }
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
