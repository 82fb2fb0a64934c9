//! Filling a message or a map from a JSON object.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::{Context, Fill};
use crate::codecs::{json::call_state::Decoding, serde_impls::transcode::RawText};
use crate::schema::reflect::{Entries, Mut, NewEntries, Ref, Reflect};
use crate::schema::unknown::Extras;
use crate::schema::{Marks, MessageInfo, Written};
use crate::values::last_applied::LAST_APPLIED_ANNOTATION;
use crate::values::{RawJson, Str};

/// What is done with a key's text.
trait TakeKey {
    type Taken;

    fn take(self, key: &str) -> Self::Taken;
}

impl<R, F: FnOnce(&str) -> R> TakeKey for F {
    type Taken = R;

    #[inline(always)]
    fn take(self, key: &str) -> R {
        self(key)
    }
}

/// Finds a field's position, or else keeps the key. A closure would not be inlined.
struct FindField<'a> {
    info: &'a MessageInfo,
    hint: usize,
    other_key: &'a mut Str,
    context: &'a mut Context,
}

impl TakeKey for FindField<'_> {
    type Taken = Option<usize>;

    #[inline(always)]
    fn take(self, key: &str) -> Option<usize> {
        self.context.saw(key.len() + 4);
        let position = self.info.position(key, self.hint);
        if position.is_none() {
            *self.other_key = key.into();
        }
        position
    }
}

struct Key<T>(T);

impl<'de, T: TakeKey> DeserializeSeed<'de> for Key<T> {
    type Value = T::Taken;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Taken, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de, T: TakeKey> Visitor<'de> for Key<T> {
    type Value = T::Taken;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline(always)]
    fn visit_str<E>(self, key: &str) -> Result<T::Taken, E> {
        Ok(self.0.take(key))
    }

    #[inline(always)]
    fn visit_borrowed_str<E>(self, key: &'de str) -> Result<T::Taken, E> {
        Ok(self.0.take(key))
    }

    fn visit_bytes<E>(self, key: &[u8]) -> Result<T::Taken, E> {
        Ok(self.0.take(&crate::syntax::text::lossy(key)))
    }
}

pub(super) fn fill_map<'de, A: MapAccess<'de>>(
    map: &mut dyn Entries,
    skipped_key: Option<&str>,
    context: &mut Context,
    mut members: A,
) -> Result<(), A::Error> {
    context.descend()?;
    let (entry_size, mut outcome) = (map.entry_size(), Ok(0));
    map.add_all(context.likely_count(entry_size), &mut |entries| {
        outcome = add_entries(entries, entry_size, skipped_key, context, &mut members);
    });
    let count = outcome?;
    context.note_count(entry_size, count);
    context.read_zero = count == 0;
    context.ascend();
    Ok(())
}

/// Returns how many members there were.
fn add_entries<'de, A: MapAccess<'de>>(
    entries: &mut dyn NewEntries,
    entry_size: usize,
    skipped_key: Option<&str>,
    context: &mut Context,
    members: &mut A,
) -> Result<usize, A::Error> {
    let mut count = 0;
    loop {
        let mut key = Str::new();
        let Some(outcome) = members.next_key_seed(Key(|text: &str| context.fill_string(text, &mut key)))? else {
            return Ok(count);
        };
        outcome?;
        count += 1;
        context.saw(4);
        if skipped_key == Some(&key) {
            members.next_value::<IgnoredAny>()?;
            continue;
        }
        context.charge(entry_size)?;
        members.next_value_seed(Fill { slot: &mut entries.empty_value_for(key), context })?;
    }
}

#[inline(never)]
pub(super) fn fill_message<'de, A: MapAccess<'de>>(
    message: &mut dyn Reflect,
    context: &mut Context,
    mut members: A,
) -> Result<(), A::Error> {
    let (info, stands_alone) = (message.message_info(), context.is_at_root());
    let may_skip = context.options.skips_parts() && context.is_at_own_metadata(info) && info.name == "ObjectMeta";
    let is_special = may_skip || info.is_custom();
    context.descend()?;
    let (mut hint, mut other_key, mut marks) = (0, Str::new(), Marks::NONE);
    loop {
        let find = FindField { info, hint, other_key: &mut other_key, context };
        match members.next_key_seed(Key(find))? {
            None => break,
            Some(None) => other_member(message, std::mem::take(&mut other_key), stands_alone, context, &mut members)?,
            Some(Some(at)) => {
                (hint, context.read_zero) = (at + 1, false);
                if !is_special {
                    members.next_value_seed(Fill { slot: &mut message.slot_at(at), context })?;
                } else if info.is_custom() {
                    custom_member(message, at, context, &mut members)?;
                    continue;
                } else {
                    metadata_member(info, at, &mut message.slot_at(at), context, &mut members)?;
                }
                marks.add_if(context.read_zero, at);
            }
        }
    }
    if hint == 0 {
        marks = Marks::ITSELF;
    }
    if marks != Marks::NONE {
        message.unknown_fields_slot().mark(marks);
    }
    context.read_zero = false;
    context.ascend();
    Ok(())
}

