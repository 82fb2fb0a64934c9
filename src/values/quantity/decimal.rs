//! Decimal numbers of any size. Every operation is linear in the digits, whatever the exponent.

use std::cmp::Ordering;

/// ±`digits` × 10^`exponent`.
///
/// The digits run from the least significant, and neither end is a zero.
/// So each value has one form; zero has no digits.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Decimal {
    negative: bool,
    digits: Vec<u8>,
    // Text can give any i64, and shifting that must not overflow.
    exponent: i128,
}

impl Decimal {
    pub fn new(negative: bool, mut digits: Vec<u8>, exponent: i128) -> Self {
        let Some(highest) = digits.iter().rposition(|&digit| digit != 0) else { return Self::default() };
        digits.truncate(highest + 1);
        let zeros = digits.iter().take_while(|&&digit| digit == 0).count();
        digits.drain(..zeros);
        Self { negative, digits, exponent: exponent + zeros as i128 }
    }

    pub fn from_integer(integer: i128, exponent: i128) -> Self {
        let digits = itoa::Buffer::new().format(integer.unsigned_abs()).bytes().rev().map(|b| b - b'0').collect();
        Self::new(integer < 0, digits, exponent)
    }

    pub fn sign(&self) -> Ordering {
        if self.negative { Ordering::Less } else { self.digits.len().cmp(&0) }
    }

    /// The power of ten of the last digit that is not zero.
    pub fn exponent(&self) -> i128 {
        self.exponent
    }

    /// The least power of ten that exceeds the magnitude.
    pub fn order(&self) -> i128 {
        self.exponent + self.digits.len() as i128
    }

    pub fn negated(mut self) -> Self {
        self.negative = self.sign().is_gt();
        self
    }

    /// How many times 10^`exponent` this is, rounded away from zero.
    pub fn in_units_of(&self, exponent: i128) -> Option<i128> {
        if self.digits.is_empty() {
            return Some(0);
        }
        let mut magnitude = 0_i128;
        // A huge range ends early, because the first digit is not zero and the product overflows.
        for place in (exponent..self.order()).rev() {
            magnitude = magnitude.checked_mul(10)?.checked_add(self.digit(place).into())?;
        }
        magnitude = magnitude.checked_add((self.exponent < exponent).into())?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    /// The sign and the digits down to 10^`exponent`, which the caller keeps close to the last digit.
    pub fn text_down_to(&self, exponent: i128) -> String {
        let digits = (exponent..self.order()).rev().map(|place| char::from(b'0' + self.digit(place)));
        self.negative.then_some('-').into_iter().chain(digits).collect()
    }

    /// Rounds away from zero to a multiple of 10^`exponent`.
    pub fn rounded_to(mut self, exponent: i128) -> Self {
        if self.digits.is_empty() || self.exponent >= exponent {
            return self;
        }
        let dropped = (exponent - self.exponent).min(self.digits.len() as i128) as usize;
        self.digits.drain(..dropped);
        self.digits.push(0);
        for digit in &mut self.digits {
            *digit = (*digit + 1) % 10;
            if *digit != 0 {
                break;
            }
        }
        Self::new(self.negative, self.digits, exponent)
    }

    pub fn significant_digits(&self) -> usize {
        self.digits.len()
    }

    pub fn times(&self, factor: i64) -> Self {
        let mut digits = Vec::with_capacity(self.digits.len() + 19);
        let mut carry = 0_u128;
        for &digit in self.digits.iter().chain(&[0; 19]) {
            carry += u128::from(digit) * u128::from(factor.unsigned_abs());
            digits.push((carry % 10) as u8);
            carry /= 10;
        }
        Self::new(self.negative != (factor < 0), digits, self.exponent)
    }

    /// The exact quotient, which may have a fraction: 1/1024 is 5¹⁰/10¹⁰.
    pub fn divided_by_1024(&self) -> Self {
        let product = self.times(5_i64.pow(10));
        Self::new(product.negative, product.digits, product.exponent - 10)
    }

    /// The sum, exact if it has at most `precision` significant digits.
    /// Otherwise a number that has more too, and rounds to the same first `precision`.
    pub fn plus(&self, other: &Self, precision: usize) -> Self {
        let (large, small) = if self.cmp_magnitude(other).is_ge() { (self, other) } else { (other, self) };
        if small.digits.is_empty() {
            return large.clone();
        }
        // Below this place only the operand's presence matters, so one digit stands in for it and bounds the gap.
        let negligible = large.exponent.min(large.order() - precision as i128 - 2);
        let stand_in;
        let small = if small.order() < negligible {
            stand_in = Self { negative: small.negative, digits: vec![1], exponent: negligible - 1 };
            &stand_in
        } else {
            small
        };
        let direction = if large.negative == small.negative { 1 } else { -1 };
        let lowest = large.exponent.min(small.exponent);
        let mut carry = 0_i8;
        let digits = (lowest..=large.order()).map(|place| {
            let column = large.digit(place) as i8 + direction * small.digit(place) as i8 + carry;
            carry = column.div_euclid(10);
            column.rem_euclid(10) as u8
        });
        Self::new(large.negative, digits.collect(), lowest)
    }

    pub fn cmp_magnitude(&self, other: &Self) -> Ordering {
        let size = |value: &Self| (!value.digits.is_empty()).then(|| value.order());
        size(self).cmp(&size(other)).then_with(|| self.digits.iter().rev().cmp(other.digits.iter().rev()))
    }

    fn digit(&self, place: i128) -> u8 {
        usize::try_from(place - self.exponent).ok().and_then(|index| self.digits.get(index)).copied().unwrap_or(0)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_magnitude = || if self.negative { other.cmp_magnitude(self) } else { self.cmp_magnitude(other) };
        self.sign().cmp(&other.sign()).then_with(by_magnitude)
    }
}
