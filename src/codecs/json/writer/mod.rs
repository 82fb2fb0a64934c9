//! Go's JSON output; what the generated encoders and the serializer call.
//!
//! Every value is followed by a comma, and a closing bracket takes the place of the last one. So no state is needed
//! to tell the first member from the others.
#![allow(missing_docs, reason = "what is public here is so only for generated code")]

mod omit_empty;
mod serializer;

use super::Style;
use super::form::{not_json, type_members, with_custom_form};
use crate::codecs::growth::{LONG_LIST, make_room};
use crate::schema::DecodeOptions;
use crate::schema::{Form, reflect, reflect::Entries, reflect::List, reflect::Ref, reflect::Reflect, reflect::Value};
use crate::syntax::Fault;
use crate::syntax::json::compact;
use crate::syntax::json::window::{WINDOW, first_stop, may_need_escape, stops};
use crate::syntax::json::{field_set, locate};
use crate::values::{IntOrString, Map, Str};

/// A key with its quotes and colon, padding, and then its length. A copy of a fixed size needs no call to `memcpy`.
type PaddedKey = [u8; 32];

#[derive(Default)]
pub struct Writer {
    /// Private, since `whole_text.rs` relies on how it is written.
    out: Vec<u8>,
    pub(crate) style: Style,
    /// The first value that could not be written. `null` stands in its place, so that the path can be found.
    fault: Option<Fault>,
    /// Where a value starts whose text does not tell whether it is set, and whether it is.
    noted_field: Option<(usize, bool)>,
    /// If it is asked to keep track: whether serde_json would have written every float and all raw JSON alike.
    pub(crate) is_like_serde: Option<bool>,
}

impl Writer {
    pub(crate) fn new(out: Vec<u8>, style: Style) -> Self {
        Self { out, style, ..Self::default() }
    }