#[inline(never)]
fn custom_member<'de, A: MapAccess<'de>>(
    message: &mut dyn Reflect,
    at: usize,
    context: &mut Context,
    members: &mut A,
) -> Result<(), A::Error> {
    (_, context.odd_time) = (context.take_null(), None);
    members.next_value_seed(Fill { slot: &mut message.slot_at(at), context })?;
    let field = &message.message_info().fields[at];
    let odd_time = context.odd_time.take().filter(|_| matches!(message.field_at(at), Ref::Time(_)));
    let written = match (context.take_null(), odd_time) {
        (true, _) if field.rules.nullable => Written::Null,
        // A server drops this member, and keeps the object that it was in.
        (true, _) => {
            message.unknown_fields_slot().mark(Marks::ITSELF);
            return Ok(());
        }
        (_, Some(text)) => Written::Time(text),
        _ if context.read_zero || field.rules.stays => Written::Zero,
        _ => return Ok(()),
    };
    if written != Written::Zero || at >= Marks::FIELDS {
        context.charge(size_of::<Extras>())?;
    }
    message.unknown_fields_slot().mark_field(at, written);
    Ok(())
}

#[inline(never)]
fn metadata_member<'de, A: MapAccess<'de>>(
    info: &MessageInfo,
    at: usize,
    slot: &mut Mut<'_>,
    context: &mut Context,
    members: &mut A,
) -> Result<(), A::Error> {
    match info.fields[at].json_name {
        "managedFields" if context.options.skip_managed_fields => members.next_value::<IgnoredAny>().map(drop),
        "annotations" if context.options.skip_last_applied => {
            members.next_value_seed(Annotations(Fill { slot, context }))
        }
        _ => members.next_value_seed(Fill { slot, context }),
    }
}

/// The annotations, less the last-applied one.
struct Annotations<'a, 'slot>(Fill<'a, 'slot>);

impl<'de> DeserializeSeed<'de> for Annotations<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Annotations<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.0.visit_unit()
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        match self.0.slot {
            Mut::Map(map) => fill_map(*map, Some(LAST_APPLIED_ANNOTATION), self.0.context, members),
            _ => self.0.visit_map(members),
        }
    }
}

/// A member that is no field: a kind's `kind` or `apiVersion`, or an unknown one.
#[inline(never)]
fn other_member<'de, A: MapAccess<'de>>(
    message: &mut dyn Reflect,
    key: Str,
    stands_alone: bool,
    context: &mut Context,
    members: &mut A,
) -> Result<(), A::Error> {
    let info = message.message_info();
    let overhead = if message.unknown_fields().extras().is_none() { size_of::<Extras>() } else { 0 };
    let Some(kind) = info.kind.filter(|_| key == "kind" || key == "apiVersion") else {
        if context.options.strict {
            Decoding::with::<A::Error, _>(|call| call.unknown_keys.push((key.clone(), info)));
        }
        let text = members.next_value_seed(RawText(context.depth()))?;
        context.charge_raw(text.len())?;
        context.charge(overhead + size_of::<(Str, RawJson)>() + key.len())?;
        message.unknown_fields_slot().extras_mut().json.push((key, RawJson::new(text)));
        return Ok(());
    };
    let mut text = Str::new();
    members.next_value_seed(Fill { slot: &mut Mut::Str(&mut text), context })?;
    let (api_version, name) = if key == "kind" { ("", &*text) } else { (&*text, "") };
    if !stands_alone {
        context.charge(overhead)?;
        let extras = message.unknown_fields_slot().extras_mut();
        *(if key == "kind" { &mut extras.kind } else { &mut extras.api_version }) = text;
    } else if kind.accepts(api_version, name) {
        kind.keep_version(message.unknown_fields_slot(), api_version);
    } else {
        return Err(de::Error::custom(format_args!("expected {}, found {key} {text:?}", kind.type_name())));
    }
    Ok(())
}
