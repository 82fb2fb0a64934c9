//! The words that rules are written in. Each edits a field, and says whether that changed it.
//!
//! A word that finds its value in place notes it for `neat`. So a rule has to reach its word also when the field is set.
#![allow(dead_code, unused_macros, unused_imports, reason = "which words are used depends on the API groups")]

use std::any::{Any, TypeId};

use super::neat::place::Step;
use super::neat::suspects::{note_if, note_part};
use crate::values::{IntOrString, Map, Quantity, Str};

/// One statement about one struct.
pub(super) struct Rule {
    pub(super) subject: fn() -> TypeId,
    pub(super) apply: fn(&mut dyn Any) -> bool,
    #[cfg(test)]
    pub(super) text: &'static str,
}

/// Declares a list of rules. A struct's rules run in order, after those of the structs inside it.
///
/// `condition && field.defaults_to(value)` is a rule that holds only sometimes.
macro_rules! rules {
    ($list:ident: $($subject:ident($it:ident) { $($rule:expr;)+ })+) => {
        pub(in crate::server::defaults) static $list: &[Rule] = &[$($(Rule {
            subject: std::any::TypeId::of::<$subject>,
            apply: |message| message.downcast_mut::<$subject>().is_some_and(|$it| $rule),
            #[cfg(test)]
            text: concat!(stringify!($subject), ": ", stringify!($rule)),
        },)+)+];
    };
}
pub(super) use rules;

pub(super) trait AnyField: Default + PartialEq {
    fn becomes(&mut self, value: Self) -> bool {
        let differs = *self != value;
        note_if(self, || !differs);
        *self = value;
        differs
    }

    fn is_dropped(&mut self) -> bool {
        self.becomes(Self::default())
    }
}

impl<T: Default + PartialEq> AnyField for T {}

pub(super) trait Fillable: AnyField + From<Self::Value> {
    type Value;

    /// Unset is `None` for a pointer, and zero or empty for anything else.
    fn defaults_to(&mut self, value: impl Into<Self::Value>) -> bool {
        if *self == Self::default() {
            return self.becomes(value.into().into());
        }
        note_if(self, || *self == value.into().into());
        false
    }
}

macro_rules! fillable {
    ($($(for<$item:ident>)? ($field:ty) => $value:ty),*) => {
        $(impl$(<$item: PartialEq>)? Fillable for $field {
            type Value = $value;
        })*
    };
}

fillable!(
    (bool) => Self, (i32) => Self, (i64) => Self, (Str) => Self, (IntOrString) => Self,
    for<T> (Vec<T>) => Self, for<T> (Map<T>) => Self, for<T> (Option<T>) => T
);

pub(super) trait Optional<T> {
    /// The struct, which is added if it is missing. Only for a rule that goes on to fill one of its fields.
    fn added(&mut self) -> &mut T;
}

impl<T: Default> Optional<T> for Option<Box<T>> {
    fn added(&mut self) -> &mut T {
        note_if(self, || self.is_some());
        self.get_or_insert_default()
    }
}

pub(super) trait ListField<T> {
    /// Appends the item unless it is there.
    fn gains(&mut self, item: impl Into<T>) -> bool;
}

impl<T: PartialEq> ListField<T> for Vec<T> {
    fn gains(&mut self, item: impl Into<T>) -> bool {
        let item = item.into();
        let position = self.iter().position(|other| *other == item);
        note_part(self, || position.map(Step::At));
        let is_missing = position.is_none();
        self.extend(is_missing.then_some(item));
        is_missing
    }
}

pub(super) trait MapField<V: 'static> {
    /// Adds the entries whose keys are missing.
    fn gains<'a>(&mut self, entries: impl IntoIterator<Item = (&'a Str, &'a V)>) -> bool;
    fn loses(&mut self, keys: &[&str]) -> bool;
}

impl<V: Clone + PartialEq + 'static> MapField<V> for Map<V> {
    fn gains<'a>(&mut self, entries: impl IntoIterator<Item = (&'a Str, &'a V)>) -> bool {
        any(entries, |(key, value)| {
            note_part(self, || (self.get(key) == Some(value)).then(|| Step::Key(key.clone())));
            !self.contains_key(key) && self.insert(key, value.clone()).is_none()
        })
    }

    fn loses(&mut self, keys: &[&str]) -> bool {
        any(keys, |key| self.remove(key).is_some())
    }
}

pub(super) trait ResourceList {
    /// Away from zero, to a multiple of `1m`.
    fn is_rounded(&mut self) -> bool;
}

impl ResourceList for Map<Quantity> {
    fn is_rounded(&mut self) -> bool {
        let rounded: Vec<_> = self.iter().filter_map(|(name, amount)| Some((name.clone(), rounded(amount)?))).collect();
        any(rounded, |(name, amount)| self.insert(name, amount).is_some())
    }
}

/// `None` for a whole number of thousandths. It goes by the text, which is exact at any size.
fn rounded(amount: &Quantity) -> Option<Quantity> {
    if amount.to_milli().is_ok_and(|milli| Quantity::from_milli(milli) == *amount) {
        return None;
    }
    let text = amount.with_format(crate::values::quantity::Format::DecimalSI).to_string();
    let (digits, too_fine) = text.strip_suffix('u').map(|it| (it, 3)).or(text.strip_suffix('n').map(|it| (it, 6)))?;
    let digits = digits.trim_start_matches('-');
    let cut: Quantity = format!("0{}m", &digits[..digits.len().saturating_sub(too_fine)]).parse().ok()?;
    let size = cut + Quantity::from_milli(1);
    Some(if amount.is_negative() { -size } else { size }.with_format(amount.format()))
}

/// Edits every item, and says whether any changed.
pub(super) fn any<T>(items: impl IntoIterator<Item = T>, mut edit: impl FnMut(T) -> bool) -> bool {
    items.into_iter().fold(false, |changed, item| edit(item) | changed)
}