    pub(crate) fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault.at(self.out.len()));
        self.literal("null,");
    }

    /// Says whether the value that is written next is set, for the styles that leave out members of other crates.
    pub(crate) fn note_next(&mut self, is_set: bool) {
        self.noted_field = Some((self.out.len(), is_set));
    }

    /// Whether the value that was written from `start` on is set.
    fn is_set(&self, start: usize) -> bool {
        match (&self.out[start..], self.noted_field) {
            _ if self.fault.is_some() => true,
            (text, noted) if self.style == Style::Apply => text != b"null," || noted != Some((start, false)),
            (b"null,", _) => false,
            (_, Some((noted, is_set))) if noted == start => is_set,
            (text, _) => !matches!(text, b"false," | b"0," | b"\"\"," | b"[]," | b"{},"),
        }
    }

    /// The text of the one value or key that was written, which cannot have failed.
    pub(crate) fn into_text(mut self) -> Vec<u8> {
        self.out.pop_if(|last| *last == b',');
        self.out
    }

    /// Copies a value that is known to be JSON, as it is. What is written this way is never passed to serde_json.
    pub(crate) fn verbatim(&mut self, json: &[u8]) {
        self.is_like_serde = self.is_like_serde.and(Some(false));
        self.out.extend_from_slice(json);
        self.out.push(b',');
    }

    /// [`Self::verbatim`], but spaced and escaped as in Go.
    pub(crate) fn valid_raw(&mut self, json: &[u8]) {
        self.is_like_serde = self.is_like_serde.and(Some(false));
        compact::append_valid(json, &mut self.out);
        self.out.push(b',');
    }

    /// Takes the text of the one value that was written after `start`.
    pub(crate) fn finish(mut self, start: usize) -> Result<Vec<u8>, Fault> {
        if let Some(mut fault) = self.fault {
            fault.place.offset = Some(fault.offset() - start);
            return Err(locate::place_unseen(fault, &self.out[start..]));
        }
        self.out.pop();
        Ok(self.out)
    }

    #[inline(always)]
    pub(crate) fn literal(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, bracket: u8) {
        match self.out.last_mut() {
            Some(last @ b',') => *last = bracket,
            _ => self.out.push(bracket),
        }
        self.out.push(b',');
    }

    /// Makes a key of the string that was just written.
    #[inline(always)]
    pub(crate) fn make_key(&mut self) {
        if let Some(last) = self.out.last_mut() {
            *last = b':';
        }
    }

    pub(crate) fn key(&mut self, key: &str) {
        self.str(key);
        self.make_key();
    }

    #[inline(never)]
    pub(crate) fn str(&mut self, text: &str) {
        let text = text.as_bytes();
        self.out.reserve(text.len() + WINDOW);
        self.out.push(b'"');
        let start = self.out.len();
        // The windows that are clean are copied as they are looked at. The last one overlaps the others.
        let mut rest = text;
        while let Some((window, after)) = rest.split_first_chunk().filter(|(window, _)| stops::<true>(window) == 0) {
            self.out.extend_from_slice(window);
            rest = after;
        }
        match text.last_chunk() {
            Some(last) if rest.len() < WINDOW && stops::<true>(last) == 0 => {
                self.out.truncate(start + text.len() - WINDOW);
                self.out.extend_from_slice(last);
            }
            None if !text.iter().copied().any(may_need_escape) => self.out.extend_from_slice(text),
            _ => compact::append_escaped(rest, &mut self.out),
        }
        self.literal("\",");
    }

    #[inline(always)]
    fn string(&mut self, text: &Str) {
        // An inline string is followed by bytes below 0x20, so a clean one's first suspect is right after it.
        match text.as_window() {
            Some((window, len)) if first_stop::<true>(window) == len => {
                let (mut quoted, end) = ([b'"'; WINDOW + 1], self.out.len() + 1 + len);
                quoted[1..].copy_from_slice(window);
                self.out.extend_from_slice(&quoted);
                self.out.truncate(end);
                self.literal("\",");
            }
            _ => self.str(text),
        }
    }

    pub(crate) fn integer(&mut self, value: impl itoa::Integer) {
        self.literal(itoa::Buffer::new().format(value));
        self.out.push(b',');
    }

    pub(crate) fn float<F: Copy + Into<f64> + zmij::Float>(&mut self, value: F) {
        if !value.into().is_finite() {
            return self.fail(Fault::invalid("JSON has no form for an infinite number or NaN"));
        }
        self.is_like_serde = self.is_like_serde.and(Some(false));
        self.literal(&crate::syntax::float::json(value));
        self.out.push(b',');
    }

    pub(crate) fn raw(&mut self, json: &[u8]) {
        let max_depth = DecodeOptions::new().max_depth;
        if field_set::checked_len(json, max_depth) == Some(json.len()) {
            self.out.extend_from_slice(json);
            return self.out.push(b',');
        }
        let is_plain = || compact::is_without_numbers(json, max_depth);
        self.is_like_serde = self.is_like_serde.map(|so_far| so_far && is_plain());
        match compact::append(json, &mut self.out) {
            Ok(()) => self.out.push(b','),
            Err(fault) => self.fail(Fault::invalid(not_json(json, &fault))),
        }
    }

    /// For text that needs no escapes.
    #[inline(always)]
    fn quoted(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.out.push(b'"');
        write(&mut self.out);
        self.literal("\",");
    }

    #[inline(always)]
    fn padded_key(&mut self, key: &PaddedKey) {
        let end = self.out.len() + usize::from(key[key.len() - 1]);
        self.out.extend_from_slice(key);
        self.out.truncate(end);
    }

    /// The part of a long key that does not fit in a `PaddedKey`.
    #[inline(never)]
    pub fn key_start(&mut self, text: &str) {
        self.literal(text);
    }

    #[inline(never)]
    pub fn member(&mut self, key: &PaddedKey, value: Ref<'_>) {
        if self.style != Style::Go && value.is_null() {
            return;
        }
        self.padded_key(key);
        self.value(value);
    }

    #[inline(never)]
    pub fn string_member(&mut self, key: &PaddedKey, text: &Str) {
        self.padded_key(key);
        self.string(text);
    }

    #[inline(never)]
    pub fn message_member(&mut self, key: &PaddedKey, message: &dyn Reflect) {
        self.padded_key(key);
        self.message(message, false);
    }

    #[inline(never)]
    pub fn map_member<V: Value>(&mut self, key: &PaddedKey, map: &Map<V>) {
        self.padded_key(key);
        self.out.push(b'{');
        for (name, value) in map {
            self.string(name);
            self.make_key();
            self.value(value.as_reflected());
        }
        self.close(b'}');
    }

    #[inline(never)]
    pub fn null_member(&mut self, key: &PaddedKey) {
        if self.style == Style::Go {
            self.padded_key(key);
            self.literal("null,");
        }
    }

    #[inline(never)]
    pub(crate) fn value(&mut self, value: Ref<'_>) {
        match value {
            Ref::Bool(true) => self.literal("true,"),
            Ref::Bool(false) => self.literal("false,"),
            Ref::Int32(value) | Ref::IntOrString(IntOrString::Int(value)) => self.integer(*value),
            Ref::Int64(value) => self.integer(*value),
            Ref::Double(value) => self.float(*value),
            Ref::Str(text) | Ref::IntOrString(IntOrString::String(text)) => self.string(text),
            Ref::Bytes(bytes) => self.quoted(|out| bytes.append_base64(out)),
            Ref::Time(time) if !time.is_zero() => self.quoted(|out| time.write_to(out)),
            Ref::MicroTime(time) if !time.is_zero() => self.quoted(|out| time.write_to(out)),
            Ref::Time(_) | Ref::MicroTime(_) => self.literal("null,"),
            Ref::Duration(duration) => self.quoted(|out| duration.write_to(out)),
            Ref::Quantity(quantity) => self.quoted(|out| quantity.write_to(out)),
            Ref::Raw(raw) => self.raw(raw.as_json()),
            Ref::Message(message) => self.message(message, false),
            Ref::Pointer(pointer) => self.optional(pointer.target()),
            Ref::List(list) => self.list(list),
            Ref::Map(map) => self.entries(map),
        }
    }

    fn optional(&mut self, value: Option<Ref<'_>>) {
        match value {
            Some(value) => self.value(value),
            None => self.literal("null,"),
        }
    }

    fn list(&mut self, list: &dyn List) {
        self.out.push(b'[');
        let (start, count) = (self.out.len(), list.count());
        for at in 0..count {
            self.value(list.item(at));
            if count >= LONG_LIST && at + 1 < count {
                let len = self.out.len() - start;
                make_room(&mut self.out, 2 * len / (at + 1), len, at + 1, count);
            }
        }
        self.close(b']');
    }

    fn entries(&mut self, map: &dyn Entries) {
        self.out.push(b'{');
        for (name, value) in map.entries() {
            self.key(name);
            self.value(value);
        }
        self.close(b'}');
    }

    /// A kind that `stands_alone` says what it is; a nested one only repeats what its input said.
    #[inline]
    pub(crate) fn message(&mut self, message: &dyn Reflect, stands_alone: bool) {
        let (info, unknown_fields) = message.table_and_unknown_fields();
        if info.form != Form::Object {
            return with_custom_form(message, |value| self.optional(value));
        }
        self.out.push(b'{');
        let extras = unknown_fields.extras();
        if stands_alone || extras.is_some() {
            for (key, text) in type_members(message, stands_alone) {
                self.key(key);
                self.str(text);
            }
        }
        if self.style != Style::Go && unknown_fields.marks().fields() != 0 {
            self.marked_fields(message);
        } else {
            message.write_json_fields(self);
        }
        for (key, raw) in extras.map_or(&[][..], |extras| &extras.json) {
            self.key(key);
            self.raw(raw.as_json());
        }
        self.close(b'}');
    }

    /// The generated encoders know nothing of marks.
    #[inline(never)]
    fn marked_fields(&mut self, message: &dyn Reflect) {
        for (field, value) in reflect::set::sent_fields(message) {
            self.key(field.json_name);
            self.value(value);
        }
    }

    /// A custom resource is stored as it is sent, so Go's zeros have no place in it.
    pub fn custom_fields(&mut self, message: &dyn Reflect) {
        let style = self.style;
        self.style = if style == Style::Go { Style::Set } else { style };
        self.marked_fields(message);
        self.style = style;
    }
}
