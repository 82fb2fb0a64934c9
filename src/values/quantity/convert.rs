//! [`Quantity`] to and from machine numbers.

use super::decimal::Decimal;
use super::small::Small;
use super::{Format, Quantity};

/// A unit in which a [`Quantity`] can be counted: one for each suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scale {
    /// `n`, 10<sup>-9</sup>.
    Nano,
    /// `u`, 10<sup>-6</sup>.
    Micro,
    /// `m`, 10<sup>-3</sup>.
    Milli,
    /// No suffix: whole cores, bytes or devices.
    Unit,
    /// `k`, 10<sup>3</sup>.
    Kilo,
    /// `M`, 10<sup>6</sup>.
    Mega,
    /// `G`, 10<sup>9</sup>.
    Giga,
    /// `T`, 10<sup>12</sup>.
    Tera,
    /// `P`, 10<sup>15</sup>.
    Peta,
    /// `E`, 10<sup>18</sup>.
    Exa,
    /// `Ki`, 2<sup>10</sup>.
    Kibi,
    /// `Mi`, 2<sup>20</sup>.
    Mebi,
    /// `Gi`, 2<sup>30</sup>.
    Gibi,
    /// `Ti`, 2<sup>40</sup>.
    Tebi,
    /// `Pi`, 2<sup>50</sup>.
    Pebi,
    /// `Ei`, 2<sup>60</sup>.
    Exbi,
}

/// What a suffix multiplies by.
pub(super) enum Power {
    Thousands(i8),
    Bits(u8),
}

impl Scale {
    fn power(self) -> Power {
        match self {
            Self::Nano => Power::Thousands(-3),
            Self::Micro => Power::Thousands(-2),
            Self::Milli => Power::Thousands(-1),
            Self::Unit => Power::Thousands(0),
            Self::Kilo => Power::Thousands(1),
            Self::Mega => Power::Thousands(2),
            Self::Giga => Power::Thousands(3),
            Self::Tera => Power::Thousands(4),
            Self::Peta => Power::Thousands(5),
            Self::Exa => Power::Thousands(6),
            Self::Kibi => Power::Bits(10),
            Self::Mebi => Power::Bits(20),
            Self::Gibi => Power::Bits(30),
            Self::Tebi => Power::Bits(40),
            Self::Pebi => Power::Bits(50),
            Self::Exbi => Power::Bits(60),
        }
    }
}

/// A [`Quantity`] does not fit an `i64` at the scale that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OverflowError {
    /// It is above `i64::MAX`.
    #[error("the quantity is too large for a 64-bit integer at this scale")]
    TooLarge,
    /// It is below `i64::MIN`.
    #[error("the quantity is too far below zero for a 64-bit integer at this scale")]
    TooSmall,
}

impl Quantity {
    /// A count of thousandths, such as millicores.
    ///
    /// ```
    /// assert_eq!(k8s_types::Quantity::from_milli(250).to_string(), "250m");
    /// ```
    pub fn from_milli(count: i64) -> Self {
        Self::from_scaled(count, Scale::Milli)
    }

    /// A count of any unit, in the format to which that unit belongs.
    ///
    /// ```
    /// # use k8s_types::quantity::{Quantity, Scale};
    /// assert_eq!(Quantity::from_scaled(2048, Scale::Mebi).to_string(), "2Gi");
    /// assert_eq!(Quantity::from_scaled(5, Scale::Giga).to_string(), "5G");
    /// ```
    pub fn from_scaled(count: i64, scale: Scale) -> Self {
        match scale.power() {
            Power::Thousands(thousands) => Self::from_integer(count.into(), thousands, Format::DecimalSI),
            Power::Bits(bits) => Self::from_integer(i128::from(count) << bits, 0, Format::BinarySI),
        }
    }

    fn from_integer(integer: i128, thousands: i8, format: Format) -> Self {
        match i64::try_from(integer).ok().and_then(|mantissa| Small::new(mantissa, thousands)) {
            Some(small) => Self::inline(small, format),
            None => Self::from_decimal(Decimal::from_integer(integer, 3 * i128::from(thousands)), format),
        }
    }

