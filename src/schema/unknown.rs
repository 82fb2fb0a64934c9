//! Fields that this release of the schema does not have.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::bits_or_box::BitsOrBox;
use super::marks::{Marks, Written};
use crate::syntax::wire::Records;
use crate::values::{RawJson, Str};

/// The fields of one message that a newer server sent, kept so that writing the object back erases nothing.
///
/// They go back out in the format that they came in, and cannot cross between protobuf and JSON.
/// [`ApiMessage`](crate::ApiMessage) lists and drops them for a whole object.
///
/// This is also where a struct remembers which of its zeros [were written](crate::new).
#[derive(Clone, Default)]
pub struct UnknownFields(BitsOrBox<Extras>);

/// What a message holds besides its fields.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    /// Whole records, by the holder that they came in.
    pub(crate) protobuf: Vec<Vec<u8>>,
    pub(crate) json: Vec<(Str, RawJson)>,
    /// What the JSON of a nested kind said of itself. These two are written back, but are not unknown fields.
    pub(crate) kind: Str,
    pub(crate) api_version: Str,
    marks: Marks,
    /// By the positions of their fields.
    other_marks: Vec<(usize, Written)>,
}

impl UnknownFields {
    /// Whether the message itself has no unknown fields. Messages inside it have their own.
    pub fn is_empty(&self) -> bool {
        self.records().is_empty() && self.members().is_empty()
    }

    /// Drops the message's own unknown fields.
    pub fn clear(&mut self) {
        if self.extras().is_some() {
            let extras = self.extras_mut();
            extras.protobuf = Vec::new();
            extras.json = Vec::new();
        }
    }

    #[inline]
    pub(crate) fn extras(&self) -> Option<&Extras> {
        self.0.get()
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.0.get_or_box(|bits| Extras { marks: Marks(bits), ..Extras::default() })
    }

    #[inline]
    pub(crate) fn marks(&self) -> Marks {
        self.extras().map_or(Marks(self.0.bits()), |extras| extras.marks)
    }

    pub(crate) fn mark(&mut self, marks: Marks) {
        let all = self.marks().0 | marks.0;
        match BitsOrBox::from_bits(all) {
            Some(word) if self.extras().is_none() => self.0 = word,
            _ => self.extras_mut().marks = Marks(all),
        }
    }

    pub(crate) fn mark_field(&mut self, position: usize, written: Written) {
        let mut marks = Marks::NONE;
        if written == Written::Zero && position < Marks::FIELDS {
            marks.add_if(true, position);
        } else {
            marks = Marks::ITSELF;
            let others = &mut self.extras_mut().other_marks;
            others.retain(|(at, _)| *at != position);
            others.push((position, written));
        }
        self.mark(marks);
    }

    pub(crate) fn mark_of(&self, position: usize) -> Option<&Written> {
        let has_bit = position < Marks::FIELDS && self.marks().fields() >> position & 1 == 1;
        let other = self.extras().and_then(|extras| extras.other_marks.iter().find(|(at, _)| *at == position));
        has_bit.then_some(&Written::Zero).or(other.map(|(_, written)| written))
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
        (self.extras().is_none() && other.extras().is_none())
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
