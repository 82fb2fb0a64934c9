//! Sums, differences and multiples of a [`Quantity`].

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::decimal::Decimal;
use super::small::Small;
use super::{Format, Quantity};

/// The result of checked arithmetic on a [`Quantity`] would have to be rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrecisionError {
    /// It has more than [`Quantity::MAX_EXACT_DIGITS`] significant digits.
    #[error("the exact result has more than {} significant digits", Quantity::MAX_EXACT_DIGITS)]
    TooManyDigits,
}

/// A result, and whether it was rounded.
struct Outcome {
    value: Quantity,
    exact: bool,
}

impl Outcome {
    fn exact(value: Small, format: Format) -> Self {
        Self { value: Quantity::inline(value, format), exact: true }
    }

    fn bounded(value: Decimal, format: Format) -> Self {
        let exact = value.significant_digits() <= Quantity::MAX_EXACT_DIGITS;
        let last_place = value.order() - Quantity::MAX_EXACT_DIGITS as i128;
        Self { value: Quantity::from_decimal(value.rounded_to(last_place), format), exact }
    }

    fn checked(self) -> Result<Quantity, PrecisionError> {
        if self.exact { Ok(self.value) } else { Err(PrecisionError::TooManyDigits) }
    }
}

impl Quantity {
    /// The significant digits up to which arithmetic is exact.
    ///
    /// Without a bound, adding `1` to `1e2000000000` would take two gigabytes.
    pub const MAX_EXACT_DIGITS: usize = 1000;

    /// The exact sum, or an error where `+` would round.
    ///
    /// ```
    /// # use k8s_types::Quantity;
    /// let one = Quantity::from(1);
    /// assert_eq!(one.checked_add(&one), Ok(2.into()));
    /// assert!(one.checked_add(&"1e5000".parse()?).is_err());
    /// # Ok::<(), k8s_types::quantity::ParseQuantityError>(())
    /// ```
    pub fn checked_add(&self, other: &Self) -> Result<Self, PrecisionError> {
        self.plus(other).checked()
    }

    /// The exact difference, or an error where `-` would round.
    ///
    /// ```
    /// # use k8s_types::Quantity;
    /// assert_eq!(Quantity::from(1).checked_sub(&Quantity::from_milli(250)), Ok(Quantity::from_milli(750)));
    /// ```
    pub fn checked_sub(&self, other: &Self) -> Result<Self, PrecisionError> {
        self.minus(other).checked()
    }

    /// The exact product, or an error where `*` would round.
    ///
    /// ```
    /// # use k8s_types::Quantity;
    /// assert_eq!(Quantity::from_milli(250).checked_mul(8), Ok(2.into()));
    /// ```
    pub fn checked_mul(&self, factor: i64) -> Result<Self, PrecisionError> {
        self.times(factor).checked()
    }

    fn plus(&self, other: &Self) -> Outcome {
        let format = if self.is_zero() { other.format() } else { self.format() };
        let small_sum = || {
            let (left, right, thousands) = self.small()?.align(other.small()?)?;
            Small::new(left.checked_add(right)?, thousands)
        };
        match small_sum() {
            Some(sum) => Outcome::exact(sum, format),
            None => Outcome::bounded(self.decimal().plus(&other.decimal(), Self::MAX_EXACT_DIGITS), format),
        }
    }

    fn minus(&self, other: &Self) -> Outcome {
        self.plus(&-other)
    }

    fn times(&self, factor: i64) -> Outcome {
        match self.small().and_then(|small| Small::new(small.mantissa.checked_mul(factor)?, small.thousands)) {
            Some(product) => Outcome::exact(product, self.format()),
            None => Outcome::bounded(self.decimal().times(factor), self.format()),
        }
    }
}

impl Neg for &Quantity {
    type Output = Quantity;

    fn neg(self) -> Quantity {
        match self.small().and_then(|small| Some(Small { mantissa: small.mantissa.checked_neg()?, ..small })) {
            Some(negated) => Quantity::inline(negated, self.format()),
            None => Quantity::from_decimal(self.decimal().into_owned().negated(), self.format()),
        }
    }
}

impl Neg for Quantity {
    type Output = Quantity;

    fn neg(self) -> Quantity {
        -&self
    }
}

/// An operator and its assigning form, for an owned and a borrowed left side.
macro_rules! operator {
    ($Op:ident::$op:ident, $Assign:ident::$assign:ident, $method:ident($($borrow:tt)?), $Right:ty) => {
        impl $Op<$Right> for &Quantity {
            type Output = Quantity;

            fn $op(self, right: $Right) -> Quantity {
                self.$method($($borrow)? right).value
            }
        }

        impl $Op<$Right> for Quantity {
            type Output = Quantity;

            fn $op(self, right: $Right) -> Quantity {
                self.$method($($borrow)? right).value
            }
        }

        impl $Assign<$Right> for Quantity {
            fn $assign(&mut self, right: $Right) {
                *self = self.$method($($borrow)? right).value;
            }
        }
    };
}
operator!(Add::add, AddAssign::add_assign, plus(&), Quantity);
operator!(Add::add, AddAssign::add_assign, plus(), &Quantity);
operator!(Sub::sub, SubAssign::sub_assign, minus(&), Quantity);
operator!(Sub::sub, SubAssign::sub_assign, minus(), &Quantity);
operator!(Mul::mul, MulAssign::mul_assign, times(), i64);

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(quantities: I) -> Self {
        quantities.fold(Self::ZERO, Add::add)
    }
}

impl<'a> Sum<&'a Quantity> for Quantity {
    fn sum<I: Iterator<Item = &'a Self>>(quantities: I) -> Self {
        quantities.fold(Self::ZERO, Add::add)
    }
}
