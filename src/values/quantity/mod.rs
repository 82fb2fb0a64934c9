//! Exact amounts of CPU, memory and other resources: [`Quantity`], its notations and its errors.

mod arithmetic;
mod convert;
mod decimal;
mod parse;
mod print;
mod small;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

pub use arithmetic::PrecisionError;
pub use convert::{OverflowError, Scale};
use decimal::Decimal;
pub use parse::ParseQuantityError;
use small::Small;

/// An exact amount such as `250m` or `128Mi`: a multiple of 10<sup>-9</sup>, of any size.
///
/// ```
/// use k8s_types::Quantity;
///
/// let request: Quantity = "1.5Gi".parse()?;
/// assert_eq!(request.to_string(), "1536Mi");
/// assert_eq!(request, "1610612736".parse()?);
/// assert!(request < "2G".parse()?);
/// assert_eq!((&request * 2).to_string(), "3Gi");
///
/// let cpu: Quantity = [250, 750, 500].into_iter().map(Quantity::from_milli).sum();
/// assert_eq!(cpu.to_string(), "1500m");
/// # Ok::<(), k8s_types::quantity::ParseQuantityError>(())
/// ```
///
/// # Text
///
/// Parsing and printing follow Go. Parsing rounds away from zero to a multiple of 10<sup>-9</sup>, and caps a
/// number with a binary suffix at ±(2<sup>63</sup> − 1). Printing gives the [canonical](Self::canonical) form,
/// except for the spellings that Go writes back as they were typed, such as `3.125` and `+7`.
/// A value too large for the suffixes of its format is printed with an exponent or in full: `3000E` as `3e21`.
///
/// # Comparison and arithmetic
///
/// `Eq`, `Ord` and `Hash` go by value alone, and are exact at any size.
///
/// Operators never panic. A result has the format of the left operand, or of the right one if the left is zero.
/// It is exact up to [`MAX_EXACT_DIGITS`](Self::MAX_EXACT_DIGITS) significant digits. Past that, operators round away
/// from zero and the `checked_` methods fail.
#[derive(Clone)]
pub struct Quantity(Repr);

#[derive(Clone)]
enum Repr {
    // Not a nested `Small`, whose padding would leave no room for the format.
    Inline { mantissa: i64, thousands: i8, format: Format, is_default: bool },
    Boxed(Box<Boxed>),
}

/// A value that does not fit [`Small`], or whose spelling must be kept.
#[derive(Clone)]
struct Boxed {
    value: Decimal,
    format: Format,
    typed: Option<Box<str>>,
}

const _: () = assert!(size_of::<Option<Quantity>>() <= 16);

/// The family of suffixes with which a [`Quantity`] is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// Powers of 1000: `n`, `u`, `m`, none, `k`, `M`, `G`, `T`, `P` and `E`.
    #[default]
    DecimalSI,
    /// Powers of 1024, from `Ki` to `Ei`. Fractions and values under 1024 are printed as `DecimalSI`.
    BinarySI,
    /// Powers of ten, as in `12e6`.
    DecimalExponent,
}

impl Quantity {
    /// Zero, which is also the default.
    pub const ZERO: Self = Self::inline(Small::ZERO, Format::DecimalSI);

    /// The family of suffixes used for printing, which parsing takes from the text.
    ///
    /// ```
    /// # use k8s_types::quantity::{Format, Quantity};
    /// assert_eq!("64Mi".parse::<Quantity>()?.format(), Format::BinarySI);
    /// # Ok::<(), k8s_types::quantity::ParseQuantityError>(())
    /// ```
    #[inline]
    pub fn format(&self) -> Format {
        match &self.0 {
            Repr::Inline { format, .. } => *format,
            Repr::Boxed(boxed) => boxed.format,
        }
    }

    /// The same value, printed canonically in another format.
    ///
    /// ```
    /// # use k8s_types::quantity::{Format, Quantity};
    /// assert_eq!(Quantity::from(1 << 20).with_format(Format::BinarySI).to_string(), "1Mi");
    /// ```
    #[must_use]
    pub fn with_format(&self, format: Format) -> Self {
        match self.small() {
            Some(small) => Self::inline(small, format),
            None => Self::from_decimal(self.decimal().into_owned(), format),
        }
    }

    /// The same value and format without the spelling it was parsed from.
    ///
    /// It prints as an integer with the largest suffix that keeps it whole.
    ///
    /// ```
    /// let typed: k8s_types::Quantity = "3.125".parse()?;
    /// assert_eq!(typed.to_string(), "3.125");
    /// assert_eq!(typed.canonical().to_string(), "3125m");
    /// # Ok::<(), k8s_types::quantity::ParseQuantityError>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        self.with_format(self.format())
    }

    /// Whether the value is zero.
    ///
    /// ```
    /// assert!(k8s_types::Quantity::default().is_zero());
    /// ```
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    /// Whether the value is below zero.
    ///
    /// ```
    /// assert!(k8s_types::Quantity::from_milli(-1).is_negative());
    /// ```
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.sign().is_lt()
    }

    /// Whether the value is above zero.
    ///
    /// ```
    /// assert!(k8s_types::Quantity::from_milli(1).is_positive());
    /// ```
    #[inline]
    pub fn is_positive(&self) -> bool {
        self.sign().is_gt()
    }

    #[inline]
    fn sign(&self) -> Ordering {
        match &self.0 {
            Repr::Inline { mantissa, .. } => mantissa.cmp(&0),
            Repr::Boxed(boxed) => boxed.value.sign(),
        }
    }

    #[inline]
    const fn inline(Small { mantissa, thousands }: Small, format: Format) -> Self {
        Self(Repr::Inline { mantissa, thousands, format, is_default: false })
    }

    /// Whether nothing was ever put here, not even a zero.
    #[allow(dead_code, reason = "only the group `resource` has a field that asks")]
    pub(crate) fn is_default(&self) -> bool {
        matches!(self.0, Repr::Inline { is_default: true, .. })
    }

    fn from_decimal(value: Decimal, format: Format) -> Self {
        match Small::from_decimal(&value) {
            Some(small) => Self::inline(small, format),
            None => Self(Repr::Boxed(Box::new(Boxed { value, format, typed: None }))),
        }
    }

    /// The value as a [`Small`] whenever it fits one, however it is stored.
    #[inline]
    fn small(&self) -> Option<Small> {
        match &self.0 {
            &Repr::Inline { mantissa, thousands, .. } => Some(Small { mantissa, thousands }),
            Repr::Boxed(boxed) => Small::from_decimal(&boxed.value),
        }
    }

    fn decimal(&self) -> Cow<'_, Decimal> {
        match &self.0 {
            &Repr::Inline { mantissa, thousands, .. } => Cow::Owned(Small { mantissa, thousands }.to_decimal()),
            Repr::Boxed(boxed) => Cow::Borrowed(&boxed.value),
        }
    }
}

impl Default for Quantity {
    #[inline]
    fn default() -> Self {
        Self(Repr::Inline { mantissa: 0, thousands: 0, format: Format::DecimalSI, is_default: true })
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        match (self.small(), other.small()) {
            (None, None) => self.decimal() == other.decimal(),
            (left, right) => left == right,
        }
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.small().zip(other.small()).and_then(|(left, right)| left.align(right)) {
            Some((left, right, _)) => left.cmp(&right),
            None => self.decimal().cmp(&other.decimal()),
        }
    }
}

impl Hash for Quantity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let small = self.small();
        small.hash(state);
        if small.is_none() {
            self.decimal().hash(state);
        }
    }
}