    /// The value in whole units, such as bytes, rounded away from zero. Fails if that does not fit.
    ///
    /// ```
    /// # use k8s_types::quantity::{OverflowError, Quantity};
    /// assert_eq!("1Ki".parse::<Quantity>()?.to_i64(), Ok(1024));
    /// assert_eq!("100m".parse::<Quantity>()?.to_i64(), Ok(1));
    /// assert_eq!("12E".parse::<Quantity>()?.to_i64(), Err(OverflowError::TooLarge));
    /// # Ok::<(), k8s_types::quantity::ParseQuantityError>(())
    /// ```
    pub fn to_i64(&self) -> Result<i64, OverflowError> {
        self.to_scaled(Scale::Unit)
    }

    /// The value in thousandths, rounded away from zero. Fails if that does not fit.
    ///
    /// ```
    /// assert_eq!(k8s_types::Quantity::from(2).to_milli(), Ok(2000));
    /// ```
    pub fn to_milli(&self) -> Result<i64, OverflowError> {
        self.to_scaled(Scale::Milli)
    }

    /// The value in any unit, rounded away from zero. Fails if that does not fit.
    ///
    /// ```
    /// # use k8s_types::quantity::{Quantity, Scale};
    /// assert_eq!("1G".parse::<Quantity>()?.to_scaled(Scale::Mebi), Ok(954));
    /// # Ok::<(), k8s_types::quantity::ParseQuantityError>(())
    /// ```
    pub fn to_scaled(&self, scale: Scale) -> Result<i64, OverflowError> {
        let count = match scale.power() {
            Power::Thousands(thousands) => self.count_of(thousands),
            Power::Bits(bits) => self.count_of(0).map(|units| divide_away_from_zero(units, 1 << bits)),
        };
        let overflow = if self.is_negative() { OverflowError::TooSmall } else { OverflowError::TooLarge };
        count.and_then(|count| count.try_into().ok()).ok_or(overflow)
    }

    fn count_of(&self, thousands: i8) -> Option<i128> {
        let Some(small) = self.small() else { return self.decimal().in_units_of(3 * i128::from(thousands)) };
        let ratio = 1000_i128.pow(small.thousands.abs_diff(thousands).into());
        if small.thousands >= thousands {
            ratio.checked_mul(small.mantissa.into())
        } else {
            Some(divide_away_from_zero(small.mantissa.into(), ratio))
        }
    }

    /// The nearest `f64`, or an infinity: for ratios and metrics, not for bookkeeping.
    ///
    /// ```
    /// assert_eq!(k8s_types::Quantity::from_milli(250).to_approximate_f64(), 0.25);
    /// ```
    pub fn to_approximate_f64(&self) -> f64 {
        // With both operands exact as floats, the one operation rounds correctly.
        if let Some(small) = self.small().filter(|small| small.mantissa.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS) {
            let (mantissa, ratio) = (small.mantissa as f64, 1000_i64.pow(small.thousands.unsigned_abs().into()) as f64);
            return if small.thousands < 0 { mantissa / ratio } else { mantissa * ratio };
        }
        let value = self.decimal();
        let infinity = if self.is_negative() { f64::NEG_INFINITY } else { f64::INFINITY };
        if value.order() > i128::from(f64::MAX_10_EXP) + 1 {
            return infinity;
        }
        format!("{}e{}", value.text_down_to(value.exponent()), value.exponent()).parse().unwrap_or(infinity)
    }
}

fn divide_away_from_zero(dividend: i128, divisor: i128) -> i128 {
    dividend / divisor + (dividend % divisor).signum()
}

macro_rules! from_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Quantity {
            fn from(units: $integer) -> Self {
                Self::from_integer(units as i128, 0, Format::DecimalSI)
            }
        }
    )*};
}
from_integer!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);
