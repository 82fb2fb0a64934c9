//! The options and limits while one value is filled.

use serde::de::Error;

use crate::codecs::json::call_state::Decoding;
use crate::schema::{DecodeOptions, MessageInfo};
use crate::syntax::{Fault, Limit, json::scan::Depth};
use crate::values::string::{INLINE_CAPACITY, Str, Strings};

pub(crate) struct Context {
    pub(super) options: DecodeOptions,
    levels: usize,
    /// The level of the metadata that the options skip parts of. A template's is deeper, and is part of a spec.
    own_metadata_level: usize,
    spent: usize,
    /// Known when one of our functions is running. Otherwise the limit grows with `input_seen`.
    size_limit: Option<usize>,
    /// A low estimate of the bytes of input so far.
    input_seen: usize,
    strings: Strings,
    /// Whether the value that was read last was written as a zero: `false`, `0`, `""`, `[]` or an empty map.
    pub(super) read_zero: bool,
    /// The text of the last time that was not in its usual form.
    pub(super) odd_time: Option<Str>,
    /// The level of the `null` that was read last.
    null_level: usize,
    /// How long the last list or map was, by a hash of its level and its items' size. A right guess saves a reallocation.
    counts: [u8; COUNTS],
}

const COUNTS: usize = 128;

impl Context {
    /// For a deserializer with the error type `E`.
    pub(crate) fn current<E>() -> Self {
        let call = Decoding::with::<E, _>(|call| (call.options, call.spent, call.size_limit));
        Self {
            options: call.map_or(DecodeOptions::new(), |(options, ..)| options),
            levels: 0,
            own_metadata_level: 0,
            spent: call.map_or(0, |(_, spent, _)| spent),
            size_limit: call.map(|(.., size_limit)| size_limit),
            input_seen: 0,
            strings: Strings::default(),
            read_zero: false,
            odd_time: None,
            null_level: usize::MAX,
            counts: [1; COUNTS],
        }
    }

    pub(crate) fn options(&self) -> DecodeOptions {
        self.options
    }

    pub(super) fn saw_null(&mut self) {
        self.null_level = self.levels;
    }

    /// Whether a member of the current object was `null`, since this was last asked.
    pub(super) fn take_null(&mut self) -> bool {
        std::mem::replace(&mut self.null_level, usize::MAX) == self.levels
    }

    #[inline(always)]
    pub(super) fn saw(&mut self, bytes: usize) {
        self.input_seen += bytes;
    }

    #[inline(always)]
    pub(super) fn charge<E: Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.spent += bytes;
        let limit = self.size_limit.unwrap_or_else(|| self.options.size_limit(self.input_seen));
        if self.spent > limit { Err(exceeded(Limit::DecodedSize, limit)) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn fill_string<E: Error>(&mut self, text: &str, slot: &mut Str) -> Result<(), E> {
        self.saw(text.len());
        if slot.is_empty() && slot.fill_short(text).is_some() { Ok(()) } else { self.fill_any_string(text, slot) }
    }

    #[inline(never)]
    fn fill_any_string<E: Error>(&mut self, text: &str, slot: &mut Str) -> Result<(), E> {
        if text.len() > INLINE_CAPACITY {
            self.charge(text.len())?;
            if slot.is_empty() && self.strings.fill_medium(text.as_bytes(), slot).is_some() {
                return Ok(());
            }
        }
        // A string that stands alone has no others to share a block with.
        *slot = self.strings.make(text, if self.is_at_root() { 0 } else { usize::MAX });
        Ok(())
    }

    #[inline]
    fn count_position(&self, item_size: usize) -> usize {
        (item_size / 8 + self.levels * 37) % COUNTS
    }

    #[inline]
    pub(super) fn likely_count(&self, item_size: usize) -> usize {
        self.counts[self.count_position(item_size)].into()
    }

    #[inline]
    pub(super) fn note_count(&mut self, item_size: usize, count: usize) {
        self.counts[self.count_position(item_size)] = count.try_into().unwrap_or(u8::MAX);
    }

    /// Counts text that is kept as it is.
    #[inline]
    pub(crate) fn charge_raw<E: Error>(&mut self, len: usize) -> Result<(), E> {
        self.saw(len);
        self.charge(len)
    }

    pub(crate) fn depth(&self) -> Depth {
        Depth { left: self.options.max_depth.saturating_sub(self.levels), max: self.options.max_depth }
    }

    /// Whether the object about to be entered is the value itself rather than a part of it.
    pub(super) fn is_at_root(&self) -> bool {
        self.levels == 0
    }

    /// Whether the message about to be entered, if it is metadata, is that of the object or of a list's item.
    pub(super) fn is_at_own_metadata(&mut self, info: &MessageInfo) -> bool {
        if self.is_at_root() {
            // In JSON, a list's `items` are a level of their own.
            self.own_metadata_level = (2 * info.levels_to_own_metadata()).saturating_sub(1);
        }
        self.levels <= self.own_metadata_level
    }

    #[inline(always)]
    pub(super) fn descend<E: Error>(&mut self) -> Result<(), E> {
        self.levels += 1;
        if self.levels > self.options.max_depth { Err(exceeded(Limit::Depth, self.options.max_depth)) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn ascend(&mut self) {
        self.levels -= 1;
    }
}

impl Drop for Context {
    /// The values in one input share one limit.
    fn drop(&mut self) {
        if self.size_limit.is_some() {
            Decoding::with::<Fault, _>(|call| call.spent = self.spent);
        }
    }
}

#[cold]
fn exceeded<E: Error>(limit: Limit, max: usize) -> E {
    E::custom(limit.describe(max))
}
