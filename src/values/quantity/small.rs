//! The values that need no allocation.

use super::decimal::Decimal;

/// The power of 1000 that `n` stands for.
pub(super) const NANO: i8 = -3;
/// The power of 1000 that `E` stands for.
pub(super) const EXA: i8 = 6;

/// `mantissa` × 1000^`thousands`, with `thousands` in `NANO..=EXA`.
///
/// The mantissa is not a multiple of 1000 (zero is `0 × 1000⁰`). So each value has one form, the one that is printed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Small {
    pub mantissa: i64,
    pub thousands: i8,
}

impl Small {
    pub const ZERO: Self = Self { mantissa: 0, thousands: 0 };

    #[inline]
    pub fn new(mut mantissa: i64, mut thousands: i8) -> Option<Self> {
        if mantissa == 0 {
            return Some(Self::ZERO);
        }
        while mantissa % 1000 == 0 {
            mantissa /= 1000;
            thousands += 1;
        }
        (thousands <= EXA).then_some(Self { mantissa, thousands })
    }

    pub fn from_decimal(value: &Decimal) -> Option<Self> {
        let thousands = i8::try_from(value.exponent().div_euclid(3)).ok().filter(|t| (NANO..=EXA).contains(t))?;
        let mantissa = value.in_units_of(3 * i128::from(thousands))?;
        Some(Self { mantissa: mantissa.try_into().ok()?, thousands })
    }

    pub fn to_decimal(self) -> Decimal {
        Decimal::from_integer(self.mantissa.into(), 3 * i128::from(self.thousands))
    }

    /// The mantissa for a power of 1000 that is no greater than this one's.
    #[inline]
    pub fn mantissa_at(self, thousands: i8) -> Option<i64> {
        const POWERS: [i64; 7] =
            [1, 1_000, 1_000_000, 1_000_000_000, 1_000_000_000_000, 1_000_000_000_000_000, 1_000_000_000_000_000_000];
        self.mantissa.checked_mul(*POWERS.get(usize::try_from(self.thousands - thousands).ok()?)?)
    }

    /// Both mantissas for a common power of 1000, and that power.
    #[inline]
    pub fn align(self, other: Self) -> Option<(i64, i64, i8)> {
        let thousands = self.thousands.min(other.thousands);
        Some((self.mantissa_at(thousands)?, other.mantissa_at(thousands)?, thousands))
    }
}
