//! Fields that this release of the schema does not have.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;

use crate::protobuf::wire::Records;
use crate::raw::RawJson;
use crate::reflect::{self, Mut, Ref, Reflect};
use crate::sort;
use crate::{Format, Str, path};

/// The fields of one message that a newer server sent, kept so that writing the object back erases nothing.
///
/// They go back out in the format that they came in, and cannot cross between protobuf and JSON.
/// [`ApiMessage`](crate::ApiMessage) lists and drops them for a whole object.
#[derive(Clone, Default)]
pub struct UnknownFields(ManuallyDrop<Option<Box<Kept>>>);

/// Every message has one and nearly all are empty, so only the check is inlined.
impl Drop for UnknownFields {
    #[inline]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn release(kept: &mut Option<Box<Kept>>) {
            *kept = None;
        }
        if self.0.is_some() {
            release(&mut self.0);
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Kept {
    /// Whole records, by the scope that they came in.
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
        if let Some(kept) = &mut *self.0 {
            kept.protobuf = Vec::new();
            kept.json = Vec::new();
        }
    }

    #[inline]
    pub(crate) fn kept(&self) -> Option<&Kept> {
        self.0.as_deref()
    }

    pub(crate) fn kept_mut(&mut self) -> &mut Kept {
        self.0.get_or_insert_default()
    }

    pub(crate) fn members(&self) -> &[(Str, RawJson)] {
        self.kept().map_or(&[], |kept| &kept.json)
    }

    fn records(&self) -> &[Vec<u8>] {
        self.kept().map_or(&[], |kept| &kept.protobuf)
    }

    /// YAML sorts keys, so their order must not matter.
    fn sorted_members(&self) -> Vec<&(Str, RawJson)> {
        let mut members: Vec<_> = self.members().iter().collect();
        sort::by(&mut members, |left, right| left.0.cmp(&right.0));
        members
    }

    fn protobuf_numbers(&self) -> Vec<u32> {
        let mut numbers: Vec<u32> =
            self.records().iter().flat_map(|bytes| Records::new(bytes)).flatten().map(|record| record.number).collect();
        sort::by(&mut numbers, Ord::cmp);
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

/// Where an object has an unknown field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct UnknownField {
    /// Its path. A protobuf field has only a number: `spec.containers[0].#99`.
    pub path: String,
    /// [`Format::Protobuf`] or [`Format::Json`]: where it came from, and the only way out. YAML counts as JSON.
    pub format: Format,
}

impl fmt::Display for UnknownField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

pub(crate) fn list(message: &dyn Reflect) -> Vec<UnknownField> {
    list_up_to(message, usize::MAX)
}

/// Stops once the paths take more than `max_bytes`.
pub(crate) fn list_up_to(message: &dyn Reflect, max_bytes: usize) -> Vec<UnknownField> {
    let mut found = Found { fields: Vec::new(), bytes_left: Some(max_bytes) };
    collect(Ref::Message(message), &mut String::new(), &mut found);
    found.fields
}

struct Found {
    fields: Vec<UnknownField>,
    bytes_left: Option<usize>,
}

impl Found {
    fn add(&mut self, format: Format, path: impl FnOnce() -> String) {
        if let Some(bytes_left) = self.bytes_left {
            let path = path();
            self.bytes_left = bytes_left.checked_sub(path.len());
            self.fields.push(UnknownField { path, format });
        }
    }
}

fn collect(value: Ref<'_>, here: &mut String, found: &mut Found) {
    let mut descend = |value: Ref<'_>, step: &dyn Fn(&mut String)| {
        if matches!(value, Ref::Message(_) | Ref::Pointer(_) | Ref::List(_) | Ref::Map(_)) {
            let outer = here.len();
            step(here);
            collect(value, here, found);
            here.truncate(outer);
        }
    };
    match value {
        Ref::Message(message) => {
            let is_object = message.message_info().form == crate::schema::Form::Object;
            for (field, value) in reflect::fields(message) {
                descend(value, &|here| {
                    if is_object {
                        path::push_key(here, field.json_name);
                    }
                });
            }
            for (key, _) in message.kept_fields().members() {
                found.add(Format::Json, || {
                    let mut path = here.clone();
                    path::push_key(&mut path, key);
                    path
                });
            }
            for number in message.kept_fields().protobuf_numbers() {
                found.add(Format::Protobuf, || path::join(here, &format!("#{number}")));
            }
        }
        Ref::Pointer(pointer) => pointer.target().into_iter().for_each(|value| descend(value, &|_| {})),
        Ref::List(list) => {
            reflect::items(list).enumerate().for_each(|(at, item)| descend(item, &|here| path::push_index(here, at)));
        }
        Ref::Map(map) => map.entries().for_each(|(key, value)| descend(value, &|here| path::push_key(here, key))),
        _ => {}
    }
}

/// Returns whether there were any.
pub(crate) fn drop_all(slot: Mut<'_>) -> bool {
    let mut dropped = false;
    match slot {
        Mut::Message(message) => {
            dropped = !message.kept_fields().is_empty();
            message.kept_fields_mut().clear();
            (0..message.message_info().fields.len()).for_each(|at| dropped |= drop_all(message.slot_at(at)));
        }
        Mut::Pointer(pointer) if pointer.target().is_some() => dropped = drop_all(pointer.target_or_default()),
        Mut::List(list) => (0..list.count()).for_each(|at| dropped |= drop_all(list.item_or_push(at))),
        Mut::Map(map) => map.slots().for_each(|value| dropped |= drop_all(value)),
        _ => {}
    }
    dropped
}
