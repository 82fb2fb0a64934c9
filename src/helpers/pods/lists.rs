//! Arithmetic on resource lists.

use crate::values::{Map, Quantity, Str};

/// A resource list: an amount for each of `cpu`, `memory` and so on.
///
/// ```
/// use k8s_types::{Map, Quantity};
///
/// let mut used = Map::<Quantity>::from([("cpu", 1)]);
/// used.add_resources(&Map::from([("cpu", 2), ("gpu", 1)]));
/// assert_eq!(used, Map::from([("cpu", 3), ("gpu", 1)]));
///
/// let capacity = Map::from([("cpu", 4)]);
/// assert!(!used.fits_within(&capacity));
/// assert!(used.exceeding(&capacity).eq(["gpu"].iter()));
///
/// used.subtract_resources(&Map::from([("gpu", 1)]));
/// used.raise_to(&capacity);
/// assert_eq!(used, Map::from([("cpu", 4), ("gpu", 0)]));
/// ```
impl Map<Quantity> {
    /// Adds each amount of `other`. A resource missing here counts as zero.
    pub fn add_resources(&mut self, other: &Self) {
        other.iter().for_each(|(name, amount)| self.add_resource(name, amount));
    }

    /// Subtracts each amount of `other`. A resource missing here counts as zero, so results may be negative.
    pub fn subtract_resources(&mut self, other: &Self) {
        other.iter().for_each(|(name, amount)| self.add_resource(name, &-amount));
    }

    /// Takes each amount of `other` that is larger than the one here, or that is missing here.
    pub fn raise_to(&mut self, other: &Self) {
        other.iter().for_each(|(name, amount)| self.raise_resource(name, amount));
    }

    /// The resources of which this has more than `available`. One missing there counts as zero.
    pub fn exceeding<'a>(&'a self, available: &Self) -> impl Iterator<Item = &'a Str> {
        self.iter().filter_map(|(name, amount)| {
            available.get(name).map_or(amount.is_positive(), |available| amount > available).then_some(name)
        })
    }

    /// Whether no resource is [`exceeding`](Self::exceeding) what is available.
    pub fn fits_within(&self, available: &Self) -> bool {
        self.exceeding(available).next().is_none()
    }

    pub(super) fn add_resource(&mut self, name: &Str, amount: &Quantity) {
        self.entry(name).and_modify(|sum| *sum += amount).or_insert_with(|| amount.clone());
    }

    pub(super) fn raise_resource(&mut self, name: &Str, amount: &Quantity) {
        if self.get(name).is_none_or(|own| amount > own) {
            self.insert(name, amount.clone());
        }
    }
}
