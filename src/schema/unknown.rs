//! Fields that this release of the schema does not have.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;

use crate::syntax::wire::Records;
use crate::values::{RawJson, Str};

/// The fields of one message that a newer server sent, kept so that writing the object back erases nothing.
///
/// They go back out in the format that they came in, and cannot cross between protobuf and JSON.
/// [`ApiMessage`](crate::ApiMessage) lists and drops them for a whole object.
#[derive(Clone, Default)]
pub struct UnknownFields(ManuallyDrop<Option<Box<Extras>>>);

/// Every message has one and nearly all are empty, so only the check is inlined.
impl Drop for UnknownFields {
    #[inline]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn release(extras: &mut Option<Box<Extras>>) {
            *extras = None;
        }
        if self.0.is_some() {
            release(&mut self.0);
        }
    }
}

/// What a message holds besides its fields.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    /// Whole records, by the holder that they came in.
    pub(crate) protobuf: Vec<Vec<u8>>,
    pub(crate) json: Vec<(Str, RawJson)>,
    /// What the JSON of a nested kind said of itself. These two are written back, but are not unknown fields.
    pub(crate) kind: Str,
    pub(crate) api_version: Str,
}

impl UnknownFields {
    /// Whether the message itself has no unknown fields. Messages inside it have their own.
    pub fn is_empty(&self) -> bool {
        self.records().is_empty() && self.members().is_empty()
    }

    /// Drops the message's own unknown fields.
    pub fn clear(&mut self) {
        if let Some(extras) = &mut *self.0 {
            extras.protobuf = Vec::new();
            extras.json = Vec::new();
        }
    }

    #[inline]
    pub(crate) fn extras(&self) -> Option<&Extras> {
        self.0.as_deref()
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.0.get_or_insert_default()
    }

    pub(crate) fn members(&self) -> &[(Str, RawJson)] {
        self.extras().map_or(&[], |extras| &extras.json)
    }

    fn records(&self) -> &[Vec<u8>] {
        self.extras().map_or(&[], |extras| &extras.protobuf)
    }

    /// YAML sorts keys, so their order must not matter.
    fn sorted_members(&self) -> Vec<&(Str, RawJson)> {
        let mut members: Vec<_> = self.members().iter().collect();
        members.sort_by(|left, right| left.0.cmp(&right.0));
        members
    }

    pub(crate) fn protobuf_numbers(&self) -> Vec<u32> {
        let mut numbers: Vec<u32> =
            self.records().iter().flat_map(|bytes| Records::new(bytes)).flatten().map(|record| record.number).collect();
        numbers.sort();
        numbers.dedup();
        numbers
    }
}

impl PartialEq for UnknownFields {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.0.is_none() && other.0.is_none())
            || (self.records() == other.records() && self.sorted_members() == other.sorted_members())
    }
}

impl Eq for UnknownFields {}

impl Hash for UnknownFields {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.records(), self.sorted_members()).hash(state);
    }
}

impl fmt::Debug for UnknownFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} unknown fields>", self.members().len() + self.protobuf_numbers().len())
    }
}
