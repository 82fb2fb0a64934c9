//! Which zeros of a struct were written, in its input or in its literal, and so count as set.

/// The lowest bit is for the struct itself, and the others go by the positions of its fields.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Marks(pub(super) u64);

/// A mark that has no bit: in a custom resource, a struct may have any number of fields, and a `null` may count.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Written {
    Zero,
    Null,
    /// The text of a time, where `Time` would write another. Its owner may keep fractions of a second.
    Time(crate::values::Str),
}

impl Marks {
    /// How many fields have a bit.
    pub(crate) const FIELDS: usize = 63;
    pub(crate) const NONE: Self = Self(0);
    /// The struct was written as `{}`. It keeps this mark itself, so that the mark follows it into another struct.
    pub(crate) const ITSELF: Self = Self(1);

    #[inline(always)]
    pub(crate) fn add_if(&mut self, is_zero: bool, position: usize) {
        self.0 |= u64::from(is_zero) << 1 << position;
    }

    /// A bit for the position of each marked field.
    #[inline]
    pub(crate) fn fields(self) -> u64 {
        self.0 >> 1
    }
}
